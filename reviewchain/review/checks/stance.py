"""Whether the summary objects or supports as the overall rating does."""

import re
from collections.abc import Iterator

from reviewchain.review.checks.decisions import Decisions, Words
from reviewchain.schemas.assessment import Rating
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
_NOT_OURS = re.compile(
    r"\b(?:applicant|authority|Statement|Assessment|claims?|whether|not|before|no)\b[^,;]*\Z"
)
_HOLDING = re.compile(
    r"\b(?:unless|until|if|only|pending|holding|as (?:it stands|submitted)|(?:current|present) form"
    r"|as proposed)\b",
    re.I,
)
_CONDITIONAL = re.compile(
    r"\b(?:unless|until|if|provided|subject to|once|only|conditions?"
    r"|asks?|seeks?|should|needs?|amend\w+|but|however|although|resolv\w+|put right)\b",
    re.IGNORECASE,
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
_OTHERS_VIEW = re.compile(r"\b(?:applicant|authority|Statement|Assessment|claims?|whether)\b[^,;]*\Z")
_OTHER_REMEDY = re.compile(r"\b(?:obligation|agreement|amend|information|contribution|alone)")
_A_PART = re.compile(
    r"\b(?:some|other|remaining|lesser|minor|rest|most|but|although|though|while|only)\b", re.I
)
_THE_WHOLE = re.compile(
    r"\b(?:all|each|every|these|them|they|it|this"
    r"|(?:the|its|our) (?:problems|faults|issues|concerns|objections?))\b",
    re.IGNORECASE,
)


def doubts_of_stance(decisions: Decisions) -> Iterator[Claim]:
    if decisions.overall is None:
        return
    summary, rating = decisions.summary.text, decisions.overall.rating
    found = [
        (each, f"gives it as {each[1].upper()}")
        for each in _STATED_RATING.finditer(summary)
        if each[1].lower() != rating
    ]
    taken = {stance: each for stance, pattern in _STANCES.items() if (each := pattern.search(summary))}
    for stance, each in taken.items():
        if _is_at_odds(stance, rating, summary, each, objects="objects" in taken):
            found.append((each, f"says that the group {stance}"))
    if remedy := _remedy_at_odds(summary, rating, objects="objects" in taken):
        found.append((remedy, f"says that conditions {'can' if rating == 'red' else 'cannot'} resolve it"))
    for each, what in found[:1]:
        before, after = sentence_around(summary, *each.span())
        start = decisions.summary.start + each.start() - len(before.lstrip())
        words = Words(decisions.summary.where, f"{before}{each[0]}{after}".strip(), start)
        yield words.doubted(f"The overall rating is {rating.upper()}, but the summary {what}.")


def _remedy_at_odds(summary: str, rating: Rating, *, objects: bool) -> re.Match[str] | None:
    """Red means that no condition could cure the scheme, and amber that one could."""
    claims = [(each, *sentence_around(summary, *each.span())) for each in _REMEDY.finditer(summary)]
    ours = [(each, before, after) for each, before, after in claims if not _OTHERS_VIEW.search(before)]
    denied = [
        each
        for each, before, _ in ours
        if NEGATION.search(re.split(r"[,;]| and | so ", before)[-1] + each[0])
    ]
    if rating != "red":
        # "That needs an obligation, as a condition cannot secure it" is still amber.
        return (
            denied[0] if denied and len(denied) == len(ours) and not _OTHER_REMEDY.search(summary) else None
        )
    for each, before, after in [] if denied else ours:
        # An objection may well grant that a lesser fault can be put right.
        is_of_a_part = _A_PART.search(before + each[0] + after) or (
            objects and not _THE_WHOLE.search(before + each[0] + after[:30])
        )
        if not is_of_a_part:
            return each
    return None


def _is_at_odds(stance: str, rating: Rating, summary: str, found: re.Match[str], *, objects: bool) -> bool:
    before, after = sentence_around(summary, *found.span())
    if _NOT_OURS.search(before):
        return False
    if rating == "red":
        return (
            stance != "objects"
            and not objects
            and not re.search(r"\b(?:only|until|unless)\b", before + after)
        )
    if stance == "objects":
        return rating == "green" or not _HOLDING.search(before + after)
    return rating == "amber" and not _CONDITIONAL.search(summary)
