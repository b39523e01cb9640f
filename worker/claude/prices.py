"""What an attempt cost, from genai-prices' offline table."""

from reviewchain.schemas.job import Attempt


def cost_usd(attempt: Attempt) -> float | None:
    """None for a model that the table does not have."""
    # Loading the table is slow, and a client needs it only to close a call whose worker is gone.
    import genai_prices

    usage = genai_prices.Usage(
        # Unlike the API, it wants cached tokens included.
        input_tokens=attempt.all_input_tokens,
        output_tokens=attempt.output_tokens,
        cache_read_tokens=attempt.cache_read_tokens,
        cache_write_tokens=attempt.cache_write_tokens,
    )
    try:
        return round(float(genai_prices.calc_price(usage, attempt.model).total_price), 6)
    except (LookupError, ValueError):
        return None
