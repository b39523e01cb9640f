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


@dataclass(slots=True)
class Passage:
    text: str = ""
    pages: list[int] = field(default_factory=list)
    heading: str = ""
    section: str | None = None
    # Where a table or a list goes on from the passage before: its header, or the words that open it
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


def passages_of(lines: Sequence[Line], *, numbered: bool) -> list[Passage]:
    """With `numbered`, each has the policy or paragraph that it stands under, and stands under only one."""
    passages: list[Passage] = []
    numbering = Numbering()
    heading = caption = lead = ""
    last: Paragraph | None = None
    for paragraph in paragraphs_of(lines):
        shape, section = paragraph.shape, None
        if shape is Shape.FOOTNOTE:
            heading = ""
        elif numbered:
            section = numbering.section_of(
                paragraph.text,
                is_heading=shape is Shape.HEADING,
                level=paragraph.level,
                is_entry=paragraph.is_entry,
            )
        if shape is Shape.HEADING:
            heading = paragraph.text[:_LONGEST_LEAD]
        if _ends_table(paragraph):
            caption = paragraph.text if shape is Shape.CAPTION else ""
        for text, pages in _pieces(paragraph):
            if not (last and _joins(passages[-1], last.shape, paragraph, text, section)):
                continued = last and last.shape is shape and shape in (Shape.ROW, Shape.ITEM)
                passages.append(Passage(lead=lead if continued else ""))
            passage = passages[-1]
            passage.text = f"{passage.text}\n{text}" if passage.text else text
            passage.pages += [page for page in pages if page not in passage.pages]
            passage.heading = f"{heading} {caption}".strip()
            passage.section = section
            passage.in_policy = bool(section and numbering.policy)
            passage.has_body |= shape not in _TITLES or len(text) > _LONGEST_BARE_HEADING
            passage.has_rows |= shape is Shape.ROW
        lead = _lead_after(paragraph, last, lead)
        last = paragraph
    return passages


def _ends_table(paragraph: Paragraph) -> bool:
    """In a PDF, a cell of several lines looks like a short paragraph."""
    is_prose = len(paragraph.text) > _SHORTEST or NUMBERED.match(paragraph.text)
    return paragraph.shape is not Shape.ROW and bool(is_prose or paragraph.shape in _TITLES)


def _joins(passage: Passage, last: Shape, paragraph: Paragraph, text: str, section: str | None) -> bool:
    shape, size = paragraph.shape, len(passage.text)
    same_page = not paragraph.pages or paragraph.pages[0][1] in passage.pages
    if last in _TITLES and size < _SHORTEST and shape is not Shape.FOOTNOTE:
        return same_page
    if shape is Shape.FOOTNOTE:
        return last is shape and same_page and size + len(text) <= _LONGEST
    if shape in _TITLES or section != passage.section:
        return False
    if passage.text.endswith(":") and size + len(text) <= _LONGEST_SENTENCE:
        return True
    if size + len(text) > _LONGEST:
        return False
    if shape in (Shape.ROW, Shape.ITEM):
        return last is shape or (last is Shape.PROSE and same_page and size < _LONGEST / 2)
    return same_page and size < _SHORTEST / (2 if NUMBERED.match(text) else 1)


def _lead_after(paragraph: Paragraph, last: Paragraph | None, lead: str) -> str:
    """What a later row or item would need before it, if it had to stand alone."""
    text = paragraph.text
    if paragraph.shape is Shape.ROW and not (last and last.shape is Shape.ROW):
        caption = f"{last.text}\n" if last and last.shape in _TITLES else ""
        return (caption + text) if len(caption + text) <= _LONGEST_LEAD else caption.strip()[:_LONGEST_LEAD]
    if paragraph.shape in (Shape.ROW, Shape.ITEM):
        return lead
    opening = text.rpartition(". ")[2] if len(text) > _LONGEST_LEAD else text
    return opening if text.endswith(":") and len(opening) <= _LONGEST_LEAD else ""


def _pieces(paragraph: Paragraph) -> Iterator[tuple[str, list[int]]]:
    """The paragraph whole, or if it is long, in about equal parts that end at sentences."""
    text = paragraph.text
    start = 0
    if len(text) > _LONGEST:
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
