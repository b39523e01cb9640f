"""A review.json and the files beside it: which of them a person has edited, and writing the others."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from reviewchain.report.formats import ReportFormat
from reviewchain.schemas.errors import SetupError
from reviewchain.workspace.record import Formats
from reviewchain.writing import as_bytes, write_atomically, writing

REQUEST = "request.json"
# The folder under --out in which `run` keeps its jobs
STATE = ".state"

Contents = dict[Path, str | bytes]


@dataclass
class Saved:
    """What became of each file."""

    written: list[Path] = field(default_factory=list)
    # A person has edited these, so they were left as they are.
    kept: list[Path] = field(default_factory=list)
    # Formats whose library is missing
    unmade: dict[Path, SetupError] = field(default_factory=dict)
    # Where the files that were in the way are now, all in one earlier-N folder
    set_aside: list[Path] = field(default_factory=list)


class Receipt(BaseModel):
    """What we last wrote. A file that no longer has its digest has been edited."""

    # Only `run` sets these two. `edition` changes when the model writes the review anew.
    edition: str | None = None
    stand_in: bool = False
    # By file name
    digests: dict[str, str] = {}


class ReviewFiles:
    def __init__(self, review: Path) -> None:
        self.review = review
        self.request = review.with_name(REQUEST)
        self.reports: dict[ReportFormat, Path] = {
            "markdown": review.with_suffix(".md"),
            "html": review.with_suffix(".html"),
            "docx": review.with_suffix(".docx"),
            "pdf": review.with_suffix(".pdf"),
            "check": review.with_name(
                "check.html" if review.stem == "review" else f"{review.stem}.check.html"
            ),
        }
        self._receipt_path = review.with_name(f".{review.stem}.written")

    def contents(self, formats: Formats) -> tuple[Contents, dict[Path, SetupError]]:
        """What each report should hold, and why any cannot be made. A PDF is made only if one is there."""
        contents: Contents = {}
        unmade = {}
        for format, path in self.reports.items():
            is_optional = format == "pdf" or (format == "check" and formats.evidence is None)
            if path.exists() or not is_optional:
                try:
                    contents[path] = formats.content(format)
                except SetupError as error:
                    if format not in ("docx", "pdf"):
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
        set_aside = self.set_aside(unknown)
        with writing():
            write_atomically(self.review, formats.content("json"))
        self.write(written)
        return Saved([self.review, *written], kept, unmade, set_aside)

    def edited(self, contents: Mapping[Path, str | bytes], before: Formats | None = None) -> list[Path]:
        """Those that hold neither this content, nor what we last wrote, nor what `before` renders to."""
        digests = self.receipt().digests
        found = {path: _digest(path.read_bytes()) for path in contents if path.is_file()}
        edited = [
            path for path in found if found[path] not in (_digest(contents[path]), digests.get(path.name))
        ]
        # For a folder that was copied without its receipt
        for format, path in self.reports.items():
            if before and path in edited:
                ours = before.content(format), before.result.review.full_markdown
                if found[path] in map(_digest, ours):
                    edited.remove(path)
        return edited

    @writing()
    def write(self, contents: Contents, receipt: Receipt | None = None) -> None:
        receipt = receipt or self.receipt()
        self.review.parent.mkdir(exist_ok=True)
        try:
            for path, content in contents.items():
                if not (path.is_file() and path.read_bytes() == as_bytes(content)):
                    write_atomically(path, content)
                receipt.digests[path.name] = _digest(content)
        finally:
            # A write can fail, as when Word has locked the file. Those before it must not look edited.
            write_atomically(self._receipt_path, receipt.model_dump_json())

    @writing()
    def set_aside(self, paths: Iterable[Path]) -> list[Path]:
        """Moves those that exist to a new earlier-N folder, and gives their new paths."""
        folder = self.review.parent
        earlier = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
        if paths := list(filter(Path.exists, paths)):
            earlier.mkdir()
        return [path.rename(earlier / path.name) for path in paths]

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


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()
