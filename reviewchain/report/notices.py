"""What the report must say about itself, because the host's API drops the metadata that says it too."""

from collections.abc import Sequence

from reviewchain.review.reading.fallback_fields import READABLE_FIELDS, read_fields
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED
from reviewchain.schemas.review import Review, ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import PROMPT_CUT

NOT_FOUND = "not found in the supplied extracts"
NOTES_ONLY = "The analysis notes are shown here instead of full prose."
KEY_ISSUE_ONLY = "Only the key issue is shown here: no prose or analysis notes agree with the ratings."

_STAND_IN = (
    "This review was written by the stand-in, not by Claude. It is a demonstration: "
    "do not rely on it or send it to a council."
)
_DEGRADED = {
    "structure_only": (
        "This review is degraded: its full prose could not be written, so each aspect shows its analysis "
        "notes instead. The ratings, verdicts and lists are complete."
    ),
    "fallback_markdown": (
        "This review is degraded: the structured assessment failed, so this is a fallback report written in "
        "one pass. Read it closely before you use it."
    ),
}
# A record with no date of completion was stored by a version that made no checks of a fallback report.
_UNCHECKED_FALLBACK = (
    "This review is degraded: the structured assessment failed, so this is a fallback report written in "
    "one pass. Its ratings, quotes and citations have not been checked. Check them before you use it."
)
_OF_WARNINGS = {
    EVIDENCE_TRIMMED: (
        "The evidence was trimmed to fit the input budget, so something described as not shown may be in a "
        "passage that was left out."
    ),
    PROMPT_CUT: (
        "The model's server cut the prompt short, so this review was written without some of the evidence "
        "or instructions. Do not rely on it: run it again on a server with a larger context."
    ),
}


def of_review(result: ReviewResult, without_prose: Sequence[str] = ()) -> list[str]:
    """The notices that go under the title. `without_prose` names the aspects that show less than prose."""
    generation = result.metadata.generation
    notices = [_STAND_IN] if result.review.model == STAND_IN_MODEL else []
    if generation.mode == "fallback_markdown" and not generation.completed_at:
        notices.append(_UNCHECKED_FALLBACK)
    elif generation.mode in _DEGRADED:
        notices.append(_DEGRADED[generation.mode])
    elif without_prose:
        notices.append(f"Notes are shown instead of full prose for: {', '.join(without_prose)}.")
    codes = {warning.code for warning in generation.warnings}
    notices += [notice for code, notice in _OF_WARNINGS.items() if code in codes]
    if count := sum(not finding.accepted for finding in result.review.findings):
        points = "1 finding is open. It is" if count == 1 else f"{count} findings are open. Each is"
        notices.append(f"{points} marked in this review, and needs checking before the review is sent.")
    return notices


def of_corrections(review: Review, body: str) -> list[str]:
    """A fallback report's text is not made from its fields, so it cannot follow a correction to one."""
    # An earlier version read its fields from text that it had cleaned less, and that is no correction.
    readings = [read_fields(text) for text in {body, review.fallback_text or ""}]
    return [
        f"Corrected since the text below was written, which it overrides. {_as_corrected(review, name)}"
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
