"""A draft on disk, which is written back in the encoding and with the line ends that it came in."""

import difflib
import os
import re
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from reviewchain.files import decode, read_bytes
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.verdict.merge import MAX_BYTES
from reviewchain.writing import create, write_atomically

# The merge's limit counts UTF-8, and UTF-32 is up to four times as large.
MAX_FILE_BYTES = 4 * (MAX_BYTES + 1)


@dataclass(frozen=True)
class DraftFile:
    """`text` keeps any byte-order mark, so that `text.encode(encoding)` is the file."""

    path: Path
    text: str
    encoding: str

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, *decode(path, read_bytes(path, MAX_FILE_BYTES)))

    def encode(self, merged: str) -> bytes:
        try:
            return merged.encode(self.encoding)
        except UnicodeEncodeError as error:
            cause = f"is in {self.encoding}, which cannot hold the verdict's {merged[error.start]!r}"
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{self.path} {cause}. Save it as UTF-8.") from None

    def diff(self, merged: str) -> str:
        before, after = (re.findall(r"[^\n]*+\n|[^\n]++", text) for text in (self.text, merged))
        lines = difflib.unified_diff(before, after, str(self.path), f"{self.path} (merged)")
        return "".join(
            line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
        )

    def replace(self, merged: str) -> Path | None:
        """The backup's path; None if there was nothing to change."""
        if not self.path.is_file():
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{self.path} is not a file to replace. Use --out.")
        if merged == self.text:
            return None
        data = self.encode(merged)
        backup = self._back_up()
        write_atomically(self.path, data)
        return backup

    def _back_up(self) -> Path:
        names = (f"{self.path.name}.bak{f'.{number}' if number else ''}" for number in count())
        backup = next(path for path in map(self.path.with_name, names) if not os.path.lexists(path))
        create(backup, self.text.encode(self.encoding), like=self.path)
        return backup
