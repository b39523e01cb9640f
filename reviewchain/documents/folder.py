"""Finding the files to read, and refusing too many before any is opened."""

import os
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from reviewchain.documents.clutter import without_clutter
from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_BYTES, MB
from reviewchain.documents.members import attached_members, members_of
from reviewchain.documents.pages import Attachment
from reviewchain.files import read_request
from reviewchain.schemas.errors import ErrorCode, InputError


@dataclass(frozen=True)
class Found:
    path: Path
    # From the folder that was named, so that the request is the same wherever that folder is
    name: str
    size: int
    # Where it is inside `path`, if that is an archive or an email: "Plans/Site.pdf"
    member: str = ""
    # How many files it is attached within
    depth: int = 0


def find_files(paths: Sequence[Path], apart_from: Collection[Path] = ()) -> list[Found]:
    """In the order of their names. Raises `InputError` for a path that is not there, or past a limit."""
    passed_over = {os.path.realpath(path) for path in apart_from}
    found: list[Found] = []
    for given in paths:
        if not os.path.exists(given):  # noqa: PTH110 (Path.exists raises for a name that is too long)
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{given} does not exist. Check the path.")
        files = _files_in(given, passed_over) if given.is_dir() else [given]
        unpacked = (
            each for path in files for each in _unpacked(Found(path, _name(path, given), _size(path)))
        )
        found = list(_within_limits(chain(found, unpacked), given))
    return sorted(found, key=lambda file: (file.name, file.size))


def attached(file: Found, attachments: Sequence[Attachment]) -> list[Found]:
    """The attachments of a file that has been read, as files to read. Raises `InputError` past a limit."""
    members = attached_members(attachments, file.depth + 1)
    return list(_within_limits((_inside(file, name, size) for name, size in members), file.name))


def _unpacked(file: Found) -> Iterator[Found]:
    """An archive's members, or else the file itself."""
    members = (_inside(file, name, size) for name, size in members_of(file.path))
    yield next(members, file)
    yield from members


def _inside(file: Found, name: str, size: int) -> Found:
    member = f"{file.member}/{name}" if file.member else name
    return Found(file.path, f"{file.name}/{name}", size, member, file.depth + 1)


def _within_limits(files: Iterable[Found], folder: object) -> Iterator[Found]:
    size = 0
    for count, file in enumerate(files, start=1):
        size += file.size if file.size <= MAX_FILE_BYTES else 0
        if count > MAX_FILES or size > MAX_FOLDER_BYTES:
            raise too_large(folder, f"{MAX_FILES:,} files or {MAX_FOLDER_BYTES // 1024 // MB} GB")
        yield file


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
    for name in without_clutter([entry.name for entry in entries]):
        entry = folder / name
        if os.path.realpath(entry) in passed_over or _is_our_own(entry):
            continue
        if os.path.isdir(entry):  # noqa: PTH112 (Path.is_dir raises where permission is lacking)
            yield from _files_in(entry, passed_over)
        else:
            yield entry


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
