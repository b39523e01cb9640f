"""What an attempt cost, from genai-prices' offline table."""

from reviewchain.schemas.job import Attempt
from reviewchain.worker.claude.models import plain_name
from reviewchain.worker.settings import Settings

# Models that the table may lack, each with one that costs the same
_PRICED_AS = {
    "claude-sonnet-5-6": "claude-sonnet-5-5",
    "claude-opus-5-6": "claude-opus-5-5",
    "claude-mythos-5": "claude-fable-5",
    "claude-mythos-5-1": "claude-fable-5-1",
}

UNCOUNTED = "Its calls do not count towards REVIEWCHAIN_DAILY_SPEND_USD, so set a limit with the provider."


def unpriced_models(settings: Settings) -> list[str]:
    models = filter(None, dict.fromkeys([settings.model, settings.report_model, settings.fallback_model]))
    return [model for model in models if price_usd(model) is None]


def cost_usd(attempt: Attempt) -> float | None:
    cached = attempt.cache_read_tokens, attempt.cache_write_tokens
    return price_usd(attempt.model, attempt.all_input_tokens, attempt.output_tokens, *cached)


def price_usd(
    model: str, sent: int = 0, written: int = 0, cache_read: int = 0, cache_write: int = 0
) -> float | None:
    """The list price of so many tokens; `sent` includes the cached. None for a model that the table lacks."""
    # Loading the table is slow, and a client needs it only to close a call whose worker is gone.
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=sent, output_tokens=written, cache_read_tokens=cache_read, cache_write_tokens=cache_write
    )
    name = plain_name(model)
    try:
        return round(float(calc_price(usage, _PRICED_AS.get(name, name)).total_price), 6)
    except (LookupError, ValueError):
        return None
