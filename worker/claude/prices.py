"""What an attempt cost: by REVIEWCHAIN_PRICES, or else by genai-prices' offline table."""

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import Attempt
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.worker.models import plain_name
from reviewchain.worker.settings import PRICES_EXAMPLE, Prices, Settings

# Models that the table may lack, each with one that costs the same
_PRICED_AS = {
    "claude-sonnet-5-6": "claude-sonnet-5-5",
    "claude-opus-5-6": "claude-opus-5-5",
    "claude-mythos-5": "claude-fable-5",
    "claude-mythos-5-1": "claude-fable-5-1",
}


def unpriced_models(settings: Settings) -> list[str]:
    models = filter(None, dict.fromkeys([settings.model, settings.report_model, settings.fallback_model]))
    return [model for model in models if price_usd(settings, model) is None]


def require_prices_for_a_cap(settings: Settings) -> None:
    if (unpriced := unpriced_models(settings)) and settings.daily_spend_usd:
        message = (
            f"REVIEWCHAIN_DAILY_SPEND_USD cannot count the calls of {' or '.join(unpriced)}, whose price is "
            "not known. Unset it, or give the price in dollars for a million tokens: "
            f"REVIEWCHAIN_PRICES='{PRICES_EXAMPLE}'"
        )
        raise SetupError(ErrorCode.MISCONFIGURED, message)


def cost_usd(settings: Settings, attempt: Attempt, asked_for: str) -> float | None:
    """A gateway may answer under another name than the model that was `asked_for`, and one with no price."""
    cached = attempt.cache_read_tokens, attempt.cache_write_tokens
    tokens = attempt.all_input_tokens, attempt.output_tokens, *cached
    if _given(settings, asked_for) and not _given(settings, attempt.model):
        return price_usd(settings, asked_for, *tokens)
    cost = price_usd(settings, attempt.model, *tokens)
    if cost is None and attempt.model != STAND_IN_MODEL:
        return price_usd(settings, asked_for, *tokens)
    return cost


def price_usd(
    settings: Settings, model: str, sent: int = 0, written: int = 0, cache_read: int = 0, cache_write: int = 0
) -> float | None:
    """The price of so many tokens; `sent` includes the cached. None for a model with no known price."""
    if given := _given(settings, model):
        microdollars = (
            (sent - cache_read - cache_write) * given.input
            + written * given.output
            + cache_read * (given.input if given.cache_read is None else given.cache_read)
            + cache_write * (given.input if given.cache_write is None else given.cache_write)
        )
        return round(microdollars / 1e6, 6)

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


def _given(settings: Settings, model: str) -> Prices | None:
    return settings.prices.get(model) or settings.prices.get(plain_name(model))
