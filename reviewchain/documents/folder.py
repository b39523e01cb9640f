"""Finding the files to read, and refusing too many before any is opened."""

import os
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_BYTES, MB
from reviewchain.files import read_request
from reviewchain.schemas.errors import ErrorCode, InputError

_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}
_SAVED_PAGE_PARTS = "_files"


@dataclass(frozen=True)
class Found:
    path: Path
    # From the folder that was named, so that the request is the same wherever that folder is
    name: str
    size: int
    # Where it is inside `path`, if that is an archive or an email: "Plans/Site.pdf"
    member: str = ""


def find_files(paths: Sequence[Path], apart_from: Collection[Path] = ()) -> list[Found]:
    """In the order of their names. Raises `InputError` for a path that is not there, or past a limit."""
    passed_over = {os.path.realpath(path) for path in apart_from}
    found: list[Found] = []
    size = 0
    for given in paths:
        if not os.path.exists(given):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{given} does not exist. Check the path.")
        for path in _files_in(given, passed_over) if given.is_dir() else [given]:
            found.append(Found(path, _name(path, given), _size(path)))
            size += found[-1].size if found[-1].size <= MAX_FILE_BYTES else 0
            if len(found) > MAX_FILES or size > MAX_FOLDER_BYTES:
                raise too_large(given, f"{MAX_FILES:,} files or {MAX_FOLDER_BYTES // 1024 // MB} GB")
    return sorted(found, key=lambda file: (file.name, file.size))


def too_large(folder: object, limit: str) -> InputError:
    message = f"{folder} holds over {limit}. Name a folder with the documents of only one application."
    return InputError(ErrorCode.REQUEST_TOO_LARGE, message)


def _files_in(folder: Path, passed_over: set[str]) -> Iterator[Path]:
    """Follows links, but enters no folder twice."""
    passed_over.add(os.path.realpath(folder))
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        # Reading it will fail too, and so it is named.
        yield folder
        return
    pages = {entry.stem for entry in entries if entry.suffix.lower() in (".html", ".htm")}
    for entry in entries:
        hidden = entry.name.startswith((".", "~$")) or entry.name.lower() in _SYSTEM_NAMES
        if hidden or os.path.realpath(entry) in passed_over or _is_our_own(entry):
            continue
        if not os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir raises where permission is lacking)
            yield entry
        elif not (entry.name.endswith(_SAVED_PAGE_PARTS) and entry.name[: -len(_SAVED_PAGE_PARTS)] in pages):
            yield from _files_in(entry, passed_over)


def _is_our_own(path: Path) -> bool:
    """A review or a request that was written into the folder must not change the next request."""
    with suppress(OSError, InputError):
        return bool(read_request(path)) if _is_json(path) else (path / "review.json").is_file()
    return False


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json" and path.is_file()


def _name(path: Path, given: Path) -> str:
    name = path.name if path == given else path.relative_to(given).as_posix()
    # A name from an old archive may not be UTF-8, and macOS stores accents apart from their letters.
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
