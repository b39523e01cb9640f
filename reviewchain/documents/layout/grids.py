"""From a page's straight lines to the grids that may be tables."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from reviewchain.documents.layout.geometry import Box, Run, around
from reviewchain.documents.layout.rows import Row, parts_of, rows_downwards, rows_of, text_of
from reviewchain.documents.numbering import CAPTION

# In points. Rules closer than this are one, such as the halves of a double border.
_NEAR = 3.0
SHORTEST_RULE = 6.0
# A page with more is a drawing.
_MOST_RULES = 400
_HIGHEST_HEADER = 24.0
_WIDEST_PADDING = 20.0
_NARROWEST_TABLE = 100.0
_LABEL = re.compile(r"(?=.*[A-Za-z]).{3,35}")


class Rule(NamedTuple):
    """`at` is a level rule's y, or an upright one's x."""

    at: float
    start: float
    end: float

    def spans(self, place: float, slack: float = 0) -> bool:
        return self.start - slack <= place <= self.end + slack


class Rules(NamedTuple):
    level: list[Rule]
    upright: list[Rule]


def rules_of(strokes: Sequence[Box], near: float = _NEAR) -> Rules:
    """Word draws each side of each cell by itself, so strokes that continue each other are joined."""
    level = [Rule(each.middle[1], each.left, each.right) for each in strokes if each.width >= each.height]
    upright = [Rule(each.middle[0], each.bottom, each.top) for each in strokes if each.width < each.height]
    return Rules(_joined(level, near), _joined(upright, near))


def _joined(pieces: list[Rule], near: float) -> list[Rule]:
    lines: list[list[Rule]] = []
    for piece in sorted(pieces):
        if not lines or piece.at - lines[-1][0].at > near:
            lines.append([])
        lines[-1].append(piece)
    rules = []
    for line in lines:
        at = (line[0].at + line[-1].at) / 2
        (start, end), *rest = sorted(piece[1:] for piece in line)
        for next_start, next_end in rest:
            if next_start > end + _NEAR:
                rules.append(Rule(at, start, end))
                start = next_start
            end = max(end, next_end)
        rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start >= SHORTEST_RULE]


def edges_of(shading: Sequence[Box]) -> Rules:
    """A table may show its cells by shading alone. Word shades each line inside a shaded cell again."""
    boxes = shading if len(shading) <= _MOST_RULES else []
    sides = []
    for box in boxes:
        left, bottom, right, top = box
        if not any(
            0 < each.width - box.width < _WIDEST_PADDING and each.holds(*box.middle) for each in boxes
        ):
            sides += [Box(left, y, right, y) for y in (bottom, top)]
            sides += [Box(x, bottom, x, top) for x in (left, right)]
    return rules_of(sides)


def grids_of(rules: Rules) -> list[Rules]:
    """Each set of rules that cross or touch each other, the smallest first."""
    if len(rules.level) + len(rules.upright) > _MOST_RULES:
        return []
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in rules.upright:
        level = {r for r in rules.level if r.spans(upright.at, _NEAR) and upright.spans(r.at, _NEAR)}
        uprights = [upright]
        for group in [group for group in groups if group[0] & level]:
            groups.remove(group)
            level |= group[0]
            uprights += group[1]
        if level:
            groups.append((level, uprights))
    grids = [Rules(sorted(level), sorted(uprights)) for level, uprights in groups]
    return sorted(grids, key=lambda grid: box_of(grid).area)


def box_of(grid: Rules) -> Box:
    level = [Box(start, at, end, at) for at, start, end in grid.level]
    return around(level + [Box(at, start, at, end) for at, start, end in grid.upright])


def with_outer_labels(grid: Rules, runs: Sequence[Run]) -> Rules:
    """A spreadsheet often rules its figures, and not the labels to their left."""
    box = box_of(grid)
    labels = [
        row[0].left
        for row in rows_of(runs)
        if row[0].right < box.left and box.holds(*row[-1].middle) and _LABEL.fullmatch(row[0].text)
    ]
    if len(labels) < max(2, (len(grid.level) - 1) / 2):
        return grid
    left = min(labels) - SHORTEST_RULE
    level = [rule._replace(start=left) if rule.start < box.left + _NEAR else rule for rule in grid.level]
    return Rules(level, [Rule(box.left, box.bottom, box.top), *grid.upright])


def unruled_columns(rules: Rules, runs: Sequence[Run]) -> Iterator[Rules]:
    """Tables that rule only their rows, with an upright rule put in each gutter."""
    stacks: dict[tuple[int, int], list[Rule]] = defaultdict(list)
    for rule in rules.level if len(rules.level) <= _MOST_RULES else ():
        stacks[round(rule.start / SHORTEST_RULE), round(rule.end / SHORTEST_RULE)].append(rule)
    for stack in stacks.values():
        if len(stack) < 3 or stack[0].end - stack[0].start < _NARROWEST_TABLE:
            continue
        level: list[Rule] = []
        parts: list[Box] = []
        for below, above in zip_longest(stack, stack[1:]):
            # A header may have no rule above it.
            lid = below._replace(at=min(below.at + _HIGHEST_HEADER, above.at if above else math.inf))
            for top in filter(None, (above, lid if level else None)):
                band = Box(below.start, below.at, below.end, top.at)
                rows = rows_downwards(run for run in runs if band.holds(*run.middle))
                found = [around(run.box for run in part) for row in rows for part in parts_of(row)]
                keeps_columns = len(gutters(parts + found)) >= max(len(gutters(parts)), 1)
                if gutters(found) and keeps_columns and not _is_between_tables(rows):
                    # A lid must not cut through the header's letters.
                    at = max(top.at, around(found).top + _NEAR) if top is lid else top.at
                    level = [*(level or [below]), *_between_rows(rows, below), top._replace(at=at)]
                    parts += found
                    break
            if not level or level[-1] != above:
                yield from _with_gutters(level, parts)
                level, parts = [], []


def _is_between_tables(rows: list[Row]) -> bool:
    """A caption or a short sentence may leave some of the gutters clear."""
    cells = [parts for row in rows if len(parts := parts_of(row)) > 1]
    gaps = gutters([around(run.box for run in part) for parts in cells for part in parts])
    return any(
        CAPTION.match(text := text_of(row))
        or (text.endswith(".") and any(row[0].left < x < row[-1].right for x in gaps))
        for row in rows
        if len(parts_of(row)) == 1
    )


def _between_rows(rows: list[Row], below: Rule) -> Iterator[Rule]:
    """Under its header, a table may have no rule until its foot. Each line with a label begins a row."""
    margin = min(row[0].left for row in rows)
    for upper, row in pairwise(rows if len(rows) > 2 else ()):
        parts = parts_of(row)
        if (
            len(parts) > 1
            and row[0].left < margin + 2 * row[0].size
            and not any(p[0].text[0].islower() for p in parts)
        ):
            yield below._replace(at=(upper[0].middle[1] + row[0].middle[1]) / 2)


def gutters(parts: list[Box]) -> list[float]:
    """The x of each gap that none of these crosses."""
    found, reach = [], None
    for part in sorted(parts):
        if reach is not None and part.left - reach > _NEAR:
            found.append((reach + part.left) / 2)
        reach = part.right if reach is None else max(reach, part.right)
    return found


def _with_gutters(level: list[Rule], parts: list[Box]) -> Iterator[Rules]:
    if len(level) >= 3:
        yield Rules(sorted(level), [Rule(x, level[0].at, level[-1].at) for x in gutters(parts)])
