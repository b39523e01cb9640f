"""Keeps only the quotes and figures that the article holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from reviewchain.schemas.summary import ExtractiveQuote, Grounding, KeyStat
from reviewchain.schemas.summary_reply import ClaimedStat, SummaryReply
from reviewchain.schemas.summary_request import Article, Language
from reviewchain.schemas.warning import JobWarning
from reviewchain.summary.stats import FigureFinder, completed
from reviewchain.text.figures import Figure, read_one_figure
from reviewchain.text.markup import Unmarked
from reviewchain.text.quotes import QuoteFinder
from reviewchain.text.units import PERCENT

_NEGATIVE = re.compile(r"[-−–][$£€]?\d")
_CURRENCY = re.compile("[$£€₽]")
_LARGEST_FIGURE = 1e30


@dataclass(frozen=True)
class Grounded:
    quotes: list[ExtractiveQuote]
    stats: list[KeyStat]
    counts: Grounding
    warnings: list[JobWarning]


def ground(reply: SummaryReply, source: Article) -> Grounded:
    quotes = _find_quotes([quote.text for quote in reply.extractive_quotes if quote.text], source)
    stats = _find_stats([stat for stat in reply.key_stats if stat.value != "" or stat.label], source)
    counts = Grounding(
        quotes_checked=len(quotes),
        quotes_dropped=quotes.count(None),
        figures_checked=len(stats),
        figures_dropped=stats.count(None),
    )
    warnings = [
        JobWarning(
            code=f"{kind}_not_found",
            message=f"{field}: dropped {found.count(None)} of {len(found)}, not found in the article.",
        )
        for kind, field, found in (("quote", "extractive_quotes", quotes), ("figure", "key_stats", stats))
        if None in found
    ]
    return Grounded(
        quotes=list({(quote.start, quote.end): quote for quote in quotes if quote}.values()),
        stats=list({(stat.label, stat.value, stat.unit): stat for stat in stats if stat}.values()),
        counts=counts,
        warnings=warnings,
    )


def _find_quotes(claims: Sequence[str], source: Article) -> list[ExtractiveQuote | None]:
    """Each is widened to its sentence, in the article's own wording and not the model's copy of it."""
    if not claims:
        return []
    article = Unmarked(source.text)
    finder = QuoteFinder(article.text, source.written_in)

    def find(claim: str) -> ExtractiveQuote | None:
        if (passage := finder.passage(Unmarked(claim).text)) is None:
            return None
        start, end = article.in_source(passage.start, passage.end)
        return ExtractiveQuote(text=source.text[start:end], plain=passage.text, start=start, end=end)

    return [find(claim) for claim in claims]


def _find_stats(claims: Sequence[ClaimedStat], source: Article) -> list[KeyStat | None]:
    if not claims:
        return []
    finder = FigureFinder(source.text, source.written_in)
    return [_find_stat(claim, finder, source.written_in) for claim in claims]


def _find_stat(claim: ClaimedStat, finder: FigureFinder, language: Language) -> KeyStat | None:
    for figure in _claimed_figures(claim.value, language):
        # A label may give the scale ("Cost, millions"), or only mention one ("Share of the 2 million").
        if not any(finder.states(completed(figure, claim.unit or "", label)) for label in ("", claim.label)):
            continue
        value = -figure.value if _NEGATIVE.match(str(claim.value)) else figure.value
        currency = _CURRENCY.search(str(claim.value))
        return KeyStat(
            label=claim.label,
            value=int(value) if value == value.to_integral_value() else float(value),
            unit=claim.unit or ("%" if figure.unit == PERCENT else currency[0] if currency else None),
        )
    return None


def _claimed_figures(value: float | str, language: Language) -> list[Figure]:
    if not isinstance(value, str):
        return [Figure(Decimal(str(abs(value))))] if abs(value) < _LARGEST_FIGURE else []
    return read_one_figure(value, language)
