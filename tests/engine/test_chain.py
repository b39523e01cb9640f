"""Celery's links, with no sweep to make up for a missing one."""

import subprocess
import sys

import pytest

from reviewchain import SetupError
from reviewchain.stand_in import Reply
from reviewchain.tasks.base import step
from reviewchain.worker.jobs.review.job import REVIEW
from tests.acceptance.stack import Stack, example_request
from tests.engine import toy_job
from tests.paths import ROOT


@pytest.fixture(scope="module")
def unswept(tmp_path_factory):
    # The first sweep comes after a quarter of a lease.
    stack = Stack(tmp_path_factory.mktemp("unswept"), lease_seconds=86_400)
    stack.start_worker(options=["--include=tests.engine.toy_job"])
    yield stack
    stack.close()


@pytest.mark.parametrize(
    ("refused", "mode", "calls"),
    [
        (None, "two_phase", {"structure": 1, "report": 1}),
        ("structure", "fallback_markdown", {"structure": 1, "fallback": 1}),
        ("report", "structure_only", {"structure": 1, "report": 1}),
    ],
)
def test_each_way_through_the_chain_reaches_persist(unswept, review_id, refused, mode, calls):
    if refused:
        unswept.stand_in.script(refused, Reply.refusal(), job=review_id)

    assert (unswept.review(review_id).mode, unswept.requests(review_id)) == (mode, calls)


@pytest.mark.parametrize("step", ["structure", "report"])
def test_an_error_that_echoes_the_evidence_is_not_stored(unswept, review_id, step):
    echo = example_request(review_id)["evidence"][0]["text"][:150]
    unswept.stand_in.script(step, Reply.http_error(400, message=f"Bad: {echo}"), job=review_id)

    status = unswept.review(review_id).model_dump_json()

    assert "is withheld" in status
    assert echo[40:80] not in status


@pytest.mark.parametrize(("due", "mode"), [("report", "two_phase"), ("fallback", "structure_only")])
def test_a_chain_that_starts_in_the_middle_keeps_its_links(unswept, review_id, due, mode):
    unswept.stand_in.script("report", Reply.refusal(), job=review_id)
    unswept.review(review_id)
    control = unswept.client.control

    def make_due(change):
        change.job.step, change.job.run.failures = due, {}

    control.store.change(review_id, make_due)
    control.resume(review_id)

    assert unswept.wait(review_id).mode == mode


def test_a_new_job_needs_no_edit_of_the_engine(unswept):
    unswept.stand_in.script("rhyme", Reply.http_error(503), Reply(text=" A bike I like. "))
    unswept.stand_in.script("title", Reply.http_error(503), Reply(text="two wheels"))

    assert unswept.wait(toy_job.submit(unswept.client, "ode", "bicycles")).mode == "untitled"
    unswept.client.replay("ode")
    status = unswept.wait("ode")

    poem = unswept.client.result("ode")
    assert (poem.rhyme, poem.title, poem.tokens) == (
        "A bike I like.",
        "Two Wheels",
        status.usage.output_tokens,
    )
    assert unswept.requests("ode") == {"rhyme": 2, "title": 2}


def test_an_unknown_step_is_an_error():
    with pytest.raises(SetupError, match="no step 'reprot'"):
        step(REVIEW, "reprot")


def test_a_progress_event_that_cannot_be_built_does_not_stop_the_commit(bare_stack, review_id):
    bare_stack.client.submit(example_request(review_id))
    store = bare_stack.client.control.store

    def save_a_reply(change):
        change.job.status, change.job.step, change.replies[0] = "processing", "new_step", "paid for"

    store.change(review_id, save_a_reply)

    assert store.replies(review_id, [0]) == {0: "paid for"}


def test_the_chain_and_the_app_import_whatever_the_settings_are():
    program = """
import sys, reviewchain.tasks.review as tasks
from reviewchain.schemas.job import Job
assert len(tasks.review_chain(Job(id="a", kind="review", plan=[], content_hash="")).tasks) == 3
assert "anthropic" not in sys.modules
"""
    for source in (program, "import reviewchain.worker.app, reviewchain.tasks.review, reviewchain.__main__"):
        subprocess.run([sys.executable, "-c", source], env={"REDIS_URL": "nonsense"}, cwd=ROOT, check=True)
