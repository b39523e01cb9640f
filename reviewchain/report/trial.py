"""Tries a user's template with marker values, to learn what it would keep from a reader.

A template may reword, so ratings and verdicts are not looked for by name. One is changed at a time, and
the words that a reader sees must change with it.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import get_args

from reviewchain.report.environments import TextFormat
from reviewchain.schemas.assessment import ASPECT_NAMES, Outcome
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import STRUCTURED_FIELDS, Mode, ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning

# Gives the words that a reader would see
Show = Callable[[ReviewResult], str]

_TAG = "<marker>"
# Longer lists and values than a review has, to catch a template that shortens them
_LISTS = {
    field: [f"marker {kind} {number}{' and so on' * 40 * (number == 0)} end" for number in range(30)]
    for kind, field in (("recommendation", "recommendations"), ("condition", "suggested_conditions"))
}
_ROWS = [f"marker requirement {number} end" for number in range(12)]
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(head|style|script)\b.*?</\1>|<[a-z/!][^<>]*>", re.S | re.I)


def problems(kind: str, format: TextFormat, render: Callable[[ReviewResult, TextFormat], str]) -> list[str]:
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


def samples() -> tuple[ReviewResult, ReviewResult]:
    """One with empty lists and absent values, which must not make a template raise, and a full one."""
    aspects = [{"name": name, "rating": "green", "key_issue": "marker"} for name in ASPECT_NAMES]
    sparse = {**{name: [] for name in STRUCTURED_FIELDS}, "overall_rating": "green", "aspects": aspects}
    return _record(sparse, "structure_only", facts=["reference"]), _record(_marked_review(), "two_phase")


def _dropped_from_report(show: Show) -> Iterator[str]:
    sparse, result = samples()
    yield from _dropped_notices(show, sparse)

    review, usual = result.review, show(result)

    def changed(part: object, field: str, value: object) -> str:
        before = getattr(part, field)
        setattr(part, field, value)
        seen = show(result)
        setattr(part, field, before)
        return seen

    for field, items in _LISTS.items():
        if not all(item in usual for item in items):
            yield f"a {field.rpartition('_')[2][:-1]}, or part of one (`{field}`)"
    if not all(_shows(to, usual, changed(review, "overall_rating", to)) for to in ("red", "green")):
        yield "the overall rating (`overall_rating`), or shows it the wrong way"
    for aspect, to in zip(review.aspects or [], cycle(("green", "red"))):
        name, seen = aspect.name.lower(), changed(aspect, "rating", to)
        # A template that lists only the red aspects, say, changes with a rating without showing it.
        if (name in usual) != (name in seen) or not _shows(to, usual, seen):
            yield f"the rating of {aspect.name} (`rating` of `aspects`), or shows it the wrong way"
    last = (review.policy_compliance or [])[-1]
    if not all(row in usual for row in _ROWS) or not _shows("yes", usual, changed(last, "compliant", True)):
        yield "a verdict (`verdict` of `policy_compliance`), or shows it the wrong way"
    # A template may print every outcome but `met` as NO. None may make it raise.
    for outcome in get_args(Outcome):
        changed(last, "outcome", outcome)
    if changed(last, "citation_not_found", True) == usual:
        yield "the mark on a citation that was not found (`notes` of `policy_compliance`)"


def _dropped_from_fallback(show: Show) -> Iterator[str]:
    result = _record(
        {**dict.fromkeys(STRUCTURED_FIELDS), "fallback_text": "marker body"}, "fallback_markdown"
    )
    if "marker body" not in show(result):
        yield "the report's text (`body`)"
    yield from _dropped_notices(show, result)


CHECKS = {"report": _dropped_from_report, "fallback": _dropped_from_fallback}


def _shows(value: str, usual: str, changed: str) -> bool:
    """Whether the report changed, and the right way: a change to red must not add the word "green"."""
    gains = {
        word: len(re.findall(rf"\b{word}\b", changed)) - len(re.findall(rf"\b{word}\b", usual))
        for word in (("yes", "no") if value == "yes" else ("red", "amber", "green"))
    }
    return changed != usual and gains[value] == max(gains.values())


def _dropped_notices(show: Show, degraded: ReviewResult) -> Iterator[str]:
    """Catches a template that prints only the first notice or two."""
    degraded.review.model = STAND_IN_MODEL
    with_two = show(degraded)
    degraded.metadata.generation.warnings = [JobWarning(code=EVIDENCE_TRIMMED, message="")]
    if show(degraded) == with_two:
        yield "the notices, which also carry findings (`notices`)"


def _marked_review() -> dict[str, object]:
    quote = {"text": _TAG, "document": _TAG, "pages": "1"}
    aspect = {"rating": "amber", "key_issue": _TAG, "detail": "marker prose", "quotes": [quote]}
    document = {"title": _TAG, "category": "Application Core", "summary": _TAG}
    return {
        "overall_rating": "amber",
        "summary": _TAG,
        "follow_up": [{"request": 1, "request_text": _TAG, "notes": _TAG}],
        "aspects": [{**aspect, "name": name} for name in ASPECT_NAMES],
        "policy_compliance": [
            {"requirement": f"{row} {_TAG}", "policy_source": _TAG, "notes": _TAG, "compliant": compliant}
            for row, compliant in zip(_ROWS, cycle((True, False)))
        ],
        "key_documents": [document, {**document, "url": "https://example.org/marker.pdf"}],
        **{field: [*items, _TAG] for field, items in _LISTS.items()},
    }


def _record(review: object, mode: Mode, facts: Iterable[str] = Application.model_fields) -> ReviewResult:
    metadata = {"model": "marker", "generation": {"mode": mode}}
    names = {"review_id": "rev_marker", "application_ref": _TAG, "application": dict.fromkeys(facts, _TAG)}
    return ReviewResult.model_validate({**names, "review": review, "metadata": metadata})
