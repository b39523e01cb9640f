"""From an entry of the account back to its file's pages, to show a source or to search the application."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from reviewchain.documents.child_tasks import open_file, recognise
from reviewchain.documents.children import Children, cores
from reviewchain.documents.folder import Found
from reviewchain.documents.limits import MAX_SECONDS_A_SCAN
from reviewchain.documents.pages import Page, PageState
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import FileAccount
from reviewchain.schemas.errors import ErrorCode, InputError


class PageText(NamedTuple):
    # None in a format that has no pages
    number: int | None
    # Everything that was read on it, with nothing masked or left out
    text: str
    recognised: bool


def pages_of(entry: FileAccount, children: Children | None = None) -> list[PageText]:
    """Every page of the file. The scans that gathering recognised come from the cache.

    Raises `InputError` if the file has moved or changed, or was never read. To read many files with the same
    child processes, pass `children`.
    """
    if children is None:
        with Children() as own:
            return pages_of(entry, own)
    if not entry.sha256:
        raise _refusal(entry, f"was not read: {entry.why}")
    if not Path(entry.path).is_file():
        raise _refusal(entry, f"has moved: there is no longer a file at {entry.path}")
    found = Found(Path(entry.path), entry.name, 0, entry.member)
    [(_, opened)] = children.run([partial(open_file, found)], at_once=1)
    if isinstance(opened, Reason) or opened.sha256 != entry.sha256:
        raise _refusal(entry, "has changed since it was read, or can no longer be opened")
    if opened.reason:
        raise _refusal(entry, f"was not read: {opened.reason.words}")
    pages = {page.number: page for page in opened.pages}
    tasks = [partial(recognise, found, entry.sha256, pages[n]) for n in entry.recognised if n in pages]
    for _, page in children.run(tasks, at_once=cores(), seconds=MAX_SECONDS_A_SCAN):
        if isinstance(page, Page):
            pages[page.number] = page
    return [
        PageText(number, "\n".join(line.text for line in page.lines), page.state is PageState.RECOGNISED)
        for number, page in pages.items()
    ]


def _refusal(entry: FileAccount, problem: str) -> InputError:
    return InputError(ErrorCode.UNREADABLE_FILE, f"{entry.name} {problem}.")
