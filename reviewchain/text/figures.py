"""Reads the figures in a text, so that a model's figure can be looked up by value and not by its digits."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from reviewchain.schemas.summary_request import Language
from reviewchain.text.number_words import MULTIPLIER_LETTERS, MULTIPLIERS, NUMBER_WORDS
from reviewchain.text.prose import WEB_ADDRESS
from reviewchain.text.units import CURRENCY_SIGNS, UNIT, Unit, unit_named

_NUMBER_WORD = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_MULTIPLIER = rf"(?:{'|'.join(MULTIPLIERS)})\b"
_FURTHER_WORD = rf"(?:(?:[ -]|(?<=hundred) and )(?:{_NUMBER_WORD}|hundred\b))"
# Digits that are not quantities: in addresses, dates, times, footnote marks and names such as A12.
_NOT_A_FIGURE = (
    rf"{WEB_ADDRESS}|\b\d{{4}}-\d\d-\d\d\b|\b\d\d?(?P<mark>[./])\d\d?(?P=mark)(?:\d\d){{1,2}}\b"
    r"|\b[012]?\d:[0-5]\d\b|\[\^?\d{1,3}\]|(?:(?<=[^\W\d_x])|(?<=[^\W\d_m]x))\d[\d.]*+"
)
_FIGURE = re.compile(
    # No figure begins with a letter inside a word.
    rf"(?!(?<=[^\W\d_])[^\W\d_]|\s)(?:{_NOT_A_FIGURE}"
    r"|(?:(?:(?P<currency>[£€$₽]|usd|gbp|eur|rub) ?)?"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))++(?:[.,]\d+)?|\d++(?:[.,]\d++)*+|(?<![\w.)%])\.\d++)"
    rf"|\b(?P<words>(?:{_NUMBER_WORD}|{_MULTIPLIER}){_FURTHER_WORD}{{0,4}})(?: \(\d{{1,3}}\))?)"
    rf"(?:[\s*-]{{0,3}}(?P<multiplier>{_MULTIPLIER})|(?=(?P<letter>[kmb])\b))?"
    r"(?:[\s*-]{0,3}(?:(?:more|further|extra|additional|full|working|calendar|consecutive|linear) )?"
    # In "£10 - £20", the second sign is the next figure's.
    rf"(?![£€$₽]\d)(?P<unit>{UNIT})|(?P<inches>[\"”″]))?)"
)
_RANGE_LINK = re.compile(r"\s?(?:[-–—x×*]|to|and|or|by|до|и|или|против)\s?")
_FOLLOWING_WORD = re.compile(r"[ -]?(?!(?:in|to|and|or|в|до|и|или)\b)[^\W\d_]")
_THOUSANDS = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ",."}
_NO_BREAK_SPACES = "\u00a0\u202f\u2009"
_MAX_DIGITS = 30


class Figure(NamedTuple):
    """One reading of a written number, without its sign: "3.4 million" is 3.4 and 1,000,000."""

    number: Decimal
    multiplier: int = 1
    unit: Unit | None = None
    # Followed by a word, as in "12 people". A number in a table may have its unit in the heading.
    has_own_unit: bool = False
    start: int = 0
    end: int = 0

    @property
    def value(self) -> Decimal:
        return self.number * self.multiplier

    @property
    def amount(self) -> Decimal:
        """The same for 1,800 mm and 1.8 m."""
        return self.value * self.unit.size if self.unit else self.value


def folded(text: str) -> str:
    """In lower case and with plain spaces. Each character keeps its offset."""
    if text.isascii():
        return text.lower()
    text = text.replace("İ", "I").lower().replace("ё", "е")
    for space in _NO_BREAK_SPACES:
        text = text.replace(space, " ")
    return text


def written_figures(text: str, language: Language) -> list[list[Figure]]:
    """The readings of each figure, the likeliest first."""
    text = folded(text)
    matches = _FIGURE.finditer(text)
    figures = [readings for match in matches if (readings := _readings(match, language))]
    # In "3 to 4 million", "10-12%" and "2.4 x 43 m", a figure shares what follows the next.
    for index in range(len(figures) - 2, -1, -1):
        first, second = figures[index][0], figures[index + 1]
        if _RANGE_LINK.fullmatch(text, first.end, second[0].start):
            shared = [_sharing(own, other) for other in second for own in figures[index]]
            figures[index] = list(dict.fromkeys(shared + figures[index]))
    return figures


def _sharing(first: Figure, second: Figure) -> Figure:
    # Not in "from 900,000 to 2 million"
    takes_multiplier = first.multiplier == 1 and first.number < 1000
    multiplier = second.multiplier if takes_multiplier else first.multiplier
    return first._replace(multiplier=multiplier, unit=first.unit or second.unit)


def read_figures(text: str, language: Language) -> Iterator[Figure]:
    """Every reading of every figure."""
    previous = Figure(Decimal(0))
    for readings in written_figures(text, language):
        figure = readings[0]
        # As in "1 млн 200 тыс.", a usual way to write 1,200,000 in Russian
        if text[previous.end : figure.start] in (" ", "\u00a0", ". ") and previous.multiplier > figure.value:
            yield Figure(previous.value + figure.value, unit=figure.unit, has_own_unit=True)
        yield from readings
        previous = figure


def read_one_figure(text: str, language: Language) -> list[Figure]:
    """The readings of a value such as "about 12%". A range or a list is not one number, and has none."""
    figures = written_figures(text, language)
    return figures[0] if len(figures) == 1 else []


def _readings(match: re.Match[str], language: Language) -> list[Figure]:
    _, currency, digits, words, scale, letter, named, inches = match.groups()
    if not (digits or words):
        return []
    numbers = _numbers(digits, language) if digits else [_spelt_number(words)]
    text, (start, end) = match.string, match.span()
    spelling = currency or named
    if inches:
        # The mark may close a quotation instead.
        before = text[max(0, start - 300) : start]
        if before.count("“") > before.count("”") or before.count('"') % 2:
            end -= 1
        else:
            spelling = spelling or "inches"
    unit = unit_named(spelling) if spelling else None
    senses = [(MULTIPLIERS[scale] if scale else 1, unit)]
    if letter := letter or (currency and named == "m" and "m"):
        is_money = unit in CURRENCY_SIGNS.values()
        # "£5m" and "5k" are plain. "5m" may be metres or millions.
        scaled = (MULTIPLIER_LETTERS[letter], unit if is_money else None)
        senses = [scaled] if is_money or letter == "k" else [*senses, scaled]
        end += not named
    has_own_unit = bool(scale or _FOLLOWING_WORD.match(text, end))
    return [Figure(number, times, of, has_own_unit, start, end) for number in numbers for times, of in senses]


@lru_cache(maxsize=1024)
def _numbers(digits: str, language: Language) -> Sequence[Decimal]:
    """In English "1,200" is 1200 and "1.200" is 1.2. Russian texts use either in both senses."""
    if len(digits) <= _MAX_DIGITS and digits.isdigit():
        return [Decimal(digits)]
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


@lru_cache(maxsize=256)
def _spelt_number(words: str) -> Decimal:
    total = Decimal(0)
    for word in re.split(" and |[ -]", words):
        total = (
            total + NUMBER_WORDS[word] if word in NUMBER_WORDS else (total or Decimal(1)) * MULTIPLIERS[word]
        )
    return total
