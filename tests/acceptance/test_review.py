"""A request becomes a review, through the real chain."""

import json

import pytest

from reviewchain import InputError, JobError
from reviewchain.stand_in import Reply
from tests.acceptance.fixtures import both_pools
from tests.acceptance.stack import example_reply, example_request, until
from tests.report.parsing import assert_report_equals_json

SIX_FIELDS = (
    "overall_rating",
    "aspects",
    "policy_compliance",
    "recommendations",
    "suggested_conditions",
    "key_documents",
)


@both_pools
@pytest.mark.parametrize("colour", ["red", "amber", "green"])
def test_two_calls_make_a_review_whose_report_equals_its_json(stack, review_id, colour):
    status = stack.review(review_id, colour=colour)

    result = stack.stored(f"review_result:{review_id}")
    assert (status.status, status.mode, status.degraded) == ("completed", "two_phase", False)
    assert stack.requests(review_id) == {"structure": 1, "report": 1}
    assert result["review"]["overall_rating"] == colour
    assert all(result["review"][field] is not None for field in SIX_FIELDS)
    assert result["metadata"]["generation"]["warnings"] == []
    assert result["review"]["model"] == "stand-in"
    assert_report_equals_json(result)
    assert stack.client.result(review_id).model_dump(mode="json") == result


def test_a_structure_only_review_has_all_six_fields_too(stack, review_id):
    stack.stand_in.script("report", Reply.http_error(400), job=review_id)

    assert stack.review(review_id).mode == "structure_only"

    result = stack.stored(f"review_result:{review_id}")
    assert all(result["review"][field] is not None for field in SIX_FIELDS)
    assert_report_equals_json(result)


def test_native_mode_sends_the_schema_and_no_cache_mark(stack, review_id):
    stack.review(review_id)

    structure, report = (request.body for request in stack.stand_in.requests(job=review_id))
    assert structure["output_config"]["format"]["type"] == "json_schema"
    assert "output_config" not in report
    assert structure["max_tokens"] == 10000 < report["max_tokens"] <= 12000
    assert structure["stream"] is report["stream"] is True
    assert "cache_control" not in json.dumps([structure, report])


@pytest.mark.own_stack(structure_mode="prompt", max_corrections=0, title="Wexlow Wheelers")
def test_prompt_mode_caches_the_evidence_and_other_settings_reach_the_worker(stack, review_id):
    fenced = f"Here it is:\n```json\n{example_reply('structure.json')}\n```"
    stack.stand_in.script("structure", Reply(fenced), Reply("no JSON at all"))

    status = stack.review(review_id)

    structure = stack.stand_in.requests(job=review_id)[0].body
    assert "output_config" not in structure
    assert '"overall_rating"' in structure["messages"][0]["content"][1]["text"]
    first, second = status.usage.calls
    assert second.cache_read_tokens == first.cache_write_tokens > 0
    assert stack.client.result(review_id).review.full_markdown.startswith("# Wexlow Wheelers: ")

    assert stack.review("uncorrected").mode == "fallback_markdown"
    assert stack.requests("uncorrected") == {"structure": 1, "fallback": 1}


def test_every_request_is_in_the_record_the_return_value_and_one_log_line(stack, review_id):
    priced = Reply(model="claude-sonnet-5-5")
    stack.stand_in.script("structure", Reply.http_error(500), priced, job=review_id)
    stack.stand_in.script("report", priced, job=review_id)

    stack.review(review_id)

    result = stack.client.result(review_id)
    calls = result.metadata.generation.calls
    sent = stack.stand_in.requests(job=review_id)
    assert [call.outcome for call in calls] == ["api_unavailable", "ok", "ok"]
    assert [(c.input_tokens, c.output_tokens) for c in calls] == [
        (r.input_tokens, r.output_tokens) for r in sent
    ]
    assert result.metadata.total_tokens_used == sum(r.input_tokens + r.output_tokens for r in sent)
    dollars = sum(2 * r.input_tokens + 10 * r.output_tokens for r in sent) / 1e6
    assert result.metadata.generation.cost_usd == pytest.approx(dollars)

    (ended,) = until(lambda: stack.log_lines("run_ended", review_id))
    assert (ended["status"], ended["cost_usd"]) == ("completed", pytest.approx(dollars))
    assert ended["seconds"] > 0
    lines = sorted(stack.log_lines("call", review_id), key=lambda line: line["timestamp"])
    assert [(line["step"], line["attempt"]) for line in lines] == [
        ("structure", 1),
        ("structure", 2),
        ("report", 1),
    ]
    assert [line["cost_usd"] for line in lines] == [call.cost_usd for call in calls]

    until(lambda: "persist" in return_values(stack, review_id))
    returned = return_values(stack, review_id)
    assert returned["structure"]["output_tokens"] == calls[1].output_tokens
    assert returned["report"]["output_tokens"] == calls[2].output_tokens
    assert returned["persist"]["calls"] == [call.model_dump() for call in calls]


def return_values(stack, review_id):
    results = (stack.stored(key) for key in stack.redis.scan_iter("celery-task-meta-*"))
    values = (meta["result"] for meta in results if meta["status"] == "SUCCESS")
    return {
        v["step"]: v for v in values if isinstance(v, dict) and v.get("job_id") == review_id and "calls" in v
    }


def test_request_metadata_passes_through_but_never_over_our_keys(stack, review_id):
    stack.review(review_id, metadata={"ticket": 7, "model": "theirs", "generation": None})

    metadata = stack.stored(f"review_result:{review_id}")["metadata"]
    assert (metadata["ticket"], metadata["model"], metadata["generation"]["mode"]) == (
        7,
        "stand-in",
        "two_phase",
    )


def test_submitting_again_changes_nothing_and_other_content_is_refused(stack, review_id):
    request = example_request(review_id)
    stack.client.submit(request)
    stack.client.submit(request)
    first = stack.wait(review_id)

    assert stack.client.submit(request) == review_id
    with pytest.raises(InputError) as refusal:
        stack.client.submit(example_request(review_id, colour="red"))

    assert refusal.value.code == "id_conflict"
    assert stack.wait(review_id) == first
    assert stack.requests(review_id) == {"structure": 1, "report": 1}


def test_a_bad_request_leaves_nothing_behind(stack, review_id):
    with pytest.raises(InputError) as refusal:
        stack.client.submit(example_request(review_id, evidence=[]))

    assert refusal.value.code == "no_evidence"
    assert stack.redis.keys(f"*{review_id}*") == []
    with pytest.raises(JobError, match="no job"):
        stack.client.status(review_id)


def test_begun_reviews_are_finished_before_new_ones_start(bare_stack):
    ids = [bare_stack.client.submit(example_request(f"rev_{number}")) for number in range(6)]

    bare_stack.start_worker(concurrency=1)
    for review_id in ids:
        bare_stack.wait(review_id)

    order = [(request.job, request.step) for request in bare_stack.stand_in.requests()]
    assert order == [(review_id, step) for review_id in ids for step in ("structure", "report")]


def test_what_the_prose_cites_and_a_key_issue_states_is_checked(stack, review_id):
    structure = json.loads(example_reply("structure.json"))
    structure["aspects"][0] |= {"rating": "amber", "key_issue": "Rated green"}
    stack.stand_in.script("structure", Reply(json.dumps(structure)), job=review_id)
    prose = '<aspect name="Junctions">LTN 1/20 paragraph 10.5.99 forbids it.</aspect>'
    stack.stand_in.script("report", Reply(prose), job=review_id)

    result = stack.client.result(stack.review(review_id).id)

    assert "not found in the supplied extracts:** paragraph 10.5.99" in result.review.full_markdown
    warnings = "\n".join(warning.message for warning in result.metadata.generation.warnings)
    assert '"paragraph 10.5.99" was not found' in warnings
    assert "The key issue of Cycle Parking needs correcting" in warnings
