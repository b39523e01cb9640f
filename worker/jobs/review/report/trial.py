"""Tries a template with marker values, to learn what it would keep from a reader.

A template may reword, so ratings and verdicts are not looked for by name. Each is changed in turn, and
the words that a reader sees must change with it.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

from reviewchain.schemas.assessment import ASPECT_NAMES, Rating
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import (
    STRUCTURED_FIELDS,
    Aspect,
    Generation,
    KeyDocument,
    Mode,
    Quote,
    Requirement,
    ResultMetadata,
    Review,
    ReviewResult,
)
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.jobs.review.report.formats import Format

# Gives the words that a reader would see
Show = Callable[[ReviewResult], str]

_RATINGS: tuple[Rating, ...] = get_args(Rating)
# Longer lists and values than a review has, to catch a template that shortens them
_ITEMS = 30
_ROWS = 12
_PADDING = " and so on" * 40
_TAG = "<marker>"
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(head|style|script)\b.*?</\1>|<[a-z/!][^<>]*>", re.S | re.I)


def problems(kind: str, format: Format, render: Callable[[ReviewResult, Format], str]) -> list[str]:
    """What the template of this kind and format drops or breaks, one line each."""
    found = []

    def show(result: ReviewResult) -> str:
        output = render(result, format)
        if format != "text":
            if _TAG in output.lower():
                found.append("it prints a value unescaped: remove `safe` and `autoescape false`")
            output = html.unescape(_UNSEEN.sub("", output))
        return " ".join(output.lower().split())

    dropped = [f"it drops {what}" for what in CHECKS[kind](show)]
    return list(dict.fromkeys(found + dropped))


def _dropped_from_report(show: Show) -> Iterator[str]:
    # Only to see that absent values do not make it raise
    show(_sparse())
    yield from _dropped_ratings(show)
    yield from _dropped_verdicts(show)
    yield from _dropped_notices(show, "two_phase")
    usual = show(_marked())
    changed = _marked("structure_only")
    if show(changed) == usual:
        yield "the notice that a review is degraded (`notices`)"
    changed = _marked(citation_not_found=True)
    if show(changed) == usual:
        yield "the mark on a citation that was not found (`notes` of `policy_compliance`)"


def _dropped_from_fallback(show: Show) -> Iterator[str]:
    seen = show(_marked("fallback_markdown"))
    if "marker body" not in seen:
        yield "the report's text (`body`)"
    yield from _dropped_notices(show, "fallback_markdown")


def _dropped_ratings(show: Show) -> Iterator[str]:
    outputs = [show(_marked(overall=rating)) for rating in _RATINGS]
    if not _tell_apart(outputs, _RATINGS):
        yield "the overall rating (`overall_rating`), or shows it the wrong way"
    for kind, field in (("recommendation", "recommendations"), ("condition", "suggested_conditions")):
        if not all(_item(kind, number) in seen for number in range(_ITEMS) for seen in outputs):
            yield f"a {kind}, or part of one (`{field}`)"
    for name in ASPECT_NAMES:
        outputs = [show(_marked(aspect=(name, rating))) for rating in _RATINGS]
        # A rating that shows only by its aspect's absence is not shown.
        comes_and_goes = len({name.lower() in seen for seen in outputs}) > 1
        if comes_and_goes or not _tell_apart(outputs, _RATINGS):
            yield f"the rating of {name} (`rating` of `aspects`), or shows it the wrong way"


def _dropped_verdicts(show: Show) -> Iterator[str]:
    usual = show(_marked())
    if any(f"marker requirement {row} " not in usual for row in range(_ROWS)):
        yield "a requirement and its verdict (`policy_compliance`)"
        return
    for row in (0, 1, _ROWS - 1):
        if not _tell_apart(
            [usual, show(_marked(flipped_row=row))], ("no", "yes") if row % 2 else ("yes", "no")
        ):
            yield "a verdict (`verdict` of `policy_compliance`), or shows it the wrong way"


def _tell_apart(outputs: Sequence[str], values: Sequence[str]) -> bool:
    """Whether each value's output is its own, and no other output names that value more often."""
    counts = [[len(re.findall(rf"\b{value}\b", seen)) for seen in outputs] for value in values]
    return len(set(outputs)) == len(values) and all(row[i] == max(row) for i, row in enumerate(counts))


def _dropped_notices(show: Show, mode: Mode) -> Iterator[str]:
    stand_in, trimmed = _marked(mode), _marked(mode)
    stand_in.review.model = STAND_IN_MODEL
    trimmed.metadata.generation.warnings = [JobWarning(code=EVIDENCE_TRIMMED, message="")]
    if len({show(_marked(mode)), show(stand_in), show(trimmed)}) < 3:
        yield "the notices of a degraded, trimmed or stand-in review (`notices`)"


CHECKS = {"report": _dropped_from_report, "fallback": _dropped_from_fallback}


def _item(kind: str, number: int) -> str:
    return f"marker {kind} {number}{_PADDING if number == 0 else ''} end"


def _marked(
    mode: Mode = "two_phase",
    *,
    overall: Rating = "amber",
    aspect: tuple[str, Rating] = ("", "amber"),
    flipped_row: int | None = None,
    citation_not_found: bool = False,
) -> ReviewResult:
    review = Review(
        overall_rating=overall,
        summary=_TAG,
        aspects=[
            Aspect(
                name=name,
                rating=aspect[1] if name == aspect[0] else "amber",
                key_issue=_TAG,
                detail="marker prose",
                quotes=[Quote(text=_TAG, document=_TAG, pages="1")],
            )
            for name in ASPECT_NAMES
        ],
        policy_compliance=[
            Requirement(
                requirement=f"marker requirement {row} {_TAG}",
                policy_source=_TAG,
                compliant=(row % 2 == 0) != (row == flipped_row),
                notes=_TAG,
                citation_not_found=citation_not_found,
            )
            for row in range(_ROWS)
        ],
        recommendations=[*(_item("recommendation", number) for number in range(_ITEMS)), _TAG],
        suggested_conditions=[*(_item("condition", number) for number in range(_ITEMS)), _TAG],
        key_documents=[
            KeyDocument(title=_TAG, category="Application Core", summary=_TAG, url=url)
            for url in ("https://example.org/marker.pdf", None)
        ],
    )
    if mode == "fallback_markdown":
        review = Review.model_validate({**dict.fromkeys(STRUCTURED_FIELDS), "fallback_text": "marker body"})
    return ReviewResult(
        review_id="rev_marker",
        application_ref=_TAG,
        application=Application.model_validate(dict.fromkeys(Application.model_fields, _TAG)),
        review=review,
        metadata=ResultMetadata(model="marker", generation=Generation(mode=mode)),
    )


def _sparse() -> ReviewResult:
    result = _marked()
    result.application = Application(reference="marker")
    result.review = Review(
        overall_rating="green",
        aspects=[Aspect(name=name, rating="green", key_issue="marker") for name in ASPECT_NAMES],
        policy_compliance=[],
        recommendations=[],
        suggested_conditions=[],
        key_documents=[],
    )
    return result
