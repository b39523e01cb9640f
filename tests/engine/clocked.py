"""The engine and the sweep in the test's own process, on a clock that the test sets.

Redis, its queues and the stand-in are real. The test takes the place of Celery's worker.
"""

import json
from collections import Counter
from contextlib import suppress

from reviewchain import Client
from reviewchain.tasks.review import RETRIES
from reviewchain.worker.engine.engine import Engine
from reviewchain.worker.engine.lease_holder import LeaseHolder, NotOurs
from reviewchain.worker.engine.recovery import Recovery
from reviewchain.worker.settings import load_settings
from tests.acceptance.stack import example_request, new_id

BEGUN_QUEUE, NEW_QUEUE = "reviewchain", "reviewchain\x06\x166"
DAY = 86_400


class Clocked:
    """`settings` are by the names of their fields. All others have their defaults."""

    def __init__(self, stack, **settings):
        self.stack, self.redis, self.stand_in, self.requests = (
            stack,
            stack.redis,
            stack.stand_in,
            stack.requests,
        )
        self.settings = load_settings(
            redis_url=stack.redis_url, api_key="dummy", base_url=stack.stand_in.url, **settings
        )
        self.client = Client(settings=self.settings)
        self.store = self.client.control.store
        self.engine = Engine(self.settings, self.store, self.client.control.kinds)
        self.recovery = Recovery(self.settings, self.client.control)
        # To just after midnight UTC, so that no test meets the next day by chance
        self.store.seconds_ahead = DAY - self.store.now() % DAY + 1

    def submit(self, count=1, review_id=None):
        request = example_request(None)
        request["evidence"] = request["evidence"][:3]
        return [self.client.submit(request | {"review_id": review_id or new_id()}) for _ in range(count)]

    def job(self, job_id):
        return self.client.control.job(job_id)

    def sweep(self, times=1):
        for _ in range(times):
            self.store.seconds_ahead += self.recovery.interval
            self.recovery.sweep()

    def step(self, job_id, queued_at=None):
        """Does the job's next step, as soon as it is due."""
        job = self.job(job_id)
        self.store.seconds_ahead += max(0, job.due_at - self.store.now())
        with suppress(NotOurs):
            self.engine.run_step(LeaseHolder(self.store, job_id, job.step, "task", queued_at), RETRIES)

    def take_message(self):
        """Serves the next message in the queue of new jobs, and then the rest of its chain."""
        headers = json.loads(self.redis.rpop(NEW_QUEUE))["headers"]
        job_id = headers["argsrepr"].split("'")[1]
        while self.job(job_id).step:
            self.step(job_id, headers.pop("reviewchain_queued_at", None))

    def run_for(self, seconds):
        """Does each step and each sweep in its turn. Stops early when every job has ended."""
        end, next_sweep = self.store.now() + seconds, 0
        while (now := self.store.now()) < end and (jobs := [job for job in self.store.jobs() if job.step]):
            if now >= next_sweep:
                self.recovery.sweep()
                next_sweep = now + self.recovery.interval
            elif due := [job for job in jobs if not job.parked and job.due_at <= next_sweep]:
                self.step(min(due, key=lambda job: (max(job.due_at, now), job.lane, job.due_at)).id)
            else:
                self.store.seconds_ahead += next_sweep - now

    def modes(self, ids):
        self.run_for(3600)
        return Counter(self.job(job_id).mode for job_id in ids)
