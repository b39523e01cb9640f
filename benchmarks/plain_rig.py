"""The rig, driving the plain chain instead of ours."""

import json
import uuid
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from celery import Celery, chain

from benchmarks.rig import ROOT, Rig
from reviewchain import JobStatus
from reviewchain.local.worker_process import WorkerProcess


class PlainRig(Rig):
    @cached_property
    def _app(self) -> Celery:
        app: Celery = self._exits.enter_context(Celery(broker=self.redis_url, set_as_current=False))
        return app

    def start_worker(self, *arguments: Any, **options: Any) -> WorkerProcess:
        return super().start_worker(*arguments, app="benchmarks.plain_chain", PYTHONPATH=ROOT, **options)

    def submit(self, count: int) -> list[str]:
        ids = [uuid.uuid4().hex for _ in range(count)]
        for number, review_id in enumerate(ids):
            request = json.dumps(self.request(number), ensure_ascii=False)
            self.redis.hset(f"plain:{review_id}", "request", request)
            first = self._app.signature("structure", args=[review_id])
            chain(first, *map(self._app.signature, ("report", "persist")), app=self._app).apply_async()
        return ids

    def finish(self, ids: Iterable[str]) -> list[JobStatus]:
        keys = [f"review_result:{review_id}" for review_id in ids]
        self.until(lambda: bool(self.redis.exists(keys[-1])) and self.redis.exists(*keys) == len(keys))
        return []
