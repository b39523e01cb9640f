"""From a table's cells, in any format, to pipe rows in which each figure stays under its heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from reviewchain.documents.lines import Line, Role, clean

_FIGURE = re.compile(r"[£<>≤≥~+−-]? ?\d[\d,. ]*(?:%|k?m|m²)?")
_MOST_HEADER_ROWS = 3
# In characters. A longer first row is a page that is laid out as a table.
_LONGEST_FIRST_ROW = 1_000
_LONGEST_REPEAT = 300


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object, which stands in every place that it covers."""

    text: str
    # Its paragraphs and inner tables, in formats that have them
    lines: Sequence[Line] = ()


def cell_of(lines: Sequence[Line]) -> Cell:
    return Cell(" ".join(line.text for line in lines if line.text), lines)


# None is a place without a cell, as before a row that starts late.
Grid = Sequence[Sequence[Cell | None]]


def table_lines(grid: Grid, header_rows: int | None = None, page: int | None = None) -> list[Line]:
    """One header, the rows, and the blank line that ends a table.

    Give `header_rows` if the file says how many there are: 0 for a table that goes on from the page before.
    Several become one: "Cycle spaces" above "Staff" and "Visitors" gives "Cycle spaces Staff".
    """
    # A column that is empty on this page may be filled on the page before.
    rows = _trimmed(grid, keep_empty=page is not None)
    lines: list[Line] = []
    for is_layout, group in groupby(enumerate(rows), key=lambda each: _is_layout(*each)):
        part = [row for _, row in group]
        if is_layout:
            cells = dict.fromkeys(cell for row in part for cell in row if cell)
            lines += [line for cell in cells for line in cell.lines]
        else:
            lines += _data_lines(part, None if lines else header_rows, page)
    return lines


def sheet_lines(grid: Grid) -> list[Line]:
    """A spreadsheet may have titles above its header, and one table below another."""
    tables: list[list[Sequence[Cell | None]]] = [[]]
    # Rows of one cell, between blank rows, go with the rows that follow them.
    waiting: list[Sequence[Cell | None]] = []
    for is_filled, group in groupby(grid, key=lambda row: any(map(_text, row))):
        rows = list(group) if is_filled else []
        waiting += rows
        if first := next((row for row in rows if len(_filled(row)) > 1), None):
            if not _has_figure(first) and any(map(_has_figure, tables[-1])):
                tables.append([])
            tables[-1] += waiting
            waiting = []
    lines = []
    for rows in (*tables, waiting):
        # The header fills most columns, and a note above it, such as "Job: 4417", does not.
        widths = [sum(map(bool, map(_text, row))) * (len(_filled(row)) > 1) for row in rows]
        widest = max(widths, default=0)
        start = next((at for at, width in enumerate(widths) if width > widest / 2), len(rows))
        # One cell that is merged over some of the columns below it is part of their header.
        if 0 < start < len(rows) and not _text(rows[start - 1][0]) and not _has_figure(rows[start]):
            start -= sum(map(bool, map(_text, rows[start - 1]))) > 1
        titles = [" ".join(_filled(row)) for row in rows[:start]]
        if titles and rows[start:]:
            lines.append(Line("; ".join(titles), Role.CAPTION))
        else:
            lines += [Line(text, Role.PARAGRAPH) for text in titles]
        lines += table_lines(rows[start:])
    return lines


def _filled(row: Sequence[Cell | None]) -> list[str]:
    return list(filter(None, _texts(row)))


def _has_figure(row: Sequence[Cell | None]) -> bool:
    return any(_FIGURE.fullmatch(_text(cell)) for cell in row)


def _is_layout(index: int, row: Sequence[Cell | None]) -> bool:
    """A box around a policy, or a row that holds a table or a page, is read as the paragraphs in it."""
    lines = [line for cell in dict.fromkeys(row) if cell for line in cell.lines]
    is_long = sum(len(line.text) for line in lines) > _LONGEST_FIRST_ROW
    is_page = is_long and (index == 0 or any(line.level for line in lines))
    return bool(lines) and (len(row) == 1 or is_page or any(line.role is Role.ROW for line in lines))


def _data_lines(rows: list[list[Cell | None]], header_rows: int | None, page: int | None) -> list[Line]:
    lines = []
    # A title that is merged across the whole table is its caption.
    while len(rows) > 1 and _is_across(rows[0]) and header_rows != 0:
        lines.append(Line(_texts(rows.pop(0))[0], Role.CAPTION, page))
        header_rows = (header_rows or 1) - 1 or None
    count = _header_rows(rows) if header_rows is None or header_rows >= len(rows) else header_rows
    if count:
        columns = [dict.fromkeys(map(_text, column)) for column in zip(*rows[:count], strict=True)]
        lines.append(_row([clean(" ".join(column)) for column in columns], Role.HEADER, page))
    said: set[Cell | None] = set()
    for row in rows[count:]:
        # A long cell that is merged down many rows would swell the text.
        unsaid = [None if cell in said and len(_text(cell)) > _LONGEST_REPEAT else cell for cell in row]
        lines.append(_row(_texts(unsaid), Role.ROW, page))
        said.update(row)
    return [*lines, Line("", page=page)] if lines else []


def _trimmed(grid: Grid, keep_empty: bool) -> list[list[Cell | None]]:
    """Rows of one length, without rows that are empty, or columns in which no text begins."""
    rows = [row for row in grid if any(map(_text, row))]
    used = sorted({at for row in rows for at, cell in _beginnings(row) if keep_empty or _text(cell)})
    return [[row[at] if at < len(row) else None for at in used] for row in rows]


def _beginnings(row: Sequence[Cell | None]) -> Iterator[tuple[int, Cell | None]]:
    return ((at, cell) for at, cell in enumerate(row) if not at or cell is not row[at - 1])


def _is_across(row: Sequence[Cell | None]) -> bool:
    return len(row) > 1 and all(cell is row[0] for cell in row)


def _header_rows(rows: Grid) -> int:
    """The first row, and those below it that divide its merged cells."""
    count = int(len(rows) > 1 or not any(character.isdigit() for character in "".join(_texts(rows[0]))))
    while 0 < count < min(_MOST_HEADER_ROWS, len(rows) - 1):
        above, below = rows[count - 1], rows[count]
        divides = any(
            _text(above[at]) and above[at] is above[at - 1] and below[at] is not below[at - 1]
            for at in range(1, len(above))
        )
        is_data = _has_figure(below) and _text(below[0]) and below[0] is not above[0]
        # Without merging, "Parked" stands above "Day", and nothing above "Night".
        fills_gap = not (_text(below[0]) or _has_figure(below)) and any(
            _text(under) and not _text(over) for over, under in zip(above, below, strict=True)
        )
        if not (divides or fills_gap) or is_data:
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
