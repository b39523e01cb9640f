"""The figures that some evidence states, to be looked up by value and unit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from reviewchain.review.checks.figures.quantities import COUNT, SMALL, Quantity, quantities_in
from reviewchain.review.checks.figures.rounding import states
from reviewchain.review.checks.texts import all_evidence, with_headings
from reviewchain.schemas.evidence import Evidence, kind_of_block
from reviewchain.schemas.source import Origin
from reviewchain.text.figures import folded
from reviewchain.text.units import UNIT, Unit, unit_named

# As in "Width (m)", "Distance, km", "Share %" and "Spaces (per sq m GIA)"
_HEADING_UNIT = re.compile(
    rf"(?:[(\[]|, |\bin )({UNIT})\s*(?:[)\]|\n]|\Z)|([%£])(?<!\d%)(?!\d)"
    r"|(?<!\d)(?<!\d )\b(sq\.? ?m|m[2²]|mph)\b"
)
_TABLE = re.compile(r"^(?P<header>.*\|.*)(?:\n.*\|.*)+", re.MULTILINE)
_NEXT_CELL = re.compile(r" (?:n/a|[A-Z])")
# Figures that a source gives in words
_IN_WORDS = {
    r"half\b(?<!\whalf)(?! an? |-)": "50%",
    r"24[/-]7|24h\b|round.the.clock|at all (?:times|hours)": "24 hours, 7 days",
    "biennial": "2 years",
}
_TWO_YEARS = re.compile(r"\b((?:19|20)\d\d)(?:[-–/](\d\d)\b(?![-/])|(?=.{1,40}?\b(?:19|20)(\d\d)\b))")
# A figure whose unit may be left out or be another's: an age, and the 8,000 of "8,000 and 35 mph"
_AGE_BEFORE = re.compile(r"\bage[ds]?(?: of| over| under| between)? (?:\w+(?: to | and |[-–]))?\Z")
_AGE_AFTER = re.compile(r"[ -]olds?\b| of age| (?:and|or) \d| annual | yearly ")


class Stated:
    """The figures of some texts."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(texts)
        self._quantities = [each for text in self.texts for each in _readings(text)]
        # In any unit
        self.numbers = {each.number for each in self._quantities}

    def all_of(self, kind: str) -> list[Quantity]:
        return [each for each in self._quantities if each.kind == kind]

    def has(self, claim: Quantity) -> bool:
        alike = (each for each in self._quantities if states(claim, each))
        if any(each.period in (None, claim.period) or not claim.period for each in alike):
            return True
        # A year may stand inside a date or a reference, where it is not read as a figure, or end "2019-23".
        if claim.kind == "year":
            return self.writes(rf"{claim.amount:.0f}|\b20\d\d[-–/]{claim.amount % 100:02.0f}\b(?![-/])")
        # "One space per 40 homes" for "1:40"
        if claim.before(6).endswith(("per ", "every ")) and self.writes(rf"\b1[/:]{claim.number:g}\b"):
            return True
        # The 30 of "40 mph, not 30" leaves out its unit, and "the 339" its "bus route".
        is_an_age = _AGE_BEFORE.search(claim.before(30)) or _AGE_AFTER.match(claim.after(9))
        if (is_an_age and claim.words[-1:] != "m") or (claim.kind == COUNT and not claim.noun):
            return claim.number in self.numbers or self.writes(
                rf"(?i)(?:bus|route)\D.{{0,60}}\b{claim.number:g}\b"
            )
        # The 2000 of "a flow of 2000" is read as a year, and "the 100th home" comes after "100 homes".
        kinds = {COUNT: ("year", "ordinal"), "ordinal": (COUNT, "percent")}.get(claim.kind, ())
        if claim.number > SMALL and any(
            it.number == claim.number for kind in kinds for it in self.all_of(kind)
        ):
            return True
        return any(states(claim, each) for each in self._implied)

    def writes(self, pattern: str) -> bool:
        return any(re.search(pattern, text) for text in self.texts)

    @cached_property
    def _implied(self) -> list[Quantity]:
        """What is said in words, and the length of each span: "2019 to 2023" is four years, or five."""
        lengths = [figure for words, figure in _IN_WORDS.items() if self.writes(f"(?i){words}")]
        for first, *last in (each for text in self.texts for each in _TWO_YEARS.findall(text)):
            years = (int("".join(last)) - int(first)) % 100
            lengths += [f"{years} years", f"{years + 1} years"]
        for clock in self.all_of("clock"):
            # "Peaks at 08:00 and 17:00" is no span.
            link = " and " if clock.before(8) == "between " else " ?(?:[-–]|to|until) ?"
            if until := re.match(rf"{link}(\d\d?)[:.]?(\d\d)? ?(pm)?", clock.after(20)):
                hours = int(until[1]) + 12 * bool(until[3] and until[1] != "12") - clock.amount // 100
                minutes = 60 * hours + int(until[2] or 0) - clock.amount % 100
                lengths.append(f"{minutes % 1440 or 1440:g} minutes")
        return quantities_in("; ".join(lengths))


class Sources:
    """Reads the figures of a named sentence, or of all the evidence, only when they are asked for."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._read = cache(lambda text: Stated([text]))
        self.notes = Stated(block.text for block in evidence.context if kind_of_block(block) == "notes")

    def of(self, source: Origin) -> Stated:
        # With the space, a cell that is a number alone is not taken for a page's number.
        return self._read(f"{with_headings(source)} ")

    def everything(self, like: Quantity) -> Iterator[Stated]:
        """All the evidence, after the sentences with the figure's very digits, which mostly suffice."""
        written = like.text[like.start : like.end].partition(" ")[0]
        likely = (each.origin for each in self._evidence.sentences if written in each.origin.text)
        yield from (self.of(origin) for origin in likely if origin.kind != "earlier")
        yield from map(self._read, self._texts)

    @cached_property
    def _texts(self) -> list[str]:
        extracts = all_evidence(self._evidence)
        titles = (each for extract in extracts for each in (extract.document, extract.section) if each)
        return list(dict.fromkeys([*(extract.text for extract in extracts), *titles]))


def _readings(text: str) -> Iterator[Quantity]:
    """Each figure as written, then in any unit that its table gives it."""
    quantities = quantities_in(text)
    yield from quantities
    # In a row with no rules, the word after a number may be the next cell: "750 n/a", "1.8 Yes".
    counts = (each for each in quantities if each.kind == COUNT)
    bare = [each for each in counts if each.is_bare or _NEXT_CELL.match(text, each.end)]
    lower_case = folded(text) if bare else ""
    tables = list(_TABLE.finditer(lower_case)) if "|" in lower_case else []
    # An unruled table does not show which of its header's units is whose.
    anywhere = _units_in(lower_case)
    for quantity in bare:
        table = next((each for each in tables if each.start() <= quantity.start < each.end()), None)
        for unit in _units_of_cell(table, quantity.start) if table else anywhere:
            yield replace(quantity, kind=unit.kind, amount=quantity.amount * float(unit.size))


def _units_of_cell(table: re.Match[str], position: int) -> set[Unit]:
    """Those of its column's heading and its row's label, or else of the words above its row."""
    text = table.string
    cells = text[text.rfind("\n", 0, position) + 1 : position].lstrip(" |").split("|")
    heading = table["header"].lstrip(" |").split("|")[len(cells) - 1 : len(cells)]
    own = _units_in("|".join([*heading, *cells[:-1][:1]]))
    # A heading that spans several columns is written over the first of them only.
    reach = table.start() if "".join(heading).strip() else table.end("header")
    return own or _units_in(text[max(0, table.start() - 300) : reach])


def _units_in(heading: str) -> set[Unit]:
    return {unit_named("".join(groups)) for groups in _HEADING_UNIT.findall(heading)}
