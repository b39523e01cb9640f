"""The figures that some evidence states, to be looked up by value and unit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from reviewchain.review.checks.figures.mentions import Mention, mentions_in
from reviewchain.review.checks.figures.quantities import COUNT, SMALL, Quantity
from reviewchain.review.checks.figures.rounding import is_fair
from reviewchain.review.checks.texts import all_evidence, with_headings
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.source import Origin
from reviewchain.text.figures import folded
from reviewchain.text.units import UNIT, Unit, unit_named

# As in "Width (m)", "Distance, km", "Share %" and "Spaces (per sq m GIA)"
_HEADING_UNIT = re.compile(
    rf"(?:[(\[]|, |\bin )({UNIT})\s*(?:[)\]|\n]|\Z)|([%£])(?<!\d%)(?!\d)"
    r"|(?<!\d)(?<!\d )\b(sq\.? ?m|m[2²]|mph)\b"
)
_TABLE = re.compile(r"^(?P<header>.*\|.*)(?:\n.*\|.*)+", re.MULTILINE)
# The rest of "0700-1900" or "10am to 4pm"
_UNTIL = re.compile(
    r" ?(?:[-–]|to|and|until) ?(?P<hour>\d\d?)(?:[:.]?(?P<minute>\d\d)|(?= ?[ap]m)) ?(?:(?P<half>[ap])m)?"
)
_NEXT_CELL = re.compile(r" (?:n/a|[A-Z])")
_MINUTES_A_DAY = 24 * 60


class Stated:
    """The figures of some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        self._by_amount: dict[str, dict[float, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        self._numbers: set[float] = set()
        for text in self.texts:
            for mention in _readings(text):
                self._by_amount[mention.quantity.kind][mention.quantity.amount].append(mention)
                self._numbers.add(mention.quantity.number)

    def has(self, claim: Mention) -> bool:
        quantity = claim.quantity
        for amount, mentions in self._by_amount[quantity.kind].items():
            if is_fair(claim, amount):
                period = claim.period
                if not period or any(each.period in (None, period) for each in mentions):
                    return True
        # A year may stand inside a date or a reference, where it is not read as a figure, or end "2019-23".
        if quantity.kind == "year":
            return self.writes(rf"{quantity.amount:.0f}|\b20\d\d[-–/]{quantity.amount % 100:02.0f}\b(?![-/])")
        # "One space per 40 homes" for "1:40"
        if claim.before(6).endswith(("per ", "every ")) and self.writes(rf"\b1[/:]{quantity.number:g}\b"):
            return True
        # The 30 of "40 mph, not 30" leaves out its unit, and the 8,000 of "8,000 and 35 mph" has none.
        has_no_unit = quantity.shares_unit or (quantity.kind == COUNT and not claim.noun)
        return self.has_number(quantity.number) if has_no_unit else self._has_as_another_kind(quantity)

    def writes(self, pattern: str) -> bool:
        return any(re.search(pattern, text) for text in self.texts)

    def has_number(self, number: float) -> bool:
        """In any unit."""
        return number in self._numbers

    def has_kind(self, kind: str) -> bool:
        return bool(self._by_amount[kind])

    def has_small_count(self) -> bool:
        return any(amount <= SMALL for amount in self._by_amount[COUNT])

    def counts(self, noun: str) -> bool:
        """Whether there is any count of these things."""
        return noun in self._counted

    @cached_property
    def _counted(self) -> set[str]:
        return {each.noun for mentions in self._by_amount[COUNT].values() for each in mentions} - {""}

    def _has_as_another_kind(self, quantity: Quantity) -> bool:
        """The 2000 of "a flow of 2000" is read as a year, and "the 100th home" comes after "100 homes"."""
        kinds = {COUNT: ("year", "ordinal"), "ordinal": (COUNT,)}.get(quantity.kind, ())
        return quantity.number > SMALL and any(quantity.number in self._by_amount[kind] for kind in kinds)


class Sources:
    """Reads the figures of a named sentence, or of all the evidence, only when they are asked for."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._read: dict[str, Stated] = {}

    def of(self, source: Origin) -> Stated:
        # With the space, a cell that is a number alone is not taken for a page's number.
        text = f"{with_headings(source)} "
        # The earlier review bears out only a statement that names it, so `has_anywhere` must not find it.
        if source.kind == "earlier":
            return Stated([text])
        if text not in self._read:
            self._read[text] = Stated([text])
        return self._read[text]

    def has_anywhere(self, claim: Mention) -> bool:
        # A statement with no source mostly repeats one that has, which spares reading the rest.
        return any(each.has(claim) for each in self._read.values()) or self.everything.has(claim)

    @cached_property
    def everything(self) -> Stated:
        extracts = all_evidence(self._evidence)
        titles = (each for extract in extracts for each in (extract.document, extract.section) if each)
        return Stated(dict.fromkeys([*(extract.text for extract in extracts), *titles]))


def _readings(text: str) -> Iterator[Mention]:
    """Each figure as written, then in any unit that its table gives it, or as the length of a time span."""
    mentions = mentions_in(text)
    yield from mentions
    bare = [each.quantity for each in mentions if _has_no_unit(each)]
    if bare:
        lower_case = folded(text)
        tables = list(_TABLE.finditer(lower_case)) if "|" in text else []
        # An unruled table does not show which of its header's units is whose.
        anywhere = _units_in(lower_case)
        for quantity in bare:
            table = next((each for each in tables if each.start() <= quantity.start < each.end()), None)
            for unit in _units_of_cell(table, quantity.start) if table else anywhere:
                size = float(unit.size)
                yield Mention(replace(quantity, kind=unit.kind, amount=quantity.amount * size), text)
    for clock in (each for each in mentions if each.quantity.kind == "clock"):
        until = _UNTIL.match(clock.after(20))
        # "Peaks at 08:00 and 17:00" is no span.
        if until and ("and" not in until[0] or clock.before(8) == "between "):
            seconds = _seconds_until(clock.quantity, until)
            yield Mention(replace(clock.quantity, kind="time", amount=seconds), text)


def _has_no_unit(mention: Mention) -> bool:
    """In a row with no rules, the word after a number may be the next cell: "750 n/a", "1.8 Yes"."""
    quantity = mention.quantity
    return quantity.kind == COUNT and (quantity.is_bare or bool(_NEXT_CELL.match(mention.text, quantity.end)))


def _units_of_cell(table: re.Match[str], position: int) -> set[Unit]:
    """Those of its column's heading and its row's label, or else of the words above the table."""
    text = table.string
    cells = text[text.rfind("\n", 0, position) + 1 : position].lstrip(" |").split("|")
    heading = table["header"].lstrip(" |").split("|")[len(cells) - 1 : len(cells)]
    own = _units_in("|".join([*heading, *cells[:-1][:1]]))
    return own or _units_in(text[max(0, table.start() - 300) : table.start()])


def _units_in(heading: str) -> set[Unit]:
    return {unit_named("".join(groups)) for groups in _HEADING_UNIT.findall(heading)}


def _seconds_until(clock: Quantity, until: re.Match[str]) -> float:
    hour = int(until["hour"]) % 12 + 12 * (until["half"] == "p") if until["half"] else int(until["hour"])
    first_hour, first_minute = divmod(clock.amount, 100)
    minutes = 60 * (hour - first_hour) + int(until["minute"] or 0) - first_minute
    return 60.0 * (minutes % _MINUTES_A_DAY or _MINUTES_A_DAY)
