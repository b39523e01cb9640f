"""A review.json and the files beside it: which of them a person has edited, and writing the others."""

import hashlib
import shutil
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from reviewchain.report.formats import ReportFormat, ResponseOptions
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.workspace.record import Formats
from reviewchain.writing import as_bytes, write_atomically, writing

REQUEST = "request.json"
# The folder under --out in which `run` keeps its jobs
STATE = ".state"

_FULL_MARKDOWN = "full_markdown"

Contents = dict[Path, str | bytes]


@dataclass
class Saved:
    """What became of each file."""

    written: list[Path] = field(default_factory=list)
    # A person has edited these, so they were left as they are.
    kept: list[Path] = field(default_factory=list)
    # Formats whose library is missing, and a response that its limit has no room for
    unmade: dict[Path, SetupError] = field(default_factory=dict)
    # Where the files that were in the way are now, all in one earlier-N folder
    set_aside: list[Path] = field(default_factory=list)


class Receipt(BaseModel):
    """What we last wrote. A file that no longer has its digest has been edited."""

    # Only `run` sets these two. `edition` changes when the model writes the review anew.
    edition: str | None = None
    stand_in: bool = False
    # By file name, and `full_markdown` for the report inside review.json
    digests: dict[str, str] = {}
    # The sender that the reports name
    group: str | None = None
    signature: str | None = None
    response_characters: int | None = None
    # By file name, what a person last asked of a response, so that renewing it keeps its addressee and length
    responses: dict[str, ResponseOptions] = {}


class ReviewFiles:
    def __init__(self, review: Path) -> None:
        self.review = review
        self.request = review.with_name(REQUEST)
        prefix = "" if review.stem == "review" else f"{review.stem}."
        self.reports: dict[ReportFormat, Path] = {
            "markdown": review.with_suffix(".md"),
            "html": review.with_suffix(".html"),
            "docx": review.with_suffix(".docx"),
            "pdf": review.with_suffix(".pdf"),
            "check": review.with_name(f"{prefix}check.html"),
            "response": review.with_name(f"{prefix}response.txt"),
            "response_docx": review.with_name(f"{prefix}response.docx"),
        }
        # A person's ticks, the versions that undo goes back to, and the text that is searched
        self.work = review.with_name(f".{review.stem}.work")
        self._receipt_path = review.with_name(f".{review.stem}.written")

    def contents(self, formats: Formats) -> tuple[Contents, dict[Path, SetupError]]:
        """What each report should hold, and why any cannot be made. A PDF is made only if one is there."""
        contents: Contents = {}
        unmade, asked = {}, self.receipt().responses
        for format, path in self.reports.items():
            is_optional = format == "pdf" or (format == "check" and formats.evidence is None)
            if path.exists() or not is_optional:
                try:
                    contents[path] = formats.content(format, asked.get(path.name))
                except SetupError as error:
                    if error.code == ErrorCode.INVALID_TEMPLATE:
                        raise
                    unmade[path] = error
        return contents, unmade

    def update(self, formats: Formats, before: Formats) -> Saved:
        """Writes the review and each report that is not edited. `before` is the review as it was read."""
        contents, unmade = self.contents(formats)
        kept = self.edited(contents, before)
        # With no digest, there is no telling an edited page from one that is only out of date.
        digests = self.receipt().digests
        unknown = [path for path in kept if path.suffix == ".html" and path.name not in digests]
        kept = [path for path in kept if path not in unknown]
        written = {path: content for path, content in contents.items() if path not in kept}
        # A release 0.2 receipt has only review.md's digest, which is that of the same text.
        ours = digests.get(_FULL_MARKDOWN), digests.get(self.reports["markdown"].name)
        found = before.result.review.full_markdown
        is_typed_in = _digest(found) not in ours and found not in ("", formats.markdown, before.markdown)
        set_aside = self.set_aside(unknown, copy=[self.review] if is_typed_in else [])
        with writing():
            write_atomically(self.review, formats.content("json"))
        self.write(written, formats=formats)
        return Saved([self.review, *written], kept, unmade, set_aside)

    def edited(self, contents: Mapping[Path, str | bytes], before: Formats | None = None) -> list[Path]:
        """Those that hold neither this content, nor what we last wrote, nor what `before` renders to."""
        digests = self.receipt().digests
        found = {path: _digest(path.read_bytes()) for path in contents if path.is_file()}
        edited = [
            path
            for path in found
            if found[path] not in (_digest(contents[path]), digests.get(path.name))
            and not _is_unedited_word_file(path)
        ]
        # For a folder that was copied without its receipt
        for format, path in self.reports.items():
            if before and path in edited:
                with suppress(SetupError):
                    ours = before.content(format), before.result.review.full_markdown
                    if found[path] in map(_digest, ours):
                        edited.remove(path)
        return edited

    def is_as_checked(self) -> bool:
        """False if review.json was edited by hand, or written by an earlier release with other checks."""
        with suppress(OSError):
            is_untouched = self.review.stat().st_mtime_ns <= self._receipt_path.stat().st_mtime_ns
            return is_untouched and _FULL_MARKDOWN in self.receipt().digests
        return False

    def changed_by_hand(self) -> list[Path]:
        """The reports that are no longer as we wrote them."""
        written = self.receipt().digests
        return self.edited({path: b"" for path in self.reports.values() if path.name in written})

    @writing()
    def write(
        self, contents: Contents, receipt: Receipt | None = None, formats: Formats | None = None
    ) -> None:
        """Give `formats` if review.json is written from them."""
        receipt = receipt or self.receipt()
        if formats:
            receipt.digests[_FULL_MARKDOWN] = _digest(formats.markdown)
            receipt.group = formats.renderer.group
            receipt.signature = formats.renderer.signature
            receipt.response_characters = formats.renderer.response_characters
        self.review.parent.mkdir(exist_ok=True)
        try:
            for path, content in contents.items():
                if not (path.is_file() and path.read_bytes() == as_bytes(content)):
                    write_atomically(path, content)
                receipt.digests[path.name] = _digest(content)
        finally:
            # A write can fail, as when Word has locked the file. Those before it must not look edited.
            write_atomically(self._receipt_path, receipt.model_dump_json())

    def remember(self, options: ResponseOptions, paths: Iterable[Path]) -> None:
        """These responses are made with `options` from now on."""
        receipt = self.receipt()
        receipt.responses |= {path.name: options for path in paths}
        self.write({}, receipt)

    @writing()
    def set_aside(self, move: Iterable[Path], copy: Iterable[Path] = ()) -> list[Path]:
        """Puts those that exist in a new earlier-N folder, and gives their new paths."""
        folder = self.review.parent
        earlier = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
        move, copy = list(filter(Path.exists, move)), list(filter(Path.exists, copy))
        if move or copy:
            earlier.mkdir()
        if self.review in (*move, *copy):
            # With these two, the earlier review can still be checked and corrected.
            for path in {self.request, self._receipt_path} - {*move}:
                if path.exists():
                    shutil.copy(path, earlier)
        if self.review in move and self.work.exists():
            self.work.rename(earlier / self.work.name)
        copies = [Path(shutil.copy(path, earlier)) for path in copy]
        return copies + [path.rename(earlier / path.name) for path in move]

    def receipt(self) -> Receipt:
        with suppress(OSError, ValueError):
            return Receipt.model_validate_json(self._receipt_path.read_bytes())
        # Version 0.1 kept it in the state of `run`, and named each file by its ending.
        folder = self.review.resolve().parent
        with suppress(OSError, ValueError):
            stored = folder.parent / STATE / "written" / f"{folder.name}.json"
            receipt = Receipt.model_validate_json(stored.read_bytes())
            receipt.digests = {f"review{ending}": digest for ending, digest in receipt.digests.items()}
            return receipt
        return Receipt()


def write_named(
    path: Path, content: str | bytes, before: Formats | None = None, response: ResponseOptions | None = None
) -> list[Path]:
    """Writes a file that a person has named. Gives where it has kept what was there, if that was work.

    That is a review's JSON, an edited report beside one, or a Word file that a person has saved.
    `before` is the review that `content` is made from, as it was read. `response` is for a response.
    """
    files = ReviewFiles(path.with_suffix(".json"))
    stem = path.name.rpartition(".")[0].rpartition(".")[0]
    for owner in (files, ReviewFiles(path.with_name(f"{stem or 'review'}.json"))):
        if owner.review.is_file() and path in owner.reports.values():
            set_aside = owner.set_aside(owner.edited({path: content}, before))
            owner.write({path: content})
            if response:
                owner.remember(response, [path])
            return set_aside
    with writing():
        found = path.read_bytes() if path.is_file() else b""
        is_work = (path.suffix.lower() == ".docx" and found and not _is_unedited_word_file(path)) or (
            path == files.review and b'"review_id"' in found.replace(b"\0", b"")
        )
        set_aside = (
            files.set_aside([], copy=[path]) if is_work and found not in (b"", as_bytes(content)) else []
        )
        write_atomically(path, content)
    return set_aside


def _is_unedited_word_file(path: Path) -> bool:
    """Whether it is packed as every version of ours packs one: undated, and naming no program or editor.

    Word's files are undated too, but it adds docProps/app.xml and the time of the last change.
    """
    with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as package:
        packing = {(part.date_time, part.external_attr) for part in package.infolist()}
        return (
            packing == {(zipfile.ZipInfo().date_time, 0o600 << 16)}
            and "docProps/app.xml" not in package.namelist()
            and b"dcterms:modified" not in package.read("docProps/core.xml")
        )
    return False


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()
