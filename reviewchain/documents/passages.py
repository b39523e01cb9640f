"""Cutting a document into passages that can be ranked, and understood, on their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from reviewchain.documents.lines import Line
from reviewchain.documents.numbering import NUMBERED, Numbering
from reviewchain.documents.paragraphs import Paragraph, Shape, paragraphs_of
from reviewchain.text.sentences import split_sentences

# In characters. Short passages waste little of the request, but one sentence alone often misleads.
_SHORTEST = 250
_LONGEST = 800
_LONGEST_SENTENCE = 1_500
_LONGEST_LEAD = 300
_LONGEST_BARE_HEADING = 50
_TITLES = (Shape.HEADING, Shape.CAPTION)
_ROWS = (Shape.HEADER, Shape.ROW, Shape.SHORT_LINE)
_LISTED = (*_ROWS, Shape.ITEM)
_MOST_HEADINGS = 3
# A heading whose level the file does not give stands under all the others.
_LOWEST_LEVEL = 10


@dataclass(slots=True)
class Passage:
    text: str = ""
    pages: list[int] = field(default_factory=list)
    # The nearest heading and the table's caption, for ranking
    heading: str = ""
    section: str | None = None
    # What it stands under and does not hold: headings, a table's caption and header, a list's opening
    lead: str = ""
    has_rows: bool = False
    in_policy: bool = False
    # False for short headings alone, as at the foot of a page
    has_body: bool = False
    # Some of it was recognised from a scan.
    recognised: bool = False
    # It is the labels of a drawing.
    is_labels: bool = False

    @property
    def with_lead(self) -> str:
        return f"{self.lead}\n[…]\n{self.text}" if self.lead else self.text


class _Place:
    """What the text stands under, at one point of a document."""

    def __init__(self) -> None:
        self._headings: list[Paragraph] = []
        self._caption = ""
        # A table's header, or the words that open a list
        self._opening = ""
        self._last: Paragraph | None = None

    def enter(self, paragraph: Paragraph) -> None:
        shape, last = paragraph.shape, self._last
        if shape is Shape.HEADING:
            # Of two such headings in a row, as "Highway Authority" and "Access", the first holds the second.
            is_second = last and last.shape is Shape.HEADING and not (last.level or paragraph.level)
            level = paragraph.level or _LOWEST_LEVEL
            outer = [each for each in self._headings if (each.level or _LOWEST_LEVEL) < level]
            self._headings = [*outer, *([last] if last and is_second else []), paragraph]
        is_next_table = shape is Shape.HEADER and last and last.shape in (Shape.HEADER, Shape.ROW)
        if is_next_table or _ends_table(paragraph, last):
            self._caption = paragraph.text[:_LONGEST_LEAD] if shape is Shape.CAPTION else ""
        has_left_grid = last and last.shape is Shape.ROW and shape is not Shape.ROW
        if shape not in _LISTED or shape is Shape.HEADER or has_left_grid:
            self._opening = ""

    def leave(self, paragraph: Paragraph) -> None:
        text, shape, last = paragraph.text, paragraph.shape, self._last
        if shape is Shape.HEADER:
            self._opening = text[:_LONGEST_SENTENCE]
        elif shape is Shape.SHORT_LINE and not (last and last.shape is shape):
            self._opening = text
        elif shape is Shape.PROSE:
            opening = text.rpartition(". ")[2] if len(text) > _LONGEST_LEAD else text
            self._opening = opening if text.endswith(":") and len(opening) <= _LONGEST_LEAD else ""
        self._last = paragraph

    @property
    def heading(self) -> str:
        return " ".join([*(each.text[:_LONGEST_LEAD] for each in self._headings[-1:]), self._caption]).strip()

    def lead_of(self, paragraph: Paragraph) -> str:
        headings = [each.text[:_LONGEST_LEAD] for each in self._headings if each is not paragraph]
        more = [self._caption, self._opening] if paragraph.shape in _LISTED else []
        return "\n".join(filter(None, [*headings[-_MOST_HEADINGS:], *more]))


def passages_of(lines: Sequence[Line], *, numbered: bool) -> list[Passage]:
    """With `numbered`, each has the policy or paragraph that it stands under, and stands under only one."""
    passages: list[Passage] = []
    numbering, place = Numbering(), _Place()
    last: Paragraph | None = None
    for paragraph in paragraphs_of(lines):
        shape, section = paragraph.shape, None
        if numbered and shape not in (Shape.FOOTNOTE, Shape.LABEL):
            section = numbering.section_of(
                paragraph.text,
                is_heading=shape is Shape.HEADING,
                level=paragraph.level,
                is_entry=paragraph.is_entry,
            )
        # Footnotes and drawings stand under no heading, and end no section.
        here = _Place() if shape in (Shape.FOOTNOTE, Shape.LABEL) else place
        here.enter(paragraph)
        for text, pages in _pieces(paragraph):
            if not (last and _joins(passages[-1], last.shape, paragraph, text, section)):
                passages.append(Passage(lead=here.lead_of(paragraph), is_labels=shape is Shape.LABEL))
            passage = passages[-1]
            passage.text = f"{passage.text}\n{text}" if passage.text else text
            passage.pages += [page for page in pages if page not in passage.pages]
            passage.heading = here.heading
            passage.section = section
            passage.in_policy = bool(section and numbering.policy)
            passage.has_body |= shape not in _TITLES or len(text) > _LONGEST_BARE_HEADING
            passage.has_rows |= shape in _ROWS
            passage.recognised |= paragraph.recognised
            last = paragraph
        here.leave(paragraph)
    return passages


def _ends_table(paragraph: Paragraph, last: Paragraph | None) -> bool:
    """In a PDF's table without rules, a cell of several lines looks like a short paragraph."""
    is_prose = len(paragraph.text) > _SHORTEST or NUMBERED.match(paragraph.text)
    if last and last.shape is Shape.ROW:
        return paragraph.shape is not Shape.ROW
    return paragraph.shape not in _ROWS and bool(is_prose or paragraph.shape in _TITLES)


def _joins(passage: Passage, last: Shape, paragraph: Paragraph, text: str, section: str | None) -> bool:
    shape, size = paragraph.shape, len(passage.text)
    same_page = not paragraph.pages or paragraph.pages[0][1] in passage.pages
    if {shape, last} & {Shape.FOOTNOTE, Shape.LABEL}:
        return last is shape and same_page and size + len(text) <= _LONGEST
    if last in _TITLES and size < _SHORTEST:
        return same_page
    if shape in _TITLES or section != passage.section:
        return False
    if last is Shape.HEADER and shape is Shape.ROW:
        return True
    if passage.text.endswith(":") and size + len(text) <= _LONGEST_SENTENCE:
        return True
    if size + len(text) > _LONGEST or (shape is Shape.ROW and not same_page):
        return False
    if shape in _LISTED:
        return last is shape or (last is Shape.PROSE and same_page and size < _LONGEST / 2)
    return same_page and size < _SHORTEST / (2 if NUMBERED.match(text) else 1)


def _pieces(paragraph: Paragraph) -> Iterator[tuple[str, list[int]]]:
    """The paragraph whole, or if it is long, in about equal parts that end at sentences."""
    text = paragraph.text
    start = 0
    # A row that is cut loses its columns, so only a very long one is.
    if len(text) > (2 * _LONGEST_SENTENCE if paragraph.shape in _ROWS else _LONGEST):
        size = len(text) / -(-len(text) // _LONGEST)
        for end in _sentence_ends(text):
            if end - start >= size * 0.8 and len(text) - end >= _SHORTEST / 2:
                yield text[start:end].strip(), paragraph.pages_between(start + bool(start), end)
                start = end
    yield text[start:].strip(), paragraph.pages_between(start + bool(start), len(text))


def _sentence_ends(text: str) -> Iterator[int]:
    """A "sentence" longer than any real one, such as a drawing's labels, is cut between words."""
    start = 0
    for sentence in split_sentences(text, "en"):
        while sentence.end - start > _LONGEST_SENTENCE:
            space = text.rfind(" ", start + _SHORTEST, start + _LONGEST)
            start = space if space > 0 else start + _LONGEST
            yield start
        start = sentence.end
        yield start
