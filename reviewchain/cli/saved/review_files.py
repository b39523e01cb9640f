"""Reading a review.json, which a person may have corrected."""

from typing import Any

from pydantic import ValidationError

from reviewchain.cli.output import note
from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_json
from reviewchain.report.renderer import Renderer
from reviewchain.review.reading.sections import contradicting_texts
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.review import ReviewResult
from reviewchain.worker.settings import Settings

_PROBLEMS_SHOWN = 10


def checked_renderer(settings: Settings) -> Renderer:
    renderer = Renderer(settings.template_dir, settings.title, settings.group)
    renderer.check_templates()
    return renderer


def read_review(path: str) -> tuple[ReviewResult, dict[str, Any]]:
    """The result in a file, and the same as it was written, with any keys that its owner has added."""
    record = read_json(path, limit=MAX_REQUEST_FILE_BYTES)
    if not isinstance(record, dict) or "review" not in record:
        message = f"{path} is not a review. Give a review.json that `run` or `show --format json` wrote."
        raise InputError(ErrorCode.UNREADABLE_FILE, message)
    _lower_ratings(record["review"])
    try:
        return ReviewResult.model_validate(record), record
    except ValidationError as error:
        problems = [f"{_field(fault['loc'])}: {fault['msg']}" for fault in error.errors()]
    message = f"{path} is not a valid review. Correct these fields:"
    raise InputError(ErrorCode.UNREADABLE_FILE, message, problems[:_PROBLEMS_SHOWN])


def _lower_ratings(review: object) -> None:
    """The report shows RED, so that is what people type."""
    aspects = review.get("aspects") if isinstance(review, dict) else None
    for part in (review, *(aspects if isinstance(aspects, list) else ())):
        for key in ("overall_rating", "rating"):
            if isinstance(part, dict) and isinstance(part.get(key), str):
                part[key] = part[key].strip().lower()


def _field(location: tuple[int | str, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def note_contradictions(result: ReviewResult) -> None:
    """Or a corrected rating would drop the summary from the report without a word."""
    for warning in contradicting_texts(result.review):
        note(f"{warning.message} Reword it in the JSON.")
