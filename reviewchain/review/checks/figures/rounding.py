"""When a written figure is a fair rounding of an amount."""

import re

from reviewchain.review.checks.figures.quantities import COUNT, MOMENTS, Quantity

# The most by which a rounding may differ from the amount, as a share of the written figure
WIDEST_ROUNDING = 0.15
_WITH_ABOUT, _UNANNOUNCED, _UNANNOUNCED_WHOLE = 0.1, 0.05, 0.02
_HEDGE = re.compile(
    r"(?:\b(?P<about>about|around|approx(?:imately|\.)?|roughly|some|circa|c\.|close to)"
    r"|\b(?P<nearly>nearly|almost)"
    r"|(?<!no )(?<!not )\b(?:(?P<over>over|more than|above|exceeds?|exceeding|in excess of|upwards of)"
    r"|(?P<under>under|less than|fewer than|below))|(?P<sign>[~≈])) ?\Z"
)


def is_fair(claim: Quantity, amount: float) -> bool:
    """1.2 m is fair for 1,236 mm, and "about 40 spaces" for 42. A plain "40 spaces" is not."""
    gap = abs(amount - claim.amount)
    if gap <= 1e-9 * amount:
        return True
    if gap > WIDEST_ROUNDING * claim.amount or claim.kind in MOMENTS:
        return False
    # "About 250 m" is to the nearest fifty.
    step = claim.step * (5 if claim.step and round(claim.amount / claim.step) % 10 == 5 else 1)
    if gap >= step:
        return False
    hedge = _HEDGE.search(claim.before(24))
    if hedge and hedge.lastgroup in ("over", "under"):
        return (amount > claim.amount) == (hedge.lastgroup == "over")
    if gap > (step if hedge else claim.step) * 0.5001:
        return False
    if hedge and hedge.lastgroup == "nearly" and amount > claim.amount:
        return False
    if hedge:
        return gap <= _WITH_ABOUT * claim.amount
    if claim.kind == "percent" and claim.step <= 1:
        return True
    if claim.kind == COUNT and claim.amount < 1000 and amount.is_integer():
        return False
    # "3 m" for 2.9 m, or "2 m" for 2.05 m, may be the very difference on which a standard turns.
    is_whole = float(claim.number).is_integer() and not claim.text[claim.start].isalpha()
    return gap <= (_UNANNOUNCED_WHOLE if is_whole else _UNANNOUNCED) * claim.amount


def states(claim: Quantity, other: Quantity) -> bool:
    return claim.kind == other.kind and is_fair(claim, other.amount)


def is_result(claim: Quantity, amount: float) -> bool:
    # Nobody builds 3.6 spaces, and standards differ on which way to round.
    is_whole = claim.kind == COUNT and claim.amount.is_integer() and abs(claim.amount - amount) < 0.999
    # The prompt asks for a share as a whole percent, so 1.25% is 1%.
    is_share = claim.kind == "percent" and claim.amount.is_integer() and abs(claim.amount - amount) <= 0.5
    return is_whole or is_share or is_fair(claim, amount)
