"""What the stand-in answers to one request: a message, or a fault."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

Fault = Literal["no_answer", "stalled", "endless", "dropped", "ended_early", "empty_stream", "stream_error"]
# Ways in which gateways deliver a whole reply
Quirk = Literal["no_message_stop", "no_event_names", "done_marker", "starts_over", "not_streamed"]

ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    """`text=None` is the step's normal content. `input_tokens` and `output_tokens` override the counts.

    `seconds` overrides the server's pace. With `hold`, the second half waits until that event is set.
    The constructors below fill the remaining fields.
    """

    text: str | None = None
    stop_reason: str = "end_turn"
    output_tokens: int | None = None
    thinking: str | None = None
    model: str | None = None
    seconds: float | None = None
    hold: threading.Event | None = None

    fraction: float = 1.0
    fault: Fault | None = None
    status: int = 200
    retry_after: float | str | None = None
    error_type: str = "api_error"
    error_code: str | None = None
    error_message: str = "A fault scripted on the stand-in"

    input_tokens: int | None = None
    stop_details: Mapping[str, str | None] | None = None
    quirk: Quirk | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    raw_body: bytes | None = None

    @classmethod
    def raw(cls, body: str | bytes, *, status: int = 200, content_type: str = "application/json") -> Self:
        """Exactly this answer, such as a proxy's web page."""
        raw_body = body.encode() if isinstance(body, str) else body
        return cls(status=status, headers={"content-type": content_type}, raw_body=raw_body)

    @classmethod
    def http_error(
        cls,
        status: int,
        *,
        retry_after: float | str | None = None,
        error_code: str | None = None,
        message: str = error_message,
        headers: Mapping[str, str] | None = None,
    ) -> Self:
        default_type = "api_error" if status >= 500 else "invalid_request_error"
        return cls(
            status=status,
            retry_after=retry_after,
            error_type=ERROR_TYPES.get(status, default_type),
            error_code=error_code,
            error_message=message,
            headers=headers or {},
        )

    @classmethod
    def spend_limit(cls) -> Self:
        """The 429 that must not be retried."""
        return cls.http_error(429, error_code="enforced_spend_limit_reached", message="Spend limit reached")

    @classmethod
    def out_of_credit(cls) -> Self:
        """A 400, told from others only by its words."""
        return cls.http_error(400, message="Your credit balance is too low to access the Anthropic API.")

    @classmethod
    def cannot_see(cls, status: Literal[400, 404, 500] = 400) -> Self:
        """How Ollama (400), OpenRouter (404) and llama.cpp (500) are reported to refuse an image."""
        messages = {
            400: "this model does not support image input",
            404: "No endpoints found that support image input",
            500: "image input is not supported",
        }
        return cls.http_error(status, message=messages[status])

    @classmethod
    def no_answer(cls) -> Self:
        """Not even headers."""
        return cls(fault="no_answer")

    @classmethod
    def stalled(cls) -> Self:
        """Some text, then silence."""
        return cls(fault="stalled")

    @classmethod
    def endless(cls) -> Self:
        """Some text, then pings for ever."""
        return cls(fault="endless")

    @classmethod
    def dropped(cls) -> Self:
        """The connection is cut in mid-stream."""
        return cls(fault="dropped")

    @classmethod
    def ended_early(cls) -> Self:
        """The HTTP response ends cleanly in mid-stream, with no stop reason."""
        return cls(fault="ended_early")

    @classmethod
    def empty_stream(cls) -> Self:
        return cls(fault="empty_stream")

    @classmethod
    def stream_error(cls, type: str = "overloaded_error") -> Self:
        """Some text, then an `error` event under HTTP 200."""
        return cls(fault="stream_error", error_type=type)

    @classmethod
    def cut_off(cls, fraction: float = 0.5) -> Self:
        """This much of the normal content, stopped by `max_tokens`."""
        return cls(stop_reason="max_tokens", fraction=fraction)

    @classmethod
    def refusal(cls, category: str | None = None, explanation: str | None = None) -> Self:
        details = {"type": "refusal", "category": category, "explanation": explanation}
        return cls(text="I can't help with that.", stop_reason="refusal", stop_details=details)

    def error_body(self) -> dict[str, Any]:
        error: dict[str, Any] = {"type": self.error_type, "message": self.error_message}
        if self.error_code:
            error["details"] = {"error_code": self.error_code}
        return {"type": "error", "error": error}
