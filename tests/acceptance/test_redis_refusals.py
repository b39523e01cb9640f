"""Redis answers, but will not write: it is a replica, it cannot save, or it is full."""

import os
import signal
import threading
import time

import pytest

from benchmarks.chaos_redis import full, read_only, unable_to_save
from reviewchain.stand_in import Reply
from tests.acceptance.stack import example_request, new_id, until


def send_by_name(stack, review_id):
    stack.client.control.app.send_task("reviewchain.submit_task", [example_request(review_id)])


def wait_for_review(stack, review_id):
    until(lambda: stack.redis.exists(f"review:{review_id}") or not stack.workers[0].running, 30)
    stack.workers[0].wait_until(lambda: stack.client.status(review_id).ended, 30)
    return stack.client.status(review_id)


# The pools wait in different processes, but read every refusal with the same parser.
@pytest.mark.parametrize(
    ("pool", "refusals"), [("prefork", [read_only, unable_to_save]), ("threads", [full])]
)
def test_a_worker_waits_out_each_refusal_and_keeps_its_reply(bare_stack, pool, refusals):
    stack, first = bare_stack, new_id()
    send_by_name(stack, first)
    with full(stack.redis):
        worker = stack.start_worker(pool, 2, wait=False, lease_seconds=1)
        worker.wait_until(lambda: "waiting_for_redis" in worker.output(), 30)
    assert wait_for_review(stack, first).mode == "two_phase"

    for refusing in refusals:
        review_id = new_id()
        stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
        stack.client.submit(example_request(review_id))
        stack.await_request(review_id, "structure")
        with refusing(stack.redis):
            release.set()
            # Longer than the lease
            time.sleep(1.5)

        status = wait_for_review(stack, review_id)
        assert [attempt.outcome for attempt in status.attempts] == ["ok", "ok"], refusing
    assert worker.running


def test_a_worker_that_is_waiting_can_be_stopped(bare_stack):
    with read_only(bare_stack.redis):
        worker = bare_stack.start_worker(wait=False)
        worker.wait_until(lambda: "waiting_for_redis" in worker.output())
        os.kill(worker.pid, signal.SIGTERM)

        until(lambda: not worker.running, 30)


@pytest.mark.own_stack(pool="threads", concurrency=1, lease_seconds=600)
def test_a_message_taken_from_a_redis_that_has_just_filled_is_not_lost(stack, review_id):
    """Redis still hands a message out, but cannot note that it is unacknowledged."""
    until(lambda: stack.redis.info("clients")["blocked_clients"])
    os.kill(stack.workers[0].pid, signal.SIGSTOP)
    send_by_name(stack, review_id)

    with full(stack.redis):
        os.kill(stack.workers[0].pid, signal.SIGCONT)
        time.sleep(1)

    assert wait_for_review(stack, review_id).mode == "two_phase"
