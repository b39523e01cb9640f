"""Celery's limits, which stand behind a call's own deadline."""

import signal

import psutil
import pytest

from reviewchain.stand_in import Reply
from reviewchain.tasks.review import structure_task
from reviewchain.worker.engine.engine import Engine
from reviewchain.worker.engine.lease_holder import LeaseHolder
from reviewchain.worker.engine.limits import SOFT_LIMIT_MARGIN
from reviewchain.worker.jobs.review.job import REVIEW
from reviewchain.worker.settings import load_settings
from tests.acceptance.stack import example_request, until

# How Celery tells a prefork child that its soft limit has passed
SOFT_LIMIT = signal.SIGUSR1


@pytest.mark.own_stack(concurrency=1)
def test_the_soft_limit_is_a_timeout_with_one_retry(stack, review_id):
    stack.stand_in.script("structure", Reply.no_answer(), Reply.stalled())
    stack.client.submit(example_request(review_id))
    (child,) = psutil.Process(stack.workers[0].pid).children()

    for attempt in (1, 2):
        request = stack.await_request(review_id, "structure", attempt)
        child.send_signal(SOFT_LIMIT)
        until(lambda request=request: request.disconnected)

    status = stack.wait(review_id)
    assert [attempt.outcome for attempt in status.attempts] == ["timeout", "timeout", "ok"]
    assert stack.requests(review_id) == {"structure": 2, "fallback": 1}


def test_no_call_starts_once_waiting_has_used_the_limits_margin(bare_stack, review_id):
    store = bare_stack.client.control.store
    bare_stack.client.submit(example_request(review_id))
    settings = load_settings(api_key="dummy", base_url=bare_stack.stand_in.url)
    holder = LeaseHolder(store, review_id, "structure", "task", None)
    holder.began -= SOFT_LIMIT_MARGIN + 1

    job = Engine(settings, store, {"review": REVIEW}).run_step(holder, {})

    assert (job.step, job.lease, job.attempts) == ("structure", None, [])


@pytest.mark.own_stack(
    concurrency=1, structure_timeout=3, lease_seconds=600, app="tests.acceptance.hasty_app"
)
def test_the_hard_limit_ends_a_frozen_task_and_its_two_errbacks_cause_one_more_call(
    stack, celery_setup, review_id
):
    stack.stand_in.script("structure", Reply.stalled())
    stack.client.submit(example_request(review_id))
    (child,) = psutil.Process(stack.workers[0].pid).children()
    stack.await_request(review_id, "structure")

    child.suspend()

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 2, "report": 1}
    celery_setup.worker.assert_log_exists("Soft time limit (4.0s) exceeded")
    celery_setup.worker.assert_log_exists("Hard time limit (5.0s) exceeded")


def test_celerys_limits_stand_10_and_30_seconds_behind_the_deadline():
    assert (structure_task.soft_time_limit, structure_task.time_limit) == (130, 150)
