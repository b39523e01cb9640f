"""What every reader gives: a file's pages, and the files that are attached to it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from reviewchain.documents.lines import Line


class PageState(Enum):
    TEXT = auto()
    # Mostly a picture of text, or its text layer is nonsense. Its lines are any that were typed on it.
    NEEDS_RECOGNITION = auto()
    RECOGNISED = auto()
    # Only a drawing or a picture. Its lines are its labels.
    PICTURE = auto()
    BLANK = auto()
    DAMAGED = auto()


@dataclass(slots=True)
class Page:
    # From 1. A format without pages, such as Word, has one page whose number is None.
    number: int | None
    lines: list[Line]
    state: PageState = PageState.TEXT
    # It has a picture, or enough shapes to be searched for a plan.
    has_artwork: bool = False


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes = field(repr=False)


@dataclass
class Reading:
    """Scans are not yet recognised, and running headers are not yet taken out."""

    pages: list[Page]
    attachments: list[Attachment] = field(default_factory=list)
    # A review that reviewchain wrote, which is no evidence
    is_ours: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines]


def page_of(lines: list[Line], number: int | None = None) -> Page:
    return Page(number, lines, PageState.TEXT if any(line.text for line in lines) else PageState.BLANK)
