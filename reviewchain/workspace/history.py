"""Every version of a review.json since it was first corrected, so that any change can be undone."""

import gzip
import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from reviewchain.writing import write_atomically


class Step(BaseModel):
    # What led to this version, such as "corrected Recommendation 2"
    label: str
    version: str


class _Steps(BaseModel):
    done: list[Step] = []
    undone: list[Step] = []


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


class History:
    """Use it while no one else writes to `folder`. It raises OSError."""

    def __init__(self, review: Path, folder: Path) -> None:
        self._review, self._folder = review, folder
        self._steps = _Steps()
        with suppress(FileNotFoundError, ValueError):
            self._steps = _Steps.model_validate_json((folder / "steps.json").read_bytes())
        # A hand edit, or `reviewchain accept`, is a step like any other. Undoing past it must not lose it.
        self._add("changes made outside the desk")

    @property
    def to_undo(self) -> str | None:
        return self._steps.done[-1].label if len(self._steps.done) > 1 else None

    @property
    def to_redo(self) -> str | None:
        return self._steps.undone[-1].label if self._steps.undone else None

    def keep(self) -> None:
        """Stores the file as it is now. Call it before the file is changed."""
        content = self._review.read_bytes()
        self._folder.mkdir(parents=True, exist_ok=True)
        if not (copy := self._copy(version_of(content))).exists():
            write_atomically(copy, gzip.compress(content, 3))
        write_atomically(self._folder / "steps.json", self._steps.model_dump_json())

    def record(self, label: str) -> None:
        self._add(label)
        self.keep()

    def amend(self) -> None:
        """Takes the file as it is now for the present step, as after it was restored and checked again."""
        self._steps.done[-1].version = version_of(self._review.read_bytes())
        self.keep()

    def undo(self) -> None:
        self.keep()
        self._steps.undone.append(self._steps.done.pop())
        self._restore()

    def redo(self) -> None:
        self._steps.done.append(self._steps.undone.pop())
        self._restore()

    def _add(self, label: str) -> None:
        version, done = version_of(self._review.read_bytes()), self._steps.done
        if not done or done[-1].version != version:
            self._steps = _Steps(done=[*done, Step(label=label, version=version)])

    def _restore(self) -> None:
        content = gzip.decompress(self._copy(self._steps.done[-1].version).read_bytes())
        write_atomically(self._review, content)
        self.keep()

    def _copy(self, version: str) -> Path:
        return self._folder / f"{version}.json.gz"
