"""The one way to open a PDF."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2
from pypdfium2 import raw

from reviewchain.documents.unread import Reason, Unreadable

# PDFium crashes if two threads use it, even on different files.
_PDFIUM = threading.RLock()
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


def is_pdf(path: Path) -> bool:
    """Raises `Unreadable` if the file cannot be opened."""
    try:
        with path.open("rb") as file:
            return b"%PDF-" in file.read(1024)
    except OSError:
        raise Unreadable(Reason.NO_ACCESS) from None


@contextmanager
def open_pdf(source: Path | bytes) -> Iterator[pypdfium2.PdfDocument]:
    """With its form fields filled in. Raises `Unreadable`. Close each page inside the block."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(source)) as document:
            if document.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                document.init_forms()
            yield document
    except pypdfium2.PdfiumError as error:
        raise Unreadable(Reason.PASSWORD if error.err_code in _LOCKED else Reason.DAMAGED) from None
