"""Files inside files: an archive's members, and the attachments of an email or a portfolio.

A member's name is its way in from the file on disk, such as "Plans.zip/Site/Layout.pdf". It is never used
as a path to write to.
"""

import io
import shutil
import stat
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from reviewchain.documents.clutter import without_clutter
from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_NESTING
from reviewchain.documents.pages import Attachment
from reviewchain.documents.reading import is_archive, read_document
from reviewchain.documents.unread import Reason, Unreadable

_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_LONGEST_ENDING = 16


@contextmanager
def on_disk(path: Path, member: str = "") -> Iterator[Path]:
    """The file itself, or a temporary copy of a file inside it. Raises `Unreadable`."""
    with ExitStack() as stack:
        depth = 0
        while member:
            if (depth := depth + 1) > MAX_NESTING:
                raise Unreadable(Reason.ARCHIVE)
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="reviewchain-")))
            name, path = _take_out(path, member, folder)
            member = member[len(name) + 1 :]
        yield path


def members_of(source: Path | IO[bytes], depth: int = 0) -> Iterator[tuple[str, int]]:
    """The name and size of each file in an archive, and in the archives that it holds.

    Gives nothing if it is no archive, or is damaged. Reading it as a file then gives the reason.
    """
    if depth >= MAX_NESTING or not is_archive(source):
        return
    with zipfile.ZipFile(source) as archive:
        entries = _entries(archive)
        for name in without_clutter(entries):
            inner = _nested(archive, entries[name], depth) if name.lower().endswith(".zip") else ()
            yield from _within(name, entries[name].file_size, inner)


def attached_members(attachments: Sequence[Attachment], depth: int) -> Iterator[tuple[str, int]]:
    named = _named(attachments)
    for name in without_clutter(named):
        yield from _within(name, len(named[name]), members_of(io.BytesIO(named[name]), depth))


def _within(name: str, size: int, inner: Iterable[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The members of a file, or if it has none, the file itself."""
    is_empty = True
    for inner_name, inner_size in inner:
        is_empty = False
        yield f"{name}/{inner_name}", inner_size
    if is_empty:
        yield name, size


def _nested(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, depth: int) -> Iterator[tuple[str, int]]:
    with TemporaryDirectory(prefix="reviewchain-") as folder, suppress(Unreadable):
        yield from members_of(_unpack(archive, entry, Path(folder, "member.zip")), depth + 1)


def _take_out(path: Path, member: str, folder: Path) -> tuple[str, Path]:
    """The name and a copy of the file in `path` that is `member`, or that holds it."""
    if is_archive(path):
        with zipfile.ZipFile(path) as archive:
            entries = _entries(archive)
            name = _first_step(member, entries)
            return name, _unpack(archive, entries[name], _copy_in(folder, name))
    attached = _named(read_document(path).attachments)
    name = _first_step(member, attached)
    _copy_in(folder, name).write_bytes(attached[name])
    return name, _copy_in(folder, name)


def _first_step(member: str, names: Iterable[str]) -> str:
    if steps := [name for name in names if f"{member}/".startswith(f"{name}/")]:
        return max(steps, key=len)
    raise Unreadable(Reason.NO_ACCESS)


def _copy_in(folder: Path, name: str) -> Path:
    ending = PurePosixPath(name).suffix[:_LONGEST_ENDING]
    return folder / f"member{ending if ending[1:].isalnum() else ''}"


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, copy: Path) -> Path:
    if entry.flag_bits & _ENCRYPTED:
        raise Unreadable(Reason.PASSWORD)
    # zipfile stops at the size that the entry declares.
    if entry.file_size > MAX_FILE_BYTES:
        raise Unreadable(Reason.TOO_LARGE)
    try:
        with archive.open(entry) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    except NotImplementedError:
        # A compression that Python lacks, such as Deflate64
        raise Unreadable(Reason.ARCHIVE) from None
    except Exception:
        # Each compression has errors of its own.
        raise Unreadable(Reason.DAMAGED) from None
    return copy


def _entries(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    files = [
        entry
        for entry in archive.infolist()
        if not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)
    ]
    return dict(zip(_distinct(map(_name_of, files)), files, strict=True))


def _name_of(entry: zipfile.ZipInfo) -> str:
    if not entry.flag_bits & _NAME_IS_UTF8:
        # macOS and many servers write UTF-8 without saying so.
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _named(attachments: Sequence[Attachment]) -> dict[str, bytes]:
    # A slash in "Response 26/01873.pdf" is no folder.
    names = _distinct(each.name.replace("/", "_") for each in attachments)
    return {name: each.data for name, each in zip(names, attachments, strict=True)}


def _distinct(names: Iterable[str]) -> Iterator[str]:
    """Plain relative names. Portals put two files of one name into an archive: the second gets "(2)"."""
    counts: dict[str, int] = {}
    for written in names:
        printable = "".join(filter(str.isprintable, written.replace("\xa0", " ")))
        parts = unicodedata.normalize("NFC", printable).replace("\\", "/").split("/")
        name = "/".join(part for part in parts if part.strip(". ")) or "unnamed"
        first, ending = name, PurePosixPath(name).suffix
        while name in counts:
            counts[first] += 1
            name = f"{first.removesuffix(ending)} ({counts[first]}){ending}"
        counts[name] = 1
        yield name
