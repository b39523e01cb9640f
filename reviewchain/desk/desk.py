"""What the pages share: the folder's reviews and drafts, the group, and the work under way."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import abort, current_app

from reviewchain.desk.drafts import Draft, Form
from reviewchain.desk.group import Details, Group
from reviewchain.desk.work import Work
from reviewchain.local.private_stack import open_review, private_settings
from reviewchain.schemas.errors import ReviewchainError
from reviewchain.schemas.review import ReviewResult
from reviewchain.worker.settings import Settings
from reviewchain.workspace.editor import Editor
from reviewchain.workspace.listing import review_paths
from reviewchain.workspace.review_files import ReviewFiles
from reviewchain.workspace.saved_review import SavedReview
from reviewchain.workspace.search import Search
from reviewchain.workspace.source_pages import SourcePages
from reviewchain.writing import writing

UPLOADS = "uploads"
_SEARCHES_KEPT = 3


class Desk:
    def __init__(self, folder: Path, stand_in_pace: float | None) -> None:
        self.folder = folder.resolve()
        self.stand_in_pace = stand_in_pace
        self.uploads = self.folder / UPLOADS
        with writing():
            # It holds whatever the portal gave, residents' letters too.
            self.uploads.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.group = Group(self.uploads)
        self.work = Work()
        self._scratch = TemporaryDirectory(prefix="reviewchain-desk-")
        self.source_pages = SourcePages(Path(self._scratch.name))
        self._editors: dict[str, Editor] = {}
        self._searches: dict[object, Future[Search]] = {}
        self._lock = threading.Lock()

    @property
    def is_practice(self) -> bool:
        return self.stand_in_pace is not None

    def close(self) -> None:
        self.work.close()
        self._scratch.cleanup()

    def settings(self) -> Settings:
        """Read afresh, so that a key added to `.env` needs no restart. The key may be missing."""
        settings = private_settings(calls_api=not self.is_practice, needs_key=False)
        return settings.model_copy(update=self.group.details().sender)

    def remember(self, details: Details) -> None:
        if details != (before := self.group.details()):
            self.group.remember(details)
            if details.positions != before.positions:
                self.outdate_plans()
            # The reports name the group.
            for editor in list(self._editors.values()):
                editor.forget()

    def outdate_plans(self) -> None:
        """Has drafts read again, so that none is paid for without the group's new policies or positions."""
        for draft, seen in self.drafts().items():
            if seen.stage == "planned" and seen.improves_in is None:
                with draft.changing() as form:
                    form.stage = "details" if form.stage == "planned" else form.stage

    def review_paths(self) -> Iterator[Path]:
        return review_paths(self.folder, apart_from=self.uploads)

    def name_of(self, review: Path) -> str:
        """A review.json's name in addresses: the way to its folder."""
        way = os.fsencode("~".join(review.parent.relative_to(self.folder).parts) or "~")
        return way.decode(errors="replace")

    def editor(self, name: str) -> Editor:
        """A name is only ever compared with those of the reviews that were found, and never made a path."""
        with self._lock:
            if name not in self._editors or not self._editors[name].path.is_file():
                path = next((each for each in self.review_paths() if self.name_of(each) == name), None)
                if path is None:
                    abort(404, "There is no such review in this folder. It may have been moved.")
                self._editors[name] = Editor(
                    path, lambda path: open_review(path, self.group.details().sender)
                )
            return self._editors[name]

    def open_doubts(self, path: Path, result: ReviewResult) -> int:
        """As the review's own page counts them. Checking every review again would slow the list down."""
        if not ReviewFiles(path).is_as_checked():
            with suppress(ReviewchainError):
                result = self.editor(self.name_of(path)).current().review.result
        return result.review.open_count

    def search(self, editor: Editor) -> Future[Search]:
        """Begins to read the review's files, unless that has been done."""
        review = editor.current().review
        key = (editor.path, review.result.metadata.generation.completed_at)
        with self._lock:
            if key not in self._searches:
                self._searches[key] = Future()
                # A daemon, so that stopping the desk need not wait for it
                threading.Thread(target=_index, args=[review, self._searches[key]], daemon=True).start()
            for old in list(self._searches)[:-_SEARCHES_KEPT]:
                del self._searches[old]
            return self._searches[key]

    def drafts(self) -> dict[Draft, Form]:
        """Those that have no review yet, the latest first."""
        forms = {}
        for draft in (Draft(each.parent) for each in self.uploads.glob("*/draft.json")):
            with suppress(OSError, ValueError):
                forms[draft] = draft.form()
        latest_first = sorted(forms.items(), key=lambda each: each[1].created_at, reverse=True)
        return {draft: form for draft, form in latest_first if form.stage != "done"}

    def draft(self, id: str) -> Draft:
        if not (id.isalnum() and (self.uploads / id / "draft.json").is_file()):
            abort(404, "That new review has been discarded.")
        return Draft(self.uploads / id)


def _index(review: SavedReview, search: Future[Search]) -> None:
    try:
        search.set_result(Search(review.formats.account, review.formats.evidence, review.files.work / "text"))
    except Exception as error:
        search.set_exception(error)


def the_desk() -> Desk:
    desk: Desk = current_app.extensions["desk"]
    return desk
