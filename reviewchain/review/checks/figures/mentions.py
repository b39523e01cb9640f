"""A quantity in its place: the sentence that holds it, and the words that say what it is about."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property

from reviewchain.review.checks.figures.quantities import Quantity
from reviewchain.review.checks.figures.words import terms_in

# A table that was read out of a PDF can be one endless sentence.
_REACH_CHARACTERS = 200
_FOR_EACH = re.compile(r" (?:per|each|for each|for every)\b")


@dataclass(eq=False)
class ScannedText:
    """An extract, or one text of a review."""

    text: str
    # Terms that hold for all of it, with their weights: its title, or the requirement that a note is on
    topic: Mapping[str, float] = field(default_factory=dict)
    document: str | None = None
    pages: str | None = None
    is_policy: bool = False
    # Left by `mentions_in`: the terms of the sentences with figures, and the rest of the text
    terms_read: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    @cached_property
    def terms(self) -> set[str]:
        return {*self.terms_read, *terms_in(" ".join(self.unread))}


@dataclass(eq=False, slots=True)
class Mention:
    quantity: Quantity
    passage: ScannedText
    sentence: tuple[int, int]
    # The terms of its sentence, weighted by how near they stand
    about: dict[str, float]
    # "day" for "6,200 vehicles a day"
    period: str | None = None
    heading: str = ""
    # The terms of its row's label, in a table with bars
    row: Set[str] = frozenset()
    # The term for what it counts, or for the way it measures: "space", "wide"
    thing: str | None = None
    # For the result of a declared sum, the terms of the figures that it was made from
    inputs: frozenset[str] = frozenset()
    # Where the words that name its subject end
    end: int = 0
    # For a claim: what each of its terms adds to a likeness, once `Sources` has compared it
    worths: list[tuple[str, float]] | None = None

    @property
    def words(self) -> str:
        """The figure with what it counts or measures: "244 resident spaces", "2.0 m footway"."""
        return self.passage.text[self.quantity.start : self.end or self.quantity.end]

    @property
    def is_rate(self) -> bool:
        return bool(_FOR_EACH.match(self.passage.text, self.end))

    def before(self, characters: int) -> str:
        start = self.quantity.start
        return self.passage.text[max(self.sentence[0], start - characters) : start].lower()

    def excerpt(self, reach: int = _REACH_CHARACTERS) -> str:
        """Its sentence on one line, cut at whole words where it runs on beyond `reach` characters."""
        first, last = self.sentence
        start, end = max(first, self.quantity.start - reach), min(last, self.quantity.end + reach)
        text = self.passage.text
        opening, closing = text[start : self.quantity.start], text[self.quantity.end : end]
        if start > first:
            opening = "…" + opening.partition(" ")[2]
        if end < last:
            closing = closing.rpartition(" ")[0] + "…"
        return " ".join(f"{opening}{text[self.quantity.start : self.quantity.end]}{closing}".split())


def term_for(quantity: Quantity) -> str:
    """Figures are terms too: "32 of the 36" is known by its 36."""
    return f"={round(1000 * quantity.amount)} {quantity.kind}"
