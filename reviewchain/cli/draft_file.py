"""A draft on disk, which is written back in the encoding and with the line ends that it came in."""

import difflib
import itertools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from reviewchain.cli.writing import create, write_atomically
from reviewchain.files import decode, read_bytes
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.worker.jobs.verdict.merge import MAX_BYTES
from reviewchain.worker.jobs.verdict.outline import BOM

# The merge's limit counts UTF-8, and UTF-32 is up to four times as large.
MAX_FILE_BYTES = 4 * (MAX_BYTES + 1)
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


@dataclass(frozen=True)
class DraftFile:
    """`text` keeps any byte-order mark, so that `text.encode(encoding)` is the file."""

    path: Path
    text: str
    encoding: str

    @classmethod
    def read(cls, path: Path) -> Self:
        data = read_bytes(path, MAX_FILE_BYTES)
        text = decode(path, data)
        if not text.lstrip(BOM).strip():
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{path} is empty. Check that the draft was saved.")
        if "\0" in text or text.startswith("%PDF-"):
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{path} is binary, not text. Give a markdown draft.")
        readings = itertools.product((text, BOM + text), _ENCODINGS)
        return next(cls(path, whole, name) for whole, name in readings if whole.encode(name) == data)

    def diff(self, merged: str) -> str:
        before, after = (re.findall(r"[^\n]*+\n|[^\n]++", text) for text in (self.text, merged))
        lines = difflib.unified_diff(before, after, str(self.path), f"{self.path} (merged)")
        return "".join(
            line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
        )

    def save_as(self, path: Path, merged: str) -> None:
        write_atomically(path, merged.encode(self.encoding))

    def replace(self, merged: str) -> Path | None:
        """The backup's path; None if there was nothing to change."""
        if not self.path.is_file():
            raise InputError(ErrorCode.UNREADABLE_FILE, f"{self.path} is not a file to replace. Use --out.")
        if merged == self.text:
            return None
        backup = self._back_up()
        self.save_as(self.path, merged)
        return backup

    def _back_up(self) -> Path:
        number = 0
        while True:
            backup = self.path.with_name(f"{self.path.name}.bak{f'.{number}' if number else ''}")
            try:
                create(backup, self.text.encode(self.encoding), like=self.path)
            except FileExistsError:
                number += 1
            else:
                return backup
