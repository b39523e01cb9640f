"""Every error has a stable code, and a message that says what to do next."""

from collections.abc import Sequence
from enum import StrEnum


class ErrorCode(StrEnum):
    # Input, refused before anything is queued
    UNREADABLE_FILE = "unreadable_file"
    INVALID_REQUEST = "invalid_request"
    REQUEST_TOO_LARGE = "request_too_large"
    NO_EVIDENCE = "no_evidence"
    ID_CONFLICT = "id_conflict"
    UNREADABLE_VERDICT = "unreadable_verdict"
    # Set-up
    MISCONFIGURED = "misconfigured"
    INVALID_TEMPLATE = "invalid_template"
    REDIS_UNAVAILABLE = "redis_unavailable"
    UNKNOWN_FORMAT = "unknown_format"
    # Asking about a job
    UNKNOWN_JOB = "unknown_job"
    NO_RESULT = "no_result"
    STILL_RUNNING = "still_running"
    NOT_REPLAYABLE = "not_replayable"
    REQUEST_EXPIRED = "request_expired"
    WAIT_TIMEOUT = "wait_timeout"
    # A call
    TIMEOUT = "timeout"
    RATE_LIMITED = "rate_limited"
    API_UNAVAILABLE = "api_unavailable"
    API_REJECTED = "api_rejected"
    AUTHENTICATION_FAILED = "authentication_failed"
    SPEND_LIMIT = "spend_limit"
    # A reply
    INVALID_REPLY = "invalid_reply"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    # A run
    CANCELLED = "cancelled"
    OVER_BUDGET = "over_budget"
    WORKER_LOST = "worker_lost"
    RENDER_FAILED = "render_failed"
    INTERNAL_ERROR = "internal_error"


class ReviewchainError(Exception):
    """The base of our errors. `problems` has one line for each bad field, as `path: what is wrong`."""

    def __init__(self, code: str, message: str, problems: Sequence[str] = ()) -> None:
        self.code = ErrorCode(code)
        self.message = message
        self.problems = list(problems)
        # Celery and pickle rebuild an exception as cls(*args).
        Exception.__init__(self, self.code.value, message, self.problems)

    def __str__(self) -> str:
        return "\n  ".join([self.message, *self.problems])


class InputError(ReviewchainError, ValueError):
    """A request or a file was refused; nothing was queued or spent."""


class SetupError(ReviewchainError):
    """A setting, a template or Redis needs attention."""


class JobError(ReviewchainError):
    """The job is unknown, or in the wrong state for what was asked."""


class WaitTimeout(ReviewchainError, TimeoutError):
    """The job had not ended in time. It goes on."""


class ReplyError(ReviewchainError):
    """A model's reply was refused: `invalid_reply`, `cut_off` or `refused`."""


class UsableReply(ReplyError):
    """A reply that is worth one correction, but is used as it is if that brings no better one."""

    def __init__(self, checked: str, problems: Sequence[str]) -> None:
        super().__init__(ErrorCode.INVALID_REPLY, "The reply can be used, but should be corrected.", problems)
        # What later steps will find in `saved`, if it is used
        self.checked = checked


class StepFailed(ReviewchainError):
    """A step has used all its tries. Raising it fires the step's `link_error`."""
