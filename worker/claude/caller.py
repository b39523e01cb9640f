"""Sends requests through one SDK client and one event loop for each process.

A client and a loop for each call would double CPU and memory. The loop is also what makes the deadline
real: the SDK's own timeout is per read, and a stream's pings reset it.
"""

import asyncio
import os
import re
import threading
from concurrent.futures import Future
from contextlib import aclosing
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import anthropic
import httpx2
from packaging.version import Version

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.claude.answers import read_answer
from reviewchain.worker.claude.exchange import Exchange, Upload
from reviewchain.worker.claude.faults import Fault, answer_fault
from reviewchain.worker.settings import NO_API_KEY, Settings

# A client never imports the SDK, so only a worker needs this. 1.0 sends another key header and schema.
LOWEST_SDK = "2.25"
_CONNECT_SECONDS = 15
# After the stop reason we read on, for late counts and so that the connection can be used again.
_DRAIN_SECONDS = 1
_NEVER_CONNECTED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
_CLIENT_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")


def require_recent_sdk() -> None:
    installed = version("anthropic")
    if Version(installed) < Version(LOWEST_SDK):
        message = (
            f"A worker needs anthropic {LOWEST_SDK} or later, and this environment has {installed}, which is "
            f"enough only for a client. Run `pip install 'anthropic>={LOWEST_SDK},<3'`, or give the worker "
            "an environment of its own from requirements.lock."
        )
        raise SetupError(ErrorCode.MISCONFIGURED, message)


def sdk_client(settings: Settings) -> anthropic.AsyncAnthropic:
    """Raises `SetupError` for an old SDK, a missing key, or a proxy or certificates that cannot be used."""
    require_recent_sdk()
    if not settings.api_key:
        raise SetupError(ErrorCode.MISCONFIGURED, f"{NO_API_KEY}.")
    try:
        return anthropic.AsyncAnthropic(
            api_key=settings.api_key.get_secret_value(),
            # The SDK adds `/v1/messages` itself, and other tools' base URLs include the `/v1`.
            base_url=re.sub(r"/v1(/messages)?/*$", "", settings.base_url),
            default_headers=settings.extra_headers(),
            # Made here, since the SDK prints a traceback if it fails to make its own.
            http_client=anthropic.DefaultAsyncHttpxClient(),
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        )
    except (OSError, ImportError, ValueError, httpx2.InvalidURL) as error:
        suspects = [name for name in os.environ if name.upper() in _CLIENT_VARIABLES and os.environ[name]]
        cause = settings.redact(f"{type(error).__name__}: {error}")
        message = f"The HTTP client cannot be built ({cause}). Check {', '.join(suspects) or 'any proxy'}."
        raise SetupError(ErrorCode.MISCONFIGURED, message) from None


class Caller:
    """It may be made before a fork, so that children share the client; but not used until after."""

    def __init__(self, settings: Settings) -> None:
        self._client = sdk_client(settings)
        self._redact = settings.redact
        self._starting = threading.Lock()
        self._loop: asyncio.AbstractEventLoop | None = None

    def start(self, exchange: Exchange) -> Future[None]:
        """Make the one request; the outcome is left in `exchange`. Cancelling the future drops it."""
        with self._starting:
            if self._loop is None:
                loop = asyncio.new_event_loop()
                threading.Thread(target=loop.run_forever, name="claude-calls", daemon=True).start()
                self._loop = loop
        return asyncio.run_coroutine_threadsafe(self._call(exchange), self._loop)

    async def _call(self, exchange: Exchange) -> None:
        try:
            async with asyncio.timeout(exchange.timeout) as deadline:
                fault = await self._stream(exchange, deadline)
        except TimeoutError:
            fault = Fault(ErrorCode.TIMEOUT, f"No whole reply came within {exchange.timeout:.4g} s")
        except anthropic.APIStatusError as error:
            exchange.turned_away, exchange.request_id = True, _request_id(error.response)
            fault = answer_fault(error.body, error.status_code, error.response.headers)
        except (anthropic.APIConnectionError, httpx2.HTTPError, OSError) as error:
            fault = _connection_fault(error.__cause__ or error)
            exchange.turned_away = fault.unreachable
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
            fault = Fault(ErrorCode.API_UNAVAILABLE, "The stream held an event that cannot be read")
        # Secrets are hidden now, since `Fault.describe` shortens the text and could cut one in half.
        exchange.fault = None if exchange.whole else replace(fault, detail=self._redact(fault.detail))

    async def _stream(self, exchange: Exchange, deadline: asyncio.Timeout) -> Fault:
        def stop_soon() -> None:
            soon = asyncio.get_running_loop().time() + _DRAIN_SECONDS
            deadline.reschedule(min(deadline.when() or 0, soon))

        response = await self._post(exchange.send(), exchange.headers)
        async with aclosing(response):
            exchange.request_id = _request_id(response)
            return await read_answer(response, exchange, stop_soon)

    async def _post(self, body: Upload | dict[str, Any], headers: dict[str, str]) -> httpx2.Response:
        stream: anthropic.AsyncStream[Any]
        if isinstance(body, Upload):
            stream = await self._client.post(
                "/v1/messages",
                cast_to=object,
                content=body,
                # An upload can be sent only once, so it cannot follow a redirect.
                options={
                    "headers": headers | {"Content-Length": str(body.length)},
                    "follow_redirects": False,
                },
                stream=True,
                stream_cls=anthropic.AsyncStream[object],
            )
        else:
            stream = await self._client.messages.create(stream=True, extra_headers=headers, **body)
        # The stream object would keep a second copy of the evidence for as long as the call is open.
        return stream.response


def _request_id(response: httpx2.Response) -> str | None:
    """Anthropic's, or else a gateway's own."""
    names = ("request-id", "x-request-id", "x-litellm-call-id")
    return next((response.headers[name][:200] for name in names if response.headers.get(name)), None)


def _connection_fault(cause: BaseException) -> Fault:
    message = f"The connection to the API failed ({type(cause).__name__})"
    unreachable = isinstance(cause, _NEVER_CONNECTED)
    # Only a failure to connect is quoted ("certificate verify failed"). Other errors may hold our key.
    return Fault(
        ErrorCode.API_UNAVAILABLE, message, str(cause) if unreachable else "", unreachable=unreachable
    )
