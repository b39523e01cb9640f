"""Places on a page, in points. As in PDF, y runs upwards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

# a, b, c, d, e, f, as PDF writes one
Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)

# Ends a run that is broken at a hyphen, so that the next line joins it with no space. PDFium uses it too.
BROKEN = "\ufffe"


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def meets(self, other: "Box") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.bottom <= other.top and other.bottom <= self.top

    def within(self, other: "Box") -> "Box":
        """The part that both share. It has no area if they do not meet."""
        return Box(
            max(self.left, other.left),
            max(self.bottom, other.bottom),
            min(self.right, other.right),
            min(self.top, other.top),
        )

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def moved(self, matrix: Matrix) -> "Box":
        if matrix is IDENTITY:
            return self
        a, b, c, d, e, f = matrix
        corners = [(x, y) for x in (self.left, self.right) for y in (self.bottom, self.top)]
        xs = [a * x + c * y + e for x, y in corners]
        ys = [b * x + d * y + f for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


def then(first: Matrix, second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return (a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m)


@dataclass(slots=True)
class Run:
    """Characters that stand together on one baseline: a letter, a word or a whole line."""

    text: str
    left: float
    right: float
    base: float
    # Of its type
    size: float
    # In degrees anticlockwise from the page's other text. If it is not 0, `base` is only the run's middle.
    angle: int = 0

    @property
    def box(self) -> Box:
        return Box(self.left, self.base - 0.2 * self.size, self.right, self.base + 0.8 * self.size)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.base + 0.3 * self.size
