"""Whether an article states a key figure, with the same scale, currency and unit."""

import re
from decimal import Decimal

from reviewchain.schemas.summary_request import Language
from reviewchain.text.figures import Figure, folded, read_figures
from reviewchain.text.number_words import MULTIPLIER_LETTERS, MULTIPLIERS
from reviewchain.text.units import CURRENCY_SIGNS, UNIT, unit_named

# In "cases per 100 thousand" and "trips a day", what follows is not the figure's own unit.
_RATE = re.compile(r"\b(?:per|an?|на|в)\b(?![ -]?cent| ?hour| час)|/(?!h|ч|m[2²])")
_MULTIPLIER = re.compile(rf"\b(?:{'|'.join(MULTIPLIERS)})\b")
_PLURAL = re.compile(r"(?:(?<=illion)|(?<=thousand))s\b")
_MONEY_LETTER = re.compile(r"(?:[£€$₽]|gbp|eur|usd) ?([kmb])\b|\b([kmb]) ?(?:[£€$₽]|gbp|eur|usd)")
_UNIT = re.compile(rf"(?:(?<!\w)|(?=\W))(?<!an )(?<!per ){UNIT}")


class FigureFinder:
    """Says whether a source states a figure, however either writes it."""

    def __init__(self, source: str, language: Language) -> None:
        self._by_value: dict[Decimal, set[Figure]] = {}
        for figure in read_figures(source, language):
            for value in (figure.value, figure.amount):
                self._by_value.setdefault(value, set()).add(figure._replace(start=0, end=0))

    def states(self, claim: Figure) -> bool:
        found = (self._by_value.get(value, ()) for value in (claim.value, claim.amount))
        return any(_agree(claim, stated) for figures in found for stated in figures)


def _agree(claim: Figure, stated: Figure) -> bool:
    if claim.unit and stated.unit:
        return claim.unit.kind == stated.unit.kind and claim.amount == stated.amount
    if claim.value != stated.value:
        return False
    if claim.unit:
        return not stated.has_own_unit
    # "60 m" is not 60 riders. Other units go by too many names: "age" for years, "share" for per cent.
    is_plain = stated.unit and (stated.unit.kind == "length" or stated.unit in CURRENCY_SIGNS.values())
    return not (claim.has_own_unit and is_plain)


def completed(figure: Figure, unit: str, label: str) -> Figure:
    """The figure with what a unit such as "million pounds", or a label such as "Cost (£m)", adds to it."""
    own, in_label = (_RATE.split(_PLURAL.sub("", folded(text)))[0] for text in (unit, label))
    multiplier = figure.multiplier
    if multiplier == 1:
        multiplier = _multiplier(own) or _multiplier(in_label) or 1
    if _MONEY_LETTER.search(own):
        own = re.sub(r"(?<![a-z])[kmb]\b", "", own)
    named = _UNIT.search(own)
    return figure._replace(
        multiplier=multiplier,
        unit=unit_named(named[0]) if named else figure.unit,
        has_own_unit=bool(_MULTIPLIER.sub("", own).strip()),
    )


def _multiplier(text: str) -> int | None:
    if named := _MULTIPLIER.search(text):
        return MULTIPLIERS[named[0]]
    letter = _MONEY_LETTER.search(text)
    return MULTIPLIER_LETTERS[letter[1] or letter[2]] if letter else None
