"""The notices under a report's title. They are in its text, as a reader never sees the record's metadata."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files

from reviewchain.review.reading.fallback_fields import READABLE_FIELDS, read_fields
from reviewchain.schemas.review import Review, ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL

WORDING = tomllib.loads(files("reviewchain.report").joinpath("wording.toml").read_text(encoding="utf-8"))


def of_review(result: ReviewResult, without_prose: Sequence[str] = ()) -> tuple[str, ...]:
    """`without_prose` names the aspects that show their notes or key issue in place of prose."""
    generation = result.metadata.generation
    notices = [WORDING["stand_in"]] if result.review.model == STAND_IN_MODEL else []
    # A record with no date of completion was stored by a version that did not check fallback reports.
    if generation.mode == "fallback_markdown" and not generation.completed_at:
        notices.append(WORDING["unchecked_fallback"])
    elif generation.mode in WORDING["modes"]:
        notices.append(WORDING["modes"][generation.mode])
    elif without_prose:
        notices.append(f"Notes are shown instead of full prose for: {', '.join(without_prose)}.")
    notices += of_warnings(result)
    if count := result.review.open_count:
        points = "1 finding is open. It is" if count == 1 else f"{count} findings are open. Each is"
        notices.append(f"{points} marked in this review, and needs checking before the review is sent.")
    return tuple(notices)


def of_warnings(result: ReviewResult) -> list[str]:
    codes = {warning.code for warning in result.metadata.generation.warnings}
    return [notice for code, notice in WORDING["warnings"].items() if code in codes]


def of_response(result: ReviewResult) -> tuple[str, ...]:
    generation, wording = result.metadata.generation, WORDING["response"]["notices"]
    is_unchecked = generation.mode == "fallback_markdown" and not generation.completed_at
    causes = {
        "stand_in" if result.review.model == STAND_IN_MODEL else "",
        "unchecked_fallback" if is_unchecked else generation.mode,
        *(warning.code for warning in generation.warnings),
    }
    notices = [notice for cause, notice in wording.items() if cause in causes]
    if count := result.review.open_count:
        points = "1 finding is open in the full review. Settle it"
        points = points if count == 1 else f"{count} findings are open in the full review. Settle them"
        notices.append(f"{points} before sending this.")
    return tuple(notices)


def of_corrections(review: Review, body: str) -> list[str]:
    """A notice for each field corrected by hand, such as a rating, that a fallback's text does not follow."""
    return [
        f"Corrected since the text below was written, which it overrides. {_as_corrected(review, name)}"
        for name in corrected_fields(review, body)
    ]


def corrected_fields(review: Review, body: str) -> list[str]:
    # Older records took their fields from the text before it was cleaned, so either reading may match.
    readings = [read_fields(text) for text in {body, review.fallback_text or ""}]
    return [
        name
        for name in READABLE_FIELDS
        if getattr(review, name) not in (None, *(getattr(reading, name) for reading in readings))
    ]


def _as_corrected(review: Review, name: str) -> str:
    if name == "overall_rating":
        return f"Overall rating: {str(review.overall_rating).upper()}."
    if name == "aspects":
        return " ".join(f"{a.name}: {a.rating.upper()} ({a.key_issue})." for a in review.aspects or [])
    items = " ".join(f"({number}) {item}" for number, item in enumerate(getattr(review, name), 1))
    return f"{name.replace('_', ' ').capitalize()}: {items or 'none.'}"
