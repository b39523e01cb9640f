"""A review that is being corrected: each change is saved at once, can be undone, and overwrites no other."""

import fcntl
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.workspace.history import History, version_of
from reviewchain.workspace.review_files import ReviewFiles, Saved
from reviewchain.workspace.saved_review import SavedReview, changed_meanwhile
from reviewchain.workspace.statements import Statement, statements_of
from reviewchain.writing import write_atomically, writing


@dataclass(frozen=True)
class Edition:
    """The review as its file stood at one moment. Do not change it."""

    review: SavedReview
    statements: list[Statement]

    def check_version(self, version: str) -> None:
        if version != self.review.version:
            raise changed_meanwhile(self.review.path)

    def statement(self, id: str) -> Statement:
        if found := next((each for each in self.statements if each.id == id), None):
            return found
        raise InputError(
            ErrorCode.INVALID_REQUEST, "That statement is no longer in the review. Choose another."
        )


class Editor:
    """Any thread may use it. `open_review` says how the reports are rendered."""

    def __init__(self, path: Path, open_review: Callable[[Path], SavedReview]) -> None:
        self.path = path
        self._open = open_review
        self._folder = ReviewFiles(path).work
        self._lock = threading.RLock()
        self._edition: Edition | None = None

    def version(self) -> str:
        with writing():
            return version_of(self.path.read_bytes())

    def current(self) -> Edition:
        """Raises `InputError` if a hand edit has left the file invalid. It can still be undone."""
        with self._lock:
            if not self._edition or self._edition.review.version != self.version():
                self._edition = _edition_of(self._open(self.path))
            return self._edition

    def forget(self) -> None:
        """Has `open_review` called again, as when the sender's name has changed."""
        with self._lock:
            self._edition = None

    def history(self) -> History:
        with self._lock, writing():
            return History(self.path, self._folder / "history")

    def change(self, version: str, label: str, change: Callable[[SavedReview], object]) -> Saved:
        """`version` is that of the review which the person was looking at. Any other raises `id_conflict`."""
        with self._alone(version) as history:
            review = self.current().review.copy()
            change(review)
            history.keep()
            try:
                saved = review.save()
            finally:
                # A report that cannot be written, as when Word has locked it, leaves the JSON changed.
                history.record(label)
            self._edition = _edition_of(review)
            return saved

    def undo(self, version: str) -> str | None:
        """Gives what was undone, if anything could be."""
        with self._alone(version) as history:
            if label := history.to_undo:
                history.undo()
                self._renew_reports(history)
            return label

    def redo(self, version: str) -> str | None:
        with self._alone(version) as history:
            if label := history.to_redo:
                history.redo()
                self._renew_reports(history)
            return label

    def ticks(self) -> set[str]:
        """The `tick_key` of each statement that a person has ticked."""
        with suppress(OSError, ValueError, TypeError):
            return set(json.loads((self._folder / "ticks.json").read_bytes()))
        return set()

    def tick(self, version: str, id: str, *, is_ticked: bool) -> None:
        with self._alone(version):
            edition = self.current()
            key = {edition.statement(id).tick_key(edition.review.result.review)}
            ticks = self.ticks() | key if is_ticked else self.ticks() - key
            write_atomically(self._folder / "ticks.json", json.dumps(sorted(ticks)))

    @contextmanager
    def _alone(self, version: str) -> Iterator[History]:
        with self._lock, writing():
            self._folder.mkdir(exist_ok=True)
            with (self._folder / "lock").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if version != self.version():
                    raise changed_meanwhile(self.path)
                yield self.history()

    def _renew_reports(self, history: History) -> None:
        try:
            review = self._open(self.path)
            review.save()
        finally:
            history.amend()
        self._edition = _edition_of(review)


def _edition_of(review: SavedReview) -> Edition:
    # Opening it drops a finding that was mended by hand, which leaves a gap that `Doubt.number` has not.
    review.renumber()
    return Edition(review, statements_of(review.result.review, review.claims()))
