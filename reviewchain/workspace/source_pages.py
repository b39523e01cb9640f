"""From a source to what a person should see of it: the real page, or else the passage that was stored."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewchain.documents.originals import original_of
from reviewchain.documents.page_view import Rectangle, highlights, page_count
from reviewchain.documents.unread import Unreadable
from reviewchain.schemas.account import Account, Fate, FileAccount
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.source import Origin

_PAGES = re.compile(r"(\d{1,5})(?:\s*[-–]\s*(\d{1,5}))?")
_MOST_PAGES_TRIED = 6
_NO_RECORD = "This review has no record of where the file is, so this is the passage that was stored."


@dataclass(frozen=True)
class ShownPage:
    file: FileAccount
    number: int
    count: int
    marks: list[Rectangle]
    # Every page on which some of the source's words stand
    marked_pages: list[int]


@dataclass(frozen=True)
class ShownPassage:
    # Each passage in pieces. Every second piece is a source's words.
    passages: list[list[str]]
    # Why no page is shown. Blank for what never had one, such as the group's positions.
    why: str = ""
    # Set if the original is to hand
    file: FileAccount | None = None


@dataclass(frozen=True)
class ShownPicture:
    """As the model was sent it."""

    number: int
    # Where it was taken from, if that file's pages are known
    page: int | None


class SourcePages:
    """Keeps a checked copy of each original that it has shown in `scratch`. Any thread may use it."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._lock = threading.Lock()
        self._checked: dict[tuple[object, ...], Path] = {}

    def original(self, file: FileAccount) -> Path:
        """Raises `InputError` if the file has moved or changed."""
        found = Path(file.path).stat() if Path(file.path).is_file() else None
        key = (file.path, file.sha256, found and (found.st_mtime_ns, found.st_size))
        with self._lock:
            if key not in self._checked:
                data = original_of(file)
                if not (copy := self._scratch / f"{file.sha256}").exists():
                    copy.write_bytes(data)
                self._checked[key] = copy
            return self._checked[key]

    def show(
        self, origins: Sequence[Origin], account: Account | None, texts: list[str], page: int | None = None
    ) -> ShownPage | ShownPassage | ShownPicture:
        """`origins` are of one place, and `texts` the stored passages. `page` turns to another page."""
        origin = origins[0]
        file = _file_of(origin, account)
        if origin.picture and not page:
            has_pages = file and file.page_count
            return ShownPicture(origin.picture, next(iter(_numbers(origin.pages)), 1) if has_pages else None)
        if origin.kind not in ("application", "policy", "picture"):
            return _passages(origins, texts)
        if not file:
            return _passages(origins, texts, _NO_RECORD)
        try:
            path = self.original(file)
            if not file.page_count:
                return _passages(
                    origins, texts, "This kind of file has no fixed pages, so this is its text.", file
                )
            count = page_count(path)
            named = [number for number in _numbers(origin.pages) if 1 <= number <= count][:_MOST_PAGES_TRIED]
            words = [each.text for each in origins if not each.picture]
            marks = {
                n: [box for text in words for box in highlights(path, file.sha256 or "", n, text)]
                for n in named
            }
        except InputError as error:
            return _passages(origins, texts, f"{error.message} This is the passage that was stored.")
        except Unreadable:
            return _passages(origins, texts, "This file's pages cannot be drawn, so this is its text.", file)
        marked = [number for number in named if marks[number]]
        number = min(max(page or next(iter([*marked, *named]), 1), 1), count)
        return ShownPage(file, number, count, marks.get(number, []), marked)


def stored_texts(evidence: Evidence | None, origin: Origin) -> list[str]:
    """The passages in which a source may stand."""
    if not evidence:
        return []
    if origin.kind in ("application", "policy"):
        return [each.text for each in evidence.extracts if origin.document in (None, each.document)]
    return [*(block.text for block in evidence.context), evidence.positions or ""]


def _file_of(origin: Origin, account: Account | None) -> FileAccount | None:
    read = [file for file in account.files if file.fate is Fate.READ] if account else []
    if origin.source_sha256:
        return next((file for file in read if file.sha256 == origin.source_sha256), None)
    named = [file for file in read if file.name == origin.source_file or file.title == origin.document]
    return named[0] if len(named) == 1 else None


def _numbers(pages: str | None) -> list[int]:
    runs = (range(int(first), int(last or first) + 1) for first, last in _PAGES.findall(pages or ""))
    return [number for run in runs for number in run[:_MOST_PAGES_TRIED]]


def _passages(
    origins: Sequence[Origin], texts: list[str], why: str = "", file: FileAccount | None = None
) -> ShownPassage:
    holders: dict[str, list[str]] = defaultdict(list)
    for origin in origins:
        # A source's text is on one line and without markup, which its passage may not be.
        words = r"[\W_]+".join(re.findall(r"[^\W_]+", origin.text)) or "(?!)"
        alone = "\n".join(filter(None, (origin.heading, origin.table_header, origin.text)))
        holders[next((text for text in texts if re.search(words, text)), alone)].append(words)
    return ShownPassage(
        [re.split(f"({'|'.join(words)})", text) for text, words in holders.items()], why, file
    )
