"""A file as gathering holds it, from being found to being accounted for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from reviewchain.documents.folder import Found
from reviewchain.documents.lines import Line
from reviewchain.documents.options import PathName
from reviewchain.documents.pages import Page, PageState
from reviewchain.documents.passages import Passage
from reviewchain.documents.titles import title_of
from reviewchain.documents.unread import Reason
from reviewchain.documents.vocabulary import OTHER_KIND, DocumentKind
from reviewchain.schemas.account import Fate


@dataclass(eq=False)
class ShelvedFile:
    found: Found
    title: str
    # The folders, archives and emails that it is in, outermost first
    folders: list[str]
    is_policy: bool
    # The email or portfolio that it is attached to
    holder: "ShelvedFile | None" = None
    # The user has asked for it, whatever it seems to be.
    is_included: bool = False
    # In a second round, it is new or not as it was.
    is_changed: bool = False
    fate: Fate = Fate.READ
    why: str = ""
    remedy: str = ""
    sha256: str | None = None
    pages: list[Page] = field(default_factory=list)
    # Why a scanned page was not recognised and what to do, by the page's number
    scan_faults: dict[int | None, tuple[str, str]] = field(default_factory=dict)
    # The pages from which a resident's letter was taken out
    letter_pages: set[int | None] = field(default_factory=set)
    is_named: bool = True
    kind: DocumentKind = OTHER_KIND
    passages: list[Passage] = field(default_factory=list)

    @classmethod
    def of(cls, found: Found, reference: str, *, is_policy: bool, skip: int = 0) -> "ShelvedFile":
        """`skip` is how many of the outermost folders say nothing about it."""
        folders = list(PurePosixPath(found.name).parent.parts[skip:])
        return cls(found, title_of(found.name, reference), folders, is_policy)

    @property
    def lines(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines]

    @property
    def characters(self) -> int:
        return sum(len(line.text) for page in self.pages for line in page.lines)

    @property
    def scans(self) -> list[Page]:
        """The pages that are still to be recognised."""
        return [page for page in self.pages if page.state is PageState.NEEDS_RECOGNITION]

    @property
    def is_drawing(self) -> bool:
        return {page.state for page in self.pages} == {PageState.PICTURE}

    @property
    def is_kept(self) -> bool:
        return self.fate in (Fate.READ, Fate.UNREAD)

    def leave_out(self, fate: Fate, why: str) -> None:
        self.fate, self.why, self.remedy, self.is_named = fate, why, "", False

    def mark_unread(self, reason: Reason) -> None:
        self.fate, self.why, self.remedy = Fate.UNREAD, reason.words, reason.remedy


def files_called(name: PathName, files: Sequence[ShelvedFile]) -> list[ShelvedFile]:
    """What a user means: a path on disk, else a name as it was listed, else the end of one.

    A folder, an archive or an email stands for everything in it.
    """
    written = os.fspath(name).strip("/")
    on_disk = Path(os.path.realpath(os.path.expanduser(name)))  # noqa: PTH111 (Path's raises for "~$a.docx")
    places = {file: Path(os.path.realpath(file.found.path), file.found.member) for file in files}
    return (
        [file for file in files if places[file].is_relative_to(on_disk)]
        or [file for file in files if f"{file.found.name}/".startswith(f"{written}/")]
        or [file for file in files if f"/{written}/" in f"/{file.found.name}/"]
    )
