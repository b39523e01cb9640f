"""A prefork child is killed under a task that has no job, and so no lease, to recover it by."""

import gc

import pytest
from celery import Celery
from celery.exceptions import WorkerLostError

from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, Stack, example_request, until


@pytest.fixture(scope="module")
def doomed(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("doomed"), lease_seconds=2)
    stack.start_worker("prefork", 1, app="tests.acceptance.doomed_app")
    with Celery(broker=stack.redis_url, backend=stack.redis_url, set_as_current=False) as stack.host:
        yield stack
    # A result that outlived its Redis would try to unsubscribe from it.
    gc.collect()
    stack.close()


def send(stack, name, *arguments, deaths):
    stack.redis.set(f"deaths:reviewchain.{name}", deaths)
    return stack.host.send_task(f"reviewchain.{name}", arguments, queue="reviewchain")


def test_a_submission_and_a_replay_run_again(doomed, review_id):
    doomed.stand_in.script("report", Reply.http_error(400), job=review_id)

    assert send(doomed, "submit_task", example_request(review_id), deaths=2).get(PATIENCE) == review_id
    assert doomed.wait(review_id).degraded
    assert send(doomed, "replay_task", review_id, deaths=1).get(PATIENCE)["from_step"] == "report"

    until(lambda: doomed.client.status(review_id).mode == "two_phase")
    assert doomed.requests(review_id) == {"structure": 1, "report": 2}


def test_a_waiting_review_runs_again(doomed, review_id):
    record = send(doomed, "review_task", example_request(review_id), deaths=1).get(PATIENCE)

    assert record["metadata"]["generation"]["mode"] == "two_phase"


def test_one_that_kills_its_child_every_time_fails(doomed):
    with pytest.raises(WorkerLostError):
        send(doomed, "merge_verdict_task", "A draft", "A verdict", deaths=10).get(PATIENCE)

    assert doomed.redis.get("deaths:reviewchain.merge_verdict_task") == "7"
