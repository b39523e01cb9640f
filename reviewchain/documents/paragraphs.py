"""Joining lines into paragraphs, and telling headings, list items and table rows from prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby, pairwise

from reviewchain.documents.lines import LAYOUT, Line, Role
from reviewchain.documents.long_tables import with_tables_joined
from reviewchain.documents.numbering import CAPTION, NUMBERED, POLICY


class Shape(Enum):
    PROSE = auto()
    HEADING = auto()
    CAPTION = auto()
    ITEM = auto()
    HEADER = auto()
    ROW = auto()
    # No sentence: perhaps a row of a table without rules
    SHORT_LINE = auto()
    LABEL = auto()
    FOOTNOTE = auto()


@dataclass(slots=True)
class Paragraph:
    text: str
    shape: Shape
    # Where in the text each page begins, as (offset, page)
    pages: list[tuple[int, int]] = field(default_factory=list)
    # Of a heading that the file marks as one
    level: int = 0
    # It begins with a policy's code, but only as an entry in a list or a table of policies.
    is_entry: bool = False
    recognised: bool = False

    def pages_between(self, start: int, end: int) -> list[int]:
        before = [page for offset, page in self.pages if offset <= start]
        return before[-1:] + [page for offset, page in self.pages if start < offset < end]


_SHAPES = {
    Role.CAPTION: Shape.CAPTION,
    Role.HEADER: Shape.HEADER,
    Role.ROW: Shape.ROW,
    Role.LABEL: Shape.LABEL,
    Role.FOOTNOTE: Shape.FOOTNOTE,
}
_ALONE = (Role.HEADING, Role.CAPTION, Role.HEADER, Role.ROW, Role.LABEL)
_ITEM = re.compile(r"[•·*+–−→✓✗☐☑☒-] |•|\(?(?:[a-z]|[ivx]{1,4})[.)] |\(?\d{1,2}\) ")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){6}\s?\d{1,4}$")
_CHAPTER = re.compile(rf"(?:\d\d? )?(?:{'|'.join(LAYOUT['parts'].split())}) \w{{1,3}}\b", re.IGNORECASE)
_ENDS_OPEN = re.compile(rf"(?:,|\b(?:{'|'.join(LAYOUT['open_endings'].split())}))$")
_CHAPTER_NUMBER = re.compile(r"^\d{1,2} (?=[A-Z])")
_DIGIT = re.compile(r"\d")
_LABELLED_FIGURE = re.compile(r"[A-Z][^:.]{2,50}: £?\d")
_HEADING_WORDS = 8
_LONGEST_HEADING = 120
# A line of prose fills at least this much of the usual width, unless it is its paragraph's last.
_FULL = 0.72
_ROW_WIDTH = 0.88
_NARROWEST = 40
_FEWEST_ENTRIES = 3


def paragraphs_of(lines: Sequence[Line]) -> list[Paragraph]:
    """Footnotes come last, so that they do not part a sentence that runs over the page."""
    lines = [line for line in lines if not (line.text[-1:].isdigit() and _CONTENTS_ENTRY.search(line.text))]
    lengths = sorted(len(line.text) for line in lines if line.role is Role.WRAPPED and line.text)
    full = max(_NARROWEST, _FULL * min(lengths[len(lengths) * 9 // 10], 110)) if lengths else 0
    body = with_tables_joined([line for line in lines if line.role is not Role.FOOTNOTE])
    footnotes = [line for line in lines if line.role is Role.FOOTNOTE]
    paragraphs = [_paragraph(group) for group in _groups([*body, Line(""), *footnotes], full)]
    for following, paragraph in pairwise(reversed(paragraphs)):
        if paragraph.shape is Shape.SHORT_LINE and _is_unmarked_heading(paragraph.text, following):
            paragraph.shape = Shape.HEADING
    for names_policy, run in groupby(paragraphs, key=_is_policy_title):
        if names_policy:
            _mark_entries(list(run))
    return paragraphs


def _is_policy_title(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= _LONGEST_HEADING and bool(POLICY.match(paragraph.text))


def _mark_entries(titles: list[Paragraph]) -> None:
    """Titles with no text between them are a list, which the first policy's own heading may follow."""
    if titles[-1].text == titles[0].text:
        titles = titles[:-1]
    if len(titles) >= _FEWEST_ENTRIES and not any(_ends_sentence(each.text) for each in titles):
        for each in titles:
            each.shape, each.is_entry = Shape.SHORT_LINE, True


def _groups(lines: Sequence[Line], full: float) -> Iterator[list[Line]]:
    group: list[Line] = []
    after_blank = False
    for line, following in pairwise([*lines, Line("")]):
        if not line.text:
            after_blank = True
            continue
        if group and (_opens_chapter(line, following) or not _goes_on(group, line, full, after_blank)):
            yield group
            group = []
        group.append(line)
        after_blank = False
    if group:
        yield group


def _opens_chapter(line: Line, following: Line) -> bool:
    """As "3 Access" does above "3.1 The site", however full the line before it is."""
    number = _CHAPTER_NUMBER.match(line.text)
    is_first = number and following.text.startswith(f"{number[0].strip()}.1 ")
    return bool(is_first) and not _ends_sentence(line.text)


def _goes_on(group: list[Line], line: Line, full: float, after_blank: bool) -> bool:
    last, text = group[-1].text, line.text
    if last == "•":
        return text != "•"
    if line.role is not group[-1].role or line.role in _ALONE or _ITEM.match(text):
        return False
    ended = _ends_sentence(last)
    if after_blank or line.role is Role.PARAGRAPH:
        # A converter makes two paragraphs of one that runs over a page.
        return not ended and len(last) > _NARROWEST and text[0].islower()
    if not ended and (text[0].islower() or _ends_open(last)):
        return True
    if NUMBERED.match(text) or POLICY.match(text) or CAPTION.match(text):
        return False
    if len(group) == 1 and not ended and (POLICY.match(last) or CAPTION.match(last)):
        return False
    if ended:
        return len(last) >= full and not _is_title(text, full)
    return len(last) >= full and not _are_rows(last, text, full)


def _are_rows(first: str, second: str, full: float) -> bool:
    """A table's row may be nearly as wide as prose, but it ends in a figure, or leaves room for a word."""
    if not second[0].isupper():
        return False
    if _LABELLED_FIGURE.match(first) and _LABELLED_FIGURE.match(second):
        return True
    if first[-1].isdigit() and _ends_open(first.rpartition(" ")[0]):
        # Prose that wraps after a number, as in "…to 31" and then "December 2025"
        return False
    had_room = len(first) + len(second.partition(" ")[0]) < full * _ROW_WIDTH / _FULL
    return first[-1].isdigit() or bool(had_room and _DIGIT.search(first) and _DIGIT.search(second))


def _ends_open(text: str) -> bool:
    return bool(_ENDS_OPEN.search(text, len(text) - 5)) and not text.endswith(("; and", "; or"))


def _ends_sentence(text: str) -> bool:
    return text.rstrip("\"'’”)").endswith((".", "!", "?", ":", ";"))


def _is_title(text: str, full: float) -> bool:
    return len(text) < full and _CHAPTER_NUMBER.sub("", text)[0].isupper() and not _ends_sentence(text)


def _paragraph(group: list[Line]) -> Paragraph:
    pages: list[tuple[int, int]] = []
    offset = 0
    for line in group:
        if line.page and not (pages and pages[-1][1] == line.page):
            pages.append((offset, line.page))
        offset += len(line.text) + 1
    text = " ".join([line.text for line in group])
    recognised = any(line.recognised for line in group)
    return Paragraph(text, _shape(text, group[0].role), pages, group[0].level, recognised=recognised)


def _shape(text: str, role: Role) -> Shape:
    if role is Role.ROW and not text.startswith("|"):
        return Shape.SHORT_LINE
    if role in _SHAPES:
        return _SHAPES[role]
    if CAPTION.match(text) and len(text) <= _LONGEST_HEADING:
        return Shape.CAPTION
    if role is Role.HEADING:
        return Shape.HEADING
    if _ITEM.match(text):
        return Shape.ITEM
    if len(text) > _LONGEST_HEADING or _ends_sentence(text):
        return Shape.PROSE
    numbered = NUMBERED.match(text)
    if POLICY.match(text) or _CHAPTER.match(text) or (numbered and not _DIGIT.search(text, numbered.end())):
        return Shape.HEADING
    return Shape.SHORT_LINE


def _is_unmarked_heading(text: str, following: Paragraph) -> bool:
    text = _CHAPTER_NUMBER.sub("", text)
    short = text.count(" ") < _HEADING_WORDS and text[0].isupper() and not _DIGIT.search(text)
    return (
        short
        and "|" not in text
        and following.shape in (Shape.PROSE, Shape.HEADING, Shape.CAPTION, Shape.HEADER, Shape.ITEM)
    )
