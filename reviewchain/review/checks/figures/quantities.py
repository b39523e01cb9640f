"""The quantities of a planning text, without the numbers that only name something: "Table 4", "plot 41"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewchain.text.figures import Figure, folded, written_figures
from reviewchain.text.number_words import NUMBER_WORDS
from reviewchain.text.word_lists import word_list

COUNT = "count"
# Up to here, prose writes a count as a word.
SMALL = 10
# Kinds that are looked up exactly, and never added or rounded
MOMENTS = ("date", "clock", "year", "ordinal")

_LABELS = {*word_list("labels_of_a_number"), *map(str.title, word_list("labels_only_with_a_capital"))}
_NO_SUBJECT = "|".join(word_list("not_what_a_figure_counts"))
_WORD = rf" ?-?(?!(?i:x|{_NO_SUBJECT})(?![\w'’-]))[^\W\d_]++(?:['’-][^\W\d_]++)*+"
# What a number counts, up to its plural: "244 resident spaces". And what it measures: "2.0 m footway".
_COUNTED = re.compile(rf"(?:(?: ?no\b\.?| other| more|\*\*)?{_WORD}(?:(?<![^su]s){_WORD}){{0,2}})?")
_MEASURED = re.compile(rf"(?:(?: more)?(?![ -]?[A-Z]){_WORD}(?<!ed))?")
_PER_PERIOD = re.compile(
    r"(?: [a-z-]+){0,4}?(?:(?: (?:an?|per|each|every) |/)(?:week(?=day))?(hour|day|week|month|year)"
    r"| (hourly|vph)| (daily|vpd|aadt))\b"
)
_PREVIOUS_WORD = re.compile(r"(?<![^\W\d_])(?<![\d'’])([^\W\d_]+|[§#])\.?[ \n]?\Z")
_LIST_LINK = re.compile(r"(?:\([a-z\d]{1,3}\))* ?(?:,|,? and|,? or|to|of|[-–&]) ?|\(")
_JOINED_BEFORE = re.compile(r"(?:\w/|[A-Z]-|\bX|[A-Z]\d\(|(?:by|in) year |[Bb]us (?:route|service)s? )\Z")
# Part of a code, a kind of thing such as "2-way", or the number of a house
_JOINED_AFTER = re.compile(
    r"/\d|/[a-zA-Z]+/|[a-wA-W]\b|(?![Nn]o)[a-zA-Z]{1,2}\d(?<!x\d)|_|\.[a-z]{3}\b|-[A-Z]{2}"
    r"|(?:[-–]\d+)?,? (?:[A-Z]\S+ ){1,3}(?:Street|Road|Lane|Avenue|Close|Drive|Way|Place|Square|Terrace)\b"
)
_KIND_OF_THING = re.compile(r"[-\s]{1,2}(?:way|tier|sided|dimensional|off|wheeled|fold)\b")
# "3.1 The site" and "4. The site", but not "12 Sheffield stands"
_PARAGRAPH_NUMBER = re.compile(r"\d+(?:\.[\d.]+\**\s+[A-Z*\"“‘]|[\d.]*[.)]\**\s)")
_LINE_START = re.compile(r"(?:\A|\n|[.:] |[A-Z]{5} )[ \t#*>|(-]*\Z")
# As after the 24 of "paragraph 5 and 24 stands", or of "58 at Unit 2 and 24 at Unit 3"
_COUNTING = re.compile(
    r"(?: ?no\b\.?)?(?:[ -](?!(?:of|to|in|on|and|for|the|which|that)\b)[a-z-]+){0,2}?"
    r" (?!(?:[hw]as|this|its|says|sets|shows|gives|states|requires|allows|expects|seeks)\b)[a-z-]+[^s\W]s\b"
    r"| (?:in all|in total|(?:at|in|for) (?:Unit|Block|Phase|Plot|Building))\b"
)
# What makes a year of the 2000 in "the 2000 counts" or "the Plan 2000 seeks"
_BEFORE_A_YEAR = re.compile(r"(?:\b(?i:the|its|in|since|from|by|until)|\w [A-Z]\w*|[A-Z]{2}) \Z")
# In a table read from a PDF, "978 985" is two numbers.
_SPACE_BETWEEN_DIGITS = re.compile(r" (?<=\d )(?=\d)")
_END_OF_A_CHANGE = re.compile(r"\b(from|to) (?:about |around |some )?\Z")
_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_FRACTION = re.compile(rf"[ -]({'|'.join(_PARTS)})s?\b")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|(?:t?em|o)ber)?\b(?! (?:be|not|have)\b)"
# A gradient ("1 in 20" is 5%), a date or a time of day
_COMPOUND = re.compile(
    r"[\do](?<![\w.,:/£].)(?:(?:(?<=1)(?: in |:)|(?<=o)ne in (?:every )?)"
    r"(?P<run>[1-9]\d{0,3}|three|four|five|ten|twenty)(?![\w:]| ?[ap]m)|(?<=\d)(?:"
    rf"\d?(?:st|nd|rd|th)?(?: of)? (?P<month>{_MONTH})"
    r"|\d{3}-(?P<iso>\d\d-\d\d)\b|\d?/(?P<slashed>[01]?\d)/(?:20)?\d\d(?![\w/])"
    r"|\d?(?:[:.](?P<minutes>[0-5]\d))?"
    r"(?: ?(?P<half>[ap])\.?m\b|(?=(?:[-–]| to )(?P<to>\d+)[\d.:]* ?(?P<of>[ap])m))"
    r"|(?:\d:|(?<!1):|(?<=0)\d)(?P<past>[0-5]\d)\b))"
)


@dataclass(slots=True)
class Quantity:
    # The whole text, and its span there
    text: str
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

    @property
    def words(self) -> str:
        subject = (_COUNTED if self.kind == COUNT else _MEASURED).match(self.text, self.end)
        return self.text[self.start : subject.end() if subject else self.end]

    @property
    def noun(self) -> str:
        """ "space", for "244 resident spaces". Blank for a number that stands alone."""
        return self.words[self.end - self.start :].lower().rpartition(" ")[2].removesuffix("s")

    @property
    def period(self) -> str | None:
        """ "day", for "6,200 vehicles a day"."""
        found = _PER_PERIOD.match(self.after(60)) if self.kind == COUNT else None
        return found and (found[1] or ("hour" if found[2] else "day"))

    @property
    def labels(self) -> set[str]:
        """What tells it from its neighbours: the words after it, or which end of a change it is."""
        words = [word.removesuffix("s") for word in self.words[self.end - self.start :].lower().split()]
        end = _END_OF_A_CHANGE.findall(self.before(24))
        return {*words, *(["from"] if self.after(4) == " to " else end)}

    def before(self, characters: int) -> str:
        return self.text[max(0, self.start - characters) : self.start].lower()

    def after(self, characters: int) -> str:
        return self.text[self.end : self.end + characters].lower()


def quantities_in(text: str) -> list[Quantity]:
    found = list(_compounds(text))
    taken = {offset for compound in found for offset in range(compound.start, compound.end)}
    label_end = -100
    for figure, *_ in written_figures(_SPACE_BETWEEN_DIGITS.sub("\t", text), "en"):
        # As in "paragraphs 115, 116 and 117"
        in_list = figure.start - label_end < 20 and _LIST_LINK.fullmatch(text, label_end, figure.start)
        if (in_list and not figure.unit and not _COUNTING.match(text, figure.end)) or _is_label(figure, text):
            label_end = figure.end
        elif figure.start not in taken and (quantity := _quantity(figure, text)):
            found.append(quantity)
    return sorted(found, key=lambda quantity: quantity.start)


def _is_label(figure: Figure, text: str) -> bool:
    start, end = figure.start, figure.end
    if text[start:end].strip("0123456789.,"):
        return False
    before = text[max(0, start - 18) : start]
    if _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(text, end):
        return True
    word = _PREVIOUS_WORD.search(before)
    if word and {word[1], word[1].removesuffix("s"), word[1].lower()} & _LABELS:
        # A full stop may close "para.", but after "policy" it closes the sentence.
        return "." not in word[0] or len(word[1]) <= 5
    is_page_number = before[-1:] in "\n" and text[end : end + 1] in "\n" and len(text) > end - start
    is_code = text[start] == "0" and text[start + 1 : start + 2].isdigit()
    opens_a_paragraph = _PARAGRAPH_NUMBER.match(text, start) and _LINE_START.search(before)
    return is_page_number or is_code or bool(opens_a_paragraph)


def _quantity(figure: Figure, text: str) -> Quantity | None:
    start, end, unit, number = figure.start, figure.end, figure.unit, float(figure.value)
    # 0.1 for "2.0", and 100 for "1800"
    last_place = int(figure.number.as_tuple().exponent or figure.number.normalize().as_tuple().exponent)
    step = 10.0**last_place * figure.multiplier
    if unit:
        return Quantity(text, start, end, unit.kind, float(figure.amount), number, step * float(unit.size))
    if text[start:end].lower() == "twice" or (number <= 4 and _KIND_OF_THING.match(text, end)):
        return None
    if text[start:end].isalpha() and (fraction := _FRACTION.match(text, end)):
        share = 100 * number / _PARTS[fraction[1]]
        return Quantity(text, start, fraction.end(), "percent", share, share, step=10)
    if re.match(r"(?:st|nd|rd|th)\b", text[end : end + 3]):
        return Quantity(text, start, end + 2, "ordinal", number, number)
    is_a_count = _COUNTING.match(text, end) and not _BEFORE_A_YEAR.search(text, max(0, start - 30), start)
    if end - start == 4 and 1800 <= number < 2100 and not is_a_count:
        return Quantity(text, start, end, "year", number, number)
    return Quantity(text, start, end, COUNT, number, number, step, is_bare=not figure.has_own_unit)


def _compounds(text: str) -> Iterator[Quantity]:
    for match in _COMPOUND.finditer(folded(text)):
        if run := match["run"]:
            share = 100 / int(NUMBER_WORDS.get(run, run))
            step = share / (25 if match[0][0] == "1" else 5)
            yield Quantity(text, *match.span(), "percent", share, share, step)
            continue
        leading = int(match[0][:2] if match[0][1:2].isdigit() else match[0][0])
        if match["month"] or match["slashed"]:
            month = int(match["slashed"] or _MONTHS.index(match["month"][:3]) + 1)
            kind, value = "date", 100 * month + leading
        elif match["iso"]:
            kind, value = "date", int(match["iso"].replace("-", ""))
        else:
            # The 5 of "5-6pm" is after noon, but the 9 of "9-5pm" is not.
            half = match["half"] or (match["of"] if match["to"] and leading < int(match["to"]) % 12 else "")
            hour = leading % 12 + 12 * (half == "p") if half else leading
            kind, value = "clock", 100 * hour + int(match["minutes"] or match["past"] or 0)
        yield Quantity(text, *match.span(), kind, value, value)
