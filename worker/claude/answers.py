"""Reads an answer that came under a status of success: a stream of events, or whatever came in its place."""

import codecs
import json
import re
from collections.abc import AsyncIterator, Callable

import httpx2
from anthropic import AsyncStream

from reviewchain.schemas.errors import ErrorCode
from reviewchain.text.tokens import tokens_in
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import Fault, answer_fault, event_fault, foreign_stream_fault

_STREAM_OPENING = re.compile(rb"\s*(event|data|id|retry|):")
_LARGEST_BODY = 4_000_000
# A stream is taken to be endless once its estimated tokens are this many times its `max_tokens`.
_ENDLESS = 12


async def read_answer(response: httpx2.Response, exchange: Exchange, on_whole: Callable[[], None]) -> Fault:
    """Fill `exchange`. The fault that is returned stands only if the reply is not whole by then."""
    # Gateways label streams as JSON and errors as streams, so the first bytes decide.
    chunks = response.aiter_bytes()
    opening = (await _at_least(len("event:"), chunks)).removeprefix(codecs.BOM_UTF8)
    labelled_a_stream = "event-stream" in response.headers.get("content-type", "")
    if _STREAM_OPENING.match(opening) or (labelled_a_stream and not opening.strip()):
        return await _read_events(_rejoined(opening, chunks), exchange, on_whole)

    text = (opening + await _at_least(_LARGEST_BODY, chunks)).decode(errors="replace")
    body = _json_or_text(text)
    if isinstance(body, dict) and isinstance(body.get("content"), list):
        exchange.take_message(body)
        return Fault(ErrorCode.API_REJECTED, "The reply has no stop reason", should_retry=False)
    exchange.turned_away = True
    return answer_fault(body, response.status_code, response.headers)


async def _read_events(
    chunks: AsyncIterator[bytes], exchange: Exchange, on_whole: Callable[[], None]
) -> Fault:
    unknown = ""
    # The SDK's typed events would leave out any that lacks an `event:` line, as some gateways' do.
    async for sent in AsyncStream.raw_events(httpx2.Response(200, content=chunks)):
        name, data = sent.event, sent.data
        if exchange.stopped or not data or name == "ping":
            continue
        event = _json_or_text(data)
        if name == "error" or (isinstance(event, dict) and event.get("error")):
            return event_fault(event)
        if isinstance(event, dict):
            kind = event.get("type") or name or ""
            exchange.take_event(kind, event)
            if kind == "ping":
                continue
        elif exchange.begun and event != "[DONE]":
            return Fault(ErrorCode.API_UNAVAILABLE, "The stream held an event that cannot be read")
        unknown = unknown or data
        if exchange.whole:
            on_whole()
        elif tokens_in(exchange.received) > exchange.max_tokens * _ENDLESS:
            return Fault(ErrorCode.TIMEOUT, "The stream ran on past max_tokens")
    if unknown and not exchange.begun:
        return foreign_stream_fault(unknown)
    return Fault(ErrorCode.API_UNAVAILABLE, "The stream ended before the reply did")


async def _at_least(size: int, chunks: AsyncIterator[bytes]) -> bytes:
    """The next `size` bytes or a few more, or all that are left. Leading space does not count."""
    read = bytearray()
    async for chunk in chunks:
        read += chunk
        if len(read) >= size and len(read.lstrip()) >= size:
            break
    return bytes(read)


async def _rejoined(opening: bytes, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield opening
    async for chunk in chunks:
        yield chunk


def _json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
