"""The workers of a chaos run, and what can befall them, Redis and the API as a whole."""

import os
import signal
import time
from collections.abc import Callable
from typing import Any

from benchmarks.chaos_redis import read_only
from benchmarks.rig import Rig
from reviewchain.stand_in import Request

SERVER_ERRORS = "503 for every call"

_SLOTS = {"prefork": 4, "threads": 8}
# Tells the stand-in's requests apart by worker
_POOL_HEADER = "x-pool"
_REDIS_AWAY_SECONDS = 1.5
_SECONDS_TO_FIND_A_CALL = 3
_SECONDS_TO_STOP = 60
_LONGEST_OUTAGE_SECONDS = 20


class Blows:
    """Making one starts the workers. Each blow returns when what it struck has been started again."""

    def __init__(self, rig: Rig, outage_seconds: float, **settings: Any) -> None:
        self._rig = rig
        self._outage_seconds = outage_seconds
        self.open_at_a_stop: list[Request] = []
        rig.stand_in.api_key = rig.variables()["ANTHROPIC_API_KEY"]
        self._workers = {
            pool: rig.start_worker(
                pool, slots, wait=False, custom_headers=f"{_POOL_HEADER}: {pool}", **settings
            )
            for pool, slots in _SLOTS.items()
        }
        self._workers["bad key"] = rig.start_worker(
            "threads", 2, wait=False, api_key="a-wrong-key", **settings
        )
        for worker in rig.workers:
            worker.wait_ready()

    def by_name(self) -> dict[str, Callable[[], None]]:
        server = self._rig.server
        return {
            "kill -9 of the prefork worker": lambda: self._kill("prefork"),
            "kill -9 of the threads worker": lambda: self._kill("threads"),
            "restart of the worker with a bad key": lambda: self._stop("bad key", signal.SIGTERM),
            "SIGTERM to the prefork group": lambda: self._stop("prefork", signal.SIGTERM),
            "Ctrl-C twice on threads": lambda: self._stop("threads", signal.SIGINT, signal.SIGINT),
            "kill -9 of Redis": lambda: self._restart_redis(server.kill),
            "restart of Redis": lambda: self._restart_redis(server.stop),
            "read-only Redis": self._fail_over,
            SERVER_ERRORS: self._answer_503,
            "refused connections": self._refuse_connections,
        }

    def _kill(self, name: str) -> None:
        self._workers[name].kill()
        self._workers[name].start()

    def _stop(self, name: str, *signals: int) -> None:
        worker = self._workers[name]
        worker.wait_ready()
        if name in _SLOTS:
            # Stopping an idle worker would show nothing.
            enough = time.monotonic() + _SECONDS_TO_FIND_A_CALL
            worker.wait_until(lambda: bool(self._open_calls(name)) or time.monotonic() > enough)
            self.open_at_a_stop += self._open_calls(name)
        for number in signals:
            os.killpg(worker.pid, number)
            worker.wait_until(lambda: "Warm shutdown" in worker.output())
        self._rig.server.wait_until(lambda: not worker.running, _SECONDS_TO_STOP)
        worker.start()

    def _open_calls(self, pool: str) -> list[Request]:
        requests = self._rig.stand_in.requests()
        return [each for each in requests if each.ended_at is None and each.headers.get(_POOL_HEADER) == pool]

    def _restart_redis(self, stop: Callable[[], None]) -> None:
        stop()
        time.sleep(_REDIS_AWAY_SECONDS)
        self._rig.server.start()

    def _fail_over(self) -> None:
        with read_only(self._rig.redis):
            time.sleep(self._outage_seconds)

    def _answer_503(self) -> None:
        """Until the workers hold their calls, so that the audit can tell these errors from a review's own."""
        self._rig.stand_in.fail_for(_LONGEST_OUTAGE_SECONDS)
        enough = time.monotonic() + _LONGEST_OUTAGE_SECONDS
        time.sleep(self._outage_seconds)
        store = self._rig.client.control.store
        self._rig.server.wait_until(lambda: bool(store.traffic().hold) or time.monotonic() > enough)
        self._rig.stand_in.fail_for(0)

    def _refuse_connections(self) -> None:
        self._rig.stand_in.stop()
        time.sleep(self._outage_seconds)
        self._rig.stand_in.start()
