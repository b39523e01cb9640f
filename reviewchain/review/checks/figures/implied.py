"""What a figure of the evidence leaves unsaid: the unit in its table's heading, or a span's length."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.figures.mentions import Mention
from reviewchain.review.checks.figures.quantities import COUNT, Quantity
from reviewchain.review.checks.figures.tables import row_label
from reviewchain.text.figures import folded
from reviewchain.text.units import UNIT, Unit, unit_named

# As in "Width (m)", "Distance, km" and "Share %"
_HEADING_UNIT = re.compile(rf"(?:[(\[]|, |\bin )({UNIT})\s*(?:[)\]|\n]|\Z)|([%£])(?<!\d%)(?!\d)")
# Not "Trips (hour)", nor "Spaces (%)", which stands over "42 (30%)"
_COLUMN_UNIT = re.compile(rf"[(\[](?!%|(?:hour|hr|day|week|year)\b)({UNIT})[)\]]")
_HEADING_REACH = 1500
_MINUTES_A_DAY = 24 * 60
_SQUARE_METRES = re.compile(r"\b(?:m[2²]|sq\.? ?m|square metres?)(?!\w)", re.IGNORECASE)
# The rest of "0700-1900" or "10am to 4pm"
_UNTIL = re.compile(
    r" ?(?:[-–]|to|and|until) ?(?P<hour>\d\d?)(?:[:.]?(?P<minute>\d\d)|(?= ?[ap]m)) ?(?:(?P<half>[ap])m)?"
)


def heading_units(source: Mention) -> set[Unit]:
    """The units that the heading of its table may give to a number that has none."""
    quantity, text = source.quantity, source.passage.text
    if not (quantity.is_bare or text.startswith(("\n", "\r"), quantity.end)):
        return set()
    above = source.heading or folded(_above(source))
    return set(_units_in(f"{above}\n{row_label(text, source.sentence[0], quantity).lower()}"))


def take_unit_of_column(source: Mention) -> None:
    """In a table with bars, 1,300 under "Distance (m)" is a length, and so equals 1.3 km."""
    quantity, heading = source.quantity, source.heading
    if quantity.is_bare and "\n" not in heading and (named := _COLUMN_UNIT.search(heading)):
        source.quantity = _in_unit(quantity, unit_named(named[1]))


def other_readings(source: Mention) -> Iterator[Quantity]:
    """What else a figure may bear out, though too uncertain to be a rival."""
    quantity, text = source.quantity, source.passage.text
    if quantity.kind == "clock" and (until := _UNTIL.match(text, quantity.end)):
        # "Peaks at 08:00 and 17:00" is no span.
        if "and" not in until[0] or source.before(8) == "between ":
            yield replace(quantity, end=until.end(), kind="time", amount=_seconds_until(quantity, until))
    elif quantity.kind == COUNT and not source.thing:
        # A parking standard gives the unit of all its rates once, as in "Spaces per sq m".
        if text.endswith(" per ", 0, quantity.start) and _SQUARE_METRES.search(_above(source)):
            yield _in_unit(quantity, unit_named("m2"))
        # A PDF's table does not show which of its heading's units is this column's.
        for unit in _units_in(source.heading) if source.heading else ():
            yield _in_unit(quantity, unit)


def _above(source: Mention) -> str:
    start = source.quantity.start
    return source.passage.text[max(0, start - _HEADING_REACH) : start]


def _units_in(heading: str) -> list[Unit]:
    return list(dict.fromkeys(unit_named(named or sign) for named, sign in _HEADING_UNIT.findall(heading)))


def _in_unit(bare: Quantity, unit: Unit) -> Quantity:
    size = float(unit.size)
    return replace(bare, kind=unit.kind, amount=round(bare.amount * size, 9), step=bare.step * size)


def _seconds_until(clock: Quantity, until: re.Match[str]) -> float:
    hour = int(until["hour"]) % 12 + 12 * (until["half"] == "p") if until["half"] else int(until["hour"])
    first_hour, first_minute = divmod(clock.amount, 100)
    minutes = 60 * (hour - first_hour) + int(until["minute"] or 0) - first_minute
    return 60.0 * (minutes % _MINUTES_A_DAY or _MINUTES_A_DAY)
