"""Planning evidence in, a cycling review out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reviewchain.client import AsyncClient as AsyncClient
    from reviewchain.client import Client as Client
    from reviewchain.documents.gathering import gather as gather
    from reviewchain.schemas.errors import InputError as InputError
    from reviewchain.schemas.errors import JobError as JobError
    from reviewchain.schemas.errors import ReplyError as ReplyError
    from reviewchain.schemas.errors import ReviewchainError as ReviewchainError
    from reviewchain.schemas.errors import SetupError as SetupError
    from reviewchain.schemas.errors import WaitTimeout as WaitTimeout
    from reviewchain.schemas.request import ReviewRequest as ReviewRequest
    from reviewchain.schemas.review import ReviewResult as ReviewResult
    from reviewchain.schemas.status import JobStatus as JobStatus
    from reviewchain.schemas.summary import Summary as Summary
    from reviewchain.schemas.verdict import MergeResult as MergeResult
    from reviewchain.verdict_steps import extract_resolutions as extract_resolutions
    from reviewchain.verdict_steps import extract_suggestions as extract_suggestions
    from reviewchain.verdict_steps import finalize_draft_after_approval as finalize_draft_after_approval
    from reviewchain.verdict_steps import incorporate_suggestions as incorporate_suggestions
    from reviewchain.verdict_steps import parse_verdict as parse_verdict
    from reviewchain.verdict_steps import update_draft_with_resolutions as update_draft_with_resolutions
    from reviewchain.worker.jobs.summary.pages import article_text as article_text
    from reviewchain.worker.jobs.summary.shaping import shape_summary as shape_summary
    from reviewchain.worker.jobs.summary.shaping import (
        validate_and_shape_summary as validate_and_shape_summary,
    )
    from reviewchain.worker.jobs.verdict import merge_verdict as merge_verdict

# Loaded on first use, so that `reviewchain --help` does not wait for Celery or Pydantic.
_EXPORTS = {
    "client": ("AsyncClient", "Client"),
    "documents.gathering": ("gather",),
    "schemas.errors": (
        "InputError",
        "JobError",
        "ReplyError",
        "ReviewchainError",
        "SetupError",
        "WaitTimeout",
    ),
    "schemas.request": ("ReviewRequest",),
    "schemas.review": ("ReviewResult",),
    "schemas.status": ("JobStatus",),
    "schemas.summary": ("Summary",),
    "schemas.verdict": ("MergeResult",),
    "verdict_steps": (
        "extract_resolutions",
        "extract_suggestions",
        "finalize_draft_after_approval",
        "incorporate_suggestions",
        "parse_verdict",
        "update_draft_with_resolutions",
    ),
    "worker.jobs.summary.pages": ("article_text",),
    "worker.jobs.summary.shaping": ("shape_summary", "validate_and_shape_summary"),
    "worker.jobs.verdict": ("merge_verdict",),
}
__all__ = [name for names in _EXPORTS.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
