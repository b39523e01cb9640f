"""A real Redis, real workers and the stand-in, with what tests ask of them."""

import json
import os
import subprocess
import sys
import time
import uuid
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import redis

from reviewchain import Client, testing
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import CELERY, child_environment, stand_in_variables
from reviewchain.schemas.job import STATUSES
from reviewchain.stand_in import StandIn
from reviewchain.worker.settings import load_settings
from tests.acceptance.warm_worker import WarmWorker

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "reviews"
PATIENCE = 90


def until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.03)
    return value


def new_id():
    return f"rev_{uuid.uuid4().hex[:12]}"


def example_request(review_id, colour="amber", **changes):
    return testing.example_request(colour, review_id=review_id, **changes)


def example_reply(name, colour="amber"):
    return (EXAMPLES / "replies" / colour / name).read_text()


class Stack:
    """`settings` are REVIEWCHAIN_ variables for every worker, in lower case and without the prefix."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.settings = settings
        self.workers = []
        self._exits = ExitStack()
        self.server = RedisServer(folder / "redis", password=f"redis-secret-{uuid.uuid4().hex}")
        self.server.start()
        self._exits.callback(self.server.kill)
        self.stand_in = self._exits.enter_context(StandIn())
        self.redis = self._exits.enter_context(redis.Redis.from_url(self.server.url, decode_responses=True))
        self.client = self._exits.enter_context(Client(settings=load_settings(redis_url=self.server.url)))

    def variables(self, **settings):
        ours = {
            f"REVIEWCHAIN_{name.upper()}": str(value) for name, value in (self.settings | settings).items()
        }
        return stand_in_variables(self.stand_in.url) | ours

    def start_worker(self, pool="threads", concurrency=4, *, wait=True, options=(), **settings):
        log = self.folder / f"worker-{len(self.workers)}.log"
        variables = self.variables(**settings)
        worker = WarmWorker(
            self.server.url, log, variables, pool=pool, concurrency=concurrency, options=options
        )
        self.workers.append(worker)
        self._exits.callback(worker.kill)
        worker.start()
        if wait:
            worker.wait_ready()
        return worker

    def close(self):
        self._exits.close()

    def review(self, review_id, **changes):
        """Submit the amber example under this id, and wait for its end."""
        return self.wait(self.client.submit(example_request(review_id, **changes)))

    def wait(self, job_id):
        return self.client.wait(job_id, timeout=PATIENCE)

    def requests(self, job_id):
        """How many HTTP requests each step has made."""
        return dict(Counter(request.step for request in self.stand_in.requests(job=job_id)))

    def await_request(self, job_id, step, count=1):
        until(lambda: len(self.stand_in.requests(job=job_id, step=step)) >= count)
        return self.stand_in.requests(job=job_id, step=step)[count - 1]

    def stored(self, key):
        return json.loads(self.redis.get(key) or "null")

    def host_status(self, review_id):
        """The status in the host's record, having checked that its indexes agree."""
        status = self.stored(f"review:{review_id}")["status"]
        holders = [s for s in STATUSES if self.redis.zscore(f"reviews_by_status:{s}", review_id) is not None]
        assert holders == [status]
        return status

    def log_lines(self, event, job_id=None):
        texts = (worker.log.read_text() for worker in self.workers)
        lines = (json.loads(line) for text in texts for line in text.splitlines() if line.endswith("}"))
        return [line for line in lines if line["event"] == event and job_id in (None, line.get("job_id"))]

    def command(self, *arguments, **options):
        """Run `reviewchain ARGUMENTS` against this stack."""
        return self._run([Path(sys.executable).with_name("reviewchain"), *arguments], **options)

    def celery(self, *arguments, **options):
        return self._run([*CELERY, *arguments], **options)

    def _run(self, command, env=None, **options):
        environment = child_environment(self.server.url, self.variables() | (env or {}))
        words = list(map(os.fspath, command))
        return subprocess.run(
            words, env=environment, capture_output=True, text=True, timeout=PATIENCE, **options
        )
