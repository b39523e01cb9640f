"""Whether the summary objects or supports as the overall rating does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from reviewchain.schemas.finding import Claim
from reviewchain.text.excerpts import NEGATION
from reviewchain.text.sentences import sentence_around

_WE = (
    r"\b(?:[Ww]e|(?:[Tt]he|[Tt]his|[Oo]ur) (?:\w+ ){0,2}(?:group|campaign|review))"
    r"(?: (?:\w+ly|therefore|also|must|can|now))*"
)
_IT = r"(?:application|scheme|proposals?|development|[Pp]ermission|\b[Ii]t)"
_MUST_BE = r"(?:should|must|can|ought to) (?:therefore )?be"
# "Acceptable for parking" is no view of the whole.
_AS_A_WHOLE = r"(?! in principle| (?:for|in|on) (?!cycl(?:ing|ists)))"
_STANCES = {
    "objects": re.compile(
        rf"{_WE} (?:objects?|opposes?|cannot support|(?:does|do) not support"
        r"|(?:recommends?|urges?|seeks?|asks?) (?:for |that it be |the \w+ to )?refus(?:al|ed?))\b"
        rf"|{_IT} (?:{_MUST_BE} (?:refused|withheld)|is unacceptable{_AS_A_WHOLE})"
        r"|\b[Rr]efusal is recommended|(?<!no )grounds to object"
    ),
    "supports": re.compile(
        rf"{_WE} (?:(?:supports?|welcomes?|endorses?) (?:the |this )?{_IT}\b(?!['’])"
        r"|(?:recommends?|urges?) approval)"
        rf"|{_IT} (?:{_MUST_BE} (?:approved|granted|supported)|is (?:\w+ly )?acceptable{_AS_A_WHOLE})"
    ),
    "does not object": re.compile(
        rf"{_WE} (?:(?:does|do) not object|(?:has|have|raises?|offers?) no objections?)\b"
        r"(?! (?:in|to the) principle)|\bNo objection is raised(?! by)"
    ),
}
# What the applicant or the highway authority thinks is not the group's stance.
_OTHERS_VIEW = r"\b(?:applicant|authority|Statement|Assessment|claims?|whether)\b[^,;]*\Z"
_DENIED = r"\b(?:not|before|no)\b[^,;]*\Z"
_HOLDING = r"(?i)\b(?:unless|until|if|only|pending|holding|as (?:it stands|submitted|proposed)|form)\b"
_RESERVATION = (
    rf"{_HOLDING}|\b(?:provided|subject to|once|conditions?|asks?|seeks?|should|needs?|amend\w+|but|however"
    r"|although|resolv\w+|put right)\b"
)
_STATED_RATING = re.compile(
    rf"(?:{_IT} is (?:therefore )?rated|[Oo]verall rating(?: is| of|:)|rated(?= \w+ overall)) \**"
    rf"(?i:(red|amber|green))\b(?! (?:for|on)\b)"
)
_CURE = (
    r"(?:resolv|address|overcom|cur(?:e|ab)|remed|fix|mitigat|put (?:\w+ ){0,3}right|deal\w* with"
    r"|ma[kd]e (?:\w+ ){0,2}acceptable)\w*"
)
# "It can be resolved by conditions", "conditions cannot cure it", "acceptable subject to conditions"
_REMEDY = re.compile(
    rf"\b(?:(?:can|could|would|may|are|is|capable)\w*(?: [\w']+){{0,3}} {_CURE}(?: [\w-]+){{0,2}}"
    r" (?:by|through|with|via)(?: [\w,-]+){0,6}? conditions?"
    rf"|conditions?(?: [\w,-]+){{0,6}}? (?:can|could|would|will)(?:not|n['’]t)?(?: \w+){{0,2}}? {_CURE}"
    r"|acceptable,? (?:subject to|with)(?: \w+){0,3}? conditions)\b",
    re.IGNORECASE,
)
_OTHER_REMEDY = r"\b(?:obligation|agreement|amend|information|contribution|alone)"
_A_PART = r"(?i)\b(?:some|other|remaining|lesser|minor|rest|most|but|although|though|while|only)\b"
_THE_WHOLE = (
    r"(?i)\b(?:all|each|every|these|the[my]|it|this|(?:the|its|our) (?:problem|fault|issue|concern)s)\b"
)


def doubts_of_stance(summary: Claim, rating: str) -> Iterator[Claim]:
    for found, what in islice(_at_odds(summary.text, rating), 1):
        before, after = sentence_around(summary.text, *found.span())
        start = summary.start + found.start() - len(before.lstrip())
        doubt = f"The overall rating is {rating.upper()}, but the summary {what}."
        yield replace(summary, text=f"{before}{found[0]}{after}".strip(), start=start, doubt=doubt)


def _at_odds(summary: str, rating: str) -> Iterator[tuple[re.Match[str], str]]:
    stated = _STATED_RATING.finditer(summary)
    yield from ((each, f"gives it as {each[1].upper()}") for each in stated if each[1].lower() != rating)
    objects = _STANCES["objects"].search(summary)
    for stance, pattern in _STANCES.items():
        for found, before, after in _our_own(pattern, summary)[:1]:
            is_holding = re.search(_HOLDING, before + after)
            if rating == "red":
                fits = bool(objects or is_holding)
            elif rating == "amber":
                fits = bool(is_holding if stance == "objects" else re.search(_RESERVATION, summary))
            else:
                fits = stance != "objects"
            if not fits and not re.search(_DENIED, before):
                yield found, f"says that the group {stance}"
    # Red means that no condition could cure the scheme, and amber that one could.
    remedies = _our_own(_REMEDY, summary)
    denied = [NEGATION.search(re.split(r"[,;]| and | so ", before)[-1] + at[0]) for at, before, _ in remedies]
    # "That needs an obligation, as a condition cannot secure it" is still amber.
    if rating != "red" and remedies and all(denied) and not re.search(_OTHER_REMEDY, summary):
        yield remedies[0][0], "says that conditions cannot resolve it"
    for found, before, after in remedies if rating == "red" and not any(denied) else ():
        # An objection may well grant that a lesser fault can be put right.
        is_of_the_whole = not objects or re.search(_THE_WHOLE, before + found[0] + after[:30])
        if is_of_the_whole and not re.search(_A_PART, before + found[0] + after):
            yield found, "says that conditions can resolve it"


def _our_own(pattern: re.Pattern[str], summary: str) -> list[tuple[re.Match[str], str, str]]:
    """Each match that is not another's view, with what stands before and after it in its sentence."""
    found = [(each, *sentence_around(summary, *each.span())) for each in pattern.finditer(summary)]
    return [each for each in found if not re.search(_OTHERS_VIEW, each[1])]
