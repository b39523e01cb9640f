"""What the checks make of a review's words."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

FindingKind = Literal["figure", "quotation", "citation", "consistency", "damaged"]


class Finding(BaseModel):
    """A doubt for a person to settle. It is open until it is accepted."""

    kind: FindingKind
    # A dotted path in `review`, such as `aspects.2.detail`
    where: str
    # The doubted words, whole, as they stand there
    text: str
    message: str
    accepted: bool = False

    @property
    def key(self) -> tuple[FindingKind, str, str]:
        """An acceptance holds while this is unchanged."""
        return self.kind, self.where, self.text


@dataclass(frozen=True)
class Source:
    """The sentence of the evidence that bears a claim out, or comes nearest to it."""

    sentence: str
    document: str | None = None
    pages: str | None = None


@dataclass(frozen=True)
class Claim:
    """Something that a check looked at. One with a `doubt` becomes a finding, with that as its message."""

    kind: FindingKind
    where: str
    text: str
    source: Source | None = None
    doubt: str | None = None
