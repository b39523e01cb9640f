"""A request's evidence as the model sees it: each text once, within the input budget."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from reviewchain.schemas.assessment import Assessment, SecondRoundAssessment
from reviewchain.schemas.earlier import Earlier
from reviewchain.schemas.picture import Picture
from reviewchain.schemas.request import Application, ContextBlock, Document
from reviewchain.schemas.source import Origin, SourceKind
from reviewchain.schemas.warning import JobWarning

EVIDENCE_TRIMMED = "evidence_trimmed"


class EvidenceSent(BaseModel):
    """What the model was sent of its request: all of it, but for these cuts."""

    # For each text that was cut, by its path in the request, the characters kept. {"evidence.7": 0} says
    # that the eighth chunk was left out, with any copies of it, and {"pictures.2": 0} the third picture.
    cuts: dict[str, NonNegativeInt] = {}
    # Of the passages as they were sent. It shows whether a request still gives the same ones.
    digest: str = ""


class OwnBlock(ContextBlock):
    """The group's notes, or a part of its earlier review. It is budgeted and numbered as context is."""

    kind: Literal["notes", "earlier"]


def kind_of_block(block: ContextBlock) -> SourceKind:
    return block.kind if isinstance(block, OwnBlock) else "context"


@dataclass(frozen=True)
class Extract:
    text: str
    is_policy: bool
    # The request's title for the chunk's document, else its file name; for policy, the policy's name.
    document: str | None = None
    document_id: str | None = None
    pages: str | None = None
    section: str | None = None
    query: str | None = None
    # The file that it was read from, and whether text recognition read it
    source_file: str | None = None
    source_sha256: str | None = None
    recognised: bool = False


@dataclass(frozen=True)
class NumberedSentence:
    """A sentence, list item or table row, which the prompt opens with its id: `[s12]` for number 12."""

    number: int
    origin: Origin
    # Which of the evidence's `extracts` holds it, or of its `context` for those kinds, and its span there
    block: int = 0
    start: int = 0
    end: int = 0


@dataclass(frozen=True)
class Evidence:
    application: Application
    extracts: list[Extract]
    # Every document of the request; where it lists none, one for each `source_file`, with no URL.
    documents: list[Document]
    # The entries of `documents` that the prompt lists
    listed_documents: list[Document]
    context: list[ContextBlock] = field(default_factory=list)
    focus_areas: list[str] = field(default_factory=list)
    warnings: list[JobWarning] = field(default_factory=list)
    positions: str | None = None
    # The request's own count, else the number of application documents that have an extract here.
    documents_analysed: int = 0
    sent: EvidenceSent = field(default_factory=EvidenceSent)
    # In the prompt's order, so that each one's number is its index. The first is the application's details.
    sentences: list[NumberedSentence] = field(default_factory=list)
    # Those that the model is shown, by their place in the request, from 1; and the rest
    pictures: dict[int, Picture] = field(default_factory=dict)
    unseen_pictures: list[Picture] = field(default_factory=list)
    # The request's own. What the model is shown of it is in `context`.
    earlier: Earlier | None = None

    @property
    def earlier_requests(self) -> list[str]:
        return self.earlier.review.recommendations if self.earlier else []

    @property
    def contract(self) -> type[Assessment]:
        """Of the structure call's reply."""
        return SecondRoundAssessment if self.earlier_requests else Assessment
