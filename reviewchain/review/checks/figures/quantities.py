"""The quantities of a planning text, without the numbers that only name something: "Table 4", "plot 41"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewchain.text.figures import Figure, folded, written_figures
from reviewchain.text.number_words import NUMBER_WORDS
from reviewchain.text.units import unit_named
from reviewchain.text.word_lists import word_list

COUNT = "count"
# Up to here, prose writes a count as a word.
SMALL = 10
# Kinds that are looked up exactly, and never added or rounded
MOMENTS = ("date", "clock", "year", "ordinal")

_LABELS = {*word_list("labels_of_a_number"), *map(str.title, word_list("labels_only_with_a_capital"))}
_PREVIOUS_WORD = re.compile(r"(?<![^\W\d_])(?<!['’])([^\W\d_]+|[§#])\.?[ \n]?\Z")
_NUMBER_OF = re.compile(r"\d[Nn]o\.?\s\Z")
_LIST_LINK = re.compile(r"(?:\([a-z\d]{1,3}\))* ?(?:,|,? and|,? or|to|of|[-–&]) ?|\(")
_JOINED_BEFORE = re.compile(r"(?:\w/|[A-Z]-|[A-Z]\d\()\Z")
_JOINED_AFTER = re.compile(r"/\d|/[a-z]+/|[a-z]\b(?<!x)|(?!no)[a-z]{1,2}\d(?<!x\d)|_|\.[a-z]{3}\b")
_KIND_OF_THING = re.compile(r"[-\s]{1,2}(?:way|tier|sided|dimensional|off|wheeled|fold)\b")
_STREET = re.compile(
    r"(?:[-–]\d+)?,? (?:[A-Z][\w'’]+ ){1,3}(?:Street|Road|Lane|Avenue|Close|Drive|Way|Place|Square|Terrace)\b"
)
_LINE_START = re.compile(r"(?:\A|\n|[.:] )[ \t#*>|(-]*\Z")
# A converter may run a heading into its first paragraph: "CYCLE STORES 6.9 Each house has".
_AFTER_A_HEADING = re.compile(r"(?<=[A-Z]{5} )\d+\.\d+ [A-Z]")
_AFTER_A_PARAGRAPH_NUMBER = re.compile(r"[.)]?\**\s+[A-Z*\"“‘]|[.)]\s")
# What a number counts, as in "12 covered spaces"
_COUNTED_PLURAL = re.compile(
    r"(?: ?no\b\.?)?(?:[ -](?!(?:of|to|in|and|for|the|which|that)\b)[a-z-]+){0,2}?"
    r" (?!(?:[hw]as|this|its|says|sets|shows|gives|states|requires|allows|expects|seeks)\b)[a-z-]+[^s\W]s\b"
)
_SHARE_OF_A_PLACE = re.compile(r" (?:in all|in total|(?:at|in|for) (?:Unit|Block|Phase|Plot|Building))\b")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
# In a table read from a PDF, "978 985" is two numbers.
_SPACE_BETWEEN_DIGITS = re.compile(r" (?<=\d )(?=\d)")
_FRACTION = re.compile(r"[ -](third|quarter|fifth|tenth)s?\b")
_HALF = re.compile(r"half\b(?<!\whalf)(?! an? |-)")
_BIENNIAL = re.compile("biennial(?:ly)?")
_ONE_IN = re.compile(r"one(?<!\wone) in (?:every )?([1-9]\d?|three|four|five|ten|twenty)\b")
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?"
)
# A gradient ("1 in 20" is 5%), a date or a time of day
_COMPOUND = re.compile(
    r"\d(?<![\w.,:/£]\d)(?:(?<=1)(?: in |:)(?P<run>[1-9]\d{0,3})(?![\w:]| ?[ap]m)|"
    rf"\d?(?:st|nd|rd|th)?(?: of)? (?P<month>{_MONTH})\b(?! (?:be|not|have)\b)"
    r"|\d{3}-(?P<iso>\d\d-\d\d)\b|\d?/(?P<slashed>[01]?\d)/(?:20)?\d\d(?![\w/])"
    r"|\d?(?:[:.](?P<minutes>[0-5]\d))? ?(?P<half>[ap])\.?m\b|(?:\d:|(?<!1):|(?<=0)\d)(?P<past>[0-5]\d)\b)"
)


@dataclass(slots=True)
class Quantity:
    start: int
    end: int
    # A unit's kind, one of `MOMENTS`, or `COUNT` for a number with no unit
    kind: str
    # In the kind's base unit, and as it is written: 1.8 and 1800 for "1,800 mm"
    amount: float
    number: float
    # The place of its last digit that matters, in the base unit: 0.1 for "1,800 mm"
    step: float = 0
    # With no word after it, so that a table's heading may give its unit
    is_bare: bool = False
    # Its unit is that of the next figure, which is right for "2 and 3 m" but not for "8,000 and 35 mph".
    shares_unit: bool = False


def quantities_in(text: str) -> list[Quantity]:
    lower_case = folded(text)
    compounds = list(_compounds(lower_case))
    taken = {offset for compound in compounds for offset in range(compound.start, compound.end)}
    found: list[Quantity] = []
    label_end = -100
    for readings in written_figures(_SPACE_BETWEEN_DIGITS.sub("\t", text), "en"):
        figure = readings[0]
        if figure.start in taken:
            continue
        # As in "paragraphs 115, 116 and 117"
        in_list = figure.start - label_end < 20 and _LIST_LINK.fullmatch(lower_case, label_end, figure.start)
        is_listed = in_list and not figure.unit and not _is_counting(text, figure.end)
        if is_listed or _is_label(figure, text, lower_case):
            label_end = figure.end
        elif quantity := _quantity(figure, text, lower_case):
            quantity.shares_unit = _shares_unit(readings, lower_case)
            found.append(quantity)
    return sorted(found + compounds, key=lambda quantity: quantity.start)


def _shares_unit(readings: list[Figure], lower_case: str) -> bool:
    figure = readings[0]
    if not figure.unit or readings[-1].unit or lower_case.endswith("between ", 0, figure.start):
        return False
    return lower_case.startswith((" and ", " or "), figure.end)


def _is_counting(text: str, end: int) -> bool:
    """As the 24 is in "paragraph 5 and 24 stands", or in "58 at Unit 2 and 24 at Unit 3"."""
    return bool(_COUNTED_PLURAL.match(text, end) or _SHARE_OF_A_PLACE.match(text, end))


def _is_label(figure: Figure, text: str, lower_case: str) -> bool:
    start, end = figure.start, figure.end
    if text[start:end].strip("0123456789.,"):
        return False
    before = text[max(0, start - 18) : start]
    if _JOINED_BEFORE.search(before[-3:]) or _JOINED_AFTER.match(lower_case, end):
        return True
    if before.endswith(("by year ", "in year ")):
        return True
    # The "no." of "2no. 28-bed wards" belongs to the 2.
    word = None if _NUMBER_OF.search(before) else _PREVIOUS_WORD.search(before)
    if word and (word[1] in _LABELS or word[1].lower() in _LABELS):
        # A full stop may close "para.", but after "policy" it closes the sentence.
        return "." not in word[0] or len(word[1]) <= 5
    if _AFTER_A_PARAGRAPH_NUMBER.match(text, end) and _LINE_START.search(before):
        # "3.1 The site" and "4. The site", but not "12 Sheffield stands"
        return "." in text[start : end + 1] or text[end] == ")"
    if _AFTER_A_HEADING.match(text, start):
        return True
    is_page_number = (
        before[-1:] in ("", "\n") and text[end : end + 1] in ("", "\n") and len(text) > end - start
    )
    is_code = text[start] == "0" and text[start + 1 : start + 2].isdigit()
    return is_page_number or is_code or bool(_STREET.match(text, end))


def _quantity(figure: Figure, text: str, lower_case: str) -> Quantity | None:
    start, end, unit = figure.start, figure.end, figure.unit
    number, step = float(figure.value), _step(figure)
    if not unit:
        written = lower_case[start:end]
        if number <= 4 and _KIND_OF_THING.match(lower_case, end):
            return None
        if written.isalpha() and (fraction := _FRACTION.match(lower_case, end)):
            share = 100 * number / _PARTS[fraction[1]]
            return Quantity(start, fraction.end(), "percent", share, share, step=10)
        if written == "twice":
            return None
        if lower_case.endswith("aged ", 0, start) or lower_case.startswith((" annual ", " yearly "), end):
            unit = unit_named("years")
        elif _ORDINAL.match(lower_case, end):
            return Quantity(start, end + 2, "ordinal", number, number)
        if _is_year(figure, text):
            return Quantity(start, end, "year", number, number)
    if not unit:
        return Quantity(start, end, COUNT, number, number, step, is_bare=not figure.has_own_unit)
    return Quantity(start, end, unit.kind, float(figure.value * unit.size), number, step * float(unit.size))


def _step(figure: Figure) -> float:
    """0.1 for "2.0", and 100 for "1800"."""
    last_place = int(figure.number.as_tuple().exponent or figure.number.normalize().as_tuple().exponent)
    return 10.0**last_place * figure.multiplier


def _is_year(figure: Figure, text: str) -> bool:
    """As in "the 2019 counts", but not in "about 2000 vehicles"."""
    if figure.end - figure.start != 4 or not 1800 <= figure.value < 2100:
        return False
    return not _COUNTED_PLURAL.match(text, figure.end) or text.endswith(
        ("he ", " in ", "In "), 0, figure.start
    )


def _compounds(lower_case: str) -> Iterator[Quantity]:
    for half in _HALF.finditer(lower_case):
        yield Quantity(half.start(), half.end(), "percent", 50, 50, step=10)
    for word in _BIENNIAL.finditer(lower_case):
        yield Quantity(word.start(), word.end(), "time", 2 * float(unit_named("years").size), 2)
    for ratio in _ONE_IN.finditer(lower_case):
        share = 100 / int(NUMBER_WORDS.get(ratio[1], ratio[1]))
        yield Quantity(ratio.start(), ratio.end(), "percent", share, share, step=share / 5)
    for match in _COMPOUND.finditer(lower_case):
        if match["run"]:
            share = 100 / int(match["run"])
            yield Quantity(match.start(), match.end(), "percent", share, share, step=share / 25)
            continue
        leading = int(match[0][:2] if match[0][1].isdigit() else match[0][0])
        if match["month"] or match["slashed"]:
            month = int(match["slashed"] or _MONTHS.index(match["month"][:3]) + 1)
            kind, value = "date", 100 * month + leading
        elif match["iso"]:
            kind, value = "date", int(match["iso"].replace("-", ""))
        else:
            hour = leading % 12 + 12 * (match["half"] == "p") if match["half"] else leading
            kind, value = "clock", 100 * hour + int(match["minutes"] or match["past"] or 0)
        yield Quantity(match.start(), match.end(), kind, value, value)
