"""Messages are duplicated or lost. `tests/engine/test_sweeps.py` has the sweep's rules, on a set clock."""

import threading

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, example_request
from tests.engine.clocked import NEW_QUEUE


def test_duplicates_of_every_task_make_no_second_call_or_result(stack, celery_setup, review_id):
    def send_duplicates():
        arguments = {name: [review_id] for name in ("structure", "report", "persist")}
        arguments["fallback_markdown"] = ["a-failed-task", review_id]
        for name, args in arguments.items():
            sent = celery_setup.app.send_task(f"reviewchain.{name}_task", args=args, queue="reviewchain")
            assert "skipped" in sent.get(PATIENCE)

    stack.stand_in.script("structure", Reply.http_error(400), job=review_id)
    stack.stand_in.script("fallback", Reply(hold=(release := threading.Event())), job=review_id)
    stack.client.submit(example_request(review_id))
    stack.await_request(review_id, "fallback")

    send_duplicates()
    release.set()
    status = stack.wait(review_id)
    send_duplicates()

    assert stack.client.status(review_id) == status
    assert stack.requests(review_id) == {"structure": 1, "fallback": 1}


def test_lost_and_doubled_messages_each_lead_to_one_review(bare_stack):
    stack = bare_stack
    stack.client.submit(example_request("never_queued"))
    stack.redis.delete(NEW_QUEUE)
    stack.client.submit(example_request("doubled"))
    stack.redis.lpush(NEW_QUEUE, stack.redis.lindex(NEW_QUEUE, 0))

    stack.start_worker()

    for review_id in ("never_queued", "doubled"):
        assert stack.wait(review_id).mode == "two_phase"
        assert stack.requests(review_id) == {"structure": 1, "report": 1}


@pytest.mark.own_stack(pool="threads", lease_seconds=2)
def test_a_long_call_keeps_its_lease_and_celerys_results_expire(stack, review_id):
    stack.stand_in.script("structure", Reply(seconds=4))

    assert stack.review(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert stack.log_lines("requeued") == []
    assert {stack.redis.ttl(key) > 0 for key in stack.redis.keys("celery-task-meta-*")} == {True}
