"""Writing users' files without ever leaving half of one."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reviewchain.schemas.errors import ErrorCode, SetupError

if TYPE_CHECKING:
    from reviewchain.schemas.request import ReviewRequest

# Control characters other than tab and newline, and those that reorder a line
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text that cannot steer a terminal. The escapes are JSON's, so a JSON document keeps its meaning."""
    return _STEERING.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_request_file(request: "ReviewRequest") -> str:
    return as_json(request.model_dump(mode="json", exclude_none=True))


def as_json(value: object) -> str:
    from pydantic_core import to_jsonable_python  # Not at the top, where it would slow down `--help`

    return printable(json.dumps(value, indent=2, ensure_ascii=False, default=to_jsonable_python)) + "\n"


def unusable(error: OSError) -> SetupError:
    subject = error.filename2 or error.filename or "The output"
    remedy = "Check the path, its permissions and the free space."
    return SetupError(
        ErrorCode.MISCONFIGURED, f"{subject} cannot be used: {error.strerror or error}. {remedy}"
    )


@contextmanager
def writing() -> Iterator[None]:
    """Turns a file that cannot be written into a `SetupError`."""
    try:
        yield
    except OSError as error:
        raise unusable(error) from error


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
