"""What the stand-in remembers of the requests that it received."""

import time
import uuid
from collections import deque
from dataclasses import dataclass, field
from typing import Any

MAX_REQUESTS = 20_000
MAX_BODY_BYTES = 64_000_000


@dataclass(eq=False)
class Request:
    """Kept up to date while the request is open. Header names are in lower case.

    `input_tokens` includes cached tokens. `output_tokens` is what has been sent so far.
    """

    job: str | None
    step: str | None
    headers: dict[str, str] = field(repr=False)
    body: dict[str, Any] = field(repr=False)
    received_at: float = field(default_factory=time.time)
    ended_at: float | None = None
    # The whole reply was sent: a complete message, or an HTTP error.
    finished: bool = False
    # The client dropped the connection first.
    disconnected: bool = False
    status: int | None = None
    # How many image blocks it has, if the API would take it
    images: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    # Sent back as `request-id`
    id: str = field(default_factory=lambda: f"req_{uuid.uuid4().hex[:24]}")


class RequestLog:
    """The latest requests. The oldest lose their bodies, and later their records, so memory is bounded."""

    def __init__(self) -> None:
        self._requests: deque[Request] = deque(maxlen=MAX_REQUESTS)
        self._bodies: deque[tuple[Request, int]] = deque()
        self._body_bytes = 0

    def add(self, request: Request, body_bytes: int) -> None:
        self._requests.append(request)
        self._bodies.append((request, body_bytes))
        self._body_bytes += body_bytes
        while self._body_bytes > MAX_BODY_BYTES or len(self._bodies) > MAX_REQUESTS:
            oldest, size = self._bodies.popleft()
            oldest.body = {}
            self._body_bytes -= size

    def matching(self, job: str | None, step: str | None) -> list[Request]:
        """Safe from any thread: only the server's thread appends, so reading a copy needs no lock."""
        return [r for r in self._requests.copy() if job in (None, r.job) and step in (None, r.step)]
