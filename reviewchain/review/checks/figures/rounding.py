"""When a written figure is a fair rounding of an amount."""

import re

from reviewchain.review.checks.figures.mentions import Mention
from reviewchain.review.checks.figures.quantities import COUNT, MOMENTS

# The most by which a rounding may differ from the amount, as a share of the written figure
WIDEST_ROUNDING = 0.15
_WITH_ABOUT, _UNANNOUNCED, _UNANNOUNCED_WHOLE = 0.1, 0.05, 0.02
_HEDGE = re.compile(
    r"(?:\b(?P<about>about|around|approx(?:imately|\.)?|roughly|some|circa|c\.|close to)"
    r"|\b(?P<nearly>nearly|almost)"
    r"|(?<!no )(?<!not )\b(?:(?P<over>over|more than|above|exceeds?|exceeding|in excess of|upwards of)"
    r"|(?P<under>under|less than|fewer than|below))|(?P<sign>[~≈])) ?\Z"
)


def is_fair(claim: Mention, amount: float) -> bool:
    """1.2 m is fair for 1,236 mm, and "about 40 spaces" for 42. A plain "40 spaces" is not."""
    written = claim.quantity
    gap = abs(amount - written.amount)
    if gap <= 1e-9 * amount:
        return True
    if gap > WIDEST_ROUNDING * written.amount or written.kind in MOMENTS:
        return False
    # "About 250 m" is to the nearest fifty.
    step = written.step * (5 if written.step and round(written.amount / written.step) % 10 == 5 else 1)
    if gap >= step:
        return False
    hedge = _HEDGE.search(claim.before(24))
    if hedge and hedge.lastgroup in ("over", "under"):
        return (amount > written.amount) == (hedge.lastgroup == "over")
    if gap > (step if hedge else written.step) * 0.5001:
        return False
    if hedge and hedge.lastgroup == "nearly" and amount > written.amount:
        return False
    if hedge:
        return gap <= _WITH_ABOUT * written.amount
    if written.kind == "percent" and written.step <= 1:
        return True
    if written.kind == COUNT and written.amount < 1000 and amount.is_integer():
        return False
    # "3 m" for 2.9 m, or "2 m" for 2.05 m, may be the very difference on which a standard turns.
    is_whole = float(written.number).is_integer() and not claim.text[written.start].isalpha()
    return gap <= (_UNANNOUNCED_WHOLE if is_whole else _UNANNOUNCED) * written.amount


def states(claim: Mention, other: Mention) -> bool:
    return claim.quantity.kind == other.quantity.kind and is_fair(claim, other.quantity.amount)


def is_result(claim: Mention, amount: float) -> bool:
    written = claim.quantity
    # Nobody builds 3.6 spaces, and standards differ on which way to round.
    is_whole = written.kind == COUNT and written.amount.is_integer() and abs(written.amount - amount) < 0.999
    return is_whole or is_fair(claim, amount)
