"""A picture that was found, before it is drawn."""

from dataclasses import dataclass

from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.plans.signs import Verdict, judge_title

# A plan with fewer typed words than this may have others that are drawn or scanned.
_FEWEST_WORDS = 25


@dataclass(frozen=True)
class Words:
    """What is written on and around a picture, the most telling first."""

    caption: str = ""
    labels: str = ""
    heading: str = ""
    nearby: str = ""


@dataclass(frozen=True)
class Plan:
    """A whole sheet, or the part of a page that holds its plans."""

    # From 1. None in a Word file.
    page: int | None
    words: Words
    verdict: Verdict
    # In points on the upright page, or in pixels in a picture file
    box: Box
    is_sheet: bool
    # The pixels for each unit of `box` at which its smallest lettering can be read
    scale: float = 1
    # The quarter turns clockwise that set a PDF's page upright
    turns: int = 0
    # In a Word file: the picture's name, and its number from 1
    member: str = ""
    ordinal: int | None = None
    # A digest, equal for a picture that is pasted in twice
    likeness: str = ""

    @property
    def title(self) -> str:
        return self.words.caption or self.words.heading

    @property
    def place(self) -> int | None:
        """What follows the # in `--include FILE#PAGE`."""
        return self.page or self.ordinal

    @property
    def is_unlabelled(self) -> bool:
        has_words = (
            len(self.words.labels.split()) >= _FEWEST_WORDS or judge_title(self.words.caption).is_clear
        )
        return not has_words and not self.verdict.refusal


@dataclass(frozen=True)
class PageToSearch:
    number: int | None
    text: str
    # The file's title, if that is a drawing's
    drawing_title: str
    is_only_page: bool
    # The last words of the page before, and any caption with which the next page opens
    before: str
    caption_after: str
    # The user wants it, even if no figure is found on it.
    is_asked_for: bool
