import os
import sys
from pathlib import Path

import pytest

from reviewchain.local.process import Process
from tests.acceptance.stack import PATIENCE, Stack, example_request, plain_celery, until


class Host:
    """Sends canvases by name, as a host does, to a stack that has the plain host's worker."""

    def __init__(self, stack, app):
        self.stack, self.app = stack, app

    def review(self, review_id, colour="amber", **changes):
        request = example_request(review_id, colour, **changes)
        return self.app.signature("reviewchain.review_task", [request], queue="reviewchain")

    def task(self, name, *args):
        return self.app.signature(f"host.{name}", args)

    def letter(self, review_id, **changes):
        """The review, then the letter; an errback notes the review's failure."""
        review = self.review(review_id, **changes).on_error(self.task("note_failure", review_id))
        return review | self.task("write_letter")

    def await_waiters(self, review_id, count=1):
        until(lambda: self.stack.redis.hlen(f"reviewchain:waiters:{review_id}") == count)

    def settle(self):
        """Wait until nothing waits, and both workers have served all that was sent before."""
        until(lambda: not self.stack.redis.exists("reviewchain:waiters"))
        self.app.send_task("reviewchain.persist_task", ["nobody"], queue="reviewchain").get(PATIENCE)
        self.task("count_ratings", []).delay().get(PATIENCE)

    def noted(self, review_id):
        """How many letters were written, and the codes that the errback read."""
        self.settle()
        redis = self.stack.redis
        return redis.llen(f"letters:{review_id}"), redis.lrange(f"failures:{review_id}", 0, -1)


@pytest.fixture(scope="package")
def host(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("canvas"), lease_seconds=2)
    command = [sys.executable, "-m", "celery", "--workdir", str(Path(__file__).parent), "-A", "plain_host"]
    command += ["worker", "--pool=solo", "--without-mingle", "--without-gossip"]
    variables = os.environ | {"REDIS_URL": stack.redis_url}
    try:
        with (
            Process("The host's worker", command, stack.folder / "host.log", variables),
            plain_celery(stack.redis_url) as app,
        ):
            stack.start_worker("prefork", 2, options=["--loglevel=info"])
            yield Host(stack, app)
    finally:
        stack.close()
