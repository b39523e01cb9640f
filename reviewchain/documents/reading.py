"""From a file of any kind to its pages, or to the reason why it has none."""

import email
import os
import re
import zipfile
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from reviewchain.documents.lines import Line
from reviewchain.documents.own_review import is_our_review
from reviewchain.documents.pages import Reading, page_of
from reviewchain.documents.plain_text import read_plain_text
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.extras import missing_extra
from reviewchain.files import decode, read_bytes
from reviewchain.schemas.errors import ErrorCode, InputError

FEWEST_WORDS = 10

_TEXT = {".txt", ".text", ".md", ".markdown"}
PAGES = {".html", ".htm", ".xhtml"}
PAGES_IN_ONE_FILE = {".mhtml", ".mht"}
_OFFICE = {".docx", ".doc", ".rtf", ".xlsx", ".msg"}
DOCUMENT_ENDINGS = {".pdf"} | _TEXT | PAGES | PAGES_IN_ONE_FILE | _OFFICE | {".eml", ".zip"}
_KNOWN_UNREADABLE = {
    **dict.fromkeys((".pdf", ".zip", *_OFFICE), Reason.DAMAGED),
    **dict.fromkeys((".7z", ".rar"), Reason.ARCHIVE),
    **dict.fromkeys((".crdownload", ".part", ".download"), Reason.DAMAGED),
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".bmp", ".heic"), Reason.NO_TEXT),
}
# Converters write a NUL for a glyph that they do not know. UTF-16 has far more than this share of them.
_STRAY_NULS = 0.02
_PICTURES = (b"II*\0", b"MM\0*", b"\xff\xd8\xff", b"\x89PNG")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_SAVED_BY_WORD = b"urn:schemas-microsoft-com:office:word"
_HTML = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_A_WORD = re.compile(r"[^\W_]\S*")


def has_text(lines: Sequence[Line]) -> bool:
    words = (word for line in lines for word in _A_WORD.finditer(line.text))
    return len(list(islice(words, FEWEST_WORDS))) == FEWEST_WORDS


def read_document(path: Path, on_page: Callable[[int, int], None] = lambda *_: None) -> Reading:
    """Raises `Unreadable`; or `SetupError`, if this kind of file needs the extra and it is missing."""
    try:
        reading = _read(path, on_page)
    except OSError:
        raise Unreadable(Reason.NO_ACCESS) from None
    except InputError as error:
        too_large = error.code == ErrorCode.REQUEST_TOO_LARGE
        raise Unreadable(Reason.TOO_LARGE if too_large else Reason.NOT_TEXT) from None
    except ImportError:
        raise missing_extra(f"Reading {path.name}", "documents") from None
    reading.is_ours = is_our_review(reading.lines)
    return reading


def is_archive(source: Path | IO[bytes]) -> bool:
    """True for a ZIP file that can be opened, under any name. A Word file is one too, but no archive."""
    if isinstance(source, Path) and not os.path.isfile(source):  # noqa: PTH113 (Path.is_file may raise)
        return False
    try:
        with zipfile.ZipFile(source) as archive:
            # A PDF that has a ZIP file attached may open as that file.
            is_whole = any(entry.header_offset == 0 for entry in archive.infolist())
            return is_whole and {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def _read(path: Path, on_page: Callable[[int, int], None]) -> Reading:
    """Readers are imported late, since they need the extra."""
    ending, start = path.suffix.lower(), _start_of(path)
    # Portals serve files under any name, such as ViewDocument.aspx, so their first bytes come first.
    if start.startswith(b"%PDF-") or (ending == ".pdf" and b"%PDF-" in start):
        from reviewchain.documents.pdf.reader import read_pdf

        return read_pdf(path, on_page)
    if start.startswith(_PICTURES):
        from reviewchain.documents.scans.pictures import read_picture

        return read_picture(path, on_page)
    if start.startswith(_ZIP) and is_archive(path):
        raise Unreadable(Reason.ARCHIVE)
    if start.startswith((_ZIP, _OLD_OFFICE, b"{\\rtf")) or ending in {".eml", *PAGES_IN_ONE_FILE}:
        return _read_container(path.read_bytes(), ending)
    if ending in PAGES or (ending == ".doc" and _SAVED_BY_WORD in start):
        from reviewchain.documents.web_page import read_web_page

        return Reading([page_of(read_web_page(_text_of(path)))])
    if ending in _TEXT:
        pages = read_plain_text(_text_of(path))
        return Reading([page_of(lines, n if len(pages) > 1 else None) for n, lines in enumerate(pages, 1)])
    if ending in DOCUMENT_ENDINGS and _HTML.search(start):
        raise Unreadable(Reason.WEB_PAGE)
    raise Unreadable(_KNOWN_UNREADABLE.get(ending, Reason.UNKNOWN_TYPE))


def _read_container(data: bytes, ending: str) -> Reading:
    """An Office file or an email."""
    import anydoc
    import olefile

    from reviewchain.documents import mail
    from reviewchain.documents.office import old_word, rich_text, spreadsheet, word
    from reviewchain.documents.office.structure import naming_damage

    with naming_damage():
        if data.startswith(_OLD_OFFICE):
            streams = {path[0] for path in olefile.OleFileIO(data).listdir()}
            if "WordDocument" in streams:
                return old_word.read_old_word(data)
            if "__properties_version1.0" in streams:
                return mail.read_outlook(data)
            raise Unreadable(Reason.PASSWORD if "EncryptedPackage" in streams else Reason.UNKNOWN_TYPE)
        readers = {
            "docx": word.read_word,
            "xlsx": spreadsheet.read_spreadsheet,
            "rtf": rich_text.read_rich_text,
        }
        if reader := readers.get(anydoc.format_from_bytes(data) or ""):
            return reader(data)
        if data.startswith(_ZIP):
            raise Unreadable(_KNOWN_UNREADABLE.get(ending, Reason.UNKNOWN_TYPE))
        return mail.read_email(data) if ending == ".eml" else mail.read_page_in_one_file(data)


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
