"""Reads the figures in a text, so that a model's figure can be looked up by value and not by its digits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from reviewchain.schemas.summary_request import Language
from reviewchain.worker.text.number_words import (
    MULTIPLIER,
    MULTIPLIER_LETTERS,
    NUMBER_WORDS,
    multiplier_value,
)
from reviewchain.worker.text.prose import WEB_ADDRESS

_PERCENT = r"%|per ?cent|pct\b|pp\b|процент|п\. ?п\."
_NUMBER_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_FURTHER_WORD = rf"(?:(?:[ -]|(?<=hundred) and )(?:{_NUMBER_WORD}|hundred\b))"
# Digits that are not quantities: in addresses, dates, times, footnote marks and names such as A12.
_NOT_A_FIGURE = (
    rf"{WEB_ADDRESS}|\b\d{{4}}-\d\d-\d\d\b|\b\d\d?(?P<mark>[./])\d\d?(?P=mark)(?:\d\d){{1,2}}\b"
    r"|\b[012]?\d:[0-5]\d\b|\[\^?\d{1,3}\]|\b(?!(?:usd|gbp|eur|rub|x)\d)[^\W\d_]++\d[\d.]*+"
)
_FIGURE = re.compile(
    # The guard spares every alternative a try at each letter of each word.
    rf"(?:(?<!\w)|(?=[\d\[.]))(?:{_NOT_A_FIGURE}"
    r"|(?:(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))++(?:[.,]\d+)?|\d++(?:[.,]\d++)*+|(?<![\w.)%])\.\d++)"
    rf"|\b(?P<words>(?:{_NUMBER_WORD}|{MULTIPLIER}){_FURTHER_WORD}{{0,4}}))"
    rf"(?:[\s*-]{{0,3}}(?P<multiplier>{MULTIPLIER})|(?P<letter>[kmb])\b)?"
    rf"(?:[\s*-]{{0,3}}(?P<percent>{_PERCENT}))?)"
)
_RANGE_LINK = re.compile(r"\s?(?:[-–—]|to|and|or|до|и|или|против)\s?[$£€]?")
_FOLLOWING_WORD = re.compile(r"[ -]?(?!(?:in|to|and|or|в|до|и|или)\b)[^\W\d_]")
_THOUSANDS = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ",."}
_NO_BREAK_SPACE = re.compile("[\u00a0\u202f\u2009]")
_MAX_DIGITS = 30


@dataclass(frozen=True)
class Figure:
    """One reading of a written number, without its sign: "3.4 million" is 3.4 and 1,000,000."""

    number: Decimal
    multiplier: int = 1
    is_percentage: bool = False
    # Followed by a word, as in "12 people". A number in a table may have its unit in the heading.
    has_own_unit: bool = False

    @property
    def value(self) -> Decimal:
        return self.number * self.multiplier


def read_figures(text: str, language: Language) -> Iterator[Figure]:
    """Every reading of every figure, the likelier reading of each first."""
    text = _folded(text)
    previous: list[Figure] = []
    previous_end = 0
    for match in _FIGURE.finditer(text):
        if not (figures := _readings(match, language)):
            continue
        if _RANGE_LINK.fullmatch(text, previous_end, match.start()):
            # In "3 to 4 million" and "10-12%", the first figure shares what follows the second.
            last = figures[-1]
            yield from (
                replace(first, multiplier=last.multiplier, is_percentage=last.is_percentage)
                for first in previous
                if first.multiplier == 1
            )
        elif previous and _is_remainder(previous[0], text[previous_end : match.start()], figures[0]):
            yield Figure(previous[0].value + figures[0].value, has_own_unit=True)
        yield from figures
        previous, previous_end = figures, match.end()


def _folded(text: str) -> str:
    return _NO_BREAK_SPACE.sub(" ", text.lower().replace("ё", "е"))


def _is_remainder(first: Figure, between: str, second: Figure) -> bool:
    """As in "1 млн 200 тыс.", a usual way to write 1,200,000 in Russian."""
    return between in (" ", ". ") and first.multiplier > second.value


def read_one_figure(text: str, language: Language) -> list[Figure]:
    """The readings of a value such as "about 12%". A range or a list is not one number, and has none."""
    matches = _FIGURE.finditer(_folded(text))
    figures = [readings for match in matches if (readings := _readings(match, language))]
    if len(figures) != 1:
        return []
    # "£5m" is millions; "5m" alone is tried as 5 first.
    return figures[0][::-1] if re.search(r"[$£€][\d.,]+[kmb]\b|\dk\b", text.lower()) else figures[0]


def _readings(match: re.Match[str], language: Language) -> list[Figure]:
    if match["digits"]:
        numbers = _numbers(match["digits"], language)
    elif match["words"]:
        numbers = [_spelt_number(match["words"])]
    else:
        return []
    multipliers = [multiplier_value(match["multiplier"]) if match["multiplier"] else 1]
    if match["letter"]:
        multipliers.append(MULTIPLIER_LETTERS[match["letter"]])
    has_own_unit = bool(match["multiplier"] or _FOLLOWING_WORD.match(match.string, match.end()))
    return [
        Figure(number, multiplier, bool(match["percent"]), has_own_unit)
        for number in numbers
        for multiplier in multipliers
    ]


def _numbers(digits: str, language: Language) -> list[Decimal]:
    """In English "1,200" is 1200 and "1.200" is 1.2. Russian texts use either in both senses."""
    digits = re.sub("[ '’]", "", digits)
    if len(digits) > _MAX_DIGITS:
        return []
    marks = re.findall("[.,]", digits)
    if not marks:
        return [Decimal(digits)]
    whole, _, fraction = digits.rpartition(marks[-1])
    if len(set(marks)) == 2 and marks[-1] not in whole and _THOUSANDS[marks[0]].fullmatch(whole):
        return [Decimal(f"{whole.replace(marks[0], '')}.{fraction}")]
    grouped = [Decimal(digits.replace(marks[0], ""))] if _THOUSANDS[marks[0]].fullmatch(digits) else []
    if len(marks) > 1:
        return grouped
    decimal = [Decimal(f"{whole}.{fraction}")]
    if language == "ru":
        return decimal + grouped
    return grouped if grouped and marks == [","] else decimal


def _spelt_number(words: str) -> Decimal:
    total = Decimal(0)
    for word in re.split(" and |[ -]", words):
        total = (
            total + NUMBER_WORDS[word]
            if word in NUMBER_WORDS
            else (total or Decimal(1)) * multiplier_value(word)
        )
    return total


class FigureFinder:
    """Says whether a source states a figure, however either writes it."""

    def __init__(self, source: str, language: Language) -> None:
        self._by_value: dict[Decimal, set[Figure]] = {}
        for figure in read_figures(source, language):
            # "3.4 million" also states 3.4, as a claim may have the multiplier in its label.
            for value in (figure.value, figure.number):
                self._by_value.setdefault(value, set()).add(figure)

    def states(self, claim: Figure) -> bool:
        return any(
            stated.is_percentage or not (claim.is_percentage and stated.has_own_unit)
            for stated in self._by_value.get(claim.value, ())
        )


def with_unit(figure: Figure, unit: str) -> Figure:
    """The figure as a unit such as "%" or "million pounds" completes it."""
    unit = unit.lower()
    # In "cases per 100 thousand" the multiplier is not the figure's.
    named = re.search(rf"\b{MULTIPLIER}", re.split(r"\b(?:per|на)\b|/", unit)[0])
    return replace(
        figure,
        multiplier=multiplier_value(named[0]) if named and figure.multiplier == 1 else figure.multiplier,
        is_percentage=figure.is_percentage or bool(re.search(rf"%|\b(?:{_PERCENT})", unit)),
    )
