"""However a review ends, and whoever dies meanwhile, the task that waits for it ends once."""

import json
import threading

import pytest

from reviewchain.stand_in import Reply
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.store import keys
from tests.acceptance.stack import PATIENCE, until
from tests.canvas.test_review_task import code_of


def cancel_by_client(stack, review_id):
    stack.client.cancel(review_id)


def cancel_by_flag(stack, review_id):
    stack.redis.set(f"review_cancel:{review_id}", "1")


def cancel_by_status(stack, review_id):
    key = f"review:{review_id}"
    stack.redis.set(key, json.dumps(stack.stored(key) | {"status": "cancelled"}))


def remove(stack, review_id):
    stack.client.control.store.change(review_id, lambda change: setattr(change, "delete", True))


def waiting_in_a_call(host, review_id, waiters=1):
    host.stack.stand_in.script("structure", Reply.endless(), job=review_id)
    sent = [host.letter(review_id).delay() for _ in range(waiters)]
    host.await_waiters(review_id, waiters)
    host.stack.await_request(review_id, "structure")
    return sent


@pytest.mark.parametrize("cancel", [cancel_by_client, cancel_by_flag, cancel_by_status])
def test_a_cancel_fails_each_waiter_once(host, review_id, cancel):
    sent = waiting_in_a_call(host, review_id, waiters=2)

    cancel(host.stack, review_id)

    assert list(map(code_of, sent)) == ["cancelled"] * 2
    assert host.noted(review_id) == (0, ["cancelled"] * 2)


@pytest.mark.parametrize(
    ("end", "code"), [(cancel_by_client, "cancelled"), (cancel_by_flag, "cancelled"), (remove, "unknown_job")]
)
def test_an_end_that_no_task_sees_is_found_by_the_sweep(host, review_id, end, code):
    """Also what is left by a worker that dies between committing the end and sending the message."""
    stack = host.stack
    (sent,) = waiting_in_a_call(host, review_id)

    def leave_with_no_task(change):
        lifecycle.revoke_lease(change, None)
        change.job.due_at += 3600

    stack.client.control.store.change(review_id, leave_with_no_task)
    until(lambda: not stack.stand_in.open_requests)
    end(stack, review_id)

    assert code_of(sent) == code
    assert host.noted(review_id) == (0, [code])
    assert stack.redis.keys("reviewchain:waiters*") == []


def test_a_message_that_was_lost_or_a_claim_whose_worker_died_only_delays_the_answer(host, review_id):
    stack = host.stack
    (sent,) = waiting_in_a_call(host, review_id)
    store = stack.client.control.store
    # As if it had been sent, and its worker had died while answering
    stack.redis.zadd(keys.WAITERS, {f"{review_id} {sent.parent.id}": store.now()})
    stack.redis.set(keys.answer(sent.parent.id), "claimed", px=2000)

    stack.client.cancel(review_id)

    assert code_of(sent) == "cancelled"
    assert host.noted(review_id) == (0, ["cancelled"])


def test_the_wait_survives_a_killed_worker(host, review_id):
    stack = host.stack
    stack.stand_in.script("report", Reply(hold=threading.Event()), job=review_id)
    sent = host.letter(review_id).delay()
    host.await_waiters(review_id)
    stack.await_request(review_id, "report")

    stack.workers[0].kill()
    stack.workers[0].start()

    assert sent.get(PATIENCE) == "amber"
    assert host.noted(review_id) == (1, [])
    assert stack.requests(review_id) == {"structure": 1, "report": 2}
