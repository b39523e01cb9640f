"""One review's folder under `run`'s --out. What a person has changed there is never lost."""

import hashlib
import os
import shlex
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from reviewchain.cli.review_files import read_review
from reviewchain.cli.state import STATE
from reviewchain.cli.writing import write_atomically
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.usage import STAND_IN_MODEL


class _Receipt(BaseModel):
    """What `run` last wrote. A file that no longer has its digest is somebody's work."""

    edition: str
    stand_in: bool
    digests: dict[str, str]


class ReviewFolder:
    def __init__(self, out: Path, review_id: str, *, stand_in: bool) -> None:
        self.path = out / review_id
        self.files = {suffix: self.path / f"review{suffix}" for suffix in (".json", ".md", ".html")}
        self.corrected = False
        self._stand_in = stand_in
        self._receipt_path = out / STATE / "written" / f"{review_id}.json"

    def check_usable(self, *, fresh: bool) -> None:
        """Finds, before anything is spent, what would stop the files from being written."""
        if os.path.lexists(self.path) and not (self.path.is_dir() and os.access(self.path, os.W_OK)):
            message = f"{self.path} is not a folder that can be written to. Move it, or choose another --out."
            raise InputError(ErrorCode.MISCONFIGURED, message)
        if self._stand_in and not fresh and self._holds_real_review():
            raise InputError(
                ErrorCode.ID_CONFLICT,
                f"{self.path} holds a real review, which the stand-in's would replace. "
                "Choose another --out, or add --fresh to set it aside.",
            )

    def write(self, texts: dict[str, str], edition: str) -> str | None:
        """Says what became of any files that were in the way. `edition` changes when the review does."""
        receipt = self._receipt()
        digests = {suffix: _digest(text.encode()) for suffix, text in texts.items()}
        found = {suffix: _digest(path.read_bytes()) for suffix, path in self.files.items() if path.is_file()}
        ours = receipt.digests if receipt else {}
        changed = [suffix for suffix in found if found[suffix] not in (digests[suffix], ours.get(suffix))]
        if changed and receipt and receipt.edition == edition:
            self.corrected = True
            return self._kept(changed)

        remark = None
        if changed or (self._stand_in and self._holds_real_review()):
            remark = f"The files that were here before are now in {self._set_aside()}."
        self.path.mkdir(exist_ok=True)
        for suffix, path in self.files.items():
            if remark or found.get(suffix) != digests[suffix]:
                write_atomically(path, texts[suffix])
        self._receipt_path.parent.mkdir(exist_ok=True)
        receipt = _Receipt(edition=edition, stand_in=self._stand_in, digests=digests)
        write_atomically(self._receipt_path, receipt.model_dump_json())
        return remark

    def _kept(self, changed: list[str]) -> str:
        names = " and ".join(self.files[suffix].name for suffix in changed)
        command = f"`reviewchain check {shlex.quote(str(self.files['.json']))}`"
        return f"Your changes to {names} are kept, and nothing was written. To compare the files: {command}"

    def _set_aside(self) -> Path:
        earlier = next(path for n in count(1) if not (path := self.path / f"earlier-{n}").exists())
        earlier.mkdir()
        for path in self.files.values():
            if path.exists():
                path.rename(earlier / path.name)
        return earlier

    def _holds_real_review(self) -> bool:
        if not any(path.exists() for path in self.files.values()):
            return False
        try:
            if read_review(str(self.files[".json"]))[0].review.model != STAND_IN_MODEL:
                return True
        except InputError:
            return not ((receipt := self._receipt()) and receipt.stand_in)
        return bool((receipt := self._receipt()) and not receipt.stand_in)

    def _receipt(self) -> _Receipt | None:
        try:
            return _Receipt.model_validate_json(self._receipt_path.read_bytes())
        except (FileNotFoundError, ValueError):
            return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
