"""A replay pays only for what is missing, and never makes a review worse."""

import json
import threading

import pytest

from reviewchain import JobError
from reviewchain.stand_in import Reply
from tests.acceptance.stack import ROOT, example_reply, example_request, until

REJECTED = Reply.http_error(400)


def ended_with(stack, review_id, *failing_steps):
    for step in failing_steps:
        stack.stand_in.script(step, REJECTED, job=review_id)
    return stack.review(review_id)


def replayed(stack, review_id, from_step=None):
    stack.client.replay(review_id, from_step)
    return stack.wait(review_id)


def test_celery_call_replays_a_failed_review(stack, review_id):
    ended_with(stack, review_id, "structure", "fallback")

    stack.celery("call", "reviewchain.replay_task", f"--args={json.dumps([review_id])}")

    until(lambda: stack.client.status(review_id).run == 2)
    assert stack.wait(review_id).mode == "two_phase"
    assert (stack.host_status(review_id), stack.stored(f"review:{review_id}")["error"]) == ("completed", None)
    calls = stack.client.result(review_id).metadata.generation.calls
    assert [(c.run, c.step) for c in calls] == [
        (1, "structure"),
        (1, "fallback"),
        (2, "structure"),
        (2, "report"),
    ]


def test_a_replay_task_that_is_delivered_again_pays_nothing_more(stack, celery_setup, review_id):
    stack.review(review_id)
    message = {"args": [review_id, "report"], "task_id": f"replay-{review_id}", "queue": "reviewchain"}

    for started_from in ("report", None):
        sent = celery_setup.app.send_task("reviewchain.replay_task", **message)
        # Polled, since `get` may be handed a buffered copy of the first delivery's result.
        until(sent.ready)
        assert sent.result == {"job_id": review_id, "from_step": started_from}
        stack.wait(review_id)
        sent.forget()

    assert stack.requests(review_id) == {"structure": 1, "report": 2}


def test_a_degraded_review_stays_readable_and_pays_only_for_its_report(stack, review_id):
    ended_with(stack, review_id, "report")
    before = stack.client.result(review_id)
    release = threading.Event()
    stack.stand_in.script("report", Reply(hold=release), job=review_id)

    stack.client.replay(review_id)
    stack.await_request(review_id, "report", 2)
    assert (stack.host_status(review_id), stack.client.result(review_id)) == ("completed", before)
    release.set()

    assert stack.wait(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 2}
    assert stack.client.result(review_id).metadata.generation.warnings == []


def test_a_saved_fallback_is_not_paid_for_again(stack, review_id):
    ended_with(stack, review_id, "structure")
    stack.stand_in.script("structure", REJECTED, job=review_id)

    assert replayed(stack, review_id).mode == "fallback_markdown"
    assert stack.requests(review_id) == {"structure": 2, "fallback": 1}


@pytest.mark.parametrize("failing", ["structure", "report"])
def test_a_worse_run_changes_only_the_usage(stack, review_id, failing):
    stack.review(review_id)
    before = stack.client.result(review_id)
    red = Reply(example_reply("structure.json", "red"))
    stack.stand_in.script("structure", REJECTED if failing == "structure" else red, job=review_id)
    if failing == "report":
        stack.stand_in.script("report", REJECTED, job=review_id)

    status = replayed(stack, review_id, "structure")

    after = stack.client.result(review_id)
    assert (status.status, status.mode) == ("completed", "two_phase")
    assert after.review.full_markdown == before.review.full_markdown
    assert "fallback" not in stack.requests(review_id)
    assert len(after.metadata.generation.calls) == len(stack.stand_in.requests(job=review_id))
    assert stack.stored(f"review_result:{review_id}") == after.model_dump(mode="json")

    # The saved steps were not swapped either.
    replayed(stack, review_id, "report")
    assert stack.client.result(review_id).review.overall_rating == "amber"


def test_an_equal_run_replaces_the_result_and_has_fresh_budgets(stack, review_id):
    stack.stand_in.script("report", Reply(output_tokens=12000), job=review_id)
    stack.review(review_id)
    stack.stand_in.script("structure", Reply(example_reply("structure.json", "red")), job=review_id)

    replayed(stack, review_id, "structure")

    assert stack.client.result(review_id).review.overall_rating == "red"
    assert stack.stand_in.requests(job=review_id)[2].body["max_tokens"] == 10_000


def test_a_render_failure_keeps_the_replies(bare_stack, review_id, tmp_path):
    stack, templates = bare_stack, tmp_path / "templates"
    templates.mkdir()
    built_in = (ROOT / "reviewchain/report/templates/page.md.j2").read_text()
    letterhead = f'{{% if review_id == "{review_id}" %}}{{% include "letterhead.md" %}}{{% endif %}}\n'
    (templates / "page.md.j2").write_text(letterhead + built_in)
    stack.start_worker(template_dir=templates)

    assert stack.review(review_id).error.code == "render_failed"

    (templates / "letterhead.md").write_text("Wheels for All\n\n")
    assert replayed(stack, review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}


def test_what_cannot_be_replayed_says_why(stack, review_id):
    def refusal(*arguments):
        with pytest.raises(JobError) as caught:
            stack.client.replay(review_id, *arguments)
        return caught.value.code

    assert refusal() == "unknown_job"
    stack.stand_in.script("structure", Reply(hold=(release := threading.Event())), job=review_id)
    stack.client.submit(example_request(review_id))
    assert refusal() == "still_running"
    release.set()
    stack.wait(review_id)
    assert refusal() == refusal("persist") == "not_replayable"
    stack.redis.delete(f"reviewchain:request:{review_id}")
    assert refusal("report") == "request_expired"
    assert stack.requests(review_id) == {"structure": 1, "report": 1}


@pytest.mark.parametrize("not_an_id", [None, ["rev_1", "rev_2"], 7, "rev \udcff"])
def test_what_is_no_id_is_refused_and_holds_no_slot(stack, celery_setup, not_an_id):
    sent = celery_setup.app.send_task("reviewchain.replay_task", [not_an_id], queue="reviewchain")

    until(sent.failed)
    assert "not the id of a job" in str(sent.result)
    for ask in (stack.client.status, stack.client.wait, stack.client.cancel):
        with pytest.raises(JobError, match="not the id of a job"):
            ask(not_an_id)
