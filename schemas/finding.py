"""What the checks make of a review's words."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

FindingKind = Literal["figure", "quotation", "citation", "consistency", "damaged", "picture"]
# The `citation` findings that are about something other than a citation which was not found
DoubtCode = Literal["unknown_source", "replaced_policy"]
# How a claim passed: in a sentence that its clause names; somewhere in the evidence; or as the review's own
Basis = Literal["named", "found", "working"]


class Finding(BaseModel):
    """A doubt for a person to settle. It is open until it is accepted."""

    kind: FindingKind
    # A dotted path in `review`, such as `aspects.2.detail`
    where: str
    # The doubted words, whole, as they stand there
    text: str
    message: str
    accepted: bool = False
    # `text` is `value[start:end]` of the value at `where`. Findings stored by release 0.2 have no span.
    start: int | None = None
    end: int | None = None
    # The sentence that holds the words, by which an acceptance follows them when they move
    context: str | None = None
    code: DoubtCode | None = None

    @property
    def key(self) -> tuple[FindingKind, str, str, int | None]:
        """Tells apart the findings of one version of a review."""
        return self.kind, self.where, self.text, self.start

    def span_in(self, value: str) -> tuple[int, int] | None:
        """None if the finding has no span, or the value has been edited since so that it no longer fits."""
        if self.start is None or self.end is None or value[self.start : self.end] != self.text:
            return None
        return self.start, self.end


@dataclass(frozen=True)
class SourceSentence:
    """A sentence or table row of the evidence."""

    sentence: str
    document: str | None = None
    pages: str | None = None
    source_file: str | None = None


@dataclass(frozen=True)
class Claim:
    """Something that a check looked at. One with a `doubt` becomes a finding, with that as its message."""

    kind: FindingKind
    where: str
    text: str
    # Never a guess: the sentence that the claim's clause names, or one that holds a quotation's very words
    source: SourceSentence | None = None
    doubt: str | None = None
    # The offset of `text` in the value at `where`
    start: int = 0
    # None for a doubt
    basis: Basis | None = None
    # For the basis `working`, what to show in place of a source: "96 flats x 2 = 192 spaces"
    working: str | None = None
    code: DoubtCode | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> tuple[FindingKind, str, str, int | None]:
        """That of the finding which it would become."""
        return self.kind, self.where, self.text, self.start
