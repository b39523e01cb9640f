"""What an answer that is no reply means for us."""

import html
import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from typing import Any

from reviewchain.schemas.errors import ErrorCode

# An error under HTTP 200 has only its type to go by.
_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "api_error": 500,
    "timeout_error": 504,
    "overloaded_error": 529,
}
# The wordings and codes of Anthropic, OpenRouter and LiteLLM, which come under 400, 403 and 429 alike.
_OUT_OF_MONEY = re.compile(
    r"credit balance is too low|API usage limits|spend_limit_reached|billing_error"
    r"|insufficient[ _](credits|quota)|key limit exceeded|budget(_| has been )exceeded",
    re.IGNORECASE,
)
# llama.cpp and Ollama refuse an image under status 500, though it is the request that is at fault.
_IMAGES = r"(\bimage|\bvision\b|multi-?modal|mmproj)"
_REFUSAL = r"(support|missing|invalid|(cannot|unable to|failed to|could not) (process|decode|load|read))"
_NO_VISION = re.compile(rf"{_IMAGES}.{{0,60}}{_REFUSAL}|{_REFUSAL}.{{0,60}}{_IMAGES}", re.IGNORECASE)
# A long run of base64, or a short one that begins as an image file does
_PICTURE_DATA = re.compile(r"(iVBOR|/9j/|R0lGOD|UklGR|(?=\S{0,39}[A-Z])[A-Za-z0-9+/]{40})[\w+/=.\\]*")
_ABOUT_THE_KEY = re.compile(r"permission_|authentication_|key|credential|token", re.IGNORECASE)
_SCHEMA_TOO_COMPLEX = re.compile(r"too complex|grammar is too large", re.IGNORECASE)
_MARKUP = re.compile(r"<(script|style)\b.*?(</\1>|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)
_CHECK_THE_ADDRESS = "check ANTHROPIC_BASE_URL and any proxy"
USE_PROMPT_MODE = "REVIEWCHAIN_STRUCTURE_MODE=prompt"

_DETAIL_LENGTH = 300
_ECHO_LENGTH = 24


@dataclass(frozen=True)
class Fault:
    """Why a request brought no whole reply. `detail` is the server's own words."""

    code: ErrorCode
    message: str
    detail: str = ""
    retry_after: float | None = None
    # Outranks the code: the server's `x-should-retry`, or False for an answer that would only come again.
    should_retry: bool | None = None
    # No connection could be made, so nothing was sent.
    unreachable: bool = False
    schema_too_complex: bool = False
    # Of a whole HTTP answer
    status: int | None = None

    @property
    def may_refuse_pictures(self) -> bool:
        """Servers word it in too many ways to list, and a refused call costs nothing to send again."""
        return self.code == ErrorCode.API_REJECTED and not self.schema_too_complex

    def describe(self, evidence: str) -> str:
        """Safe to log and store: a gateway's error may echo the request."""
        detail = _PICTURE_DATA.sub("…", " ".join(self.detail.split()))[:_DETAIL_LENGTH]
        windows = (detail[at : at + _ECHO_LENGTH] for at in range(len(detail) - _ECHO_LENGTH + 1))
        evidence = " ".join(evidence.split())
        if any(window in evidence for window in windows):
            detail = "(its message quotes the request, and is withheld)"
        return storable(f"{self.message}: {detail}" if detail else self.message)


def storable(text: str) -> str:
    """Joins the halves of surrogate pairs, and replaces a lone half: JSON may hold one, but UTF-8 may not."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def answer_fault(body: object, status: int, headers: Mapping[str, str]) -> Fault:
    """From a whole HTTP answer, whose `body` is its JSON or else its text."""
    if isinstance(body, str) and (body.lstrip().startswith("<") or "html" in headers.get("content-type", "")):
        message = f"A web page answered {status} in place of the API ({_CHECK_THE_ADDRESS})"
        words = html.unescape(_MARKUP.sub(" ", body))
        # A proxy's refusal says nothing of our key.
        code = ErrorCode.API_REJECTED if status in (401, 403) else _code(status, "")
    else:
        kind, words = _kind_and_words(body)
        message = f"The API answered {status}" + (f" ({kind})" if kind else "")
        code = _code(status if status >= 300 else _status_within(body, 400), body)
        if status < 300 and _object(body).get("error"):
            message += " with an error"
        elif status < 300 or (status == 403 and isinstance(body, str)):
            message += f" with no Messages reply ({_CHECK_THE_ADDRESS})"

    if 300 <= status < 400:
        message += f" with a redirect ({_CHECK_THE_ADDRESS})"
    should_retry = {"true": True, "false": False}.get(headers.get("x-should-retry", ""))
    if code == ErrorCode.SPEND_LIMIT or (status < 300 and should_retry is None):
        should_retry = False
    return _noting_the_schema(Fault(code, message, words, _retry_after(headers), should_retry, status=status))


def event_fault(body: object) -> Fault:
    """From an error event within a stream."""
    kind, words = _kind_and_words(body)
    message = f"The stream broke off with {kind or 'an error'}"
    return _noting_the_schema(Fault(_code(_status_within(body, 500), body), message, words))


def foreign_stream_fault(event: str) -> Fault:
    message = f"The answer is a stream, but not of the Messages API ({_CHECK_THE_ADDRESS})"
    return Fault(ErrorCode.API_REJECTED, message, event, should_retry=False)


def _noting_the_schema(fault: Fault) -> Fault:
    if fault.code != ErrorCode.API_REJECTED or not _SCHEMA_TOO_COMPLEX.search(fault.detail):
        return fault
    message = f"{fault.message} and cannot enforce the schema (set {USE_PROMPT_MODE})"
    return replace(fault, message=message, schema_too_complex=True)


def _kind_and_words(body: object) -> tuple[str, str]:
    """Servers put their words in `error.message`, `error`, `message` or `detail`. Failing those, show all."""
    outer = _object(body)
    error = _object(outer.get("error"))
    places = (error.get("message"), outer.get("error"), outer.get("message"), outer.get("detail"), body)
    words = next((place for place in places if place), "")
    # OpenRouter says only "Provider returned error", and passes the provider's own words on beside that.
    if upstream := _object(error.get("metadata")).get("raw"):
        words = f"{words}: {upstream}"
    kind = str(error.get("type") or "")[:40]
    return kind, words if isinstance(words, str) else json.dumps(words, ensure_ascii=False)


def _status_within(body: object, default: int) -> int:
    """The status that an error under HTTP 200 stands for. Gateways give it as a number in `code`."""
    error = _object(_object(body).get("error"))
    code = str(error.get("code"))
    numbered = int(code) if re.fullmatch(r"4[0-9][0-9]", code) else default
    return _STATUS_OF_TYPE.get(str(error.get("type")), numbered)


def _code(status: int, body: object) -> ErrorCode:
    if status == 402 or _OUT_OF_MONEY.search(str(body)):
        return ErrorCode.SPEND_LIMIT
    # LiteLLM passes a 529 on as a 500 that quotes it.
    if status in (429, 529) or (status == 500 and "overloaded_error" in str(body)):
        return ErrorCode.RATE_LIMITED
    if status in (408, 409) or (status >= 500 and not _NO_VISION.search(str(body))):
        return ErrorCode.API_UNAVAILABLE
    # A 403 is also how proxies block a host, and how OpenRouter's moderation turns a prompt down.
    if status == 401 or (status == 403 and _ABOUT_THE_KEY.search(str(body))):
        return ErrorCode.AUTHENTICATION_FAILED
    return ErrorCode.API_REJECTED


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, by the SDK's order: `retry-after-ms`, then `retry-after` as seconds or as a date."""
    after = headers.get("retry-after", "")
    readings = []
    with suppress(ValueError):
        readings.append(float(headers.get("retry-after-ms", "")) / 1000)
    with suppress(ValueError):
        readings.append(float(after))
    with suppress(ValueError, OverflowError):
        readings.append(parsedate_to_datetime(after).timestamp() - time.time())
    return next((seconds for seconds in readings if 0 <= seconds < math.inf), None)
