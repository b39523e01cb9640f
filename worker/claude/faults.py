"""What an API error means for us."""

import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from reviewchain.schemas.errors import ErrorCode

# An error event inside a stream arrives under HTTP 200, with only a type to go by.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
_DETAIL_LENGTH = 300
_ECHO_LENGTH = 24


@dataclass(frozen=True)
class Fault:
    """Why a request brought no whole reply. `detail` is the server's own words."""

    code: ErrorCode
    message: str
    detail: str = ""
    retry_after: float | None = None

    def describe(self, evidence: str) -> str:
        """Safe to log and store: a gateway's error may echo the request."""
        detail = " ".join(self.detail.split())[:_DETAIL_LENGTH]
        if not detail:
            return self.message
        windows = (detail[at : at + _ECHO_LENGTH] for at in range(len(detail) - _ECHO_LENGTH + 1))
        evidence = " ".join(evidence.split())
        if any(window in evidence for window in windows):
            detail = "(its message quotes the request, and is withheld)"
        return f"{self.message}: {detail}"


def api_fault(body: object, status: int | None = None, retry_after: str | None = None) -> Fault:
    """From an error response, or with no `status` from an error event."""
    error = _object(_object(body).get("error"))
    kind = str(error.get("type", "error"))[:40]
    error_code = str(_object(error.get("details")).get("error_code") or error.get("error_code"))
    message = f"The API answered {status} ({kind})" if status else f"The stream broke off with {kind}"
    code = _code(status or _STATUS_OF_TYPE.get(kind, 500), error_code)
    return Fault(code, message, str(error.get("message", "")), _seconds(retry_after))


def _code(status: int, error_code: str) -> ErrorCode:
    if status == 402 or error_code.endswith("spend_limit_reached"):
        return ErrorCode.SPEND_LIMIT
    if status in (429, 529):
        return ErrorCode.RATE_LIMITED
    if status in (408, 409) or status >= 500:
        return ErrorCode.API_UNAVAILABLE
    return ErrorCode.AUTHENTICATION_FAILED if status in (401, 403) else ErrorCode.API_REJECTED


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _seconds(retry_after: str | None) -> float | None:
    """The header holds either seconds or a date."""
    if not retry_after:
        return None
    try:
        seconds = float(retry_after)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        except ValueError:
            return None
    return seconds if seconds >= 0 else None
