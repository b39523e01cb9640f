"""Answers that hold no reply."""

import json
import time
from email.utils import formatdate

import pytest

from reviewchain.stand_in import Reply

PAGE = "<html><style>p {}</style><title>Checking your browser</title><p>Caf\xe9 &amp; proxy</html>"
OUT_OF_CREDIT = "Your credit balance is too low"


def answer(status, body, content_type="application/json"):
    return Reply.raw(json.dumps(body), status=status, content_type=content_type)


def stream(data):
    return Reply.raw(f"data: {json.dumps(data)}\n\n", content_type="text/event-stream")


def page(status):
    return Reply.raw(PAGE.encode("latin-1"), status=status, content_type="text/html")


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (page(200), "api_rejected", "Checking your browser Caf\ufffd & proxy"),
        (Reply.raw("Loading model", content_type="text/plain"), "api_rejected", "Loading model"),
        (Reply.raw(""), "api_rejected", "no Messages reply"),
        (answer(200, {"error": {"code": 502, "message": "declined"}}), "api_rejected", "declined"),
        (answer(200, {"error": "declined"}, "text/event-stream"), "api_rejected", "declined"),
        (answer(200, {"error": {"code": 402, "message": "Pay"}}), "spend_limit", "Pay"),
        (answer(200, {"error": {"type": "overloaded_error"}}), "rate_limited", "overloaded_error"),
        (answer(200, {"choices": []}), "api_rejected", "choices"),
        (answer(200, {"content": []}), "api_rejected", "no stop reason"),
        (stream({"object": "chat.completion.chunk"}), "api_rejected", "chat.completion.chunk"),
    ],
)
def test_what_comes_in_place_of_a_stream_is_named_and_not_tried_again(call, reply, code, words):
    fault = call(reply).fault

    assert (fault.code, fault.should_retry) == (code, False)
    assert words in fault.describe("")


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (page(403), "api_rejected", "A web page answered 403"),
        (page(502), "api_unavailable", "Checking your browser"),
        (Reply.raw("Host not allowed", status=403), "api_rejected", "Host not allowed"),
        (Reply.http_error(403, message="No access"), "authentication_failed", "No access"),
        (answer(403, {"error": {"code": 403, "message": "Input was flagged"}}), "api_rejected", "flagged"),
        (answer(404, {"error": "model not loaded"}), "api_rejected", "model not loaded"),
        (answer(422, {"detail": [{"msg": "Field required"}]}), "api_rejected", "Field required"),
        (answer(400, {"error": {"metadata": {"raw": "too long"}}}), "api_rejected", "too long"),
        (stream({"error": {"code": 429, "message": "Slow down"}}), "rate_limited", "Slow down"),
        (Reply.http_error(400, message="half \ud83d an emoji"), "api_rejected", "half \ufffd an emoji"),
        (Reply.http_error(400, message="Schema is too complex"), "api_rejected", "STRUCTURE_MODE=prompt"),
        (Reply.http_error(500, message='AnthropicError - "overloaded_error"'), "rate_limited", "overloaded"),
        (Reply.out_of_credit(), "spend_limit", OUT_OF_CREDIT),
        (Reply.http_error(500, message=f"AnthropicException: {OUT_OF_CREDIT}"), "spend_limit", OUT_OF_CREDIT),
        (Reply.http_error(400, message="specified workspace API usage limits"), "spend_limit", "usage"),
        (Reply.http_error(429, error_code="contract_spend_limit_reached"), "spend_limit", "429"),
        (Reply.http_error(403, message="Key limit exceeded"), "spend_limit", "Key limit"),
        (Reply.http_error(400, message="Budget has been exceeded!"), "spend_limit", "Budget"),
        (Reply.http_error(402), "spend_limit", "402"),
    ],
)
def test_an_error_has_its_true_cause_in_the_servers_words(call, reply, code, words):
    fault = call(reply).fault

    assert fault.code == code
    assert words in fault.describe("")


def test_an_error_keeps_its_request_id_and_costs_nothing(call, stand_in):
    exchange = call(Reply.http_error(500))

    used = exchange.progress()
    assert exchange.request_id == stand_in.requests()[0].id
    assert (used.input_tokens, used.output_tokens, exchange.estimated) == (0, 0, False)


@pytest.mark.parametrize(
    ("headers", "retry_after", "should_retry"),
    [
        ({}, None, None),
        ({"retry-after": "2.5", "x-should-retry": "true"}, 2.5, True),
        ({"retry-after": "9", "retry-after-ms": "250"}, 0.25, None),
        ({"retry-after": "9", "retry-after-ms": "soon"}, 9, None),
        ({"retry-after": "-1", "x-should-retry": "false"}, None, False),
        ({"retry-after": "nan", "retry-after-ms": "inf"}, None, None),
    ],
)
def test_the_servers_advice_on_retrying_is_kept(call, headers, retry_after, should_retry):
    fault = call(Reply.http_error(503, headers=headers)).fault

    assert (fault.retry_after, fault.should_retry) == (retry_after, should_retry)


def test_retry_after_may_be_a_date(call):
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)

    assert 0 < call(Reply.http_error(429, retry_after=in_an_hour)).fault.retry_after <= 3600


def test_an_error_that_quotes_the_evidence_is_withheld(call):
    evidence = "The applicant lives at 12 Tansy Road."

    assert "Tansy" not in call(Reply.http_error(400, message=f"Bad: {evidence}")).fault.describe(evidence)
