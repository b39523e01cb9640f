"""An entry of `review.sources`: one clause of a review, and one thing that it was said to rest on."""

from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field

# `application` is a passage of the application's file, and `details` its reference, address and proposal.
# `notes` is what the group has seen for itself, and `earlier` its review of the last round.
# `unknown` stands for an id that the model gave and the prompt did not have.
SourceKind = Literal[
    "application", "policy", "context", "positions", "notes", "earlier", "details", "picture", "working",
    "unknown",
]  # fmt: skip

T = TypeVar("T")
# Left out of the JSON when it is null, as it is in most of a review's hundreds of sources
_IfAny = Annotated[T | None, Field(exclude_if=lambda value: value is None)]


class Origin(BaseModel):
    """A sentence or table row of the evidence, a picture or a working. It needs no prompt to be read."""

    kind: SourceKind = "application"
    # On one line, without markup. A table row keeps its bars. For a picture, its title.
    text: str
    document: str | None = None
    source_file: str | None = None
    pages: str | None = None
    source_sha256: _IfAny[str] = None
    read_by: _IfAny[Literal["ocr"]] = None
    # What the sentence stands under, one to a line: its section, heading, caption and the lead of its list
    heading: _IfAny[str] = None
    table_header: _IfAny[str] = None
    # For a working, its `id` in `review.workings`
    working: _IfAny[str] = None
    # For a picture, its place in the request's `pictures`, from 1
    picture: _IfAny[int] = None


class Anchor(BaseModel):
    """A clause, and enough to find it again after a person has edited the review."""

    # A dotted path in `review`, such as `aspects.2.detail`
    where: str
    # Exactly as it stands in that field, without the punctuation that ends it
    statement: str
    # The neighbouring words that tell it from its repeats. Null where that side does not.
    before: _IfAny[str] = None
    after: _IfAny[str] = None
    # Which repeat it is in its field, from 0, and how many that field and the rest of its list had
    occurrence: int = 0
    occurrences: int = 1


class Source(Origin, Anchor):
    pass
