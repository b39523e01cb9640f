"""What a release stored must open in every later one. Never edit `format-1*.json`; add a new file."""

import json

import pytest

from reviewchain import SetupError
from reviewchain.report.renderer import Renderer
from tests.acceptance.stack import ROOT

STORED = json.loads((ROOT / "tests" / "data" / "format-1.json").read_text())
# A worker of the first release was stopped with a job at each step, and its messages still in the queue.
QUEUED = json.loads((ROOT / "tests" / "data" / "format-1-queued.json").read_text())


def restore(stack, stored):
    for key, value in stored["strings"].items():
        stack.redis.set(key, value)
    for key, fields in stored["hashes"].items():
        stack.redis.hset(key, mapping=fields)
    for key, members in stored["sorted_sets"].items():
        stack.redis.zadd(key, members)
    for key, members in stored["sets"].items():
        stack.redis.sadd(key, *members)
    return stack


@pytest.fixture
def restored(bare_stack):
    return restore(bare_stack, STORED)


def holds_all_of(stored, opened):
    """A later release may add fields, but not lose or change one."""
    if isinstance(stored, dict):
        return all(name in opened and holds_all_of(value, opened[name]) for name, value in stored.items())
    if isinstance(stored, list):
        return len(stored) == len(opened) and all(map(holds_all_of, stored, opened))
    return stored == opened


def test_every_job_and_result_opens_whole(restored):
    listed = {status.id: status.mode or status.status for status in restored.client.list()}

    assert listed == {
        "whole": "two_phase",
        "notes": "structure_only",
        "fallback": "fallback_markdown",
        "failed": "failed",
        "killed": "processing",
        "article": "two_pass",
    }
    for job_id in listed:
        job = restored.client.control.job(job_id).model_dump(mode="json")
        assert holds_all_of(restored.stored(f"reviewchain:job:{job_id}"), job)
        if stored := restored.stored(f"reviewchain:result:{job_id}"):
            assert holds_all_of(stored, restored.client.result(job_id).model_dump(mode="json"))


def test_a_stored_review_renders_as_it_did(restored):
    for review_id in ("whole", "notes", "fallback"):
        result = restored.client.result(review_id)
        assert Renderer().render(result, "markdown") == result.review.full_markdown


def test_stored_work_is_finished_and_replayed_without_paying_again(restored):
    request = json.loads((ROOT / "tests" / "data" / "request.json").read_text())
    # Expired, whatever this machine's clock says
    restored.redis.zadd("reviewchain:leases", {"killed": 1})
    restored.start_worker()

    restored.client.submit(request | {"review_id": "whole"})
    restored.client.replay("notes")
    restored.client.replay("article", "insights")

    for review_id in ("killed", "notes"):
        assert (restored.wait(review_id).mode, restored.requests(review_id)) == ("two_phase", {"report": 1})
        # The stored structure rates Cycle Routes red, and the whole amber.
        assert "overall_rating" in [each.where for each in restored.client.result(review_id).review.findings]
    assert (restored.wait("article").mode, restored.requests("article")) == ("two_pass", {"insights": 1})
    assert restored.requests("whole") == {}


def test_a_later_format_is_refused_and_left_as_it_is(restored):
    later = json.dumps(restored.stored("reviewchain:job:killed") | {"format": 2})
    restored.redis.set("reviewchain:job:killed", later)

    with pytest.raises(SetupError, match="upgrade"):
        restored.client.cancel("killed")

    assert restored.redis.get("reviewchain:job:killed") == later


def test_the_messages_that_the_first_release_left_queued_finish_its_jobs_with_no_sweep(bare_stack):
    stack = restore(bare_stack, QUEUED)
    # Each job and message is due, whatever this machine's clock says.
    for key in stack.redis.keys("reviewchain:job:*"):
        stack.redis.set(key, json.dumps(stack.stored(key) | {"due_at": 0}))
    for queue, messages in QUEUED["lists"].items():
        for message in map(json.loads, messages):
            message["headers"]["eta"] = None
            stack.redis.rpush(queue, json.dumps(message))

    stack.start_worker(lease_seconds=3600)

    both = {"structure": 1, "report": 1}
    assert {job.id: (stack.wait(job.id).mode, stack.requests(job.id)) for job in stack.client.list()} == {
        "not_begun": ("two_phase", both),
        "before_retry": ("two_phase", both),
        "before_report": ("two_phase", {"report": 1}),
        "before_fallback": ("fallback_markdown", {"fallback": 1}),
        "before_persist": ("two_phase", {}),
        "to_replay": ("two_phase", {"report": 1}),
        "before_insights": ("two_pass", {"insights": 1}),
    }
    # Another hash would be an `id_conflict`.
    article = stack.stored("reviewchain:request:before_insights")["text"]
    stack.client.submit_summary(article, summary_id="before_insights", two_pass=True)
