"""The harness of `reviewchain.testing`, with what our own tests ask of it."""

import json
import os
import subprocess
import time
import uuid
from collections import Counter
from contextlib import contextmanager

from celery import Celery

from reviewchain import testing
from reviewchain.local.worker_process import CELERY, child_environment
from reviewchain.schemas.job import STATUSES
from reviewchain.worker.settings import variable_name
from tests.acceptance.warm_worker import CELERY_MAIN, REVIEWCHAIN_MAIN, WarmWorker, run_warm
from tests.paths import ROOT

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


@contextmanager
def plain_celery(url):
    """A host's app, which knows only our tasks' names."""
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        try:
            yield app
        finally:
            # Or each result, when it is collected, would try to reach a Redis that is gone.
            app.backend.result_consumer.stop()
            app.backend.result_consumer._pubsub = None


class Stack(testing.Stack):
    """Open at once, with no worker yet. `settings` are for every worker, by the names of their fields."""

    worker_class = WarmWorker

    def __init__(self, folder, **settings):
        super().__init__(folder, {variable_name(name): str(value) for name, value in settings.items()})
        self.open(password=f"redis-secret-{uuid.uuid4().hex}")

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
        return self.python(REVIEWCHAIN_MAIN, "reviewchain", *arguments, **options)

    def celery(self, *arguments, **options):
        return self.python(CELERY_MAIN, *CELERY[CELERY.index("celery") :], *arguments, **options)

    def python(self, code, *arguments, env=None, cwd=None):
        """Run code in a warm process of its own, with this stack's variables."""
        return run_warm(code, arguments or ["-c"], self._environment(env), PATIENCE, cwd)

    def run(self, command, env=None, **options):
        """Run any program, from cold, with this stack's variables."""
        words = list(map(os.fspath, command))
        return subprocess.run(
            words, env=self._environment(env), capture_output=True, text=True, timeout=PATIENCE, **options
        )

    def _environment(self, variables):
        return child_environment(self.server.url, self.variables() | (variables or {}))
