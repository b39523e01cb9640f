"""The rig, driving the plain chain instead of ours."""

import sys
import uuid
from collections.abc import Iterable
from functools import cached_property

import redis
from celery import Celery, chain

from benchmarks.rig import ROOT, Rig, example, until
from reviewchain import JobStatus
from reviewchain.local.process import Process
from reviewchain.local.worker_process import child_environment, stand_in_variables


class PlainRig(Rig):
    @cached_property
    def _app(self) -> Celery:
        app: Celery = self.exits.enter_context(Celery(broker=self.redis.url, set_as_current=False))
        return app

    def start_worker(self, pool: str, slots: int, **variables: str) -> Process:
        command = [sys.executable, "-m", "celery", "-A", "benchmarks.plain_chain", "worker"]
        command += [f"--pool={pool}", f"--concurrency={slots}", "--without-mingle", "--without-gossip"]
        variables |= stand_in_variables(self.stand_in.url) | {"PYTHONPATH": str(ROOT)}
        environment = child_environment(self.redis.url, variables)
        worker = Process("The plain worker", command, self.folder / "plain.log", environment)
        self.exits.callback(worker.kill)
        worker.start()
        worker.wait_until(lambda: bool(self._app.control.ping(timeout=0.2)))
        return worker

    def submit(self, count: int) -> list[str]:
        ids = [uuid.uuid4().hex for _ in range(count)]
        for number, review_id in enumerate(ids):
            first = self._app.signature("structure", args=[example(number) | {"review_id": review_id}])
            chain(first, *map(self._app.signature, ("report", "persist")), app=self._app).apply_async()
        return ids

    def finish(self, ids: Iterable[str]) -> list[JobStatus]:
        keys = [f"review_result:{review_id}" for review_id in ids]
        with redis.Redis.from_url(self.redis.url) as store:
            until(lambda: store.exists(keys[-1]) and store.exists(*keys) == len(keys))
        return []
