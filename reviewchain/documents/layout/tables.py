"""Putting each run in its cell of a grid, and telling a table from a frame, a chart or a plan."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from reviewchain.documents.grid import Cell
from reviewchain.documents.layout.geometry import Box, Run, around
from reviewchain.documents.layout.grids import SHORTEST_RULE, Rule, Rules, box_of
from reviewchain.documents.layout.rows import Row, paragraph_of, parts_of, rows_downwards

_LEAST_FILLED = 0.15
# A table's row is about as high as its text. A room on a plan is many times higher than its label.
_MOST_SLACK = 5
_MOST_LINES_ACROSS = 25

# Row and column. Rows count upwards.
_Place = tuple[int, int]


@dataclass(frozen=True)
class Table:
    box: Box
    cells: list[list[Cell]]
    runs: list[Run]


def cell_boxes(grid: Rules) -> list[Box]:
    """Each cell's box, or none if the grid cannot be a table."""
    xs, ys, owners = _frame(grid)
    return [
        around(Box(xs[column], ys[row], xs[column + 1], ys[row + 1]) for row, column in places)
        for places in _cells(owners).values()
    ]


def table_in(grid: Rules, runs: Sequence[Run]) -> Table | None:
    xs, ys, owners = _frame(grid)
    if not owners:
        return None
    box = box_of(grid)
    inside = [run for run in runs if box.holds(*run.middle)]
    held: dict[_Place, list[Run]] = defaultdict(list)
    for run in inside:
        x, y = run.middle
        held[owners[_between(ys, y), _between(xs, x)]].append(run)
    for owner, places in _cells(owners).items():
        if len(places) > 1 and owner in held:
            _divide(places, owners, held, xs, ys)
    if not _is_table(owners, held, ys):
        return None
    cells = {owner: Cell(paragraph_of(held.get(owner, []))) for owner in set(owners.values())}
    rows: list[list[Cell]] = []
    for row in reversed(range(len(ys) - 1)):
        places = [owners[row, column] for column in range(len(xs) - 1)]
        runs_by_cell = [held.get(place, []) if place == (row, at) else [] for at, place in enumerate(places)]
        is_own = all(place[0] == row or place not in held for place in places)
        if is_own and _has_unruled_rows([runs for runs in runs_by_cell if runs]):
            rows += _unruled_rows(runs_by_cell)
        else:
            rows.append([cells[place] for place in places])
    return Table(box, rows, inside)


def _frame(grid: Rules) -> tuple[list[float], list[float], dict[_Place, _Place]]:
    """The edges of its columns and of its rows, and the owner of each place."""
    box = box_of(grid)
    xs = _edges(grid.upright, box.left, box.right)
    # An underline or a strike may touch a cell's side, but does not reach the other.
    across = [r for r in grid.level if any(r.spans(a, 4) and r.spans(b, 4) for a, b in pairwise(xs))]
    ys = _edges(across, box.bottom, box.top) if across else []
    owners = _owners(grid, xs, ys) if len(xs) > 2 else {}
    return xs, ys, owners if _all_oblong(owners) else {}


def _edges(rules: list[Rule], first: float, last: float) -> list[float]:
    """A table may be open at its sides."""
    edges = sorted({rule.at for rule in rules})
    return [first] * (edges[0] - first > SHORTEST_RULE) + edges + [last] * (last - edges[-1] > SHORTEST_RULE)


def _between(edges: list[float], at: float) -> int:
    return min(max(bisect(edges, at) - 1, 0), len(edges) - 2)


def _owners(grid: Rules, xs: list[float], ys: list[float]) -> dict[_Place, _Place]:
    """For each place, the top left place of the cell that it is part of."""
    level, upright = defaultdict(list), defaultdict(list)
    for rule in grid.level:
        level[rule.at].append(rule)
    for rule in grid.upright:
        upright[rule.at].append(rule)
    owners: dict[_Place, _Place] = {}
    for row, (bottom, top) in reversed(list(enumerate(pairwise(ys)))):
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(rule.spans((bottom + top) / 2) for rule in upright[left]):
                owners[row, column] = owners[row, column - 1]
            elif (row + 1, column) in owners and not any(r.spans((left + right) / 2) for r in level[top]):
                owners[row, column] = owners[row + 1, column]
            else:
                owners[row, column] = row, column
    return owners


def _cells(owners: dict[_Place, _Place]) -> dict[_Place, list[_Place]]:
    cells = defaultdict(list)
    for place, owner in owners.items():
        cells[owner].append(place)
    return cells


def _all_oblong(owners: dict[_Place, _Place]) -> bool:
    """A plan's walls enclose shapes of every kind. One in ten is allowed for a table's missing rule."""
    cells = _cells(owners).values()
    odd = sum(len(each) != len({r for r, _ in each}) * len({c for _, c in each}) for each in cells)
    return odd <= len(cells) // 10


def _divide(
    places: list[_Place],
    owners: dict[_Place, _Place],
    held: dict[_Place, list[Run]],
    xs: list[float],
    ys: list[float],
) -> None:
    """A cell that looks merged may hold the texts of several that only lack their rules."""
    top, left = owners[places[0]]

    def columns(part: Row) -> range:
        return range(_between(xs, part[0].left + 1), _between(xs, part[-1].right - 1) + 1)

    lines = rows_downwards(held[top, left])
    spans = [[columns(part) for part in parts_of(line)] for line in lines]
    texts = [paragraph_of(line) for line in lines]
    by_column = any(len(set(line)) > 1 and max(map(len, line)) == 1 for line in spans) or (
        sum(map(_is_figure, texts)) > 2 and all(len(span) == 1 for line in spans for span in line)
    )
    by_row = len(lines) == len({_between(ys, line[0].middle[1]) for line in lines}) > 1 and (
        all(map(_is_figure, texts)) or (len(lines) > 2 and not any(text[:1].islower() for text in texts))
    )
    if not (by_row or by_column):
        return
    del held[top, left]
    owners |= {
        (row, column): (row if by_row else top, column if by_column else left) for row, column in places
    }
    for part in (part for line in lines for part in parts_of(line)):
        row, span = _between(ys, part[0].middle[1]), columns(part) or [left]
        # A heading over two columns belongs to both. A figure must not be counted twice.
        for owner in {owners[row, column] for column in (span[:1] if part[0].text[0].isdigit() else span)}:
            held[owner] += part


def _is_table(owners: dict[_Place, _Place], held: dict[_Place, list[Run]], ys: list[float]) -> bool:
    if len({column for _, column in held}) < 2 or len(held) < _LEAST_FILLED * len(set(owners.values())):
        return False
    text_heights: dict[int, float] = defaultdict(float)
    columns = len(owners) // (len(ys) - 1)
    for owner, runs in held.items():
        # A frame with a title block beneath it holds a whole page.
        if (
            owners[owner[0], 0] == owners[owner[0], columns - 1]
            and len(rows_downwards(runs)) > _MOST_LINES_ACROSS
        ):
            return False
        text_heights[owner[0]] = max(text_heights[owner[0]], around(run.box for run in runs).height)
    slack = median((ys[row + 1] - ys[row]) / height for row, height in text_heights.items())
    # Numbered parking bays have no words.
    has_words = any(character.isalpha() for runs in held.values() for run in runs for character in run.text)
    # One row may be the last of a table from the page before, or a letterhead between two lines.
    return has_words and slack <= _MOST_SLACK and (len(text_heights) > 1 or len(ys) == 2)


def _has_unruled_rows(cells: list[list[Run]]) -> bool:
    """Some tables rule only their columns. A cell of several lines, each a bare figure, gives them away."""
    lines = [[paragraph_of(row) for row in rows_downwards(cell)] for cell in cells]
    return any(
        1 < len(each) <= len(lines[0])
        and (all(map(_is_figure, each)) or (len(each) > 2 and all(text[0].isdigit() for text in each)))
        for each in lines[1:]
    )


def _is_figure(text: str) -> bool:
    return text[:1].isdigit() and sum(map(str.isalpha, text)) <= 1 and " " not in text


def _unruled_rows(cells: list[list[Run]]) -> Iterator[list[Cell]]:
    """A line of nothing but the rest of a wrapped cell belongs to the row above."""
    rows: list[Row] = []
    for line in rows_downwards(run for cell in cells for run in cell):
        if rows and all(part[0].text[0].islower() for part in parts_of(line)):
            rows[-1] += line
        else:
            rows.append(line)
    for row in rows:
        yield [Cell(paragraph_of([run for run in cell if run in row])) for cell in cells]
