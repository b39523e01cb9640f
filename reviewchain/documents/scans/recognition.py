"""Recognising one page of a PDF or of a picture file. Threads or processes may do so side by side."""

from pathlib import Path

from PIL import Image

from reviewchain.documents.layout.grids import rules_of
from reviewchain.documents.layout.page import Layout, is_sentence, lines_of
from reviewchain.documents.lines import Line, Role
from reviewchain.documents.pages import Page, PageState
from reviewchain.documents.pdf.annotations import flat_page
from reviewchain.documents.pdf.opening import is_pdf, open_pdf
from reviewchain.documents.pdf.page import picture_of
from reviewchain.documents.pdf.painting import painting_of, show
from reviewchain.documents.scans.cache import keep_sheet, kept_sheet
from reviewchain.documents.scans.looks import look_of
from reviewchain.documents.scans.pictures import picture_page
from reviewchain.documents.scans.sheet import Sheet, sheet_of
from reviewchain.documents.scans.tesseract import TesseractMissing, find_tesseract

_DPI = 220
# Of a page's longer side: A3 at that resolution
_MOST_PIXELS = 3_640
_A4_INCHES = 11.7


def recognise_page(path: Path, digest: str, page: Page) -> Page:
    """For a page that needs recognition, the page as recognised, or as a picture if it has no words.

    `digest` is the file's SHA-256. Raises `RecognitionFailed`, of which `TesseractMissing` is one, or
    `Unreadable`. A page that was recognised before needs no Tesseract.
    """
    number = page.number or 1
    if (sheet := kept_sheet(digest, number)) is None:
        if not find_tesseract():
            raise TesseractMissing
        picture, dpi = _picture(path, number, without_text=bool(page.lines))
        sheet = sheet_of(picture, dpi, is_sideways=look_of(picture).is_sideways)
        keep_sheet(digest, number, sheet)
    return _page(sheet, number, page.lines)


def is_recognised(digest: str, number: int) -> bool:
    """Whether `recognise_page` would answer at once."""
    return kept_sheet(digest, number) is not None


def _picture(path: Path, number: int, *, without_text: bool) -> tuple[Image.Image, float]:
    if not is_pdf(path):
        picture = picture_page(path, number)
        # A file's stated resolution is often wrong, so it is taken for A4. A snippet is at most doubled.
        scale = min(_DPI * _A4_INCHES / max(picture.size), 2.5)
        size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
        return picture.resize(size, Image.Resampling.LANCZOS), _DPI
    with open_pdf(path) as document, flat_page(document, number - 1) as (page, _):
        # A caption or a stamp is read exactly already, and would only spoil the words beneath it.
        if without_text:
            show(painting_of(page).texts, False)
        scale = min(_DPI / 72, _MOST_PIXELS / max(page.get_size()))
        return picture_of(page, scale), max(scale * 72, 150)


def _page(sheet: Sheet, number: int, typed: list[Line]) -> Page:
    lines = lines_of(Layout(sheet.words, rules_of(sheet.strokes)), number)
    for line in lines:
        line.recognised = True
    if not lines:
        for line in typed:
            line.role = line.role if is_sentence(line.text) else Role.LABEL
        return Page(number, typed, PageState.PICTURE)
    return Page(number, [*typed, Line("", page=number), *lines] if typed else lines, PageState.RECOGNISED)
