"""From a file of any kind to its lines, or to the reason why it has none."""

import email
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from reviewchain.documents.lines import Line
from reviewchain.documents.pages import Reading, page_of
from reviewchain.documents.plain_text import read_plain_text
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.files import decode, read_bytes
from reviewchain.schemas.errors import ErrorCode, InputError, missing_extra

FEWEST_WORDS = 10

_TEXT = {".txt", ".text", ".md", ".markdown"}
PAGES = {".html", ".htm", ".xhtml"}
PAGES_IN_ONE_FILE = {".mhtml", ".mht"}
_WORD = {".docx", ".doc"}
DOCUMENT_ENDINGS = {".pdf"} | _TEXT | PAGES | PAGES_IN_ONE_FILE | _WORD
_KNOWN_UNREADABLE = {
    ".pdf": Reason.DAMAGED,
    **dict.fromkeys((".zip", ".7z", ".rar"), Reason.ARCHIVE),
    **dict.fromkeys((".crdownload", ".part", ".download"), Reason.DAMAGED),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".bmp", ".heic"), Reason.NO_TEXT),
}
# Converters write a NUL for a glyph that they do not know. UTF-16 has far more than this share of them.
_STRAY_NULS = 0.02
_PICTURES = (b"II*\0", b"MM\0*", b"\xff\xd8\xff", b"\x89PNG")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HTML = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_A_WORD = re.compile(r"[^\W_]\S*")


def has_text(lines: Sequence[Line]) -> bool:
    words = (word for line in lines for word in _A_WORD.finditer(line.text))
    return len(list(islice(words, FEWEST_WORDS))) == FEWEST_WORDS


def read_document(path: Path, on_page: Callable[[int, int], None] = lambda *_: None) -> Reading:
    """Raises `Unreadable`; or `SetupError`, if this kind of file needs the extra and it is missing."""
    try:
        return _read(path, on_page)
    except OSError:
        raise Unreadable(Reason.NO_ACCESS) from None
    except InputError as error:
        too_large = error.code == ErrorCode.REQUEST_TOO_LARGE
        raise Unreadable(Reason.TOO_LARGE if too_large else Reason.NOT_TEXT) from None


def _read(path: Path, on_page: Callable[[int, int], None]) -> Reading:
    ending, start = path.suffix.lower(), _start_of(path)
    # Portals serve PDFs under any name, such as ViewDocument.aspx.
    if start.startswith(b"%PDF-") or (ending == ".pdf" and b"%PDF-" in start):
        with _extra_for(path):
            from reviewchain.documents.pdf.reader import read_pdf
        return read_pdf(path, on_page)
    if start.startswith(_PICTURES):
        with _extra_for(path):
            from reviewchain.documents.scans.pictures import read_picture
        return read_picture(path)
    if ending in (".pdf", *_WORD) and _HTML.search(start):
        raise Unreadable(Reason.WEB_PAGE)
    if ending in _WORD:
        if start.startswith((_OLD_OFFICE, b"{\\rtf")):
            raise Unreadable(Reason.OLD_WORD)
        with _extra_for(path):
            from reviewchain.documents.word import read_word
        return Reading([page_of(read_word(path))])
    if ending in PAGES | PAGES_IN_ONE_FILE:
        with _extra_for(path):
            from reviewchain.documents.web_page import read_web_page
        html = page_in(path) if ending in PAGES_IN_ONE_FILE else _text_of(path)
        return Reading([page_of(read_web_page(html))])
    if ending in _TEXT:
        pages = read_plain_text(_text_of(path))
        return Reading([page_of(lines, n if len(pages) > 1 else None) for n, lines in enumerate(pages, 1)])
    raise Unreadable(_KNOWN_UNREADABLE.get(ending, Reason.UNKNOWN_TYPE))


def _start_of(path: Path) -> bytes:
    # Opening a named pipe would wait for ever.
    if not path.is_file():
        raise Unreadable(Reason.NO_ACCESS)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise Unreadable(Reason.TOO_LARGE)
    with path.open("rb") as file:
        start = file.read(1024)
    if len(start) < 1024 and not start.strip(b" \t\r\n\xef\xbb\xbf\xff\xfe"):
        raise Unreadable(Reason.EMPTY)
    return start


def _text_of(path: Path) -> str:
    data = read_bytes(path, MAX_TEXT_BYTES)
    if data.count(0) < len(data) * _STRAY_NULS:
        data = data.replace(b"\0", b"")
    return decode(path, data)[0].lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def page_in(path: Path) -> str:
    for part in email.message_from_bytes(read_bytes(path, MAX_TEXT_BYTES)).walk():
        if part.get_content_type() == "text/html" and isinstance(
            page := part.get_payload(decode=True), bytes
        ):
            return decode(path, page)[0]
    raise Unreadable(Reason.DAMAGED)


@contextmanager
def _extra_for(path: Path) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise missing_extra(f"Reading {path.name}", "documents") from None
