"""The server, on a thread of its own."""

import asyncio
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Self, cast

from tornado.http1connection import HTTP1Connection
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPServerRequest
from tornado.iostream import StreamClosedError
from tornado.netutil import bind_sockets

from reviewchain.prompts.sight_test import RIGHT_ANSWER
from reviewchain.stand_in.content import normal_text
from reviewchain.stand_in.delivery import Delivery
from reviewchain.stand_in.gate import Gate
from reviewchain.stand_in.message import Message
from reviewchain.stand_in.reply import Reply
from reviewchain.stand_in.request import Request, RequestLog
from reviewchain.stand_in.rules import prompt_blocks, rejection
from reviewchain.stand_in.tokens import PromptCache
from reviewchain.worker.store.transaction import parse_object

_BACKLOG = 4096


class StandIn:
    """Point `ANTHROPIC_BASE_URL` at `url`; any API key will do unless `api_key` names one.

    A request that the real API would refuse is refused. Any other gets its scripted reply, else what
    `chaos` returns for it, else the normal one. `chaos` runs on the server's thread and must not block.
    Above `requests_per_second` it answers 429, with a true `retry-after`. A stream's deltas go in a few large
    writes, or with `seconds_per_delta` one at a time. Every keyword argument is also an attribute, which may
    be changed at any time.
    """

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        seconds_per_reply: float = 0.0,
        seconds_per_delta: float = 0.0,
        delta_chars: int = 20,
        chaos: Callable[[Request], Reply | None] | None = None,
        keep_bodies: bool = True,
        api_key: str | None = None,
        requests_per_second: float | None = None,
    ) -> None:
        self.host = host
        self.port = port
        self.seconds_per_reply = seconds_per_reply
        self.seconds_per_delta = seconds_per_delta
        self.delta_chars = delta_chars
        self.chaos = chaos
        self.keep_bodies = keep_bodies
        self.api_key = api_key
        self.requests_per_second = requests_per_second
        self._lock = threading.Lock()
        self._open: dict[asyncio.Task[None], Request] = {}
        self._running: tuple[threading.Thread, asyncio.AbstractEventLoop, asyncio.Event] | None = None
        self.reset()

    @property
    def url(self) -> str:
        return f"http://[{self.host}]:{self.port}" if ":" in self.host else f"http://{self.host}:{self.port}"

    @property
    def open_requests(self) -> int:
        # A copy, since the server's thread changes it.
        return sum(request.ended_at is None for request in self._open.copy().values())

    def start(self) -> Self:
        """Raises OSError if the port is taken. After `stop`, it starts again on the same port."""
        if self._running is None:
            sockets = bind_sockets(self.port, self.host, backlog=_BACKLOG)
            self.port = sockets[0].getsockname()[1]
            loop, stopping = asyncio.new_event_loop(), asyncio.Event()

            def run() -> None:
                with asyncio.Runner(loop_factory=lambda: loop) as runner:
                    runner.run(self._serve(sockets, stopping))

            thread = threading.Thread(target=run, name="stand-in", daemon=True)
            self._running = thread, loop, stopping
            thread.start()
        return self

    def stop(self) -> None:
        """Cuts any open connections."""
        if self._running is not None:
            thread, loop, stopping = self._running
            self._running = None
            loop.call_soon_threadsafe(stopping.set)
            thread.join()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def script(self, step: str, *replies: Reply, job: str | None = None) -> None:
        """The step's next requests get these, in order. A job's own script comes before a general one."""
        with self._lock:
            self._scripts.setdefault((step, job), deque()).extend(replies)

    def fail_for(self, seconds: float, reply: Reply | None = None) -> None:
        """From now and for so long, every request gets `reply`, a 503 by default. 0 ends an outage."""
        self._gate.close_for(seconds, reply or Reply.http_error(503))

    def reset(self) -> None:
        """Forget the scripts, any outage, the requests and the prompt cache. The attributes stay."""
        with self._lock:
            self._gate = Gate()
            self._scripts: dict[tuple[str | None, str | None], deque[Reply]] = {}
            self._log = RequestLog()
            self._cache = PromptCache()

    def requests(self, job: str | None = None, step: str | None = None) -> list[Request]:
        """Oldest first. The last 20,000 are kept, and the last 64 MB of their bodies."""
        return self._log.matching(job, step)

    async def _serve(self, sockets: list[socket.socket], stopping: asyncio.Event) -> None:
        server = HTTPServer(self._receive)
        server.add_sockets(sockets)
        await stopping.wait()
        server.stop()
        for task, request in list(self._open.items()):
            request.ended_at = request.ended_at or time.time()
            task.cancel()
        await server.close_all_connections()

    def _receive(self, http: HTTPServerRequest) -> None:
        connection = cast(HTTP1Connection, http.connection)
        connection.stream.set_nodelay(True)
        headers = {name.lower(): value for name, value in http.headers.items()}
        body = parse_object(http.body)
        request = Request(headers.get("x-reviewchain-job"), headers.get("x-reviewchain-step"), headers, body)
        if (http.method, http.path) == ("POST", "/v1/messages"):
            turned_away = self._gate.refusal(headers, self.api_key, self.requests_per_second)
            refusal = turned_away or rejection(body, len(http.body))
            request.images = 0 if refusal else sum(block["type"] == "image" for block in prompt_blocks(body))
            reply = refusal or self._choose_reply(request)
        else:
            reply = Reply.http_error(404, message="The stand-in serves only POST /v1/messages")
        delivery = Delivery(connection, request, reply, self.seconds_per_delta)
        task = asyncio.create_task(self._answer(delivery, request, reply))

        def on_close() -> None:
            _mark_disconnected(request)
            task.cancel()

        connection.set_close_callback(on_close)
        self._open[task] = request
        task.add_done_callback(self._open.pop)
        if not self.keep_bodies:
            task.add_done_callback(lambda _: request.body.clear())
        self._log.add(request, len(http.body) if self.keep_bodies else 0)
        # The connection holds `http` for as long as the stream is open.
        http.body = b""

    def _choose_reply(self, request: Request) -> Reply:
        with self._lock:
            for key in ((request.step, request.job), (request.step, None)):
                if replies := self._scripts.get(key):
                    if len(replies) == 1:
                        del self._scripts[key]
                    return replies.popleft()
        return (self.chaos and self.chaos(request)) or Reply()

    async def _answer(self, delivery: Delivery, request: Request, reply: Reply) -> None:
        if reply.raw_body is not None:
            delivery.raw(reply.status, reply.raw_body, {})
            return
        if reply.status != 200:
            delivery.error(reply)
            return
        try:
            message = self._message(request, reply)
        except (OSError, ValueError, LookupError) as error:
            delivery.error(Reply.http_error(500, message=f"The stand-in cannot write its reply: {error!r}"))
            return
        streamed = request.body.get("stream") and reply.quirk != "not_streamed"
        if not self.keep_bodies:
            request.body = {}
        seconds = self.seconds_per_reply if reply.seconds is None else reply.seconds
        try:
            if streamed:
                await delivery.stream(message, seconds, max(1, self.delta_chars))
            else:
                await delivery.whole(message, seconds)
        except StreamClosedError:
            _mark_disconnected(request)

    def _message(self, request: Request, reply: Reply) -> Message:
        text = reply.text
        if text is None and request.step == "doctor" and request.images:
            text = RIGHT_ANSWER
        elif text is None:
            prompt = "\n".join(block.get("text", "") for block in prompt_blocks(request.body))
            # The doctor's call carries the structure's schema, to see that the reply follows it.
            follows_schema = "<schema>" in prompt or "format" in (request.body.get("output_config") or {})
            text = normal_text(
                "structure" if request.step == "doctor" and follows_schema else request.step, prompt
            )
        usage = self._cache.input_usage(request.body)
        request.input_tokens = sum(usage.values())
        return Message.of(reply, text, request.body["max_tokens"], usage)


def _mark_disconnected(request: Request) -> None:
    if request.ended_at is None:
        request.disconnected = True
        request.ended_at = time.time()
