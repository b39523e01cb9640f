"""A quantity in its text, with the words around it that say what it counts and how exact it is."""

import re
from dataclasses import dataclass

from reviewchain.review.checks.figures.quantities import COUNT, Quantity, quantities_in
from reviewchain.text.word_lists import word_list

_NO_SUBJECT = frozenset(word_list("not_what_a_figure_counts"))
_NEXT_WORD = re.compile(r"(?: ?no\b\.?| other| more|\*\*)? ?-?(?!x\b)([^\W\d_]+(?:['’-][^\W\d_]+)*)", re.I)
_MOST_WORDS = 3
_PER_PERIOD = re.compile(
    r"(?: [a-z-]+){0,4}?(?:(?: (?:an?|per|each|every) |/)(?:week(?=day))?(hour|day|week|month|year)"
    r"| (hourly|vph|daily|vpd|aadt))\b"
)
_PERIODS = {"hourly": "hour", "vph": "hour", "daily": "day", "vpd": "day", "aadt": "day"}


@dataclass(frozen=True)
class Mention:
    quantity: Quantity
    text: str

    @property
    def words(self) -> str:
        """The figure with what it counts or measures: "244 resident spaces", "2.0 m footway"."""
        end = self.quantity.end
        is_count = self.quantity.kind == COUNT
        for _ in range(_MOST_WORDS if is_count else 1):
            following = _NEXT_WORD.match(self.text, end)
            if not following or (word := following[1]).lower() in _NO_SUBJECT:
                break
            if not is_count and (word[0].isupper() or word.endswith("ed")):
                break
            end = following.end()
            if word.endswith("s") and not word.endswith(("ss", "us")):
                break
        return self.text[self.quantity.start : end]

    @property
    def noun(self) -> str:
        """ "space", for "244 resident spaces". Blank for a number that stands alone."""
        counted = self.words[self.quantity.end - self.quantity.start :]
        return counted.lower().rpartition(" ")[2].removesuffix("s")

    @property
    def period(self) -> str | None:
        """ "day", for "6,200 vehicles a day"."""
        found = _PER_PERIOD.match(self.after(60)) if self.quantity.kind == COUNT else None
        return found and (found[1] or _PERIODS[found[2]])

    def before(self, characters: int) -> str:
        return self.text[max(0, self.quantity.start - characters) : self.quantity.start].lower()

    def after(self, characters: int) -> str:
        return self.text[self.quantity.end : self.quantity.end + characters].lower()


def mentions_in(text: str) -> list[Mention]:
    return [Mention(quantity, text) for quantity in quantities_in(text)]
