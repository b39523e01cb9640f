"""A folder that the browser fills, a file at a time, within the limits of any folder of documents."""

import filecmp
import shutil
import threading
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

from reviewchain.documents.folder import too_large
from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_BYTES, MB
from reviewchain.schemas.account import Account
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.writing import writing

# An archive may be as large as a folder.
MAX_UPLOAD_BYTES = MAX_FOLDER_BYTES
_COUNTING = threading.Lock()


class Uploads:
    def __init__(self, path: Path) -> None:
        self.path = path

    def sizes(self) -> dict[str, int]:
        """By each file's name within the folder."""
        files = (each for each in sorted(self.path.rglob("*")) if each.is_file())
        return {each.relative_to(self.path).as_posix(): each.stat().st_size for each in files}

    def check_room(self, adding: dict[str, int]) -> None:
        """Raises `InputError` if these files, by name and size, cannot all be added."""
        for name, size in adding.items():
            self._place(name)
            if size > MAX_FILE_BYTES and not name.lower().endswith(".zip"):
                message = (
                    f"{name} is over {MAX_FILE_BYTES // MB} MB, which is more than can be read. Leave it out."
                )
                raise InputError(ErrorCode.REQUEST_TOO_LARGE, message)
        sizes = self.sizes() | adding
        if len(sizes) > MAX_FILES:
            raise too_large("The folder", f"{MAX_FILES:,} files")
        if sum(sizes.values()) > MAX_FOLDER_BYTES:
            raise too_large("The folder", f"{MAX_FOLDER_BYTES // 1024 // MB} GB")

    @writing()
    def add(self, name: str, content: IO[bytes], size: int) -> None:
        """Another file of the same name is kept, and this one gets a number, as a browser would give it."""
        self.check_room({name: size})
        target = self._place(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.parent / f".{uuid.uuid4().hex}.tmp"
        try:
            with partial.open("wb") as file:
                shutil.copyfileobj(content, file)
            with _COUNTING:
                partial.replace(_free_name(target, partial))
        finally:
            partial.unlink(missing_ok=True)

    def copy_from(self, account: Account) -> None:
        """Adds an earlier review's documents, if they are still where they were. An archive comes whole."""
        names = {file.path: file.name.removesuffix(f"/{file.member}") for file in account.files}
        roots = {path: path.removesuffix(name) for path, name in names.items()}
        # A subfolder of policies among the documents comes too, but not the group's own policies.
        wanted = {roots[file.path] for file in account.files if not file.is_policy}
        for path, name in names.items():
            if roots[path] in wanted and (original := Path(path)).is_file():
                # One that is too large was not read then either.
                with original.open("rb") as content, suppress(InputError):
                    self.add(name, content, original.stat().st_size)

    @writing()
    def remove(self, name: str) -> None:
        self._place(name).unlink(missing_ok=True)

    def _place(self, name: str) -> Path:
        parts = PurePosixPath(name.replace("\\", "/").lstrip("/")).parts
        if not parts or ".." in parts or "\0" in name:
            raise InputError(
                ErrorCode.UNREADABLE_FILE, f"{name!r} is not a name that a file can have. Rename it."
            )
        return self.path.joinpath(*parts)


def _free_name(target: Path, new: Path) -> Path:
    names = (target.with_stem(f"{target.stem} ({n})") if n else target for n in count())
    return next(name for name in names if not name.exists() or filecmp.cmp(name, new, shallow=False))
