"""The rows of tables. A PDF gives a header, then rows of a label and figures, with nothing between cells."""

import re
from bisect import bisect_left

from reviewchain.worker.jobs.review.checks.figures.quantities import Quantity

_CELL_END = re.compile(r"[ *]*\|")
_ROW_END = re.compile(r" [\d£][\d,.%]*(?: [\d£][\d,.%]*)+(?<!\.)$", re.MULTILINE)
_HEADER_LINES, _LONGEST_LINE = 2, 100


def row_label(text: str, start: int, figure: Quantity) -> str:
    """The first cell of the row with bars that begins at `start`, if the figure ends a later cell."""
    label, bar, _ = text[start : min(figure.start, start + _LONGEST_LINE)].lstrip("| ").partition("|")
    return label if bar and _CELL_END.match(text, figure.end) else ""


def row_headings(lower_case: str, starts: list[int]) -> dict[int, str]:
    """For each quantity in such a row, by its offset: the caption, the header and the row's label.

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
