"""Reading a set of files into documents: each once, and the rest accounted for."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from reviewchain.documents.folder import Found, too_large
from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.kinds import has_private_name, is_superseded, kind_of, opening_of, seems_private
from reviewchain.documents.limits import MAX_FOLDER_CHARACTERS
from reviewchain.documents.lines import Line
from reviewchain.documents.passages import Passage, passages_of
from reviewchain.documents.reading import has_text, read_document
from reviewchain.documents.titles import title_of
from reviewchain.documents.unread import Reason, Unread, Unreadable
from reviewchain.documents.vocabulary import DocumentKind

# Told the file, the page that is being read and the number of its pages
OnPage = Callable[[Found, int, int], None]


@dataclass(frozen=True, eq=False)
class ShelvedDocument:
    """A document that gave text."""

    file: str
    title: str
    passages: list[Passage]
    kind: DocumentKind
    is_superseded: bool


@dataclass
class Shelf:
    """The application's files, or the policies'."""

    reference: str
    is_policy: bool
    include_private: bool
    documents: list[ShelvedDocument] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    _seen: set[object] = field(default_factory=set)
    _titles: Counter[str] = field(default_factory=Counter)
    _characters: int = 0

    def fill(self, files: Sequence[Found], on_page: OnPage) -> None:
        titled = [(title_of(file.name, self.reference), file) for file in files]
        for title, file in sorted(titled, key=lambda each: _preference(*each)):
            on_page(file, 0, 1)
            self._add(file, title, partial(on_page, file))
        self.documents.sort(
            key=lambda document: (document.is_superseded, -document.kind.weight, document.title)
        )

    def _add(self, file: Found, title: str, on_page: Callable[[int, int], None]) -> None:
        if not self.include_private and has_private_name(file.name, title):
            self.private.append(file.name)
            return
        try:
            pages = read_document(file.path, on_page).pages
            lines = without_furniture([page.lines for page in pages])
            reason = None if has_text(lines) else Reason.NO_TEXT
            if not reason and len({line.page for line in lines if line.text}) * 2 < len(pages):
                reason = Reason.PARTLY_SCANNED
        except Unreadable as error:
            lines, reason = [], error.reason
        # Drawings have no text to compare, or all have the same.
        identity = (title, file.size) if reason and not has_text(lines) else _digest(lines)
        if not self.include_private and seems_private(file.name, title, lines):
            self.private.append(file.name)
        elif identity in self._seen:
            self.copies.append(file.name)
        else:
            self._seen.add(identity)
            self._keep(file, self._distinct(title), lines, reason)

    def _keep(self, file: Found, title: str, lines: list[Line], reason: Reason | None) -> None:
        if reason:
            self.unread.append(Unread(file.name, title, reason, self.is_policy))
        if not has_text(lines):
            return
        self._characters += sum(len(line.text) for line in lines)
        if self._characters > MAX_FOLDER_CHARACTERS:
            raise too_large("The folder", f"{MAX_FOLDER_CHARACTERS:,} characters of text")
        kind = kind_of(title, opening_of(lines))
        passages = [each for each in passages_of(lines, numbered=self.is_policy) if each.has_body]
        self.documents.append(ShelvedDocument(file.name, title, passages, kind, is_superseded(file.name)))

    def _distinct(self, title: str) -> str:
        self._titles[title.casefold()] += 1
        count = self._titles[title.casefold()]
        return title if count == 1 else f"{title} ({count})"


def _preference(title: str, file: Found) -> tuple[bool, float, int]:
    """Of two copies the first is kept: the current one, with the more telling and the shorter name."""
    return is_superseded(file.name), -kind_of(title, "").weight, len(file.name)


def _digest(lines: list[Line]) -> bytes:
    return hashlib.sha256(" ".join(line.text for line in lines if line.text).encode()).digest()
