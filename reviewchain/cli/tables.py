"""Tables whose cells are never cut, folded or read as markup, and the figures in them."""

import shutil
import sys
from collections.abc import Collection, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from reviewchain.cli.output import is_terminal, printable

_GAP = 2
_FIGURES = {"Calls", "Characters", "Cost", "In", "Out", "Passages", "Run", "Time", "Tokens"}
_STYLES = {
    **dict.fromkeys(("GREEN", "completed", "ok"), "green"),
    **dict.fromkeys(("AMBER", "cancelled", "degraded", "warning"), "yellow"),
    **dict.fromkeys(("RED", "failed"), "red"),
}


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    columns = (Column(name, justify="right" if name in _FIGURES else "left") for name in headings)
    built = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        built.add_row(*(Text(_one_line(cell), style=_STYLES.get(cell, "")) for cell in row))
    return built


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]], spare: Collection[str] = ()) -> None:
    """A narrow terminal loses the `spare` columns, in their order; a pipe gets them all."""
    widths = {
        name: _GAP + max(cell_len(_one_line(cell)) for cell in column)
        for name, column in zip(headings, zip(headings, *rows, strict=True), strict=True)
    }
    if is_terminal(sys.stdout):
        for name in spare:
            if sum(widths.values()) - _GAP > shutil.get_terminal_size().columns:
                del widths[name]
    kept = [[cell for name, cell in zip(headings, row, strict=True) if name in widths] for row in rows]
    console = Console(width=sum(widths.values()), height=len(rows) + 1)
    with console.capture() as capture:
        console.print(table(list(widths), kept))
    print("\n".join(line.rstrip() for line in capture.get().splitlines()), flush=True)


def _one_line(cell: str) -> str:
    return printable(" ".join(cell.split()))


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unpriced"
    return f"${cost:,.4f}" if 0 < cost < 1 else f"${cost:,.2f}"
