"""Reading the files, then recognising their scans, in child processes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from reviewchain.documents.child_tasks import open_file, recognise
from reviewchain.documents.children import Children, cores
from reviewchain.documents.folder import Found, too_large
from reviewchain.documents.kinds import kind_of
from reviewchain.documents.letters import has_doubtful_name, may_be_named
from reviewchain.documents.limits import MAX_FOLDER_CHARACTERS, MAX_SECONDS_A_SCAN, MB
from reviewchain.documents.pages import Page
from reviewchain.documents.revisions import replaced
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.unread import Reason
from reviewchain.schemas.account import Fate

# More readers than this cost more memory than they save time.
_MOST_READERS = 4
# Less than this is read sooner than a second process is started.
_WORTH_SHARING = MB


class Progress(NamedTuple):
    # Reading counts files, recognising counts pages, and finding plans counts batches of pages.
    stage: Literal["Reading", "Recognising", "Finding plans"]
    file: str
    done: float
    total: int


OnProgress = Callable[[Progress], None]


def readers_for(files: Sequence[ShelvedFile]) -> int:
    return min(cores(), _MOST_READERS) if sum(file.found.size for file in files) > _WORTH_SHARING else 1


def read_files(
    files: Sequence[ShelvedFile], children: Children, on_progress: OnProgress
) -> dict[ShelvedFile, list[Found]]:
    """Gives each file its pages, and returns what is attached to each."""
    attachments: dict[ShelvedFile, list[Found]] = {file: [] for file in files}
    shares: dict[int, float] = {}
    characters = 0

    def on_page(number: int, page: int, pages: int) -> None:
        shares[number] = page / pages
        on_progress(Progress("Reading", files[number].found.name, sum(shares.values()), len(files)))

    tasks = [partial(open_file, file.found) for file in files]
    for number, opened in children.run(tasks, at_once=readers_for(files), on_page=on_page):
        file = files[number]
        on_page(number, 1, 1)
        if isinstance(opened, Reason):
            file.mark_unread(opened)
            continue
        file.sha256 = opened.sha256
        if opened.reason:
            file.mark_unread(opened.reason)
        elif opened.is_ours and not file.is_included:
            file.leave_out(Fate.OURS, "a review, or a part of one")
        else:
            file.pages, attachments[file] = opened.pages, opened.attachments
        if (characters := characters + file.characters) > MAX_FOLDER_CHARACTERS:
            raise too_large("The folder", f"{MAX_FOLDER_CHARACTERS:,} characters of text")
    return attachments


def recognise_scans(
    files: Sequence[ShelvedFile], most_pages: int, children: Children, on_progress: OnProgress
) -> None:
    """A page counts towards `most_pages` even if it is cached, so a second run gives the same request."""
    scanned = [file for file in files if file.scans]
    outdated = replaced([file for file in files if not file.is_policy]) if scanned else {}
    scanned.sort(key=lambda file: _urgency(file, is_outdated=file in outdated))
    # Copies of one file share its pages' turns.
    copies: dict[tuple[str, int | None], list[tuple[ShelvedFile, Page]]] = {}
    for file in scanned:
        for page in file.scans:
            copies.setdefault((file.sha256 or "", page.number), []).append((file, page))
            file.scan_faults[page.number] = Reason.PAST_SCAN_LIMIT.value
    queue = list(copies.values())[:most_pages]
    tasks = [partial(recognise, file.found, file.sha256 or "", page) for (file, page), *_ in queue]
    if queue:
        on_progress(Progress("Recognising", scanned[0].found.name, 0, len(queue)))
    results = children.run(tasks, at_once=cores(), seconds=MAX_SECONDS_A_SCAN)
    for done, (number, result) in enumerate(results, start=1):
        for file, page in queue[number]:
            if isinstance(result, Page):
                page.lines, page.state = result.lines, result.state
                del file.scan_faults[page.number]
            else:
                file.scan_faults[page.number] = result.value if isinstance(result, Reason) else result
        on_progress(Progress("Recognising", queue[number][0][0].found.name, done, len(queue)))


def _urgency(file: ShelvedFile, *, is_outdated: bool) -> tuple[bool, bool, bool, float, int, str]:
    """Transport documents first. Among equals the shortest, so that an appendix cannot use up the limit."""
    may_be_letter = has_doubtful_name(file.title, file.folders) and not may_be_named(file.title, file.folders)
    weight = kind_of(file.title, file.lines).weight
    is_last = is_outdated or (may_be_letter and not file.is_policy)
    return not file.is_included, is_last, file.is_policy, -weight, len(file.scans), file.found.name
