"""Paragraphs, lists, tables and links, with the few lines of XML that python-docx leaves to its user."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, Twips
from docx.text.paragraph import Paragraph

from reviewchain.report.word.package import LIST_INDENT, LIST_LEVELS, TEXT_WIDTH
from reviewchain.text.markdown.escaping import showable

RATING_STYLES = {
    "RED": "RatingRed",
    "AMBER": "RatingAmber",
    "GREEN": "RatingGreen",
    "YES": "RatingGreen",
    "NO": "RatingRed",
}
# `showable` replaces the other characters that XML cannot hold.
_NON_CHARACTERS = re.compile("[\ufffe\uffff]")
_SPACE_AFTER_TABLE = Pt(10)


@dataclass(frozen=True)
class Span:
    """A stretch of text with one formatting."""

    text: str
    bold: bool = False
    italic: bool = False
    address: str | None = None
    style: str | None = None


Words = Sequence[Span | str]


def storable(text: str) -> str:
    return _NON_CHARACTERS.sub("\ufffd", showable(text))


def rating(word: str) -> Span:
    """The word itself is the rating. Its colour only helps."""
    return Span(word.upper(), style=RATING_STYLES[word.upper()])


class Writer:
    """Adds to the end of a document. Styles are named by their ids in word-styles.xml.j2."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._after_table = False

    def paragraph(self, *words: Span | str, style: str | None = None) -> Paragraph:
        paragraph = _filled(self.document.add_paragraph(), words, style)
        if self._after_table and not (style or "").startswith("Heading"):
            paragraph.paragraph_format.space_before = _SPACE_AFTER_TABLE
        self._after_table = False
        return paragraph

    def heading(self, text: str, level: int) -> Paragraph:
        return self.paragraph(text, style=f"Heading{level}")

    def new_list(self, *, numbered: bool, level: int = 0, start: int = 1) -> int:
        """The id for its items. Each list has its own, or Word would number on from the one before."""
        numbering = self.document.part.numbering_part.element.add_num(int(numbered))
        numbering.add_lvlOverride(min(level, LIST_LEVELS - 1)).add_startOverride(start)
        return int(numbering.numId)

    def item(self, *words: Span | str, list_id: int, numbered: bool, level: int = 0) -> Paragraph:
        paragraph = self.paragraph(*words, style="ListNumber" if numbered else "ListBullet")
        numbering = paragraph._p.get_or_add_pPr().get_or_add_numPr()
        numbering.get_or_add_ilvl().val = min(level, LIST_LEVELS - 1)
        numbering.get_or_add_numId().val = list_id
        return paragraph

    def continuation(self, *words: Span | str, level: int) -> Paragraph:
        """A further paragraph of a list's item."""
        paragraph = self.paragraph(*words, style="ListContinue")
        paragraph.paragraph_format.left_indent = Twips(LIST_INDENT * min(level + 1, LIST_LEVELS))
        return paragraph

    def table(
        self, rows: Sequence[Sequence[Words]], shares: Sequence[float], *, header: bool = True
    ) -> list[list[Paragraph]]:
        """Each cell's paragraph. `shares` are the columns' relative widths."""
        if self._after_table:
            self.paragraph()  # Word joins tables that touch.
        table = self.document.add_table(0, len(shares))
        table._tbl.tblStyle_val = "ReviewTable"
        table.autofit = False
        look = table._tbl.tblPr.find(qn("w:tblLook"))
        look.attrib.clear()
        look.attrib.update({qn("w:val"): "0020" if header else "0000", qn("w:firstRow"): str(int(header))})
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Twips(int(TEXT_WIDTH * share / sum(shares)))
        cells = []
        for number, texts in enumerate(rows):
            row, is_header = table.add_row(), header and number == 0
            flags = ("w:cantSplit", "w:tblHeader") if is_header else ("w:cantSplit",)
            row._tr.get_or_add_trPr().extend(map(OxmlElement, flags))
            style = "TableHeading" if is_header else "TableText"
            cells.append([_filled(c.paragraphs[0], t, style) for c, t in zip(row.cells, texts, strict=True)])
        self._after_table = True
        return cells

    def footer(self, text: str) -> None:
        paragraph = _filled(self.document.sections[0].footer.paragraphs[0], [text], "Footer")
        for label, instruction in (("\tPage ", "PAGE"), (" of ", "NUMPAGES")):
            paragraph.add_run(label)
            field = OxmlElement("w:fldSimple", {qn("w:instr"): instruction})
            field.append(paragraph.add_run("1")._r)
            paragraph._p.append(field)


def _filled(paragraph: Paragraph, words: Iterable[Span | str], style: str | None) -> Paragraph:
    if style:
        paragraph._p.style = style
    for word in words:
        span = Span(word) if isinstance(word, str) else word
        if not span.text:
            continue
        run = paragraph.add_run(storable(span.text))
        if span.bold or span.italic:
            run.bold, run.italic = span.bold or None, span.italic or None
        if span.address or span.style:
            run._r.style = span.style or "Hyperlink"
        if span.address:
            key = paragraph.part.relate_to(span.address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            link = OxmlElement("w:hyperlink", {qn("r:id"): key})
            link.append(run._r)
            paragraph._p.append(link)
    return paragraph
