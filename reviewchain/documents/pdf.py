"""The lines of a PDF, page by page."""

import re
import threading
from collections.abc import Callable
from contextlib import closing
from ctypes import c_double
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from reviewchain.documents.limits import MAX_FILE_PAGES, MAX_TEXT_BYTES
from reviewchain.documents.lines import Line, Role, clean
from reviewchain.documents.unread import Reason, Unreadable

# PDFium crashes if two threads use it, even on different files.
_PDFIUM = threading.Lock()
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_FOOTNOTE = re.compile(r"\n(\d{1,3})(\.)? ?(?=[A-Z‘“(]|http|www)")
_NUMBER_ALONE = re.compile(r"\n(\d{1,2}(?:\.\d{1,3}){1,3}\.?|\d{1,3}\.) ?(?=\r)")
# A line of words that may open a paragraph, as a table's cell or a row of figures does not
_OPENING = re.compile(r"\n[A-Z‘“\"][^\r\n]*? [a-z]+ [a-z]")
_UNIT = re.compile(r"[\d\s/]m[23]")
# PDFium may break the line around raised text: 25 m², the 85th percentile, a mark before a full stop.
_BREAK_AT_RAISED = re.compile(
    r"\r\n(?:(?<=[\d ]m\r\n)(?=[23](?![\w.]))|(?<=\d\r\n)(?=th\b)|(?=[.,;)]\s)|(?<=[\dh]\r\n)(?= \S))"
)
# It joins a word that is broken over two lines, and puts one of these for the hyphen.
_HYPHEN = re.compile("[\ufffe\x02]")
_MOST_FOOTNOTES = 12
_RAISED_POINTS = 1.5
_WIDEST_MARGIN_POINTS = 75

# By its index in a page's text, what a character is replaced with
_Edits = dict[int, str]


class _Point(NamedTuple):
    x: float
    y: float


def read_pdf(path: Path, on_page: Callable[[int, int], None]) -> list[list[Line]]:
    """`on_page` is told the page's number and the number of pages."""
    pages, size = [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(path)) as document:
            count = len(document)
            for number in range(1, count + 1):
                if count > MAX_FILE_PAGES or size > MAX_TEXT_BYTES:
                    raise Unreadable(Reason.TOO_LARGE)
                on_page(number, count)
                pages.append(_page_lines(document, number))
                size += sum(len(line.text) for line in pages[-1])
    except pypdfium2.PdfiumError as error:
        raise Unreadable(Reason.PASSWORD if error.err_code in _LOCKED else Reason.DAMAGED) from None
    return pages


def _page_lines(document: pypdfium2.PdfDocument, number: int) -> list[Line]:
    try:
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as text_page:
            body, footnotes = _body_and_footnotes(text_page)
    except pypdfium2.PdfiumError:
        # One damaged page counts as one without text.
        return []
    return [
        Line(cleaned, role, number)
        for text, role in ((body, Role.WRAPPED), (footnotes, Role.FOOTNOTE))
        for line in _BREAK_AT_RAISED.sub("", _HYPHEN.sub("-", text)).splitlines()
        if (cleaned := clean(line))
    ]


def _body_and_footnotes(text_page: pypdfium2.PdfTextPage) -> tuple[str, str]:
    text: str = text_page.get_text_range()
    body_end, edits = _footnote_marks(text_page, text)
    edits |= _margin_numbers(text_page, text)
    if not edits:
        return text, ""
    characters = list(text)
    for index, replacement in edits.items():
        characters[index] = replacement
    return "".join(characters[:body_end]), "".join(characters[body_end:])


def _footnote_marks(text_page: pypdfium2.PdfTextPage, text: str) -> tuple[int, _Edits]:
    """Where the footnotes begin, and their marks taken out: footnote 3 would turn 24 spaces into 243."""
    edits: _Edits = {}
    body_end = len(text)
    for footnote in list(_FOOTNOTE.finditer(text))[-_MOST_FOOTNOTES:]:
        digits = footnote[1]
        start = text.find(digits, 1, footnote.start())
        while start > 0:
            end = start + len(digits)
            if (
                _may_be_mark(text, start, end)
                and _origin(text_page, start).y > _origin(text_page, start - 1).y + _RAISED_POINTS
                # "20. The" opens a numbered paragraph, unless it is in smaller type.
                and (not footnote[2] or _size(text_page, footnote.end()) < _size(text_page, start - 1))
            ):
                edits |= dict.fromkeys(range(start, end), "")
                body_end = min(body_end, footnote.start())
                break
            start = text.find(digits, end, footnote.start())
    return body_end, edits


def _margin_numbers(text_page: pypdfium2.PdfTextPage, text: str) -> _Edits:
    """Some programs draw a page's paragraph numbers apart from its text. Each goes back to its line."""
    numbers = list(_NUMBER_ALONE.finditer(f"\n{text}\r"))
    openings = list(_OPENING.finditer(f"\n{text}")) if numbers else []
    lines = {round((at := _origin(text_page, each.start())).y): (at.x, each.start()) for each in openings}
    edits: _Edits = {}
    for number in numbers if lines else ():
        x, y = _origin(text_page, number.start())
        for height in lines.keys() & {round(y) - 1, round(y), round(y) + 1}:
            if 0 < lines[height][0] - x < _WIDEST_MARGIN_POINTS:
                start = lines.pop(height)[1]
                edits |= dict.fromkeys(range(number.start(), number.end() - 1), "")
                edits[start] = f"{number[1]} {text[start]}"
                break
    return edits


def _may_be_mark(text: str, start: int, end: int) -> bool:
    ends_word = not text[start - 1].isspace() and not text[end].isalnum()
    return ends_word and not _UNIT.fullmatch(text, max(start - 2, 0), end)


def _origin(text_page: pypdfium2.PdfTextPage, text_index: int) -> _Point:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(text_page, raw.FPDFText_GetCharIndexFromTextIndex(text_page, text_index), x, y)
    return _Point(x.value, y.value)


def _size(text_page: pypdfium2.PdfTextPage, text_index: int) -> int:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(
        text_page, raw.FPDFText_GetCharIndexFromTextIndex(text_page, text_index), box
    )
    return round(float(box.top - box.bottom))
