"""review.json, which a person may have corrected or added keys to, and the formats made from it."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_json
from reviewchain.report.formats import ReportFormat, ResponseOptions, in_format
from reviewchain.report.renderer import Renderer
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.review import ReviewResult
from reviewchain.writing import as_json

_PROBLEMS_SHOWN = 10
# The fields of each list's items that follow from the findings, or from a correction of a row's verdict
_DERIVED = {
    "aspects": ("citations_not_found",),
    "policy_compliance": ("citation_not_found", "compliant", "outcome", "outcome_as_saved"),
}


@dataclass(frozen=True)
class Formats:
    renderer: Renderer
    result: ReviewResult
    # What the model was given, if the request is to hand
    evidence: Evidence | None = None
    # The result as its file had it, with any keys that its owner has added
    record: dict[str, Any] | None = None
    # What became of each file, if the request was gathered from documents
    account: Account | None = None

    def content(
        self, format: ReportFormat | Literal["json"], response: ResponseOptions | None = None
    ) -> str | bytes:
        """Raises SetupError for a format whose extra is missing, or a response that cannot fit."""
        if format == "json":
            return self._json()
        if format == "markdown":
            return self.markdown
        return in_format(self.renderer, self.result, format, self.evidence, response, self.account)

    @cached_property
    def markdown(self) -> str:
        return self.renderer.render(self.result, "markdown")

    def record_of(self, changed: ReviewResult) -> dict[str, Any]:
        """The file's own JSON with only the changed values replaced, so that added keys are kept."""
        before, after = (each.model_dump(mode="json") for each in (self.result, changed))
        record: dict[str, Any] = _with_changes(self.record or before, before, after)
        return record

    def _json(self) -> str:
        record = deepcopy(self.record) or self.result.model_dump(mode="json")
        review = record["review"] | {"full_markdown": self.markdown}
        if self.result.review.findings or "findings" in review:
            review["findings"] = self.result.review.findings
        review.pop("checked_by", None)
        if self.result.review.checked_by:
            review["checked_by"] = self.result.review.checked_by
        for field, names in _DERIVED.items():
            parts = zip(review[field] or [], getattr(self.result.review, field) or [], strict=True)
            for written, part in parts:
                written |= {
                    each: getattr(part, each) for each in names if getattr(part, each) or each in written
                }
        generation = record["metadata"]["generation"]
        if (warnings := self.result.metadata.generation.warnings) or "warnings" in generation:
            generation["warnings"] = warnings
        return as_json(record | {"review": review})


def read_review(path: str | Path) -> tuple[ReviewResult, dict[str, Any]]:
    """The result in a file, and its JSON as it was written."""
    record = read_json(path, limit=MAX_REQUEST_FILE_BYTES)
    if not isinstance(record, dict) or "review" not in record:
        message = f"{path} is not a review. Give a review.json that `run` or `show --format json` wrote."
        raise InputError(ErrorCode.UNREADABLE_FILE, message)
    _lower_ratings(record["review"])
    try:
        return ReviewResult.model_validate(record), record
    except ValidationError as error:
        message = f"{path} is not a valid review. Correct these fields:"
        raise InputError(ErrorCode.UNREADABLE_FILE, message, problems_in(error)) from None


def problems_in(error: ValidationError) -> list[str]:
    return [f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors()[:_PROBLEMS_SHOWN]]


def _with_changes(written: Any, before: Any, after: Any) -> Any:
    if before == after:
        return written
    if all(isinstance(each, dict) for each in (written, before, after)):
        changed = [key for key in after if before.get(key) != after[key]]
        kept = {key: value for key, value in written.items() if key in after or key not in before}
        return kept | {key: _with_changes(written.get(key), before.get(key), after[key]) for key in changed}
    if all(isinstance(each, list) for each in (written, before, after)) and len(written) == len(before):
        # An item is either one that was there, perhaps elsewhere, or a change to the one in its place.
        places = [before.index(item) if item in before else index for index, item in enumerate(after)]
        return [
            _with_changes(written[place], before[place], item) if place < len(before) else item
            for place, item in zip(places, after, strict=True)
        ]
    return after


def _lower_ratings(review: object) -> None:
    """The report shows RED, so that is what people type."""
    aspects = review.get("aspects") if isinstance(review, dict) else None
    for part in (review, *(aspects if isinstance(aspects, list) else ())):
        for key in ("overall_rating", "rating"):
            if isinstance(part, dict) and isinstance(part.get(key), str):
                part[key] = part[key].strip().lower()


def _field(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
