"""The Redis user that `docs/deploying.md` gives is all that clients, workers and Flower need."""

import re

from celery import chord

from reviewchain import Client
from reviewchain.local.services import FlowerProcess
from reviewchain.stand_in import Reply
from reviewchain.worker.store import keys
from tests.acceptance.stack import PATIENCE, example_request, plain_celery, until
from tests.acceptance.warm_worker import WarmWorker
from tests.cli.commands import invoke
from tests.deployment.dashboard import get
from tests.paths import ROOT


class SociableWorker(WarmWorker):
    """Mingles and gossips, as `celery worker` does by default."""

    def start(self):
        self.command = [word for word in self.command if not word.startswith("--without-")]
        super().start()


def test_nothing_is_denied_to_the_documented_user(bare_stack):
    stack = bare_stack
    line = re.search(r"ACL SETUSER.*?(?=```)", (ROOT / "docs" / "deploying.md").read_text(), re.DOTALL)[0]
    stack.redis.execute_command(*line.split())
    url = stack.redis_url = f"redis://reviewchain:PASSWORD@127.0.0.1:{stack.server.port}/0"
    stack.worker_class = SociableWorker
    flower = FlowerProcess(url, stack.folder / "flower.log", stack.variables() | {"FLOWER_PORT": "0"})

    with flower, Client(url) as client, plain_celery(url) as host:
        stack.start_worker(hold_minutes=60, lease_seconds=2, daily_spend_usd=100)

        stack.stand_in.script("structure", Reply.spend_limit(), job="held")
        stack.stand_in.script("report", Reply.http_error(429), Reply.refusal(), job="held")
        assert client.wait(client.submit(example_request("held")), PATIENCE).degraded
        assert stack.log_lines("hold_began")
        assert not client.wait(client.replay("held").id, PATIENCE).degraded
        assert stack.host_status("held") == "completed"

        stack.stand_in.script("structure", Reply.endless(), job="stopped")
        client.submit(example_request("stopped"))
        stack.await_request("stopped", "structure")
        assert client.cancel("stopped").status == "cancelled"

        reviews = [
            host.signature("reviewchain.review_task", [example_request(name)], queue="reviewchain")
            for name in ("held", "waited_for")
        ]
        chord(reviews, host.signature("host.count"), app=host).delay()
        until(lambda: stack.redis.llen("celery") and not stack.redis.exists(keys.WAITERS))

        client.delete("waited_for")
        assert [job.id for job in client.list()] == ["stopped", "held"]
        for command in ("usage", "metrics"):
            invoke(command, env={"REDIS_URL": url})
        assert host.control.ping(limit=1, timeout=PATIENCE)
        dashboard = flower.wait_ready()
        until(lambda: "flower_worker_online{" in get(f"{dashboard}/metrics"))
        assert "reviewchain" in get(f"{dashboard}/broker")

    # redis-py introduces itself with CLIENT to a later Redis, and ignores a refusal.
    denied = [entry["object"] for entry in stack.redis.acl_log()]
    assert [name for name in denied if not name.startswith("client|")] == []
