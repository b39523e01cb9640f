"""What turns a request away before its body is read: an outage, a wrong key, or the rate limit."""

import math
import time
from collections.abc import Mapping

from reviewchain.stand_in.reply import Reply


class Gate:
    def __init__(self) -> None:
        self._outage: tuple[float, Reply | None] = (0, None)
        self._allowance = math.inf
        self._counted_at = time.monotonic()

    def close_for(self, seconds: float, reply: Reply) -> None:
        self._outage = (time.monotonic() + seconds, reply)

    def refusal(self, headers: Mapping[str, str], api_key: str | None, rate: float | None) -> Reply | None:
        until, reply = self._outage
        if time.monotonic() < until:
            return reply
        given = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        if not given:
            return Reply.http_error(401, message="x-api-key header is required")
        if api_key not in (None, given):
            return Reply.http_error(401, message="invalid x-api-key")
        return self._over_the_rate(rate) if rate else None

    def _over_the_rate(self, rate: float) -> Reply | None:
        """A token bucket that holds a second's worth, as the API's does. A refused request takes none."""
        now = time.monotonic()
        self._allowance = min(max(rate, 1), self._allowance + (now - self._counted_at) * rate)
        self._counted_at = now
        if self._allowance >= 1:
            self._allowance -= 1
            return None
        seconds = math.ceil((1 - self._allowance) / rate)
        return Reply.http_error(429, retry_after=seconds, message="This request would exceed the rate limit")
