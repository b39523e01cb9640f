"""The headings and labels of a table's figures. A PDF's table has nothing between its cells."""

import re
from bisect import bisect_left

from reviewchain.review.checks.figures.quantities import Quantity

_CELL_END = re.compile(r"[ *]*\|")
# Two cells or more, of which the later may be empty. The limit keeps the time linear.
_ROW_END = re.compile(r" [\d£][\d,.%]*+(?: (?:[-+(]?[\d£][\d,.%)]*+|[-–]|n/a)){1,30}+(?<!\.)$", re.MULTILINE)
_TABLE_RULE = re.compile(r"[\s|:-]*")
_HEADER_LINES, _LONGEST_LINE, _LONGEST_HEADING = 2, 100, 200


def headings_in(lower_case: str, quantities: list[Quantity]) -> dict[int, str]:
    """For each quantity that stands in a table, by its offset."""
    if "\n" not in lower_case:
        return {}
    starts = [quantity.start for quantity in quantities]
    with_bars = _column_headings(lower_case, starts) if "|" in lower_case else {}
    return with_bars or _row_headings(lower_case, starts)


def row_label(text: str, start: int, figure: Quantity) -> str:
    """The first cell of the row with bars that begins at `start`, if the figure ends a later cell."""
    label, bar, _ = text[start : min(figure.start, start + _LONGEST_LINE)].lstrip("| ").partition("|")
    return label if bar and _CELL_END.match(text, figure.end) else ""


def _column_headings(lower_case: str, starts: list[int]) -> dict[int, str]:
    """In a table with bars: the heading of each quantity's column."""
    headings: dict[int, str] = {}
    columns: list[str] = []
    offset = 0
    for line in lower_case.split("\n"):
        cells = line.split("|")
        if len(cells) == 1:
            columns = []
        elif len(cells) != len(columns):
            columns = cells
        elif not _TABLE_RULE.fullmatch(line):
            position = offset
            for heading, cell in zip(columns, cells, strict=True):
                inside = starts[bisect_left(starts, position) : bisect_left(starts, position + len(cell))]
                headings |= dict.fromkeys(inside, heading[:_LONGEST_HEADING])
                position += len(cell) + 1
        offset += len(line) + 1
    return headings


def _row_headings(lower_case: str, starts: list[int]) -> dict[int, str]:
    """In a PDF's table: the caption, the header and the label of each quantity's row.

    The whole header stands for each column, since a PDF does not show where its cells end.
    """
    headings: dict[int, str] = {}
    header, last_end = "", -2
    for row in _ROW_END.finditer(lower_case):
        start = lower_case.rfind("\n", 0, row.start()) + 1
        if row.start() - start > _LONGEST_LINE:
            continue
        if start != last_end + 1:
            above = lower_case[max(0, start - 3 * _LONGEST_LINE) : start].splitlines()[-_HEADER_LINES:]
            header = "\n".join(line for line in above if len(line) <= _LONGEST_LINE and line[-1:] != ".")
            # A parking table seldom says what it counts.
            header += " spaces" if "parking" in header else ""
        last_end = row.end()
        inside = starts[bisect_left(starts, row.start()) : bisect_left(starts, last_end)]
        headings |= dict.fromkeys(inside, f"{header}\n{lower_case[start : row.start()]}")
    return headings
