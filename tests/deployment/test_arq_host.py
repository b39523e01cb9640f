"""`examples/arq_host.py` on a real arq worker, in an environment with redis-py 5.

Its host catches every exception of a phase, and skips the finished phases when a job runs again.
"""

import json
import os
import re
import threading
from types import SimpleNamespace

import pytest

from reviewchain.local.process import Process
from reviewchain.stand_in import Reply
from tests.acceptance.stack import Stack, until
from tests.paths import ROOT

EXAMPLE = ROOT / "examples" / "arq_host.py"
ENQUEUE = """
import asyncio, os, sys
from arq import create_pool
from arq.connections import RedisSettings

async def main():
    pool = await create_pool(RedisSettings.from_dsn(os.environ["REDIS_URL"]))
    for review_id in sys.argv[1:]:
        await pool.enqueue_job("generate_review", review_id)

asyncio.run(main())
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, host_python):
    stack = Stack(tmp_path_factory.mktemp("arq"), lease_seconds=3)
    # The host has a user of its own, so that a test can make Redis refuse it alone.
    stack.redis.execute_command("ACL", "SETUSER", "host", "on", ">secret", "~*", "&*", "+@all")
    url = f"redis://host:secret@127.0.0.1:{stack.server.port}/0"
    variables = os.environ | {"REDIS_URL": url, "PYTHONPATH": str(EXAMPLE.parent)}
    command = [str(host_python), "-B", "-m", "arq", "arq_host.WorkerSettings"]
    seen = []

    def enqueue(*ids):
        done = stack.run([host_python, "-c", ENQUEUE, *ids])
        assert done.returncode == 0, done.stderr

    def events(review_id):
        """Each event's most telling word."""
        arq.check_running()
        while message := channel.get_message():
            seen.extend([json.loads(message["data"])] if message["type"] == "message" else [])
        ours = (event for event in seen if event["review_id"] == review_id)
        return [event.get("detail") or event.get("phase") or event["event"] for event in ours]

    try:
        with (
            Process("arq", command, stack.folder / "arq.log", variables) as arq,
            stack.redis.pubsub() as channel,
        ):
            channel.subscribe("review.progress")
            stack.start_worker()
            yield SimpleNamespace(stack=stack, arq=arq, enqueue=enqueue, events=events)
    finally:
        stack.close()


def assert_nothing_of_the_hosts_is_lost(result):
    review, metadata = result["review"], result["metadata"]
    assert result["application"]["address"]
    assert review["route_narrative"]
    assert review["route_assessments"][0]["distance_m"] == 2100
    assert (metadata["site_boundary"]["type"], metadata["plans"]) == ("Polygon", ["Site layout, revision B"])
    assert (metadata["documents_analysed"], metadata["documents_new"]) == (31, 4)


def test_a_restart_after_gathering_and_before_submitting_gathers_again(site, review_id):
    site.stack.redis.sadd(f"review_phases:{review_id}", "gathering")

    site.enqueue(review_id)

    assert_nothing_of_the_hosts_is_lost(until(lambda: site.stack.stored(f"review_result:{review_id}")))


def test_while_redis_refuses_the_adapter_waits_and_the_host_reports_no_failure(site, review_id):
    stack = site.stack
    stack.redis.execute_command("ACL", "SETUSER", "host", "-evalsha")
    site.enqueue(review_id)
    until(lambda: any(entry["username"] == "host" for entry in stack.redis.acl_log()))

    stack.redis.execute_command("ACL", "SETUSER", "host", "+evalsha")

    until(lambda: {"review.completed", "review.failed"} & set(site.events(review_id)))
    assert "review.failed" not in site.events(review_id)


def test_a_restart_in_mid_review_rejoins_it_and_completion_is_told_only_at_the_end(site, review_id):
    stack, release = site.stack, threading.Event()
    stack.stand_in.script("report", Reply(hold=release), job=review_id)
    site.enqueue(review_id)
    until(lambda: "report" in site.events(review_id))

    site.arq.stop(grace=60)
    site.arq.start()
    until(lambda: "try=2" in site.arq.output() and site.events(review_id).count("report") > 1)
    assert not stack.redis.exists(f"review:{review_id}", f"review_result:{review_id}")
    release.set()
    until(lambda: "review.completed" in site.events(review_id))

    events = site.events(review_id)
    assert (events.count("gathering"), events.count("review.completed")) == (1, 1)
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert stack.stored(f"review:{review_id}") == {"status": "completed", "error": None}
    result = stack.stored(f"review_result:{review_id}")
    assert result["review"]["full_markdown"] == stack.client.result(review_id).review.full_markdown
    assert_nothing_of_the_hosts_is_lost(result)
    assert re.search(r"^#+ Cycle routes", result["review"]["full_markdown"], flags=re.MULTILINE)
    evidence = json.loads(stack.client.control.store.request(review_id))["evidence"]
    names = [chunk["metadata"]["source"] for chunk in evidence if chunk["source"] == "policy"]
    assert len(names) >= 14
    assert all(names)


def test_a_cancel_and_a_failure_reach_the_hosts_record_and_so_does_a_replay(site):
    stack = site.stack
    stack.stand_in.script("structure", Reply.endless(), job="stopped")
    for step in ("structure", "fallback"):
        stack.stand_in.script(step, Reply.refusal(), job="doomed")
    stack.redis.set("review_cancel:stopped_early", 1)

    site.enqueue("stopped", "stopped_early", "doomed", "not an id")
    stack.await_request("stopped", "structure")
    stack.redis.set("review:stopped", json.dumps({"status": "cancelled"}))

    for review_id in ("stopped", "stopped_early"):
        until(lambda review_id=review_id: "review.cancelled" in site.events(review_id))
    assert (stack.requests("stopped"), stack.requests("stopped_early")) == ({"structure": 1}, {})
    for review_id, code in (("doomed", "refused"), ("not an id", "invalid_request")):
        record = until(lambda review_id=review_id: stack.stored(f"review:{review_id}"))
        assert (record["status"], record["error"]["code"]) == ("failed", code)

    stack.wait(stack.client.replay("doomed").id)
    assert stack.stored("review:doomed")["status"] == "failed"
    site.enqueue("doomed")
    until(lambda: stack.stored("review:doomed") == {"status": "completed", "error": None})


def test_the_page_quotes_the_adapter_as_it_is():
    (adapter,) = re.findall(r"async def write_review.*?\n(?=\n\nclass )", EXAMPLE.read_text(), re.DOTALL)

    assert f"```py\n{adapter}```" in (ROOT / "docs" / "integrating.md").read_text()
