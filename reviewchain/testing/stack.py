"""The whole of reviewchain on loopback, with the stand-in in place of Claude.

A host's tests, our own tests and the benchmarks all start their processes here.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self

from redis import Redis

from reviewchain.client import Client
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import APP, WorkerProcess, stand_in_variables
from reviewchain.stand_in import StandIn
from reviewchain.stand_in.content import EXAMPLES
from reviewchain.worker.settings import REDIS_FIELDS, load_settings, variable_name
from reviewchain.worker.store.keys import LEASES

_WORKER_VARIABLES = {
    "REVIEWCHAIN_ENV_FILE": "",
    "REVIEWCHAIN_LOG_LEVEL": "info",
    "REVIEWCHAIN_BACKOFF_SECONDS": "0.05",
    # A scripted outage then ends the review, instead of holding it for an hour.
    "REVIEWCHAIN_HOLD_MINUTES": "0",
}
# The queue's bindings and unacknowledged messages, which a running worker needs.
_BROKER_KEYS = ("_kombu.", "unacked")


def example_request(rating: Literal["red", "amber", "green"] = "amber", **changes: Any) -> dict[str, Any]:
    """A full-size invented request, to which the stand-in gives a complete review with this rating."""
    request: dict[str, Any] = json.loads((EXAMPLES / "reviews" / f"{rating}.json").read_bytes())
    return request | changes


class Stack:
    """A context that runs a real Redis in `folder`, a real worker and the stand-in, and has a `client`.

    `variables` are settings for every worker. A worker reads no `.env`, and never inherits a real key.
    """

    worker_class = WorkerProcess

    def __init__(self, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._variables = _WORKER_VARIABLES | dict(variables or {})

    def open(self, *, password: str | None = None, **stand_in_options: Any) -> Self:
        """Start Redis and the stand-in, but no worker. `close` stops everything."""
        with ExitStack() as exits:
            self.server = exits.enter_context(RedisServer(self.folder / "redis", password=password))
            self.redis_url = self.server.url
            self.redis = exits.enter_context(Redis.from_url(self.redis_url, decode_responses=True))
            self.stand_in = exits.enter_context(StandIn(**stand_in_options))
            self.settings = load_settings(**dict.fromkeys(REDIS_FIELDS, self.redis_url))
            self.client = exits.enter_context(Client(settings=self.settings))
            self.workers: list[WorkerProcess] = []
            self._exits = exits.pop_all()
        return self

    def variables(self, **settings: object) -> dict[str, str]:
        """A worker's variables. Name a setting by its field (`api_key`) or its variable (`CLAUDE_MODEL`)."""
        own = {variable_name(name): str(value) for name, value in settings.items()}
        return self._variables | stand_in_variables(self.stand_in.url) | own

    def start_worker(
        self,
        pool: str = "threads",
        concurrency: int = 4,
        *,
        wait: bool = True,
        app: str = APP,
        options: Sequence[str] = (),
        **settings: object,
    ) -> WorkerProcess:
        """Start a further worker. `settings` are for it alone, and `options` go to `celery worker`."""
        log = self.folder / f"worker-{len(self.workers)}.log"
        variables = self.variables(**settings)
        worker = self.worker_class(
            self.redis_url, log, variables, app=app, pool=pool, concurrency=concurrency, options=options
        )
        self.workers.append(worker)
        self._exits.callback(worker.kill)
        worker.start()
        if wait:
            worker.wait_ready()
        return worker

    def close(self) -> None:
        self._exits.close()

    def __enter__(self) -> Self:
        with ExitStack() as on_failure:
            on_failure.callback(self.open().close)
            self.worker_log = self.start_worker().log
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reset(self) -> None:
        """Go back to one idle worker, an empty Redis and a new stand-in, so that ids can be used again."""
        for job in self.client.list(limit=None):
            if not job.ended:
                self.client.cancel(job.id)
        self.stand_in.stop()
        # A step that has already begun must not take a reply scripted for the next test.
        self.server.wait_until(lambda: not self.redis.zcard(LEASES))
        for worker in self.workers[1:]:
            worker.kill()
        if keys := [key for key in self.redis.scan_iter(count=1000) if not key.startswith(_BROKER_KEYS)]:
            self.redis.delete(*keys)
        self.stand_in = self._exits.enter_context(StandIn(port=self.stand_in.port))
