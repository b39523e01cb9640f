"""Sends one reply over one connection, at its pace and with its fault."""

import asyncio
import json
import math
import re
import time
from collections.abc import Iterator
from http.client import responses
from itertools import islice
from typing import Any

from tornado.http1connection import HTTP1Connection
from tornado.httputil import HTTPHeaders, ResponseStartLine

from reviewchain.stand_in.message import Delta, Message, event
from reviewchain.stand_in.reply import Reply
from reviewchain.stand_in.request import Request
from reviewchain.text.tokens import tokens_in

_PING_SECONDS = 0.1
_HOLD_POLL_SECONDS = 0.1
_EVENT_NAME = re.compile(r"^event: .*\n", re.MULTILINE)


class Delivery:
    """The record is updated before the last bytes go, so a client that has its reply sees it ended."""

    def __init__(
        self, connection: HTTP1Connection, request: Request, reply: Reply, seconds_per_delta: float
    ) -> None:
        self._connection = connection
        self._seconds_per_delta = seconds_per_delta
        self._reply = reply
        self._request = request
        self._characters = 0

    def raw(self, status: int, body: bytes, headers: dict[str, str]) -> None:
        self._start(status, {"content-length": str(len(body)), **headers})
        self._end(body, finished=True)

    def error(self, reply: Reply) -> None:
        headers = {} if reply.retry_after is None else {"retry-after": str(reply.retry_after)}
        self._json(reply.status, reply.error_body(), headers)

    async def whole(self, message: Message, seconds: float) -> None:
        """Without a stream, a fault can only be silence, an error or a cut connection."""
        reply = self._reply
        await asyncio.sleep(seconds)
        await self._wait_out_hold()
        if reply.fault in ("no_answer", "stalled", "endless"):
            await _for_ever()
        elif reply.fault == "stream_error":
            self._json(529 if reply.error_type == "overloaded_error" else 500, reply.error_body(), {})
        elif reply.fault:
            self._cut()
        else:
            self._request.output_tokens = message.output_tokens
            self._json(200, message.whole(), {})

    async def stream(self, message: Message, seconds: float, delta_chars: int) -> None:
        reply = self._reply
        if reply.fault == "no_answer":
            await _for_ever()
        self._start(200, {"content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache"})
        if reply.fault == "empty_stream":
            self._end(b"", finished=False)
            return
        await self._write(message.opening())
        deltas = message.deltas(delta_chars)
        count = message.delta_count(delta_chars)
        half = math.ceil(count / 2)
        await self._pace(deltas, half, seconds / 2)
        await self._wait_out_hold()
        if reply.fault:
            await self._break_off(reply)
            return
        if reply.quirk == "starts_over":
            await self._write(message.opening())
            deltas, half = message.deltas(delta_chars), 0
        await self._pace(deltas, count - half, seconds / 2)
        self._request.output_tokens = message.output_tokens
        self._end(self._encoded(message.closing(reply.quirk)), finished=True)

    async def _wait_out_hold(self) -> None:
        while self._reply.hold and not self._reply.hold.is_set():
            await asyncio.sleep(_HOLD_POLL_SECONDS)

    async def _pace(self, deltas: Iterator[Delta], count: int, seconds: float) -> None:
        # Slow replies go in fewer, larger writes, so that a thousand of them stay cheap.
        interval = min(max(seconds / 20, 0.02), 0.5)
        writes = max(1, min(count, round(seconds / interval)))
        if self._seconds_per_delta:
            writes, seconds = count, max(seconds, count * self._seconds_per_delta)
        started = time.monotonic()
        for number in range(writes):
            await asyncio.sleep(started + seconds * (number + 1) / writes - time.monotonic())
            batch = list(islice(deltas, count * (number + 1) // writes - count * number // writes))
            self._characters += sum(characters for _, characters in batch)
            self._request.output_tokens = tokens_in(self._characters)
            await self._write("".join(events for events, _ in batch))

    async def _break_off(self, reply: Reply) -> None:
        match reply.fault:
            case "stalled":
                await _for_ever()
            case "endless":
                while True:
                    await self._write(event("ping"))
                    await asyncio.sleep(_PING_SECONDS)
            case "dropped":
                self._cut()
            case "stream_error":
                self._end(self._encoded(event("error", **reply.error_body())), finished=False)
            case _:
                self._end(b"", finished=False)

    def _json(self, status: int, body: dict[str, Any], headers: dict[str, str]) -> None:
        self.raw(status, json.dumps(body).encode(), {"content-type": "application/json", **headers})

    def _start(self, status: int, headers: dict[str, str]) -> None:
        self._request.status = status
        start_line = ResponseStartLine("HTTP/1.1", status, responses.get(status, "Error"))
        self._connection.write_headers(
            start_line, HTTPHeaders({"request-id": self._request.id, **headers, **self._reply.headers})
        )

    async def _write(self, text: str) -> None:
        if text:
            await self._connection.write(self._encoded(text))

    def _encoded(self, events: str) -> bytes:
        return (_EVENT_NAME.sub("", events) if self._reply.quirk == "no_event_names" else events).encode()

    def _end(self, last: bytes, *, finished: bool) -> None:
        self._request.finished = finished
        self._request.ended_at = time.time()
        if last:
            self._connection.write(last)
        self._connection.finish()

    def _cut(self) -> None:
        self._request.ended_at = time.time()
        self._connection.close()


async def _for_ever() -> None:
    """Until the client leaves or the server stops, either of which cancels the task."""
    await asyncio.Event().wait()
