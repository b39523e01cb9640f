"""From a table's cells, in any format, to pipe rows in which each figure stays under its heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewchain.documents.lines import Line, Role, clean

_FIGURE = re.compile(r"[£<>≤≥~+−-]? ?\d[\d,. ]*(?:%|k?m|m²)?")
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object, which stands in every place that it covers."""

    text: str


# None is a place without a cell, as before a row that starts late.
Grid = Sequence[Sequence[Cell | None]]


def table_lines(grid: Grid, header_rows: int | None = None, page: int | None = None) -> list[Line]:
    """One header, the rows, and the blank line that ends a table.

    Give `header_rows` if the file says how many there are: 0 for a table that goes on from the page before.
    Several become one: "Cycle spaces" above "Staff" and "Visitors" gives "Cycle spaces Staff".
    """
    rows = _trimmed(grid)
    lines = []
    # A title that is merged across the whole table is its caption.
    while len(rows) > 1 and _is_across(rows[0]) and header_rows != 0:
        lines.append(Line(_texts(rows.pop(0))[0], Role.CAPTION, page))
        header_rows = (header_rows or 1) - 1 or None
    count = _header_rows(rows) if header_rows is None or header_rows >= len(rows) else header_rows
    if count:
        columns = [dict.fromkeys(map(_text, column)) for column in zip(*rows[:count], strict=True)]
        lines.append(_row([clean(" ".join(column)) for column in columns], Role.HEADER, page))
    lines += [_row(_texts(row), Role.ROW, page) for row in rows[count:]]
    return [*lines, Line("", page=page)] if lines else []


def _trimmed(grid: Grid) -> list[list[Cell | None]]:
    """Rows of one length, without rows that are empty, or columns in which no text begins."""
    rows = [row for row in grid if any(map(_text, row))]
    used = sorted({at for row in rows for at, cell in _beginnings(row) if _text(cell)})
    return [[row[at] if at < len(row) else None for at in used] for row in rows]


def _beginnings(row: Sequence[Cell | None]) -> Iterator[tuple[int, Cell | None]]:
    return ((at, cell) for at, cell in enumerate(row) if not at or cell is not row[at - 1])


def _is_across(row: Sequence[Cell | None]) -> bool:
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _header_rows(rows: Grid) -> int:
    """The first row, and those below it that divide its merged cells."""
    count = min(1, len(rows) - 1) if rows else 0
    while 0 < count < min(_MOST_HEADER_ROWS, len(rows) - 1):
        above, below = rows[count - 1], rows[count]
        divides = any(
            _text(above[at]) and above[at] is above[at - 1] and below[at] is not below[at - 1]
            for at in range(1, len(above))
        )
        has_figure = any(_FIGURE.fullmatch(_text(cell)) for cell in below)
        if not divides or _is_across(below) or (has_figure and _text(below[0]) and below[0] is not above[0]):
            break
        count += 1
    return count


def _texts(row: Sequence[Cell | None]) -> list[str]:
    """A cell that is merged downwards is said in each row. One merged sideways is said once."""
    begun = dict(_beginnings(row))
    return [_text(begun.get(at)) for at in range(len(row))]


def _text(cell: Cell | None) -> str:
    return clean(cell.text).replace("|", "¦") if cell else ""


def _row(texts: list[str], role: Role, page: int | None) -> Line:
    # Without the outer pipes, a row whose first cell is empty would look shifted to the left.
    return Line(clean(f"| {' | '.join(texts)} |"), role, page)
