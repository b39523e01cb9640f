"""Workers are killed, frozen and stopped in mid-call."""

import os
import signal
import threading

import psutil
import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.fixtures import both_pools
from tests.acceptance.stack import ROOT, example_reply, example_request, until


def children(worker):
    return psutil.Process(worker.pid).children()


@both_pools
@pytest.mark.own_stack
def test_after_kill_9_another_worker_goes_on_from_the_saved_step(stack, celery_setup, review_id):
    stack.stand_in.script("report", Reply.stalled())
    stack.stand_in.script("summary", Reply.stalled())
    stack.client.submit(example_request(review_id))
    summary_id = stack.client.submit_summary((ROOT / "examples/summaries/en.md").read_text())
    stack.await_request(review_id, "report")
    stack.await_request(summary_id, "summary")
    until(lambda: (progress := stack.client.status(review_id).progress) and progress.output_tokens)

    celery_setup.worker.kill()
    stack.start_worker(wait=False)

    status = stack.wait(review_id)
    assert (status.mode, stack.requests(review_id)) == ("two_phase", {"structure": 1, "report": 2})
    lost = status.attempts[1]
    assert (lost.outcome, lost.estimated, lost.output_tokens > 0) == ("worker_lost", True, True)
    assert (stack.wait(summary_id).status, stack.requests(summary_id)) == ("completed", {"summary": 2})


@pytest.mark.own_stack(concurrency=1, lease_seconds=600)
def test_a_review_that_kills_its_process_every_time_fails(stack, review_id):
    # The lease is long, so it is the errback that notices each death.
    stack.stand_in.script("structure", *[Reply.stalled()] * 10)
    stack.client.submit(example_request(review_id))

    for attempt in (1, 2, 3):
        stack.await_request(review_id, "structure", attempt)
        (child,) = children(stack.workers[0])
        child.kill()

    assert stack.wait(review_id).error.code == "worker_lost"
    assert (stack.host_status(review_id), stack.requests(review_id)) == ("failed", {"structure": 3})


@pytest.mark.own_stack(pool="threads")
def test_a_worker_given_up_for_dead_cannot_overwrite_newer_work(stack, review_id):
    release = threading.Event()
    stack.stand_in.script("structure", Reply(example_reply("structure.json", "red"), hold=release))
    stack.client.submit(example_request(review_id))
    stale_request = stack.await_request(review_id, "structure")
    frozen = stack.workers[0]
    os.kill(frozen.pid, signal.SIGSTOP)
    release.set()
    until(lambda: stale_request.finished)
    stack.start_worker(wait=False)
    newer = stack.wait(review_id), stack.client.result(review_id)

    os.kill(frozen.pid, signal.SIGCONT)
    frozen.stop(grace=60)

    status, result = stack.client.status(review_id), stack.client.result(review_id)
    assert result.review.full_markdown == newer[1].review.full_markdown
    assert result.review.overall_rating == "amber"
    late = status.attempts[0]
    assert (late.outcome, late.estimated) == ("worker_lost", False)
    assert result.review.output_tokens == status.usage.output_tokens > newer[0].usage.output_tokens
    assert stack.requests(review_id) == {"structure": 2, "report": 1}


@both_pools
@pytest.mark.own_stack
def test_a_worker_given_up_for_dead_keeps_a_reply_that_nobody_has_bought_again(stack, review_id):
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
    stack.client.submit(example_request(review_id))
    request = stack.await_request(review_id, "structure")
    os.killpg(stack.workers[0].pid, signal.SIGSTOP)
    release.set()
    until(lambda: request.finished)
    # It sweeps, but takes no job.
    stack.start_worker(wait=False, options=["--queues=elsewhere"])
    until(lambda: stack.client.status(review_id).attempts[0].outcome == "worker_lost")

    os.killpg(stack.workers[0].pid, signal.SIGCONT)

    status = stack.wait(review_id)
    assert [attempt.outcome for attempt in status.attempts] == ["ok", "ok"]
    assert stack.requests(review_id) == {"structure": 1, "report": 1}


@both_pools
@pytest.mark.own_stack(lease_seconds=600)
def test_sigterm_finishes_the_call_in_hand_and_queues_the_next_step(stack, celery_setup, review_id):
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())))
    stack.client.submit(example_request(review_id))
    stack.await_request(review_id, "structure")

    celery_setup.worker.kill("SIGTERM")
    stack.start_worker(lease_seconds=600)
    assert stack.workers[0].running
    release.set()

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    until(lambda: not stack.workers[0].running)
