"""Sends requests through one SDK client and one event loop for each process.

A client and a loop for each call would double CPU and memory. The loop is also what makes the deadline
real: the SDK's own timeout is per read, and a stream's pings reset it.
"""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import aclosing

import anthropic
import httpx2

from reviewchain.schemas.errors import ErrorCode
from reviewchain.worker.claude.events import EventReader
from reviewchain.worker.claude.exchange import CHARACTERS_PER_TOKEN, Exchange
from reviewchain.worker.claude.faults import Fault, api_fault
from reviewchain.worker.settings import Settings

_CONNECT_SECONDS = 15
# After `message_stop` we read to the end so that the connection can be used again, but not for long.
_DRAIN_SECONDS = 1
# No honest reply comes near this many characters for each token that it was allowed.
_ENDLESS_CHARACTERS_PER_TOKEN = 8 * CHARACTERS_PER_TOKEN


class Caller:
    """Starts a thread, so make it after any fork."""

    def __init__(self, settings: Settings) -> None:
        self._client = anthropic.AsyncAnthropic(
            api_key=settings.require_api_key(),
            base_url=settings.base_url,
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        )
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="claude-calls", daemon=True).start()

    def start(self, exchange: Exchange) -> Future[None]:
        """Make the one request; the outcome is left in `exchange`. Cancelling the future drops it."""
        return asyncio.run_coroutine_threadsafe(self._call(exchange), self._loop)

    async def _call(self, exchange: Exchange) -> None:
        fault: Fault | None
        try:
            async with asyncio.timeout(exchange.timeout) as deadline:
                await self._stream(exchange, deadline)
            fault = exchange.fault or Fault(
                ErrorCode.API_UNAVAILABLE, "The stream ended before the reply did"
            )
        except TimeoutError:
            fault = Fault(ErrorCode.TIMEOUT, f"No whole reply came within {exchange.timeout:.4g} s")
        except anthropic.APIStatusError as error:
            exchange.turned_away = True
            fault = api_fault(error.body, error.status_code, error.response.headers.get("retry-after"))
        except (anthropic.APIConnectionError, httpx2.HTTPError, OSError) as error:
            cause = type(error.__cause__ or error).__name__
            fault = Fault(ErrorCode.API_UNAVAILABLE, f"The connection to the API failed ({cause})")
        except (ValueError, KeyError, TypeError, AttributeError):
            fault = Fault(ErrorCode.API_UNAVAILABLE, "The stream held an event that cannot be read")
        exchange.fault = None if exchange.whole else fault

    async def _stream(self, exchange: Exchange, deadline: asyncio.Timeout) -> None:
        endless = exchange.max_tokens * _ENDLESS_CHARACTERS_PER_TOKEN
        exchange.start_clock()
        response = await self._client.post(
            "/v1/messages",
            content=exchange.upload,
            options={"headers": exchange.headers},
            stream=True,
            cast_to=httpx2.Response,
        )
        exchange.upload.release()
        events = EventReader()
        async with aclosing(response):
            async for chunk in response.aiter_bytes():
                stopped_before = exchange.stopped
                for name, data in events.feed(chunk):
                    exchange.take(name, data)
                if exchange.characters > endless:
                    exchange.fault = Fault(ErrorCode.TIMEOUT, "The stream ran on past max_tokens")
                if exchange.fault:
                    return
                if exchange.stopped and not stopped_before:
                    deadline.reschedule(self._loop.time() + _DRAIN_SECONDS)
