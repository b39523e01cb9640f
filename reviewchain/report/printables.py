"""The values of a view that each format sets in its own way.

`printed` tells the renderer what a user's template left out, so that it can be shown by another way.
"""

from dataclasses import dataclass, field

from reviewchain.schemas.finding import FindingKind


@dataclass
class Prose:
    """Clean markdown."""

    markdown: str
    printed: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Link:
    label: str
    address: str | None


@dataclass
class Check:
    """An open finding, as the report shows it."""

    # Its place in `review.findings`, from 1, which is what `reviewchain accept` takes
    number: int
    kind: FindingKind
    where: str
    # The doubted words as a reader sees them: on one line, and without the markup of prose
    text: str
    message: str
    # Where in its section the words stand, such as "recommendation 2"; empty for prose
    place: str
    printed: bool = field(default=False, compare=False)

    @property
    def remark(self) -> str:
        """All that follows "Check:"."""
        words = self.text if not self.text or self.text[0] in '"“' else f"“{self.text}”"
        subject = " in ".join(filter(None, [words, self.place]))
        return f"{subject} — {self.message} (Finding {self.number})".removeprefix(" — ")

    def __str__(self) -> str:
        return f"Check: {self.remark}"
