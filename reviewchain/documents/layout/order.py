"""Mending the order of drawing, where it is not the order of reading."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from reviewchain.documents.layout.geometry import Box, Run
from reviewchain.documents.layout.rows import Row, level, parts_of, rows_of, text_of

_PARAGRAPH_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,3}){1,3}\.?|\d{1,3}\.")
# A line of words that may open a paragraph, as a table's cell or a row of figures does not
_OPENING = re.compile(r"[A-Z‘“\"].*? [a-z]+ [a-z]")
_WIDEST_MARGIN_POINTS = 75
_FEWEST_COLUMN_LINES = 2
_COLUMN_WORDS = 3.5
# Longer than a bullet or a paragraph's number
_SHORTEST_COLUMN_LINE = 6
# With more, the page is a drawing, and its labels have no order.
_MOST_ROWS = 300


def in_reading_order(runs: Sequence[Run], added: Sequence[Box]) -> list[Row]:
    """`added` are the places of form fields and annotations, which are drawn after all else."""
    late: dict[Box, list[Run]] = defaultdict(list)
    printed: list[Run] = []
    for run in runs:
        box = next((box for box in added if box.holds(*run.middle)), None) if added else None
        (late[box] if box else printed).append(run)
    rows = rows_of(printed)
    if len(rows) <= _MOST_ROWS:
        rows = _by_columns(_with_strays_put_back(rows))
    labels = list(rows)
    for each in late.values():
        _insert(rows_of(each), rows, labels)
    return rows


def _with_strays_put_back(rows: list[Row]) -> list[Row]:
    """Paragraph numbers, note marks and corrections are often drawn apart from their line."""
    kept = list(rows)
    for stray in rows:
        if stray[-1].right - stray[0].left > 12 * stray[0].size:
            continue
        low, high = stray[0].base - stray[0].size, stray[0].base + stray[0].size
        for row in [row for row in kept if low < row[-1].base < high]:
            if row is not stray and level(row[-1], stray[0]) and _belongs(stray, row):
                row[:] = sorted(row + stray, key=attrgetter("left"))
                kept = [each for each in kept if each is not stray]
                break
    return kept


def _belongs(stray: Row, row: Row) -> bool:
    left, right, em = stray[0].left, stray[-1].right, row[0].size
    if 0 < row[0].left - left < _WIDEST_MARGIN_POINTS and _PARAGRAPH_NUMBER.fullmatch(text_of(stray)):
        return bool(_OPENING.match(text_of(row)))
    fills_hole = any(one.right - em < left and right < other.left + em for one, other in pairwise(row))
    return fills_hole or abs(left - row[-1].right) < em / 2


def _insert(added: list[Row], rows: list[Row], labels: list[Row]) -> None:
    """One line goes beside the label that it is level with. Any other goes under the nearest line above."""
    first = added[0][0]
    beside = [row for row in labels if abs(row[0].base - first.base) < 0.8 * row[0].size and not row[0].angle]
    if beside and len(added) == 1:
        row = min(
            beside, key=lambda row: min(abs(first.left - row[-1].right), abs(row[0].left - first.right))
        )
        value = Run(f" {text_of(added[0])} ", first.left, added[0][-1].right, row[0].base, row[0].size)
        row[:] = sorted([*row, value], key=attrgetter("left"))
    else:
        above = [(row[0].base, -at) for at, row in enumerate(rows) if row[0].base > first.base - first.size]
        at = 1 - min(above)[1] if above else 0
        rows[at:at] = added


def _by_columns(rows: list[Row]) -> list[Row]:
    """Where columns of prose were drawn row by row, each is read whole."""
    ordered: list[Row] = []
    start = 0
    while start < len(rows):
        for before, after in pairwise(parts_of(rows[start]) if len(rows[start]) > 1 else ()):
            if len(text_of(before)) < _SHORTEST_COLUMN_LINE:
                continue
            block = _block(rows, start, before[-1].right, after[0].left)
            left = [[run for run in row if run.right < after[0].left - run.size / 2] for row in block]
            right = [row[len(part) :] for row, part in zip(block, left, strict=True)]
            if _is_prose(left) and _is_prose([parts_of(row)[0] for row in right if row]):
                ordered += [row for row in left if row] + _by_columns([row for row in right if row])
                start += len(block)
                break
        else:
            ordered.append(rows[start])
            start += 1
    return ordered


def _block(rows: list[Row], start: int, gap_left: float, gap_right: float) -> list[Row]:
    """The rows from `start` downwards that leave the gutter clear."""
    em = rows[start][0].size
    gutter = gap_right - min(gap_right - gap_left, 1.6 * em) / 2
    end = start + 1
    while (
        end < len(rows)
        and -em < rows[end - 1][0].base - rows[end][0].base < 3.5 * em
        and not any(part[0].left < gutter < part[-1].right for part in parts_of(rows[end]))
    ):
        end += 1
    # A new paragraph beneath the end of the right column follows both columns.
    last = max(at for at in range(start, end) if rows[at][-1].right > gutter)
    is_new = last + 1 < end and rows[last][0].base - rows[last + 1][0].base > 1.7 * em
    return rows[start : last + 1 if is_new else end]


def _is_prose(column: list[Row]) -> bool:
    """Its lines run on into each other, as the cells of an unruled table do not."""
    rows = [row for row in column if row]
    lines = [text_of(row).split() for row in rows]
    if len(lines) < _FEWEST_COLUMN_LINES or sum(map(len, lines)) < _COLUMN_WORDS * len(lines):
        return False
    has_cells = sum(len(parts_of(row)) > 1 for row in rows) * 2 > len(rows)
    starts = [
        line[0][0] for before, line in pairwise(lines) if before and line and before[-1][-1] not in ".:"
    ]
    running_on = sum(map(str.islower, starts))
    has_stop = any("." in word for line in lines for word in line)
    return not has_cells and has_stop and running_on > 0 and running_on >= sum(map(str.isupper, starts))
