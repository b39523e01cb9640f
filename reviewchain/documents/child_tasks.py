"""What a child process is asked to do: read one file, or recognise one page."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from reviewchain.documents.children import OnPage
from reviewchain.documents.folder import Found, attached
from reviewchain.documents.limits import MAX_FILE_BYTES
from reviewchain.documents.members import on_disk
from reviewchain.documents.pages import Page
from reviewchain.documents.reading import read_document
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.schemas.errors import InputError


@dataclass(frozen=True)
class Opened:
    sha256: str | None
    pages: list[Page] = field(default_factory=list)
    attachments: list[Found] = field(default_factory=list)
    is_ours: bool = False
    reason: Reason | None = None


def open_file(found: Found, on_page: OnPage) -> Opened:
    with on_disk(found.path, found.member) as path:
        sha256 = _digest(path)
        try:
            reading = read_document(path, on_page)
            return Opened(sha256, reading.pages, attached(found, reading.attachments), reading.is_ours)
        except Unreadable as error:
            return Opened(sha256, reason=error.reason)
        except InputError:
            # It has too many attachments.
            return Opened(sha256, reason=Reason.TOO_LARGE)


def recognise(found: Found, sha256: str, page: Page, _: OnPage) -> Page | tuple[str, str]:
    """The page as recognised; or why it was not, and what to do."""
    # These need the extra, which a folder of plain text does not.
    from reviewchain.documents.scans.recognition import is_recognised, recognise_page
    from reviewchain.documents.scans.tesseract import RecognitionFailed

    try:
        if is_recognised(sha256, page.number or 1):
            return recognise_page(found.path, sha256, page)
        with on_disk(found.path, found.member) as path:
            return recognise_page(path, sha256, page)
    except RecognitionFailed as error:
        return Reason.NOT_RECOGNISED.words, str(error)


def _digest(path: Path) -> str | None:
    try:
        # Opening a named pipe would wait for ever.
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
