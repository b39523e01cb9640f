"""Reviews on a real worker, against answers that gateways, proxies and local servers are reported to give."""

import json
import re

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import example_reply
from tests.cli.commands import invoke_json
from tests.paths import DATA

REQUEST = json.loads((DATA / "request.json").read_bytes())
CASES = [
    case
    for case in map(json.loads, (DATA / "reported-faults.jsonl").read_text("utf-8").splitlines())
    if any("raw" in answer for answers in case.get("answers", {}).values() for answer in answers)
]


def cases_with(*keys):
    chosen = [case for case in CASES if case["right"].keys() & keys]
    assert chosen
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["kind"])


def reply_for(answer):
    if raw := answer.get("raw"):
        # The samples' count of tokens is too low for our prompt, which would look as if it had been cut.
        body = re.sub(r'("input_tokens": ?)1400', r"\g<1>5400", raw["body"])
        return Reply.raw(body, status=raw["status"], content_type=raw["type"])
    return Reply.http_error(answer["http"]) if "http" in answer else Reply()


def review_of(case, stack, review_id):
    for step, answers in case["answers"].items():
        stack.stand_in.script(step, *map(reply_for, answers), job=review_id)
    return stack.wait(stack.client.submit(REQUEST | {"review_id": review_id}))


@cases_with("calls", "read_or_named")
def test_a_whole_reply_in_another_form_is_read(stack, review_id, case):
    status = review_of(case, stack, review_id)

    assert (status.mode, stack.requests(review_id)) == ("two_phase", {"structure": 1, "report": 1})
    assert (status.usage.input_tokens, status.usage.output_tokens) == (10_800, 494)
    assert not any(attempt.prompt_cut for attempt in status.attempts)


@cases_with("code", "message_has")
def test_an_answer_that_is_no_reply_fails_within_two_calls_with_its_cause(stack, review_id, case):
    status = review_of(case, stack, review_id)

    right = case["right"]
    assert (status.status, status.error.code) == ("failed", right.get("code", "api_rejected"))
    assert any(words in status.error.message for words in right.get("message_has", ["credit balance"]))
    assert sum(stack.requests(review_id).values()) <= 2


@cases_with("html_count")
def test_a_stream_that_starts_over_is_not_joined_to_its_first_half(stack, review_id, case):
    review_of(case, stack, review_id)

    report = stack.client.result(review_id).review.full_markdown
    assert (report.count("## Key Documents"), stack.requests(review_id)["fallback"]) == (1, 1)


def test_half_an_emoji_in_an_error_does_not_stop_it_being_saved(stack, review_id):
    stack.stand_in.script("structure", Reply.http_error(400, message="Bad \ud83d input"), job=review_id)

    status = stack.review(review_id)

    assert status.mode == "fallback_markdown"
    assert "Bad \ufffd input" in status.attempts[0].error


def test_a_structure_of_16000_characters_fits(stack, review_id):
    structure = json.loads(example_reply("structure.json"))
    while len(text := json.dumps(structure)) < 16_000:
        structure["aspects"][0]["analysis"] += " The stands are hard to reach."
    stack.stand_in.script("structure", Reply(text), job=review_id)

    status = stack.review(review_id)

    assert (status.mode, stack.requests(review_id)) == ("two_phase", {"structure": 1, "report": 1})
    assert status.attempts[0].output_tokens >= 6_400
    assert status.usage.output_tokens <= 16_000


def test_the_request_id_and_a_refusals_details_reach_the_status_and_the_log(stack, review_id):
    details = {"category": "cyber", "explanation": "It names a firewall."}
    stack.stand_in.script("structure", Reply.http_error(500), Reply.refusal(**details), job=review_id)
    stack.review(review_id)

    shown = invoke_json("status", review_id, env={"REDIS_URL": stack.redis_url})["attempts"]

    ids = [request.id for request in stack.stand_in.requests(job=review_id)]
    for attempts in (shown, stack.log_lines("call", review_id)):
        assert [attempt["request_id"] for attempt in attempts] == ids
        assert [attempt["stop_details"] for attempt in attempts] == [None, details, None]


def test_a_prompt_that_the_server_cut_is_told_at_the_top_of_the_report(stack, review_id):
    stack.stand_in.script("structure", Reply(input_tokens=2_048), job=review_id)
    stack.review(review_id)

    result = stack.client.result(review_id)

    assert "prompt_cut" in [warning.code for warning in result.metadata.generation.warnings]
    assert "cut the prompt short" in result.review.full_markdown.partition("\n## ")[0]
