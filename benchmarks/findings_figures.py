"""Changes to a review's figures, which are found here without the check's help, so that it cannot choose."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import zip_longest
from random import Random

from benchmarks.findings_plants import Edit, Mistake
from reviewchain.review.checks.texts import texts_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.review import Review

_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_WRONG_UNITS = {"m": "km", "km": "miles", "mm": "cm", "cm": "mm", "mph": "km/h", "sq m": "sq ft"}
_WRONG_UNITS |= {"years": "months", "months": "weeks", "weeks": "days", "seconds": "minutes", "%": " spaces"}
_LABEL = (
    r"(?:paragraph|section|table|plot|stage|phase|page|polic(?:y|ie)|condition|problem|route|ltn|level)s?"
)
_FIGURE = re.compile(
    rf"\b{_LABEL} [\d./]+(?:(?:,| to| and) \d+)*|\b(?:19|20)\d\d\b|\d+[:/][\d/]+"
    rf"|(?<![\w.,-])(?P<sign>£?)(?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?|{'|'.join(_WORDS)})(?!\w|-way|-tier)"
    r"(?:[ -]?(?P<unit>%|(?:sq m|km|mm|cm|mph|m²|m|metres|db|cd/m."
    r"|(?:year|month|week|day|hour|minute|second)s?)(?!\w)))?",
    re.IGNORECASE,
)


def changed_figures(review: Review, evidence: Evidence, random: Random) -> Iterator[Mistake]:
    """One slip for each figure, drawn from those that can befall it."""
    elsewhere = defaultdict(list)
    for extract in evidence.extracts:
        for figure in _figures(extract.text):
            # Not the number that opens a paragraph
            if figure["unit"] or "." not in figure["number"]:
                elsewhere[_unit(figure)].append(_value(figure))
    for where, text in texts_of(review).items():
        figures = [] if where.endswith("policy_source") else _figures(text)
        for figure, following in zip_longest(figures, figures[1:]):
            slips = dict(_slips(figure, following, elsewhere[_unit(figure)], random))
            slip = random.choice(list(slips))
            edits = [Edit(*span, words) for span, words in slips[slip]]
            yield Mistake.within("figure", slip, where, text, edits)


def _slips(
    figure: re.Match[str], following: re.Match[str] | None, elsewhere: list[Decimal], random: Random
) -> Iterator[tuple[str, list[tuple[tuple[int, int], str]]]]:
    value, span = _value(figure), figure.span("number")
    step = Decimal(10) ** min(int(value.normalize().as_tuple().exponent), max(value.adjusted() - 1, 0))
    change = max(step, (value * random.randint(10, 50) / 100 / step).to_integral_value() * step)
    near = (
        value - change if random.random() < 0.5 and value - change > min(step, value / 3) else value + change
    )
    yield "another value", [(span, _written(near, figure))]
    # Of a like size, or no reader would be misled; but not so like that it is a rounding
    if borrowed := [
        each for each in elsewhere if value / 4 <= each <= value * 4 and abs(each - value) > value / 12
    ]:
        yield "a value from elsewhere in the evidence", [(span, _written(random.choice(borrowed), figure))]
    if following and _unit(following) == _unit(figure) and _value(following) != value:
        between = figure.string[figure.end() : following.start()]
        # Either order of "2.4 m by 54 m" or "100 m and 60 m" says the same.
        if not re.search(r"\. |\n|\A (?:and|or|by|x) \Z", between):
            yield "two swapped", [(span, following["number"]), (following.span("number"), figure["number"])]
    if figure["unit"] in _WRONG_UNITS:
        yield "wrong unit", [(figure.span("unit"), _WRONG_UNITS[figure["unit"]])]


def _figures(text: str) -> list[re.Match[str]]:
    return [match for match in _FIGURE.finditer(text) if match["number"] and _value(match)]


def _unit(figure: re.Match[str]) -> str:
    return figure["sign"] + (figure["unit"] or "").lower().removesuffix("s")


def _value(figure: re.Match[str]) -> Decimal:
    number = figure["number"].lower()
    return Decimal(_WORDS.index(number) + 2 if number in _WORDS else number.replace(",", ""))


def _written(value: Decimal, like: re.Match[str]) -> str:
    if like["number"].isalpha() and value in range(2, len(_WORDS) + 2):
        word = _WORDS[int(value) - 2]
        return word.title() if like["number"].istitle() else word
    return f"{value:,.1f}" if "." in like["number"] and value == int(value) else f"{value:,f}"
