"""The message for a doubted figure: what was looked for, and the nearest thing found."""

from reviewchain.review.checks.figures.matching import Lookup
from reviewchain.review.checks.figures.mentions import Mention
from reviewchain.review.checks.figures.sources import Sources

_LEAST_LIKENESS = 0.1
# A figure this many times greater or smaller is of no help as "the nearest".
_TIMES = 20
_QUOTED_CHARACTERS = 70


def not_found(lookup: Lookup, sources: Sources) -> tuple[str, Mention | None]:
    claim, same = lookup.claim, lookup.same
    words = " ".join(claim.words.split())
    amount = claim.quantity.amount
    rival = lookup.rival or sources.rival(
        claim,
        lambda each: (
            each not in lookup.stating and amount / _TIMES <= each.quantity.amount <= amount * _TIMES
        ),
    )
    if same and (not rival or rival.likeness < _LEAST_LIKENESS):
        doubt = f"“{words}” was found only where the evidence seems to speak of something else"
        return f"{doubt}: {_quoted(same.source)}.", same.source
    if same and rival:
        doubt = f"“{words}” was not found about the same thing in the evidence"
        return f"{doubt}; the nearest is {_quoted(rival.source)}.", rival.source
    # The same number with another unit is the likeliest origin of a slip.
    renamed = sources.best(claim, sources.written_as(claim.quantity.number))
    nearest = max(filter(None, (renamed, rival)), key=lambda match: match.likeness, default=None)
    if not nearest or nearest.likeness < _LEAST_LIKENESS:
        return f"“{words}” was not found in the evidence, nor any figure about the same thing.", None
    return (
        f"“{words}” was not found in the evidence; the nearest is {_quoted(nearest.source)}.",
        nearest.source,
    )


def _quoted(source: Mention) -> str:
    document = source.passage.document
    place = f" ({document})" if document else ""
    return f"{source.words} in “{source.excerpt(_QUOTED_CHARACTERS).rstrip('.')}”{place}"
