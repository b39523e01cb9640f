"""Sums that a review shows without declaring them: "244 spaces against 364, which is 120 too few"."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from reviewchain.review.checks.figures.mentions import Mention
from reviewchain.review.checks.figures.quantities import COUNT, MOMENTS
from reviewchain.review.checks.figures.rounding import is_fair, is_result

_CUE_CHARACTERS = 45
_ADDED = re.compile(
    r"\b(?:total\w*|in all|together|altogether|combined|overall|sum|plus|both|mak(?:es?|ing)|giv(?:es?|ing)"
    r"|bring\w*|rais\w+|ris\w+|add\w*|compris\w+|made up)\b|\+"
)
_SUBTRACTED = re.compile(
    r"\b(?:short\w*|few\w*|more|less|differ\w+|leav\w+|left|remain\w*|other|rest|below|above|under|over|extra"
    r"|further|additional|net|los[st]|gap|deficit|exce\w+|surplus|spare|increas\w+|reduc\w+|sav\w+|cuts?"
    r"|ris\w+|fall\w*|minus|too|(?:narrow|wid|long|high|low|fast|slow)er|beyond|missing|detour|points?)\b"
)
_MULTIPLIED = re.compile(r"\b(?:per|each|every|times|x)\b|×|\d%|per ?cent")


def plain_sum(claim: Mention, beside: Sequence[Mention]) -> str | None:
    """How the claim follows from two or three checked figures, in words: "364 spaces − 244"."""
    if claim.quantity.kind in MOMENTS:
        return None
    for each in beside:
        stands, spaces = (each, claim) if each.thing == "stand" else (claim, each)
        if (stands.thing, spaces.thing) == (
            "stand",
            "space",
        ) and 2 * stands.quantity.amount == spaces.quantity.amount:
            return f"{each.words}, at two spaces to a stand"
    for amount, sign, inputs in _sums(claim, beside):
        # A rounding must not swallow one of the inputs, as "32 m" would for 30 m + 2.5 m.
        smallest = min(each.quantity.amount for each in inputs)
        if sign in "+−" and abs(amount - claim.quantity.amount) > smallest / 8:
            continue
        if (is_result if sign in "×÷" else is_fair)(claim, amount):
            return f" {sign} ".join(each.words for each in inputs)
    return None


def _sums(claim: Mention, beside: Sequence[Mention]) -> Iterator[tuple[float, str, Sequence[Mention]]]:
    kind, sentence = claim.quantity.kind, claim.excerpt(_CUE_CHARACTERS).lower()
    alike = [each for each in beside if each.quantity.kind == kind]
    if not claim.quantity.is_telling and claim.thing:
        alike = [each for each in alike if each.thing in (None, claim.thing)]
    # Small numbers add up to one another by chance, so the sentence must speak of a sum.
    is_large = claim.quantity.is_telling
    if is_large or _ADDED.search(sentence):
        for inputs in (*combinations(alike, 2), *combinations(alike[:4], 3)):
            yield sum(each.quantity.amount for each in inputs), "+", inputs
    if is_large or _SUBTRACTED.search(sentence):
        for inputs in (*permutations(alike, 2), *permutations(alike[:4], 3)):
            yield 2 * inputs[0].quantity.amount - sum(each.quantity.amount for each in inputs), "−", inputs
    multiplies = _MULTIPLIED.search(sentence)
    for pair in permutations(beside, 2):
        first, second = (each.quantity for each in pair)
        if {first.amount, second.amount} & {0, 1} or first.kind in MOMENTS:
            continue
        if kind == "percent" and first.kind == second.kind != "percent":
            yield 100 * first.amount / second.amount, "as a share of", pair
            if _SUBTRACTED.search(sentence):
                yield 100 * abs(first.amount / second.amount - 1), "against", pair
        elif kind == COUNT and first.kind == second.kind != "percent" and _is_divisor(pair[1]):
            yield first.amount / second.amount, "÷", pair
        elif multiplies and second.kind == kind != "percent" and first.kind in ("percent", COUNT):
            yield first.amount * second.amount / (100 if first.kind == "percent" else 1), "×", pair


def _is_divisor(figure: Mention) -> bool:
    """The 400 of "one space per 400 sq m", by which a floor area is divided."""
    return figure.before(10).endswith(("per ", "every ", "each "))
