"""A place in a review, which is stored as a dotted path such as `aspects.2.detail`."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, TypeAdapter

from reviewchain.schemas.review import Aspect, Review

# The lists that have a section of their own: what an item is called within that section, and elsewhere
LISTS = {
    "follow_up": ("earlier request", "Earlier request"),
    "key_documents": ("", "Key document"),
    "policy_compliance": ("row", "Matrix row"),
    "recommendations": ("recommendation", "Recommendation"),
    "suggested_conditions": ("condition", "Condition"),
}
_NAMES = {
    "analysis": "analysis notes",
    "fallback_text": "the report",
    "policy_compliance": "matrix",
    "policy_refs": "policies cited",
    "quotes": "quote",
}


@dataclass(frozen=True)
class Where:
    steps: tuple[str | int, ...]

    @classmethod
    def parse(cls, path: str) -> Self:
        """Never fails, as a path may have been edited by hand. `get` tells whether it leads anywhere."""
        steps = path.split(".") if path else []
        return cls(tuple(int(step) if step.isdecimal() and len(step) < 10 else step for step in steps))

    def __str__(self) -> str:
        return ".".join(map(str, self.steps))

    @property
    def field(self) -> str:
        """`aspects`, in `aspects.2.detail`."""
        return str(self.steps[0]) if self.steps else ""

    @property
    def index(self) -> int | None:
        """2, in `aspects.2.detail`."""
        return self.steps[1] if len(self.steps) > 1 and isinstance(self.steps[1], int) else None

    @property
    def part(self) -> str:
        """`detail`, in `aspects.2.detail`."""
        return str(self.steps[2]) if len(self.steps) > 2 else ""

    @property
    def is_prose(self) -> bool:
        """Whether the value is markdown, and not one line of plain text."""
        return self.field == "fallback_text" or self.part in ("detail", "analysis")

    def outwards(self) -> list[Self]:
        """This place, then each that holds it, ending with the whole review, whose path is empty."""
        return [type(self)(self.steps[:length]) for length in range(len(self.steps), -1, -1)]

    def get(self, review: Review) -> Any:
        """Raises LookupError if the review has no such place."""
        value: Any = review
        for step in self.steps:
            if isinstance(step, int) and isinstance(value, list) and step < len(value):
                value = value[step]
            elif isinstance(step, str) and isinstance(value, BaseModel) and step in type(value).model_fields:
                value = getattr(value, step)
            else:
                raise LookupError(f"The review has nothing at {str(self)!r}.")
        return value

    def text_in(self, review: Review) -> str:
        """Blank if the review has no text at this place."""
        with suppress(LookupError):
            if isinstance(value := self.get(review), str):
                return value
        return ""

    def set(self, review: Review, value: object) -> Review:
        """A changed copy. Raises LookupError as `get` does, and ValidationError if the value does not fit."""
        self.get(review)
        holder = root = {"review": review.model_dump()}
        steps: list[Any] = ["review", *self.steps]
        for step in steps[:-1]:
            holder = holder[step]
        holder[steps[-1]] = TypeAdapter(Any).dump_python(value)
        return Review.model_validate(root["review"])

    def aspect(self, review: Review) -> Aspect | None:
        aspects = review.aspects or []
        is_one = self.field == "aspects" and self.index is not None and self.index < len(aspects)
        return aspects[self.index or 0] if is_one else None

    def section(self, review: Review) -> str:
        """What prints the value: `summary`, one of `LISTS`, or an aspect's name.

        A path that leads nowhere is given to the summary, so that no finding is left unprinted.
        """
        if self.field in LISTS:
            return self.field
        aspect = self.aspect(review)
        return aspect.name if aspect and self.part not in ("rating", "key_issue") else "summary"

    def within_section(self, review: Review) -> str:
        """Such as "row 3" or "the row for Junctions"; empty where the section says enough."""
        if self.field in LISTS:
            noun = LISTS[self.field][0]
            return f"{noun} {self.index + 1}" if noun and self.index is not None else ""
        if (aspect := self.aspect(review)) and self.part in ("rating", "key_issue"):
            return f"the row for {aspect.name}"
        return "the analysis notes" if aspect and self.part == "analysis" else ""

    def label(self, review: Review) -> str:
        """As a reader would name the place: "Matrix row 3" or "Junctions, key issue"."""
        if aspect := self.aspect(review):
            return aspect.name if self.part in ("", "detail") else f"{aspect.name}, {_name(self.part)}"
        if self.field in LISTS and self.index is not None:
            return f"{LISTS[self.field][1]} {self.index + 1}"
        return _name(self.field).capitalize()


def _name(step: str) -> str:
    return _NAMES.get(step, step.replace("_", " "))
