"""Whether a review agrees with itself: its ratings, matrix, requests and summary."""

import re
from collections.abc import Iterator
from itertools import islice

from reviewchain.review.checks.decisions import Decisions, Row, decisions_of
from reviewchain.review.checks.stance import doubts_of_stance
from reviewchain.review.reading.stated_ratings import contradictions, ratings_of
from reviewchain.schemas.assessment import AspectName, Rating
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.text.excerpts import NEGATION

_WORST_FIRST: tuple[Rating, ...] = ("red", "amber", "green")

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
_TOPICS: dict[AspectName, re.Pattern[str]] = {
    "Cycle Parking": re.compile(r"parking|\bspaces?\b|\bstands?\b|\bstor(?:e|es|age)\b", re.I),
    "Cycle Routes": re.compile(r"\b(?:track|route|lane|segregat|protect)", re.I),
    "Junctions": re.compile(r"junction|crossing|radii|roundabout|visibility", re.I),
    "Permeability": re.compile(r"\blinks?\b|permeab|barrier|filter", re.I),
}


def check_consistency(review: Review) -> Iterator[Claim]:
    decisions = decisions_of(review)
    for check in (_overall, _verdicts, _ratings_against_matrix, doubts_of_stance):
        yield from check(decisions)
    yield from _key_issues(review)


def _key_issues(review: Review) -> Iterator[Claim]:
    """Prose that states another rating is left out of the report, but a key issue is always printed."""
    ratings = ratings_of(review)
    for index, aspect in enumerate(review.aspects or []):
        for subject, colour in islice(contradictions(aspect.key_issue, aspect.name, ratings), 1):
            doubt = f"The key issue says {colour.upper()}, but the rating is {ratings[subject].upper()}."
            yield Claim("consistency", f"aspects.{index}.key_issue", aspect.key_issue, doubt=doubt)


def _overall(decisions: Decisions) -> Iterator[Claim]:
    if (overall := decisions.overall) is None:
        return
    faults = []
    worst = min(decisions.aspects.items(), key=lambda each: _WORST_FIRST.index(each[1].rating), default=None)
    # If an aspect could not be read it may be the worst, so only a too mild overall rating is doubted.
    if worst and worst[1].rating != overall.rating:
        is_worse = _WORST_FIRST.index(worst[1].rating) < _WORST_FIRST.index(overall.rating)
        if is_worse or len(decisions.aspects) > len(_TOPICS):
            faults.append(f"the worst aspect, {worst[0]}, is {worst[1].rating.upper()}")
    if overall.rating != "green" and decisions.asks_for_nothing:
        faults.append("the review has no recommendation and no condition")
    if faults:
        yield overall.words.doubted(
            f"The overall rating is {overall.rating.upper()}, but {', and '.join(faults)}."
        )


def _verdicts(decisions: Decisions) -> Iterator[Claim]:
    for row in decisions.rows:
        if said := _at_odds(row):
            yield row.notes.doubted(f'The verdict is {row.verdict}, but its note says "{said}".')


def _at_odds(row: Row) -> str | None:
    """The words of its note that tell of another outcome."""
    notes = row.notes.text
    if row.verdict == "YES":
        return _fault_in(notes)
    if (met := _PASSES.search(notes)) and not (_QUALIFIED.search(notes) or _EXCUSED.search(notes)):
        return met[0]
    if row.verdict == "NOT SHOWN":
        other = _SAID_TO_BREACH.match(notes)
    else:
        other = _ONLY_UNKNOWN.match(notes) if row.has_outcome else None
    return other and other["said"]


def _fault_in(notes: str) -> str | None:
    for fault in _FAILS.finditer(notes):
        clause = re.split(r"[.;:] |\b(?:but|so)\b", notes[: fault.start()])[-1]
        is_the_verdict = fault.start() == 0 and notes[fault.end() : fault.end() + 1] == ":"
        if is_the_verdict or not (_NOT_THE_SCHEME_S.search(clause) or _EXCUSED.search(notes)):
            return fault[0]
    return None


def _ratings_against_matrix(decisions: Decisions) -> Iterator[Claim]:
    rows = decisions.rows
    unmet = [row for row in rows if _is_unmet(row)]
    for name, rated in decisions.aspects.items():
        is_policy = name == "Policy Compliance"
        if rated.rating == "green" and unmet:
            own = unmet if is_policy else [row for row in rows if _topics_of(row) == [name]]
            if own and all(map(_is_unmet, own)):
                said = f'{own[0].verdict} to "{own[0].requirement}"'
                yield rated.words.doubted(f"{name} is GREEN, but the matrix says {said}.")
        elif rated.rating == "red" and is_policy and rows and all(row.verdict != "NO" for row in rows):
            yield rated.words.doubted(f"{name} is RED, but no row of the matrix says NO.")


def _topics_of(row: Row) -> list[AspectName]:
    return [name for name, topic in _TOPICS.items() if topic.search(row.requirement)]


def _is_unmet(row: Row) -> bool:
    """A green rating allows an unknown, and a shortfall that is minor or justified."""
    if row.verdict != "NO":
        return False
    notes = row.notes.text
    is_excused = _EXCUSED.search(notes) and not notes.lower().startswith("does not comply")
    return not is_excused and not re.search(r"\bminor\b", notes)
