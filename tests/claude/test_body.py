"""What goes to the API."""

import json
import re

import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.stand_in.rules import schema_problems
from reviewchain.worker.claude.body import wire_schema

ADAPTIVE = {"type": "adaptive"}
DISABLED = {"type": "disabled"}
BETWEEN_TOOLS = {"type": "between_tools"}


@pytest.fixture
def sent(call, stand_in):
    def sent(**arguments):
        assert call(**arguments).fault is None
        return stand_in.requests()[-1].body

    return sent


def thinking_and_effort(body):
    return body.get("thinking"), body.get("output_config", {}).get("effort")


@pytest.mark.parametrize("contract", [Assessment, SummaryReply, InsightsReply])
def test_every_schema_fits_the_apis_limits_and_holds_no_leftovers(contract):
    schema = wire_schema(contract)

    assert schema_problems(schema) == []
    assert list(schema["properties"]) == schema["required"] == list(contract.model_fields)
    assert re.findall(r"\{\w+: ", json.dumps(schema)) == []


def test_a_range_is_kept_in_words():
    assert wire_schema(SummaryReply)["properties"]["confidence"]["description"].endswith(". From 0 to 1.")


@pytest.mark.parametrize(
    ("model", "thinking", "effort"),
    [
        ("claude-sonnet-5-5", BETWEEN_TOOLS, None),
        ("claude-sonnet-5-5-20261101", BETWEEN_TOOLS, None),
        ("anthropic/claude-sonnet-5.5", BETWEEN_TOOLS, None),
        ("anthropic/claude-sonnet-5.5:nitro", BETWEEN_TOOLS, None),
        ("bedrock/us.anthropic.claude-sonnet-5-5", BETWEEN_TOOLS, None),
        ("claude-sonnet-5", DISABLED, None),
        ("claude-sonnet-5@20260630", DISABLED, None),
        ("us.anthropic.claude-opus-5-20260701-v1:0", DISABLED, None),
        ("claude-haiku-5-5", DISABLED, None),
        ("claude-sonnet-5-6", None, "low"),
        ("claude-opus-5-5", None, "low"),
        ("global.anthropic.claude-opus-5-6", None, "low"),
        ("claude-fable-5-2", None, "low"),
        ("claude-mythos-preview", None, "low"),
        ("claude-sonnet-4-6", None, None),
        ("deepseek-chat", None, None),
        ("qwen-claude-opus-5-distilled", None, None),
    ],
)
def test_thinking_is_kept_out_of_the_budget_as_each_model_allows(sent, model, thinking, effort):
    body = sent(model=model, options={"thinks": True})

    assert (body["model"], *thinking_and_effort(body)) == (model, thinking, effort)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"thinking": "adaptive"}, (ADAPTIVE, "high")),
        ({"thinking": "adaptive", "effort": "max"}, (ADAPTIVE, "max")),
        ({"effort": "medium"}, (BETWEEN_TOOLS, "medium")),
        ({"effort": "xhigh"}, (None, "xhigh")),
    ],
)
def test_the_thinking_settings_reach_only_the_call_that_judges(sent, settings, expected):
    assert thinking_and_effort(sent(options={"thinks": True}, **settings)) == expected
    assert thinking_and_effort(sent(**settings)) == (BETWEEN_TOOLS, None)


@pytest.mark.parametrize(
    ("change", "marked"),
    [
        ({}, True),
        ({"structure_mode": "native"}, False),
        ({"thinking": "adaptive"}, False),
        ({"report_model": "claude-haiku-5-5"}, False),
    ],
)
def test_evidence_is_marked_for_the_cache_only_if_the_next_call_can_read_it(sent, change, marked):
    body = sent(options={"shares_evidence": True}, **{"structure_mode": "prompt"} | change)

    assert ("cache_control" in body["messages"][0]["content"][0]) == marked
