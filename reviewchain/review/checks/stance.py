"""Whether the summary objects or supports as the overall rating does."""

import re

from reviewchain.review.checks.decisions import Decisions, Doubts
from reviewchain.schemas.assessment import Rating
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


def doubts_of_stance(decisions: Decisions) -> Doubts:
    if decisions.overall is None:
        return
    summary, rating = decisions.summary, decisions.overall.rating
    found = [
        (each, f"gives it as {each[1].upper()}")
        for each in _STATED_RATING.finditer(summary)
        if each[1].lower() != rating
    ]
    taken = {stance: each for stance, pattern in _STANCES.items() if (each := pattern.search(summary))}
    for stance, each in taken.items():
        if _is_at_odds(stance, rating, summary, each, objects="objects" in taken):
            found.append((each, f"says that the group {stance}"))
    for each, what in found[:1]:
        before, after = sentence_around(summary, *each.span())
        yield (
            "summary",
            f"{before}{each[0]}{after}".strip(),
            f"The overall rating is {rating.upper()}, but the summary {what}.",
        )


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
