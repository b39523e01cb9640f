"""Keeping what was recognised, by the file's digest, so that no page is recognised twice."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import TypeAdapter

from reviewchain.documents.scans.sheet import Sheet
from reviewchain.writing import write_atomically

# Raise it when a change to recognition should reach pages that are kept already.
_VERSION = 2
_SHEET = TypeAdapter(Sheet)


def kept_sheet(digest: str, number: int) -> Sheet | None:
    try:
        return _SHEET.validate_json(_path(digest, number).read_bytes())
    except (OSError, ValueError):
        return None


def keep_sheet(digest: str, number: int, sheet: Sheet) -> None:
    """A cache that cannot be written costs only time. It may hold a resident's letter, so it is private."""
    path = _path(digest, number)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, _SHEET.dump_json(sheet))


def _path(digest: str, number: int) -> Path:
    return user_cache_path("reviewchain") / f"scans-{_VERSION}" / f"{digest}-{number}.json"
