"""The whole of reviewchain on loopback, with the stand-in in place of Claude."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self

import redis

from reviewchain.client import Client
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import WorkerProcess, stand_in_variables
from reviewchain.stand_in import StandIn
from reviewchain.stand_in.content import EXAMPLES
from reviewchain.worker.settings import load_settings
from reviewchain.worker.store.keys import LEASES

_WORKER_VARIABLES = {
    "REVIEWCHAIN_ENV_FILE": "",
    "REVIEWCHAIN_LOG_LEVEL": "info",
    "REVIEWCHAIN_BACKOFF_SECONDS": "0.05",
}
# The queue's bindings and unacknowledged messages, which a running worker needs.
_BROKER_KEYS = (b"_kombu.", b"unacked")


def example_request(rating: Literal["red", "amber", "green"] = "amber", **changes: Any) -> dict[str, Any]:
    """A full-size invented request, to which the stand-in gives a complete review with this rating."""
    request: dict[str, Any] = json.loads((EXAMPLES / "reviews" / f"{rating}.json").read_bytes())
    return request | changes


class Stack:
    """A context that runs a real Redis in `folder`, a real worker and the stand-in, and has a `client`.

    `variables` are settings for the worker. It reads no `.env`, and never gets a real key.
    """

    def __init__(self, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        self._folder = folder
        self._variables = _WORKER_VARIABLES | dict(variables or {})

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            self.redis_url = url = exits.enter_context(RedisServer(self._folder)).url
            self.stand_in = exits.enter_context(StandIn())
            settings = load_settings(redis_url=url, broker_url=url, result_backend=url)
            self.client = exits.enter_context(Client(settings=settings))
            self.worker_log = self._folder / "worker.log"
            variables = self._variables | stand_in_variables(self.stand_in.url)
            self._worker = worker = WorkerProcess(url, self.worker_log, variables)
            exits.callback(worker.kill)
            worker.start()
            worker.wait_ready()
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def reset(self) -> None:
        """Cancel what is running, empty Redis and restore the stand-in, so that ids can be used again."""
        for job in self.client.list(limit=None):
            if not job.ended:
                self.client.cancel(job.id)
        self.stand_in.stop()
        with redis.Redis.from_url(self.redis_url) as server:
            # Or a step that has already begun would take a reply scripted for the next test.
            self._worker.wait_until(lambda: not server.zcard(LEASES))
            if keys := [key for key in server.scan_iter(count=1000) if not key.startswith(_BROKER_KEYS)]:
                server.delete(*keys)
        self.stand_in = StandIn(port=self.stand_in.port).start()
        self._exits.callback(self.stand_in.stop)
