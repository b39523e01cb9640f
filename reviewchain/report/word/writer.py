"""Paragraphs, lists, tables and links, with the few lines of XML that python-docx leaves to its user."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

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
    "NOT SHOWN": "RatingNeutral",
    "JUSTIFIED": "RatingNeutral",
}
# `showable` replaces the other characters that XML cannot hold.
_NON_CHARACTERS = re.compile("[\ufffe\uffff]")
_SPACE_AFTER_TABLE = Pt(10)
_SERVER = re.compile(r"https?://(?:[^/?#@]*@)?[^/?#@:]+(?::\d{0,5})?(?:[/?#]|$)", re.IGNORECASE)
_URI_MARKS = "%/:?@!$&'()*+,;="
_BARE_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
# In twentieths of a point. The letters' widths allow for a wide font, as a reader may not have Calibri.
_CELL_MARGINS, _WIDE_LETTER, _LETTER = 160, 190, 135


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
        for column, width in zip(table.columns, _widths(rows, shares, header), strict=True):
            column.width = Twips(width)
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


def _widths(rows: Sequence[Sequence[Words]], shares: Sequence[float], header: bool) -> list[int]:
    """By `shares`, but a column is widened so that no heading word breaks, nor a rating such as "AMBER"."""
    least = []
    for column in zip(*rows, strict=True):
        heading = "".join(_span(each).text for each in column[0]) if header else ""
        ratings = [each.text for cell in column for each in map(_span, cell) if each.style]
        least.append(_CELL_MARGINS + max(map(_width_of, ["", *heading.split(), *ratings])))
    spare = TEXT_WIDTH - sum(least)
    if spare <= 0:
        return [TEXT_WIDTH * each // sum(least) for each in least]
    wanted = [
        max(TEXT_WIDTH * share / sum(shares) - each, 0) for share, each in zip(shares, least, strict=True)
    ]
    return [each + int(spare * more / sum(wanted)) for each, more in zip(least, wanted, strict=True)]


def _width_of(text: str) -> int:
    return sum(_WIDE_LETTER if letter.isupper() or letter in "mw%" else _LETTER for letter in text)


def _link_target(address: str | None) -> str | None:
    """The address as a valid URI, which Word requires. None if its host or port is past mending."""
    if not address or not _SERVER.match(address):
        return None
    page, mark, fragment = _BARE_PERCENT.sub("%25", address).partition("#")
    return quote(page, safe=_URI_MARKS) + mark + quote(fragment, safe=_URI_MARKS)


def _span(word: Span | str) -> Span:
    return Span(word) if isinstance(word, str) else word


def _filled(paragraph: Paragraph, words: Iterable[Span | str], style: str | None) -> Paragraph:
    if style:
        paragraph._p.style = style
    for span in map(_span, words):
        if not span.text:
            continue
        run = paragraph.add_run(storable(span.text))
        if span.bold or span.italic:
            run.bold, run.italic = span.bold or None, span.italic or None
        target = _link_target(span.address)
        if target or span.style:
            run._r.style = span.style or "Hyperlink"
        if target:
            key = paragraph.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            link = OxmlElement("w:hyperlink", {qn("r:id"): key})
            link.append(run._r)
            paragraph._p.append(link)
    return paragraph
