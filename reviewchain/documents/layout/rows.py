"""Runs that share a baseline, and their text."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from reviewchain.documents.layout.geometry import BROKEN, Run
from reviewchain.documents.lines import RAISED

# From left to right
Row = list[Run]

# In ems. A space is about 0.28.
WIDE_GAP = 0.9
_NARROWEST_SPACE = 0.13
RISE = 0.15
_ORDINAL = re.compile(r"st|nd|rd|th", re.IGNORECASE)


def rows_of(runs: Iterable[Run]) -> list[Row]:
    """In the order of drawing, which is nearly always the order of reading."""
    rows: list[Row] = []
    leader: Run | None = None
    for run in runs:
        if leader and level(leader, run):
            rows[-1].append(run)
            leader = run if run.size > leader.size else leader
        else:
            rows.append([run])
            leader = run
    return [sorted(row, key=attrgetter("left")) if len(row) > 1 else row for row in rows]


def rows_downwards(runs: Iterable[Run]) -> list[Row]:
    return rows_of(sorted(runs, key=lambda run: -run.base))


def level(one: Run, other: Run) -> bool:
    """Whether they are on one line, allowing for raised and lowered type."""
    small, large = (one.size, other.size) if one.size < other.size else (other.size, one.size)
    return abs(one.base - other.base) < min(0.6 * large, 0.95 * small) and not (one.angle or other.angle)


def parts_of(row: Row) -> list[Row]:
    """The row, cut at each gap that is wider than a space could be."""
    parts = [[row[0]]]
    for run in row[1:]:
        if run.left - parts[-1][-1].right > WIDE_GAP * run.size:
            parts.append([])
        parts[-1].append(run)
    return parts


def text_of(row: Row) -> str:
    """Raised digits stay raised, or the mark of note 1 would turn 24 spaces into 241."""
    if len(row) == 1:
        return row[0].text.strip()
    text = ""
    for part in parts_of(row):
        text += " "
        main = max(part, key=lambda run: (round(run.size), -run.base))
        raised = ""
        for before, run in zip([part[0], *part], part, strict=False):
            space = " " * (run.left - before.right > _NARROWEST_SPACE * max(run.size, before.size))
            if run.base - main.base > RISE * main.size:
                raised += space + run.text
            else:
                text += as_raised(raised, text) + space + run.text
                raised = ""
        text += as_raised(raised, text)
    return " ".join(text.split())


def as_raised(raised: str, before: str) -> str:
    # Note "m" after 24 is not 24 metres.
    if before[-1].isdigit() and raised.strip().isalpha() and not _ORDINAL.fullmatch(raised.strip()):
        return "°" if raised.strip() == "o" else f" ({raised.strip()})" + " " * raised.endswith(" ")
    return raised.translate(RAISED)


def paragraph_of(runs: Sequence[Run]) -> str:
    """The text of a table's cell, from the top down."""
    rows = rows_of(runs) if any(run.angle for run in runs) else rows_downwards(runs)
    return " ".join(map(text_of, rows)).replace(f"{BROKEN} ", "-").replace(BROKEN, "-")
