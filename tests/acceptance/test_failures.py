"""What each failure leads to, counted in HTTP requests."""

import itertools
import json

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import example_reply, example_request, new_id, until

BUSY = Reply.http_error(429, retry_after=0)
BROKEN = Reply.http_error(500)
REJECTED = Reply.http_error(400)
INVALID = Reply('{"overall_rating": "amber/red"}')


def outcomes(status, step):
    return [attempt.outcome for attempt in status.attempts if attempt.step == step]


@pytest.mark.parametrize(
    ("replies", "outcome"),
    [
        ([BUSY] * 6, "rate_limited"),
        ([Reply.http_error(529)] * 3 + [BUSY] * 3, "rate_limited"),
        ([Reply.stream_error()] + [BUSY] * 5, "rate_limited"),
        ([BROKEN, Reply.http_error(408), Reply.http_error(409)], "api_unavailable"),
        ([Reply.dropped(), Reply.ended_early(), Reply.empty_stream()], "api_unavailable"),
        ([Reply.stream_error("api_error"), Reply.http_error(503), BROKEN], "api_unavailable"),
        ([REJECTED], "api_rejected"),
        ([Reply.http_error(404)], "api_rejected"),
        ([Reply.http_error(401)], "authentication_failed"),
        ([Reply.spend_limit()], "spend_limit"),
        ([Reply.cut_off()], "cut_off"),
        ([Reply(stop_reason="model_context_window_exceeded")], "cut_off"),
        ([Reply.refusal()], "refused"),
        ([INVALID, Reply("Sorry, no JSON.")], "invalid_reply"),
        ([Reply(stop_reason="schema_enforcement_failed")] * 2, "invalid_reply"),
    ],
)
def test_a_structure_step_that_uses_its_tries_falls_back(stack, review_id, replies, outcome):
    stack.stand_in.script("structure", *replies, job=review_id)

    status = stack.review(review_id)

    assert stack.requests(review_id) == {"structure": len(replies), "fallback": 1}
    assert outcomes(status, "structure") == [outcome] * len(replies)
    assert (status.status, status.mode) == ("completed", "fallback_markdown")
    assert status.failures["structure"].code == outcome
    result = stack.client.result(review_id)
    assert (result.review.overall_rating, result.review.policy_compliance) == ("amber", None)
    assert result.metadata.generation.warnings[0].code == "structure_failed"


@pytest.mark.parametrize(
    "replies",
    [[BUSY] * 6, [BROKEN] * 3, [REJECTED], [Reply.refusal()], [Reply.cut_off(0.05)], [Reply("No sections.")]],
)
def test_a_report_step_that_uses_its_tries_needs_no_fallback_call(stack, review_id, replies):
    stack.stand_in.script("report", *replies, job=review_id)

    assert stack.review(review_id).mode == "structure_only"
    assert stack.requests(review_id) == {"structure": 1, "report": len(replies)}


def test_each_kind_of_failure_has_its_own_count(stack, review_id):
    stack.stand_in.script("structure", *[BUSY] * 5, BROKEN, BROKEN, INVALID, job=review_id)

    assert stack.review(review_id).mode == "two_phase"
    assert stack.requests(review_id) == {"structure": 9, "report": 1}


def test_a_timeout_is_retried_exactly_once_in_each_step_on_both_pools(shared_stack):
    # All at once, since each timeout takes real seconds.
    stacks = [shared_stack("prefork"), shared_stack("threads")]
    cases = {
        new_id(): ("structure", [BUSY, BROKEN, Reply.no_answer(), Reply.endless()], "fallback_markdown", 4),
        new_id(): ("structure", [BROKEN, BROKEN, Reply.stalled()], "two_phase", 4),
        new_id(): ("report", [Reply.stalled(), BROKEN, Reply.no_answer()], "structure_only", 3),
        new_id(): ("fallback", [Reply.endless(), Reply.stalled()], None, 2),
    }
    for stack, (review_id, (step, replies, _, _)) in itertools.product(stacks, cases.items()):
        stack.stand_in.script(step, *replies, job=review_id)
        if step == "fallback":
            stack.stand_in.script("structure", REJECTED, job=review_id)
        stack.client.submit(example_request(review_id))

    for stack, (review_id, (step, _, mode, requests)) in itertools.product(stacks, cases.items()):
        status = stack.wait(review_id)
        assert (status.mode, stack.requests(review_id)[step]) == (mode, requests)
        timeouts = [attempt for attempt in status.attempts if attempt.outcome == "timeout"]
        assert len(timeouts) == (1 if mode == "two_phase" else 2)
        assert all(attempt.estimated for attempt in timeouts)
    until(lambda: not any(stack.stand_in.open_requests for stack in stacks))


def test_a_correction_names_the_errors_even_after_a_fault_of_its_own(stack, review_id):
    bad = json.loads(example_reply("structure.json")) | {"overall_rating": "amber/red"}
    stack.stand_in.script("structure", Reply(json.dumps(bad), output_tokens=4_000), BROKEN, job=review_id)

    status = stack.review(review_id)

    assert (status.mode, outcomes(status, "structure")) == (
        "two_phase",
        ["invalid_reply", "api_unavailable", "ok"],
    )
    (problem,) = status.attempts[0].problems
    for request in stack.stand_in.requests(job=review_id, step="structure")[1:]:
        (turn,) = request.body["messages"]
        assert problem in turn["content"][1]["text"]
    assert json.loads(status.attempts[0].refused_reply) == bad
    assert stack.log_lines("reply_refused", review_id)[0]["level"] == "warning"


def test_a_report_that_is_cut_off_keeps_its_whole_sections(stack, review_id):
    stack.stand_in.script("report", Reply.cut_off(0.5), job=review_id)

    assert stack.review(review_id).mode == "two_phase"

    result = stack.client.result(review_id)
    has_prose = [aspect.detail is not None for aspect in result.review.aspects]
    assert (has_prose[0], has_prose[-1]) == (True, False)
    assert result.metadata.generation.warnings
    assert stack.requests(review_id) == {"structure": 1, "report": 1}


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (REJECTED, "api_rejected"),
        (Reply(" "), "invalid_reply"),
        (Reply("## Summary\n\nThe scheme has a cycle lane.\n\n" * 7), "invalid_reply"),
        (Reply.cut_off(), "cut_off"),
    ],
)
def test_when_the_fallback_fails_too_the_review_fails_and_says_how_to_replay(stack, review_id, reply, code):
    stack.stand_in.script("structure", REJECTED, job=review_id)
    stack.stand_in.script("fallback", reply, job=review_id)

    stack.review(review_id)

    error = stack.stored(f"review:{review_id}")["error"]
    assert (stack.host_status(review_id), error["code"]) == ("failed", code)
    assert f"reviewchain replay {review_id}" in error["message"]
    assert stack.requests(review_id) == {"structure": 1, "fallback": 1}
    assert not stack.redis.exists(f"review_result:{review_id}")


def test_no_request_asks_for_more_tokens_than_are_left(stack, review_id):
    stack.stand_in.script(
        "structure", Reply("{", output_tokens=4500), Reply(output_tokens=4000), job=review_id
    )

    stack.review(review_id)

    assert [r.body["max_tokens"] for r in stack.stand_in.requests(job=review_id)] == [10000, 7500, 7500]


@pytest.mark.parametrize(("tokens", "mode"), [(5800, "two_phase"), (6100, "fallback_markdown")])
def test_a_long_structure_is_corrected_if_that_leaves_room_for_the_report(stack, review_id, tokens, mode):
    replies = Reply("{", output_tokens=tokens), Reply(output_tokens=tokens)
    stack.stand_in.script("structure", *replies, job=review_id)

    assert stack.review(review_id).mode == mode
    assert stack.stand_in.requests(job=review_id)[-1].body["max_tokens"] >= 4000


def test_the_token_budget_outranks_a_retry(stack, review_id):
    spent = [Reply("{", output_tokens=5900), Reply.dropped()]
    stack.stand_in.script("structure", *spent, job=review_id)

    status = stack.review(review_id)

    assert stack.requests(review_id) == {"structure": 2, "fallback": 1}
    assert status.failures["structure"].code == "over_budget"
    aborted = status.attempts[1]
    assert aborted.estimated
    assert (
        stack.stand_in.requests(job=review_id)[-1].body["max_tokens"] == 16000 - 5900 - aborted.output_tokens
    )


@pytest.mark.own_stack(time_budget=60, structure_timeout=2)
def test_the_time_budget_outranks_a_retry(stack, review_id):
    # The structure step's half is 30 s, so after any attempt there is too little left for another.
    stack.stand_in.script("structure", Reply.stalled())

    status = stack.review(review_id)

    assert stack.requests(review_id) == {"structure": 1, "fallback": 1}
    assert status.failures["structure"].code == "over_budget"


def test_one_429_pauses_every_worker_and_uses_no_try_of_the_others(bare_stack):
    stack = bare_stack
    for _ in range(2):
        stack.start_worker(concurrency=1, wait=False)
    for worker in stack.workers:
        worker.wait_ready()
    stack.stand_in.script("structure", Reply.http_error(429, retry_after=4), job="first")
    stack.client.submit(example_request("first"))
    pause_ends = until(lambda: stack.redis.zscore("reviewchain:pause", "provider"))

    others = [stack.client.submit(example_request(f"rev_{number}")) for number in range(12)]
    for review_id in others:
        assert outcomes(stack.wait(review_id), "structure") == ["ok"]

    assert all(request.received_at >= pause_ends for request in stack.stand_in.requests()[1:])
    statuses = stack.client.list()
    changes = sorted([(s.started_at, 1) for s in statuses] + [(s.completed_at, -1) for s in statuses])
    assert max(itertools.accumulate(step for _, step in changes)) <= 3 * 2


def test_neither_secrets_nor_evidence_reach_a_log_or_an_error(stack, review_id):
    evidence = example_request(review_id)["evidence"][0]["text"][:120]
    key = stack.variables()["ANTHROPIC_API_KEY"]
    stack.stand_in.script("structure", Reply.http_error(400, message=f"Bad text: {evidence}"), job=review_id)
    stack.stand_in.script("fallback", Reply.http_error(401, message=f"Bad key: {key}"), job=review_id)

    status = stack.review(review_id)

    until(lambda: stack.log_lines("run_ended", review_id))
    written = status.model_dump_json() + stack.redis.get(f"review:{review_id}") + stack.workers[0].output()
    assert "Bad key" in written
    assert key not in written
    assert evidence[40:70] not in written
    assert "redis-secret" not in written


def test_a_run_waits_for_the_provider_ten_minutes_at_most(stack, review_id):
    now, _ = stack.redis.time()
    stack.redis.zadd("reviewchain:pause", {"provider": now + 700})
    try:
        status = stack.wait(stack.client.submit(example_request(review_id)))
    finally:
        stack.redis.delete("reviewchain:pause")

    assert (status.status, status.error.code, stack.requests(review_id)) == ("failed", "rate_limited", {})
