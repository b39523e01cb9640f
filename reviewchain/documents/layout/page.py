"""A page's lines, each with its role: text, a table's row, a footnote or a drawing's label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from reviewchain.documents.grid import table_lines
from reviewchain.documents.layout.geometry import BROKEN, Box, Run, around
from reviewchain.documents.layout.grids import (
    Rules,
    box_of,
    grids_of,
    gutters,
    unruled_columns,
    with_outer_labels,
)
from reviewchain.documents.layout.notes import with_footnotes
from reviewchain.documents.layout.order import in_reading_order
from reviewchain.documents.layout.rows import Row, parts_of, text_of
from reviewchain.documents.layout.tables import Table, table_in
from reviewchain.documents.lines import Line, Role, clean

_SENTENCE = re.compile(r"(?:\S+ ){2}[a-z]+,? (?:\S+ ){2}|(?:\S+ ){2}[a-z]+[.:;]$|^• ")
_MARKER = re.compile(r"\W|\(?\w{1,3}[.)]|\d+(?:\.\d+)+\.?")
_FEWEST_LABELS = 8
_FEWEST_UNRULED_ROWS = 3
# In points
_SMALLEST_WATERMARK = 20


@dataclass(frozen=True)
class Layout:
    """What stands on a page, in upright places. The runs are in the order of drawing."""

    runs: Sequence[Run]
    rules: Rules
    # Pictures, and shapes with curves or slopes
    artwork: Sequence[Box] = ()
    # Form fields and annotations
    added: Sequence[Box] = ()
    # The edges of oblongs of flat colour
    shading: Rules | None = None


def lines_of(layout: Layout, page: int) -> list[Line]:
    tables = _tables(layout)
    # A table takes its place in the order as one run, where its first was drawn.
    stand_ins = [Run("", each.box.left, each.box.right, each.box.top - 5, 5, angle=90) for each in tables]
    replaced = {
        id(run): stand_in for each, stand_in in zip(tables, stand_ins, strict=True) for run in each.runs
    }
    runs = layout.runs
    if tables:
        runs = list({id(kept): kept for run in runs for kept in [replaced.get(id(run), run)]}.values())
    by_stand_in = dict(zip(map(id, stand_ins), tables, strict=True))
    rows = in_reading_order(runs, layout.added)
    texts = [clean(text_of(row).replace(BROKEN, "-")) for row in rows]
    roles = _roles(rows, texts, layout.artwork)
    noted = with_footnotes(texts, [max(run.size for run in row) if row[1:] else row[0].size for row in rows])
    body: list[Line] = []
    footnotes: list[Line] = []
    is_broken = False
    for row, role, (text, is_note) in zip(rows, roles, noted, strict=True):
        lines = footnotes if is_note else body
        if table := by_stand_in.get(id(row[0])):
            body += table_lines(table.cells, page=page)
        elif is_broken and lines and role is Role.WRAPPED:
            lines[-1].text += text
        elif text:
            lines.append(Line(text, Role.FOOTNOTE if is_note else role, page))
        is_broken = row[-1].text.endswith(BROKEN) or (text[-1:] == "-" and text[-2:-1].isdigit())
    return body + footnotes


def sideways_table(layout: Layout) -> int:
    """The quarter turns at which a table lies on a page whose other text is upright, or 0."""
    if any(run.angle for run in layout.runs):
        for grid in grids_of(layout.rules):
            box = box_of(grid)
            angles = Counter[int]()
            for run in layout.runs:
                angles[run.angle] += len(run.text) * box.holds(*run.middle)
            [(angle, count)] = angles.most_common(1)
            if angle % 90 == 0 and angle and count > 0.9 * angles.total() and min(map(len, grid)) > 2:
                return angle // 90
    return 0


def is_sentence(text: str) -> bool:
    """Whether a line is part of running text."""
    return bool(_SENTENCE.search(text))


def _tables(layout: Layout) -> list[Table]:
    if not (layout.rules.level or layout.shading):
        return []
    # A watermark lies across a table, and is in none of its cells.
    runs = [run for run in layout.runs if not (run.angle % 90 and run.size > _SMALLEST_WATERMARK)]
    tables = []

    def take(grids: Iterable[Rules]) -> None:
        for grid in grids:
            if not _is_drawn_over(box_of(grid), layout.artwork) and (table := table_in(grid, runs)):
                tables.append(table)
                runs[:] = [run for run in runs if not table.box.holds(*run.middle)]

    take(with_outer_labels(grid, runs) for grid in grids_of(layout.rules))
    take(unruled_columns(layout.rules, runs))
    if layout.shading:
        # Where every other row is shaded, each would be a grid by itself.
        take(grid for grid in grids_of(layout.shading) if len(grid.level) > 3)
        take(unruled_columns(layout.shading, runs))
    return tables


def _is_drawn_over(box: Box, artwork: Sequence[Box]) -> bool:
    """A map's grid and a chart's have large shapes across them. A table has at most ticks and icons."""
    inside = [each for each in artwork if box.grown(3).holds(*each.middle) and each.area < 0.9 * box.area]
    return sum(max(each.width, each.height) > 40 for each in inside) > 5


def _roles(rows: list[Row], texts: list[str], artwork: Sequence[Box]) -> list[Role]:
    roles = [Role.WRAPPED] * len(rows)
    for index in _unruled_rows(rows):
        roles[index] = Role.ROW
    if artwork:
        near = [box.grown(12) for box in artwork[:: len(artwork) // 300 + 1]]
        sentences = list(map(is_sentence, texts))
        labels = [
            index
            for index, row in enumerate(rows)
            # A paragraph's heading and its short last line are beside a sentence.
            if not any(sentences[max(index - 1, 0) : index + 2])
            and roles[index] is Role.WRAPPED
            and any(box.holds(*row[0].middle) for box in near)
        ]
        for index in labels if len(labels) >= _FEWEST_LABELS else ():
            roles[index] = Role.LABEL
    return roles


def _unruled_rows(rows: list[Row]) -> Iterator[int]:
    """Lines whose cells stand under each other. They keep their text, but are no running header."""
    cells = [parts_of(row) if len(row) > 1 else [] for row in rows]
    blocks, block = [], 0
    for index, parts in enumerate(cells):
        is_row = len(parts) > 2 or (len(parts) == 2 and not _MARKER.fullmatch(text_of(parts[0])))
        block += not 0 < rows[index - 1][0].base - rows[index][0].base < 2.6 * rows[index][0].size
        blocks.append(block if is_row else None)
    for key, group in groupby(range(len(rows)), key=blocks.__getitem__):
        indexes = list(group)
        if key is not None and len(indexes) >= _FEWEST_UNRULED_ROWS:
            has_figures = any(each.isdigit() for index in indexes for each in text_of(cells[index][-1]))
            if has_figures and gutters([around(r.box for r in part) for i in indexes for part in cells[i]]):
                yield from indexes
