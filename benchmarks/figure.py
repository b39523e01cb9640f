"""One row of the benchmark's table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    measure: str
    ours: str
    beside: str
    target: str
    met: bool

    def row(self) -> str:
        cells = (self.measure, self.ours, self.beside, self.target, "yes" if self.met else "NO")
        return f"| {' | '.join(cells)} |"


HEADER = "| Measure | reviewchain | Beside | Target | Met |\n|---|---|---|---|---|"
