"""A PDF's pages, and the files that it holds."""

from collections.abc import Callable
from pathlib import Path

import pypdfium2

from reviewchain.documents.limits import MAX_FILE_PAGES, MAX_TEXT_BYTES
from reviewchain.documents.pages import Attachment, Page, PageState, Reading
from reviewchain.documents.pdf.annotations import flat_page
from reviewchain.documents.pdf.opening import open_pdf
from reviewchain.documents.pdf.page import read_page
from reviewchain.documents.unread import Reason, Unreadable

# PDFium keeps every font and picture that it has parsed until the file is closed.
_PAGES_AN_OPENING = 200


def read_pdf(path: Path, on_page: Callable[[int, int], None]) -> Reading:
    """`on_page` is told the page's number and the number of pages."""
    with open_pdf(path) as document:
        count = len(document)
        reading = Reading([], _attachments(document))
    size = 0
    for first in range(1, count + 1, _PAGES_AN_OPENING):
        with open_pdf(path) as document:
            for number in range(first, min(first + _PAGES_AN_OPENING, count + 1)):
                if count > MAX_FILE_PAGES or size > MAX_TEXT_BYTES:
                    raise Unreadable(Reason.TOO_LARGE)
                on_page(number, count)
                reading.pages.append(_page(document, number))
                size += sum(len(line.text) for line in reading.pages[-1].lines)
    return reading


def _page(document: pypdfium2.PdfDocument, number: int) -> Page:
    try:
        with flat_page(document, number - 1) as (page, overlay):
            return read_page(page, overlay, number)
    except pypdfium2.PdfiumError:
        return Page(number, [], PageState.DAMAGED)


def _attachments(document: pypdfium2.PdfDocument) -> list[Attachment]:
    attachments = []
    for index in range(document.count_attachments()):
        attachment = document.get_attachment(index)
        try:
            data = bytes(attachment.get_data())
        except pypdfium2.PdfiumError:
            # It is then named as an empty file.
            data = b""
        # Distiller leaves its settings in many a file.
        if not (name := attachment.get_name()).endswith(".joboptions"):
            attachments.append(Attachment(name, data))
    return attachments
