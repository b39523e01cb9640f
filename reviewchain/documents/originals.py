"""From an entry of the account back to its file, to show a source or to search the application."""

import hashlib
from functools import partial
from itertools import chain
from pathlib import Path

from reviewchain.documents.child_tasks import open_file, recognise
from reviewchain.documents.children import Children, cores
from reviewchain.documents.folder import Found
from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.letters import enclosed_lines
from reviewchain.documents.limits import MAX_SECONDS_A_SCAN
from reviewchain.documents.members import on_disk
from reviewchain.documents.pages import Page
from reviewchain.documents.paragraphs import Paragraph, paragraphs_of
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.schemas.account import LETTER, FileAccount
from reviewchain.schemas.errors import ErrorCode, InputError

_CHANGED = "has changed since it was read, or can no longer be opened"


def original_of(entry: FileAccount) -> bytes:
    """The file as it was read, even from inside an archive or an email.

    Raises `InputError` if it has moved or changed, or was never opened.
    """
    _check_present(entry)
    try:
        with on_disk(Path(entry.path), entry.member) as path:
            data = path.read_bytes()
    except (Unreadable, OSError):
        raise _refusal(entry, _CHANGED) from None
    if hashlib.sha256(data).hexdigest() != entry.sha256:
        raise _refusal(entry, _CHANGED)
    return data


def paragraphs_in(entry: FileAccount, children: Children) -> list[Paragraph]:
    """The file's text, unmasked, but without letters that were left out. Scans come from the cache.

    Raises `InputError` if the file has moved or changed, or was never read.
    """
    _check_present(entry)
    found = Found(Path(entry.path), entry.name, 0, entry.member)
    [(_, opened)] = children.run([partial(open_file, found)], at_once=1)
    if isinstance(opened, Reason) or opened.sha256 != entry.sha256:
        raise _refusal(entry, _CHANGED)
    if opened.reason:
        raise _refusal(entry, f"was not read: {opened.reason.words}")
    pages = {page.number: page for page in opened.pages}
    scans = [pages[number] for number in entry.recognised if number in pages]
    tasks = [partial(recognise, found, entry.sha256 or "", page) for page in scans]
    for _, page in children.run(tasks, at_once=cores(), seconds=MAX_SECONDS_A_SCAN):
        if isinstance(page, Page):
            pages[page.number] = page
    lines = [page.lines for page in pages.values()]
    if any(part.why == LETTER for part in entry.unread):
        private = set(map(id, chain(*enclosed_lines(list(chain(*lines))))))
        lines = [[line for line in page if id(line) not in private] for page in lines]
    return paragraphs_of(without_furniture(lines))


def _check_present(entry: FileAccount) -> None:
    if not entry.sha256:
        raise _refusal(entry, f"was not read: {entry.why}")
    if not Path(entry.path).is_file():
        raise _refusal(entry, f"has moved: there is no longer a file at {entry.path}")


def _refusal(entry: FileAccount, problem: str) -> InputError:
    return InputError(ErrorCode.UNREADABLE_FILE, f"{entry.name} {problem}.")
