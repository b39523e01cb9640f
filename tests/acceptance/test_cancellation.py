"""However a review is cancelled, its stream is dropped, no call starts, and it stays cancelled."""

import json

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import Stack, example_request, new_id, until


def by_client(stack, review_id):
    stack.client.cancel(review_id)


def by_command(stack, review_id):
    assert stack.command("cancel", review_id).returncode == 0


def by_host_status(stack, review_id):
    record = stack.stored(f"review:{review_id}") or {"review_id": review_id}
    stack.redis.set(f"review:{review_id}", json.dumps(record | {"status": "cancelled"}))


def by_host_flag(stack, review_id):
    stack.redis.set(f"review_cancel:{review_id}", "1")


@pytest.fixture(scope="module")
def running_stack(tmp_path_factory):
    """Default timeouts, so that only a cancellation ends a stalled call. A short lease is renewed sooner."""
    stack = Stack(tmp_path_factory.mktemp("cancellation"), lease_seconds=4)
    stack.start_worker("prefork", concurrency=1)
    yield stack
    stack.close()


@pytest.fixture(autouse=True)
def free_the_slot(stack):
    """Or one failure would hold up every later test."""
    yield
    for status in stack.client.list("processing"):
        stack.client.cancel(status.id)


def stall_in(stack, step, review_id, **changes):
    stack.stand_in.script(step, Reply.endless(), job=review_id)
    stack.client.submit(example_request(review_id, **changes))
    request = stack.await_request(review_id, step)
    until(lambda: (progress := stack.client.status(review_id).progress) and progress.output_tokens)
    return request


def settle(stack):
    """The worker has one slot, so once a later review is done, so is everything before it."""
    stack.review(new_id())


@pytest.mark.parametrize("cancel", [by_client, by_command, by_host_status, by_host_flag])
def test_an_open_stream_is_dropped_and_charged(stack, review_id, cancel):
    request = stall_in(stack, "structure", review_id)

    cancel(stack, review_id)

    until(lambda: request.disconnected)
    settle(stack)
    assert stack.host_status(review_id) == "cancelled"
    assert stack.requests(review_id) == {"structure": 1}
    (call,) = stack.client.status(review_id).usage.calls
    assert (call.outcome, call.estimated, call.input_tokens) == ("cancelled", True, request.input_tokens)
    assert call.output_tokens > 0


@pytest.mark.parametrize("cancel", [by_client, by_host_status, by_host_flag])
def test_a_queued_review_makes_no_call(stack, review_id, cancel):
    blocker = new_id()
    stall_in(stack, "structure", blocker)
    stack.client.submit(example_request(review_id))

    cancel(stack, review_id)
    stack.client.cancel(blocker)

    settle(stack)
    assert (stack.host_status(review_id), stack.requests(review_id)) == ("cancelled", {})


def test_the_hosts_cancellation_counts_without_finalize(stack, review_id):
    request = stall_in(stack, "report", review_id, finalize=False)

    by_host_status(stack, review_id)

    until(lambda: request.disconnected)
    assert stack.wait(review_id).status == "cancelled"
    assert stack.stored(f"review:{review_id}") == {"review_id": review_id, "status": "cancelled"}


@pytest.mark.parametrize("cancel", [by_host_status, by_host_flag])
def test_a_replay_clears_the_cancellation_and_keeps_the_structure(stack, review_id, cancel):
    stall_in(stack, "report", review_id)
    cancel(stack, review_id)
    stack.wait(review_id)

    stack.client.replay(review_id)

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.host_status(review_id) == "completed"
    assert stack.requests(review_id) == {"structure": 1, "report": 2}


def test_a_completed_review_stays_completed(stack, review_id):
    stack.review(review_id)

    assert stack.client.cancel(review_id).status == "completed"
