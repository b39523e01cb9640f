"""Redis goes away under a running call."""

import threading
import time

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.fixtures import both_pools
from tests.acceptance.stack import example_request, until


@both_pools
@pytest.mark.own_stack
def test_a_reply_that_arrives_meanwhile_is_held_and_the_worker_survives(stack, celery_setup, review_id):
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
    stack.client.submit(example_request(review_id))
    stack.await_request(review_id, "structure")
    lease_expiry = stack.redis.zscore("reviewchain:leases", review_id)

    stack.server.stop()
    release.set()
    celery_setup.worker.assert_log_exists("waiting_for_redis")
    until(lambda: time.time() > lease_expiry + 2)
    stack.server.start()

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert stack.review("afterwards").mode == "two_phase"


@both_pools
@pytest.mark.own_stack
def test_a_call_that_spans_a_restart_is_acked_late_without_killing_the_worker(stack, review_id):
    """Fails without `survive_late_acks`."""
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
    stack.client.submit(example_request(review_id))
    stack.await_request(review_id, "structure")

    stack.server.kill()
    stack.server.start()
    until(lambda: len(stack.log_lines("worker_ready")) == 2)
    release.set()

    until(lambda: stack.client.status(review_id).ended or not stack.workers[0].running)
    assert stack.workers[0].running
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
