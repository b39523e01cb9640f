"""Whether a review agrees with itself: its ratings, matrix, requests and summary."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewchain.review.checks.decisions import Decision, decisions_of
from reviewchain.review.checks.stance import doubts_of_stance
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.text.excerpts import NEGATION

_WORST_FIRST = ("red", "amber", "green")

_NOT = r"(?:does|do|would|will|did)(?: not|n['’]t) (?:\w+ly )?"
_RULE = r"(?:the |this )?(?:\w+ )?(?:polic|standard|requirement|guid|paragraph)\w*"
# Things whose absence is no fault: "does not provide car parking" is not a failure.
_HARM = (
    r"(?:\w+ ){0,3}(?:barrier|conflict|loss|steps|gate|harm|clutter|obstruction|car |motor|through|change)"
)
_FAILS = re.compile(
    rf"\b(?:{_NOT}(?:comply|meet|accord|satisfy|conform|achieve|demonstrate|provide(?! {_HARM}))"
    r"|non-?compliant|unmet|(?:is|are) (?:\w+ly )?breached|(?:scheme|application|proposal|design) lacks"
    r"|not (?:been |yet |fully )?(?:compliant|met|shown|demonstrated|satisfied|evidenced|achieved|addressed)"
    r"|(?:documents|extracts)(?: reviewed)? do not (?:show|say|give)|no \w+ (?:is|are) (?:given|stated)"
    r"|no safe|only [\d,]+ of the [\d,]+ [\w -]{0,30}provided(?! \w)"
    r"|(?:below|short of|(?:fewer|narrower|smaller) than) (?:what )?the \w+ (?:requires|seeks|expects)"
    r"|(?:narrower|smaller) than (?:the (?:[\w.,]+ ){0,3})?(?:minimum|required)"
    r"|compliance cannot be|fails?(?: to| th)\w*|falls? (?:\w+ )?short|a shortfall of|too (?:few|narrow)"
    rf"|(?:conflicts? with|contrary to|breach(?:es| of)?) {_RULE}|only [\d,]+ of the [\d,]+ required"
    r"|(?<!all )(?<![\d,])(?P<part>\d[\d,]*) of the (?!(?P=part) )[\d,]+ (?:\w+ ){0,2}(?:required|needed)"
    r"|(?:below|short of|fewer than|less than) (?:the (?:[\w.,]+ ){0,3})?(?:minimum|standard|require\w+)"
    r"|(?:is|are) (?:inadequate|insufficient|substandard|missing))\b|\ANo[.:] "
    rf"|(?:\A|(?<= and ))(?:None|Nothing|No (?!{_HARM}))[^.;,]{{0,60}}"
    r"\b(?:is|are) (?:provided|offered|proposed)\W*\Z",
    re.IGNORECASE,
)
_SAID_TO_BREACH = re.compile(r"(?P<said>Does not comply|Not met)[:.]")
# A note of one clause, which says only that the documents are silent
_ONLY_UNKNOWN = re.compile(
    r"(?![^:]*(?:[,;]|\b(?:and|but|only)\b))[^:]*?"
    r"(?P<said>\ANot shown:|not shown in the documents"
    r"|(?:documents|extracts)(?: reviewed)? do not (?:show|say))"
)
_PASSES = re.compile(
    r"\b(?:compl(?:ies|iant)|(?:is|are) (?:fully )?(?:met|satisfied)"
    r"|(?:meets?|satisfies|accords with) (?:the|this|all|policy))\b",
    re.IGNORECASE,
)
_EXCUSED = re.compile(
    r"\b(?:(?<!not )justified|exception|minor|not applicable|(?:does|do) not (?:apply|arise)|n/a"
    r"|permit(?:s|ted)|allow(?:s|ed)|(?:none is|not) (?:required|needed))\b",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(
    rf"{NEGATION.pattern}|;|\b(?:non|but|however|although|though|only|except|if|unless|until|whether|would"
    r"|could|claims?|says|asserts?|partly|partially|while|whereas|yet|fails?|short)\b",
    re.IGNORECASE,
)
# Words before a fault that deny it or lay it elsewhere: "the existing path is too narrow"
_NOT_THE_SCHEME_S = re.compile(
    rf"{NEGATION.pattern}|\b(?:nowhere|avoids?|existing|earlier|previous|original|if)\b", re.IGNORECASE
)
_TOPICS = {
    "Cycle Parking": re.compile(r"parking|\bspaces?\b|\bstands?\b|\bstor(?:e|es|age)\b", re.I),
    "Cycle Routes": re.compile(r"\b(?:track|route|lane|segregat|protect)", re.I),
    "Junctions": re.compile(r"junction|crossing|radii|roundabout|visibility", re.I),
    "Permeability": re.compile(r"\blinks?\b|permeab|barrier|filter", re.I),
}


def check_consistency(review: Review) -> Iterator[Claim]:
    ratings, rows, summary = decisions_of(review)
    overall = ratings.pop(OVERALL, None)
    if overall and (faults := ", and ".join(_against_overall(overall.value, ratings, review))):
        yield overall.doubted(f"The overall rating is {overall.value.upper()}, but {faults}.")
    for row in rows:
        if said := _at_odds(row):
            yield row.doubted(f'The verdict is {row.value}, but its note says "{said}".')
    yield from _against_the_matrix(ratings, rows)
    yield from doubts_of_stance(summary, overall.value) if overall else ()
    # Prose that states another rating is left out of the report, but a key issue is always printed.
    given = ratings_of(review)
    for index, aspect in enumerate(review.aspects or []):
        for subject, colour in islice(contradictions(aspect.key_issue, aspect.name, given), 1):
            doubt = f"The key issue says {colour.upper()}, but the rating is {given[subject].upper()}."
            yield Claim("consistency", f"aspects.{index}.key_issue", aspect.key_issue, doubt=doubt)


def _against_overall(overall: str, aspects: dict[str, Decision], review: Review) -> Iterator[str]:
    for name in sorted(aspects, key=lambda each: _WORST_FIRST.index(aspects[each].value))[:1]:
        gap = _WORST_FIRST.index(overall) - _WORST_FIRST.index(aspects[name].value)
        # If an aspect could not be read it may be the worst, so only a too mild overall rating is doubted.
        if gap > 0 or (gap and len(aspects) > len(_TOPICS)):
            yield f"the worst aspect, {name}, is {aspects[name].value.upper()}"
    if overall != "green" and review.recommendations == review.suggested_conditions == []:
        yield "the review has no recommendation and no condition"


def _at_odds(row: Decision) -> str | None:
    """The words of its note that tell of another outcome."""
    notes = row.words.text
    if row.value == "YES":
        for fault in _FAILS.finditer(notes):
            clause = re.split(r"[.;:] |\b(?:but|so)\b", notes[: fault.start()])[-1]
            is_elsewhere = _NOT_THE_SCHEME_S.search(clause) or _EXCUSED.search(notes)
            if notes.startswith(f"{fault[0]}:") or not is_elsewhere:
                return fault[0]
        return None
    if (met := _PASSES.search(notes)) and not (_QUALIFIED.search(notes) or _EXCUSED.search(notes)):
        return met[0]
    other = (_SAID_TO_BREACH if row.value == "NOT SHOWN" else _ONLY_UNKNOWN).match(notes)
    return other["said"] if other and (row.has_outcome or row.value == "NOT SHOWN") else None


def _against_the_matrix(aspects: dict[str, Decision], rows: list[Decision]) -> Iterator[Claim]:
    for name, rated in aspects.items():
        is_policy = name not in _TOPICS
        if rated.value == "green":
            own = [row for row in rows if (_is_unmet(row) if is_policy else _topics_of(row) == [name])]
            if own and all(map(_is_unmet, own)):
                yield rated.doubted(f'{name} is GREEN, but the matrix says NO to "{own[0].requirement}".')
        elif rated.value == "red" and is_policy and rows and all(row.value != "NO" for row in rows):
            yield rated.doubted(f"{name} is RED, but no row of the matrix says NO.")


def _topics_of(row: Decision) -> list[str]:
    return [name for name, topic in _TOPICS.items() if topic.search(row.requirement)]


def _is_unmet(row: Decision) -> bool:
    """A green rating allows an unknown, and a shortfall that is minor or justified."""
    notes = row.words.text
    is_excused = "minor" in notes or (_EXCUSED.search(notes) and not _SAID_TO_BREACH.match(notes))
    return row.value == "NO" and not is_excused
