"""Writing users' files without ever leaving half of one."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or a crash, finds the old file or the new one, whole. Text is written as UTF-8."""
    data = as_bytes(content)
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device must not be replaced.
        return
    target = path.resolve()
    temporary = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        create(temporary, data, like=target)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def create(path: Path, data: bytes, *, like: Path) -> None:
    """A new file with the mode of `like`, if that exists. It never overwrites one."""
    with path.open("xb") as file:
        if like.exists():
            shutil.copymode(like, path)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
