"""What goes to the API, and how its answers are understood."""

import time
from email.utils import formatdate

import pytest

from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.job import Attempt
from reviewchain.stand_in import Reply, StandIn
from reviewchain.stand_in.rules import schema_problems
from reviewchain.worker.claude.body import request_body, wire_schema
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import answer_fault
from reviewchain.worker.claude.prices import cost_usd
from reviewchain.worker.jobs.review.job import REVIEW
from reviewchain.worker.jobs.summary.job import SUMMARY
from reviewchain.worker.settings import load_settings

PROMPT = Prompt("system", "evidence", "task")
CONTRACTS = [step.contract for kind in (REVIEW, SUMMARY) for step in kind.steps.values() if step.contract]


@pytest.fixture(scope="module")
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def call(stand_in):
    caller = Caller(load_settings(api_key="dummy", base_url=stand_in.url))

    def call(**settings):
        settings = load_settings(**settings)
        body = request_body(settings, PROMPT, model=settings.model, max_tokens=6000, contract=Assessment)
        exchange = Exchange(body, job_id="job", step="structure", timeout=30)
        caller.start(exchange).result()
        return exchange

    return call


@pytest.mark.parametrize("contract", CONTRACTS)
def test_every_schema_that_we_send_fits_the_apis_limits(contract):
    schema = wire_schema(contract)

    assert schema_problems(schema) == []
    assert list(schema["properties"]) == list(contract.model_fields)


@pytest.mark.parametrize(
    ("model", "thinking", "effort"),
    [
        ("claude-sonnet-5-5", {"type": "between_tools"}, None),
        ("claude-sonnet-5-5-20261101", {"type": "between_tools"}, None),
        ("claude-sonnet-5", {"type": "disabled"}, None),
        ("claude-haiku-5-5", {"type": "disabled"}, None),
        ("claude-sonnet-5-6", None, "low"),
        ("claude-opus-5-5", None, "low"),
        ("claude-sonnet-4-6", None, None),
        ("deepseek-chat", None, None),
    ],
)
def test_thinking_is_kept_out_of_the_budget_as_each_model_allows(call, stand_in, model, thinking, effort):
    assert call(model=model).whole

    body = stand_in.requests()[-1].body
    assert (body.get("thinking"), body["output_config"].get("effort")) == (thinking, effort)


def test_a_thinking_block_is_not_part_of_the_reply(call, stand_in):
    stand_in.script("structure", Reply("Ответ 🚲", thinking="a draft"))

    assert call().text == "Ответ 🚲"


def test_retry_after_may_be_seconds_a_date_or_nonsense():
    def seconds(header):
        return answer_fault("<html>", 429, {"retry-after": header} if header else {}).retry_after

    assert [seconds(header) for header in ("2.5", "soon", "-1", "nan", None)] == [2.5, None, None, None, None]
    assert 0 < seconds(formatdate(time.time() + 3600, usegmt=True)) <= 3600


def test_cached_tokens_have_their_own_prices_and_an_unknown_model_has_none():
    def cost(model="claude-sonnet-5-5", **tokens):
        return cost_usd(
            Attempt(step="s", run=1, outcome="ok", started_at=0, max_tokens=1, model=model, **tokens)
        )

    assert cost(input_tokens=10_000, output_tokens=1_000) == pytest.approx(0.03)
    assert 0 < cost(cache_read_tokens=10_000) < 0.02 < cost(cache_write_tokens=10_000)
    assert cost("a-local-model", input_tokens=1) is None
