"""The clients, against a real Redis."""

import asyncio
import subprocess
import sys
import threading

import pytest

from reviewchain import AsyncClient, Client, SetupError, WaitTimeout
from reviewchain.local.process import free_port
from reviewchain.local.worker_process import child_environment
from reviewchain.stand_in import Reply
from reviewchain.worker.settings import load_settings
from tests.acceptance.stack import EXAMPLES, PATIENCE, example_request, until


def test_submitting_loads_neither_the_report_code_nor_the_sdk_and_ignores_the_hosts_celery(bare_stack):
    program = """
import json, sys, celery.signals, reviewchain
theirs = celery.Celery("host")
reviewchain.Client().submit(json.load(sys.stdin))
assert celery.current_app._get_current_object() is theirs
assert not celery.signals.setup_logging.receivers
assert not [name for name in theirs.tasks if name.startswith("reviewchain")]
assert not {"anthropic", "reviewchain.report"} & set(sys.modules)
"""
    environment = child_environment(bare_stack.server.url, {"CELERY_BROKER_URL": "memory://"})
    request = (EXAMPLES / "amber.json").read_bytes()

    subprocess.run([sys.executable, "-c", program], env=environment, input=request, check=True)

    (queue,) = bare_stack.redis.scan_iter("reviewchain*", _type="list")
    (message,) = bare_stack.redis.lrange(queue, 0, -1)
    assert len(message) < 5000, "a message carries ids, not evidence"


def test_the_async_client_follows_a_review(stack, review_id):
    async def follow():
        async with AsyncClient(stack.server.url) as client:
            await client.submit(example_request(review_id))
            await client.wait(review_id, PATIENCE)
            await client.replay(review_id, "report")
            return await client.wait(review_id, PATIENCE), await client.result(review_id)

    status, result = asyncio.run(follow())

    assert (status.status, status.run, result.review.overall_rating) == ("completed", 2, "amber")


def wait_sync(stack, review_id, timeout):
    return stack.client.wait(review_id, timeout)


def wait_async(stack, review_id, timeout):
    async def wait():
        async with AsyncClient(stack.server.url) as client:
            return await client.wait(review_id, timeout)

    return asyncio.run(wait())


@pytest.mark.parametrize("wait", [wait_sync, wait_async])
def test_waiting_does_not_spin_and_times_out(bare_stack, review_id, wait):
    bare_stack.client.submit(example_request(review_id))
    bare_stack.redis.config_resetstat()

    with pytest.raises(WaitTimeout) as caught:
        wait(bare_stack, review_id, 1)

    assert isinstance(caught.value, TimeoutError)
    assert bare_stack.redis.info("commandstats")["cmdstat_mget"]["calls"] <= 4


@pytest.mark.parametrize("wait", [wait_sync, wait_async])
def test_waiting_survives_a_restart_of_redis_and_an_end_with_no_event(bare_stack, review_id, wait):
    stack = bare_stack
    stack.client.submit(example_request(review_id))
    stack.redis.config_resetstat()
    answers = []
    waiter = threading.Thread(target=lambda: answers.append(wait(stack, review_id, PATIENCE)))
    waiter.start()
    until(lambda: stack.redis.info("commandstats").get("cmdstat_mget", {}).get("calls", 0) >= 2)

    stack.server.stop()
    stack.server.start()
    stack.redis.set(f"review_cancel:{review_id}", 1)

    waiter.join()
    assert answers[0].status == "cancelled"


def test_an_unreachable_redis_is_an_error_without_its_password():
    with Client(f"redis://:hunter2hunter2@127.0.0.1:{free_port()}") as client:
        for ask in (lambda: client.submit(example_request("a")), lambda: client.wait("a")):
            with pytest.raises(SetupError, match="REDIS_URL") as caught:
                ask()
            assert "hunter2" not in str(caught.value)


def test_a_job_is_accepted_even_if_only_the_broker_is_away(bare_stack):
    settings = load_settings(redis_url=bare_stack.server.url, broker_url=f"redis://127.0.0.1:{free_port()}")

    with Client(settings=settings) as client:
        assert client.status(client.submit(example_request("a"))).status == "queued"


@pytest.mark.parametrize("style", ["sync", "async", "async with a plain callback"])
def test_a_wait_reports_progress_until_the_end(stack, review_id, style):
    release, seen = threading.Event(), []
    stack.stand_in.script("structure", Reply(hold=release), job=review_id)
    stack.client.submit(example_request(review_id))
    stack.await_request(review_id, "structure")

    def note(status):
        seen.append(status)
        release.set()

    async def note_later(status):
        note(status)

    async def follow(on_progress):
        async with AsyncClient(stack.server.url) as client:
            return await client.wait(review_id, PATIENCE, on_progress=on_progress)

    if style == "sync":
        ended = stack.client.wait(review_id, PATIENCE, on_progress=note)
    else:
        ended = asyncio.run(follow(note_later if style == "async" else note))

    assert (seen[0].step, ended.status) == ("structure", "completed")
    assert not any(status.ended for status in seen)


def test_a_status_that_has_not_changed_is_not_reported_again(bare_stack, review_id):
    seen = []
    bare_stack.client.submit(example_request(review_id))

    # It looks at once, again when its subscription is confirmed, and at the deadline.
    with pytest.raises(WaitTimeout):
        bare_stack.client.wait(review_id, 0.2, on_progress=seen.append)

    assert [status.status for status in seen] == ["queued"]
