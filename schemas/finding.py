"""What the checks make of a review's words."""

from collections.abc import Callable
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


class SourceSentence:
    """The sentence of the evidence that bears a claim out, or comes nearest to it.

    It may be given as a function: cutting it out is slow, and only the check sheet shows every one.
    """

    def __init__(
        self, sentence: str | Callable[[], str], document: str | None = None, pages: str | None = None
    ) -> None:
        self._sentence = sentence
        self.document = document
        self.pages = pages

    @property
    def sentence(self) -> str:
        if callable(self._sentence):
            self._sentence = self._sentence()
        return self._sentence

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SourceSentence) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def __repr__(self) -> str:
        return f"SourceSentence{self._fields()}"

    def _fields(self) -> tuple[str, str | None, str | None]:
        return self.sentence, self.document, self.pages


@dataclass(frozen=True)
class Claim:
    """Something that a check looked at. One with a `doubt` becomes a finding, with that as its message."""

    kind: FindingKind
    where: str
    text: str
    source: SourceSentence | None = None
    doubt: str | None = None
