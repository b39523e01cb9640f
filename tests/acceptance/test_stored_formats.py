"""What a release stored must open in every later one. Never edit `format-1.json`; add a new file."""

import json

import pytest

from reviewchain import SetupError
from tests.acceptance.stack import ROOT

STORED = json.loads((ROOT / "tests" / "data" / "format-1.json").read_text())


@pytest.fixture
def restored(bare_stack):
    for key, value in STORED["strings"].items():
        bare_stack.redis.set(key, value)
    for key, fields in STORED["hashes"].items():
        bare_stack.redis.hset(key, mapping=fields)
    for key, members in STORED["sorted_sets"].items():
        bare_stack.redis.zadd(key, members)
    for key, members in STORED["sets"].items():
        bare_stack.redis.sadd(key, *members)
    return bare_stack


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
