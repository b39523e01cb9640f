import pytest

from reviewchain.schemas.job import Attempt
from reviewchain.worker.claude.prices import cost_usd
from reviewchain.worker.settings import load_settings


def cost(model, asked_for=None, prices=None, **tokens):
    attempt = Attempt(step="s", run=1, outcome="ok", started_at=0, max_tokens=1, model=model, **tokens)
    return cost_usd(load_settings(prices=prices or {}), attempt, asked_for or model)


@pytest.mark.parametrize(
    ("model", "for_a_million"),
    [
        ("claude-sonnet-5", (2, 10, 0.2)),
        ("anthropic/claude-sonnet-5.5", (2, 10, 0.1)),
        ("bedrock/us.anthropic.claude-sonnet-5-5", (2, 10, 0.1)),
        ("claude-sonnet-5-6", (2, 10, 0.1)),
        ("anthropic/claude-opus-5", (5, 25, 0.5)),
        ("claude-opus-5-5", (4, 20, 0.2)),
        ("global.anthropic.claude-opus-5-6", (4, 20, 0.2)),
        ("anthropic/claude-haiku-5.5", (0.1, 0.5, 0.01)),
        ("anthropic/claude-fable-5.2", (8, 40, 0.2)),
        ("claude-mythos-5", (10, 50, 1)),
        ("us.anthropic.claude-opus-4-5-20251101-v1:0", (5, 25, 0.5)),
        ("vertex_ai/claude-sonnet-4-5@20250929", (3, 15, 0.3)),
        ("claude-sonnet-4-20250514", (3, 15, 0.3)),
        ("anthropic/claude-3.5-haiku", (0.8, 4, 0.08)),
    ],
)
def test_each_model_has_its_price_under_any_spelling(model, for_a_million):
    kinds = ("input_tokens", "output_tokens", "cache_read_tokens")

    assert [cost(model, **{kind: 10_000}) * 100 for kind in kinds] == pytest.approx(for_a_million)


def test_a_long_prompt_costs_haiku_five_times_as_much():
    assert cost("claude-haiku-5-5", input_tokens=120_000, output_tokens=10_000) == pytest.approx(0.085)


def test_writing_to_the_cache_costs_more_than_plain_input():
    assert cost("claude-sonnet-5-5", cache_write_tokens=10_000) == pytest.approx(0.025)


@pytest.mark.parametrize("model", ["a-local-model", "qwen-claude-opus-5-distilled", "claude-sonnet-5-9"])
def test_an_unknown_model_has_no_price(model):
    assert cost(model, input_tokens=1) is None


def test_given_prices_outrank_the_table_and_cached_tokens_cost_as_input_unless_priced():
    prices = {"claude-opus-5": {"input": 1, "output": 2, "cache_read": 0}}
    tokens = {"input_tokens": 1, "output_tokens": 10, "cache_read_tokens": 100, "cache_write_tokens": 1_000}

    assert cost("anthropic/claude-opus-5", prices=prices, **tokens) == pytest.approx(1_021e-6)


def test_an_answer_under_a_name_with_no_price_costs_as_the_model_that_was_asked_for():
    assert cost("deployment-7", "claude-opus-5", output_tokens=1_000) == pytest.approx(0.025)
