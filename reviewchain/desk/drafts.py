"""A review that is being prepared: its files and choices, kept on disk so that a restart loses none."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from threading import RLock
from typing import Literal, Self

from pydantic import BaseModel, Field

from reviewchain.desk.choosing import Choices
from reviewchain.desk.group import Group
from reviewchain.desk.uploads import Uploads
from reviewchain.documents.options import GatherOptions
from reviewchain.files import read_request
from reviewchain.gathering import with_default_policies
from reviewchain.schemas.account import UNWANTED, Account, Fate
from reviewchain.schemas.request import Application, ReviewRequest
from reviewchain.workspace.account_file import read_account, write_account
from reviewchain.writing import as_request_file, write_atomically, writing

_CHANGING = RLock()
_DOCUMENTS = "documents"


class Form(BaseModel, str_strip_whitespace=True):
    reference: str = ""
    address: str = ""
    proposal: str = ""
    notes: str = ""
    # The review that this one follows up, by its name on the desk
    earlier: str = ""
    choices: Choices = Choices()
    # `planned`: the documents are read, and the request is beside this. `started`: the user agreed to pay.
    stage: Literal["details", "planned", "started", "done"] = "details"
    # Why the last reading or run did not end well
    problem: str = ""
    needs_key: bool = False
    review_id: str = ""
    # Set to try the missing steps of a degraded review: the folder that holds its folder, from the desk's
    improves_in: str | None = None
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def about(cls, application: Application, earlier: str = "") -> Self:
        details = application.model_dump(include={"reference", "address", "proposal"}, exclude_none=True)
        return cls(**details, earlier=earlier)


class Draft:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.documents = Uploads(path / _DOCUMENTS)

    @classmethod
    @writing()
    def create(cls, parent: Path, form: Form) -> Self:
        draft = cls(parent / uuid.uuid4().hex[:10])
        draft.path.mkdir()
        write_atomically(draft.path / "draft.json", form.model_dump_json(indent=2))
        return draft

    def form(self) -> Form:
        return Form.model_validate_json((self.path / "draft.json").read_bytes())

    @contextmanager
    def changing(self) -> Iterator[Form]:
        with _CHANGING, writing():
            yield (form := self.form())
            write_atomically(self.path / "draft.json", form.model_dump_json(indent=2))

    def request(self) -> ReviewRequest:
        return read_request(self.path / "request.json")

    def account(self) -> Account | None:
        return read_account(self.path)

    @writing()
    def keep_plan(self, request: ReviewRequest, account: Account | None) -> None:
        write_atomically(self.path / "request.json", as_request_file(request))
        if account:
            write_account(self.path, account)

    def begin_with(self, earlier: Account) -> None:
        """Takes an earlier review's documents. What the user left out of it stays out."""
        self.documents.copy_from(earlier)
        files = (each.name for each in earlier.files if each.fate is Fate.EXCLUDED)
        pictures = (each for each in earlier.pictures if each.why == UNWANTED)
        with self.changing() as form:
            form.choices = Choices(
                exclude=tuple(f"{_DOCUMENTS}/{name}" for name in files),
                exclude_pictures=tuple((f"{_DOCUMENTS}/{each.name}", each.place) for each in pictures),
            )

    def remove(self, name: str) -> None:
        self.documents.remove(name)
        with self.changing() as form:
            form.choices = form.choices.without(f"{_DOCUMENTS}/{name}")

    @writing()
    def for_gathering(self, form: Form, group: Group, earlier: Path | None) -> tuple[Path, GatherOptions]:
        """The folder to read, and how. The policies are copied, so that a review keeps its own."""
        policies = self.path / "policies"
        shutil.rmtree(policies, ignore_errors=True)
        if group.policies.sizes():
            shutil.copytree(group.policies.path, policies)
        options = GatherOptions(
            form.reference,
            policies=_top(policies) if policies.exists() else None,
            positions=self._text_file("positions.txt", group.details().positions),
            notes=self._text_file("notes.txt", form.notes),
            earlier=earlier,
            address=form.address or None,
            proposal=form.proposal or None,
            **form.choices.as_options(self.path),
        )
        return _top(self.documents.path), with_default_policies(options)

    @writing()
    def discard(self) -> None:
        shutil.rmtree(self.path)

    def _text_file(self, name: str, text: str) -> Path | None:
        if text:
            write_atomically(self.path / name, text)
        return self.path / name if text else None


def _top(folder: Path) -> Path:
    """One dropped folder is read as if it had been named, so that its own name says nothing of its files."""
    held = [each for each in folder.iterdir() if each.is_file() or Uploads(each).sizes()]
    return held[0] if len(held) == 1 and held[0].is_dir() else folder
