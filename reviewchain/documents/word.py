"""The paragraphs and table rows of a Word file, with its tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from reviewchain.documents.lines import RAISED, Line, Role, clean, row_of
from reviewchain.documents.unread import Reason, Unreadable

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
_MARKS = {_PARAGRAPH: " ", qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
# Second copies of text (a text box for older programs, the old place of moved text), and deleted rows
_NOT_SHOWN = ".//*[local-name()='Fallback'] | .//w:moveFrom | .//w:tr[w:trPr/w:del]"


def read_word(path: Path) -> list[Line]:
    try:
        with zipfile.ZipFile(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
        xml_size = sum(size for name, size in sizes.items() if name.endswith(".xml"))
        if xml_size > MAX_TEXT_BYTES or sum(sizes.values()) > MAX_FILE_BYTES:
            raise Unreadable(Reason.TOO_LARGE)
        document = docx.Document(str(path))
        # A style's id is in the author's language, and its name in English.
        levels = {f"Heading {level}": level for level in range(1, 10)}
        headings = {each.style_id: levels[each.name] for each in document.styles if each.name in levels}
        body = document.element.body
        for hidden in body.xpath(_NOT_SHOWN):
            hidden.getparent().remove(hidden)
        for raised in body.xpath(".//w:r[w:rPr/w:vertAlign/@w:val='superscript']/w:t"):
            raised.text = (raised.text or "").translate(RAISED)
    except Unreadable:
        raise
    except Exception:
        # The ZIP, zlib and XML libraries each have errors of their own for a damaged file.
        raise Unreadable(Reason.DAMAGED) from None
    return list(_lines(body, headings))


def _lines(parent: Any, headings: dict[str, int]) -> Iterator[Line]:
    """python-docx's own `.text` would drop insertions, content controls and nested tables."""
    for element in parent:
        if element.tag == _PARAGRAPH:
            is_item = element.pPr is not None and (
                element.pPr.numPr is not None or "Bullet" in (element.style or "")
            )
            if (text := _text(element)) and element.style in headings:
                yield Line(text, Role.HEADING, level=headings[element.style])
            elif text:
                yield Line("• " * is_item + text, Role.PARAGRAPH)
        elif element.tag == _ROW:
            cells = [cell for cell in element.iter(_CELL) if next(cell.iterancestors(_ROW)) is element]
            if len(cells) == 1:
                # A box around a policy or a summary
                yield from _lines(cells[0], headings)
            else:
                yield row_of([text for cell in cells for text in [_text(cell)] + [""] * (cell.grid_span - 1)])
        else:
            yield from _lines(element, headings)
            if element.tag == _TABLE:
                yield Line("")


def _text(element: Any) -> str:
    return clean("".join(_MARKS.get(each.tag) or each.text or "" for each in element.iter(_TEXT, *_MARKS)))
