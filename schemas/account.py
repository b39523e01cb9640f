"""What became of each file of a folder. It holds private names and paths, so it never enters a request."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import groupby

from pydantic import BaseModel

NO_ROOM = "others matter more, and --max-pictures is used up"
UNWANTED = "left out, as you asked"
LETTER = "a private person's letter, left out"


class Fate(StrEnum):
    READ = "read"
    UNREAD = "unread"
    PRIVATE = "private"
    # It gave text, but none that has to do with planning.
    UNRELATED = "unrelated"
    SUPERSEDED = "superseded"
    COPY = "copy"
    EXCLUDED = "excluded"
    # A review that reviewchain wrote
    OURS = "ours"


class UnreadPages(BaseModel):
    # Empty in a format that has no pages
    pages: list[int]
    why: str
    remedy: str = ""
    # False for a drawing or a photograph, of which any labels were read
    has_text: bool = True


class FileAccount(BaseModel):
    # From the folder that was named, such as "all.zip/Plans/Layout.pdf"
    name: str
    title: str
    is_policy: bool = False
    fate: Fate
    # Unless it was read: the reason, and what the user can do
    why: str = ""
    remedy: str = ""
    # Whether the request may name it. A file that could not be read may be a resident's letter.
    is_named: bool = False
    # The original is this file on disk, or its `member` if it is an archive or an email.
    path: str
    member: str = ""
    # None for a file that was not opened
    sha256: str | None = None
    # None also for a format that has no pages, such as Word
    page_count: int | None = None
    # Pages, from 1. Those that were recognised are among those that were read.
    read: list[int] = []
    recognised: list[int] = []
    sent: list[int] = []
    # The pages that went as pictures, and how many pictures the file gave
    pictured: list[int] = []
    pictures: int = 0
    unread: list[UnreadPages] = []
    passages: int = 0
    characters: int = 0

    @property
    def summary(self) -> str:
        """One line on what became of it, for the sender."""
        if self.fate is not Fate.READ:
            return f"{self.why}. {self.remedy}".strip()
        parts = [f"read {pages_in_words(self.read)}" if self.read else "read"]
        parts += [f"recognised {pages_in_words(self.recognised)}"] * bool(self.recognised)
        sent = pages_in_words(self.sent) or f"{self.passages} passage{'s' * (self.passages > 1)}"
        parts += [f"sent {'from ' * bool(self.sent)}{sent}"] * bool(self.passages)
        if self.pictures:
            pictures = f"{self.pictures} pictures" if self.pictures > 1 else "a picture"
            parts.append(f"sent {pictures}{' of ' * bool(self.pictured)}{pages_in_words(self.pictured)}")
        parts += ["sent nothing"] * (not self.passages and not self.pictures)
        parts += [f"not read: {pages_in_words(each.pages) or 'a part'} ({each.why})" for each in self.unread]
        return " ".join(["; ".join(parts) + ".", *dict.fromkeys(each.remedy for each in self.unread)]).strip()


class PictureAccount(BaseModel):
    """A drawing, or a page with figures."""

    # Its file's name in the account
    name: str
    # None in a Word file
    page: int | None
    # What names it in `--include FILE#PAGE`: its page, or its number among a Word file's pictures
    place: int | None
    title: str
    # Its places in the request's pictures, from 1: several if it also went in parts, none if it was not sent
    numbers: list[int] = []
    # Why it was not sent
    why: str = ""


class Account(BaseModel):
    files: list[FileAccount]
    # Those that were sent come first, the most important first.
    pictures: list[PictureAccount] = []

    def by_fate(self) -> dict[str, list[FileAccount]]:
        """The files under the headings that every view of the account uses."""
        groups = {
            heading: [file for file in self.files if file.fate is fate] for fate, heading in _HEADINGS.items()
        }
        return {heading: files for heading, files in groups.items() if files}


_HEADINGS = {
    Fate.READ: "Read",
    Fate.UNREAD: "Not read",
    Fate.PRIVATE: "Left out, since they may name private people (--include FILE sends one)",
    Fate.UNRELATED: "Left out, since they do not seem to be the application's (--include FILE sends one)",
    Fate.SUPERSEDED: "Left out as earlier revisions (--include FILE sends one)",
    Fate.EXCLUDED: "Left out by --exclude",
    Fate.COPY: "Copies, counted once",
    Fate.OURS: "Written by reviewchain, and so no evidence",
}


def pages_in_words(pages: Iterable[int]) -> str:
    """Such as "page 4" or "pages 1-3, 7"; blank for none."""
    ordered = sorted(set(pages))
    runs = [[page for _, page in run] for _, run in groupby(enumerate(ordered), lambda at: at[1] - at[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return listed and f"page{'s' * (len(ordered) > 1)} {listed}"
