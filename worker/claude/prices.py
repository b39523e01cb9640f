"""What an attempt cost, from genai-prices' offline table."""

from reviewchain.schemas.job import OK, Attempt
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
    calls = (Attempt(step="", run=0, outcome=OK, started_at=0, model=name, max_tokens=0) for name in models)
    return [call.model for call in calls if cost_usd(call) is None]


def cost_usd(attempt: Attempt) -> float | None:
    """At the maker's list price, whichever gateway was used. None for a model that the table lacks."""
    # Loading the table is slow, and a client needs it only to close a call whose worker is gone.
    import genai_prices

    usage = genai_prices.Usage(
        # Unlike the API, it wants cached tokens included.
        input_tokens=attempt.all_input_tokens,
        output_tokens=attempt.output_tokens,
        cache_read_tokens=attempt.cache_read_tokens,
        cache_write_tokens=attempt.cache_write_tokens,
    )
    name = plain_name(attempt.model)
    try:
        return round(float(genai_prices.calc_price(usage, _PRICED_AS.get(name, name)).total_price), 6)
    except (LookupError, ValueError):
        return None
