"""Messages are duplicated, lost, or stuck behind a long queue; ended jobs expire."""

import threading
import time

import pytest

from reviewchain import JobError
from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, example_request, until

BEGUN_QUEUE, NEW_QUEUE = "reviewchain", "reviewchain\x06\x166"
SWEEP_SECONDS = 3 / 4


def let_sweeps_pass(count):
    """For showing that sweeps do nothing, where there is no event to wait for."""
    time.sleep(count * SWEEP_SECONDS)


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


def test_a_review_stranded_between_steps_is_picked_up(bare_stack, review_id):
    stack = bare_stack
    stack.client.submit(example_request(review_id))
    # The same first task, with no chain behind it
    stack.redis.delete(NEW_QUEUE)
    stack.client.control.app.send_task("reviewchain.structure_task", args=[review_id])

    stack.start_worker()

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert [line["step"] for line in stack.log_lines("requeued")] == ["report"]


@pytest.mark.own_stack(concurrency=1)
def test_a_long_queue_gains_no_messages_and_a_long_call_keeps_its_lease(stack):
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
    ids = [stack.client.submit(example_request(f"rev_{number}")) for number in range(8)]
    stack.await_request(ids[0], "structure")

    let_sweeps_pass(8)

    assert (stack.redis.llen(BEGUN_QUEUE), stack.redis.llen(NEW_QUEUE)) == (0, 7)
    release.set()
    for review_id in ids:
        stack.wait(review_id)
        assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert stack.log_lines("requeued") == []


@pytest.mark.own_stack(concurrency=1)
def test_under_a_backlog_only_the_lost_message_is_sent_again(stack):
    first, second = threading.Event(), threading.Event()
    stack.stand_in.script("structure", Reply(hold=first), job="blocker")
    stack.stand_in.script("structure", Reply(hold=second), job="overtaker")
    stack.client.submit(example_request("blocker"))
    stack.await_request("blocker", "structure")
    stack.client.submit(example_request("lost"))
    stack.redis.delete(NEW_QUEUE)
    let_sweeps_pass(3)
    ids = [stack.client.submit(example_request(name)) for name in ("overtaker", "a", "b", "c")]
    let_sweeps_pass(3)
    # Its first message still stands at the head of the queue, and must not make the others look overtaken.
    stack.client.cancel("overtaker")
    stack.client.replay("overtaker")

    first.set()
    until(lambda: stack.log_lines("requeued"))
    let_sweeps_pass(3)
    second.set()

    assert {stack.wait(review_id).mode for review_id in ("lost", *ids)} == {"two_phase"}
    assert {line["job_id"] for line in stack.log_lines("requeued")} == {"lost"}


@pytest.mark.own_stack(retention_days=2 / 86_400)
def test_everything_of_an_ended_job_expires_together_and_nothing_of_a_running_one(stack):
    stack.stand_in.script("structure", Reply.endless(), job="running")
    stack.client.submit(example_request("running"))
    stack.client.submit(example_request("finished"))
    stack.await_request("finished", "report")

    until(lambda: not stack.redis.exists("review:finished"))

    assert stack.redis.keys("*finished*") == []
    for key in stack.redis.scan_iter("review*"):
        members = {"zset": lambda k: stack.redis.zrange(k, 0, -1), "set": stack.redis.smembers}
        assert "finished" not in members.get(stack.redis.type(key), lambda _: [])(key)
    with pytest.raises(JobError, match="expired"):
        stack.client.replay("finished")
    assert stack.host_status("running") == "processing"
    results = stack.redis.keys("celery-task-meta-*")
    assert results
    assert all(stack.redis.ttl(key) > 0 for key in results)
