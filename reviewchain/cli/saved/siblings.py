"""The files that stand beside a review.json, and which of them a person has edited."""

import hashlib
import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from pydantic import BaseModel

from reviewchain.cli.options import Format
from reviewchain.cli.output import note
from reviewchain.cli.running.state import STATE
from reviewchain.cli.saved.formats import Formats
from reviewchain.cli.writing import as_bytes, write_atomically
from reviewchain.schemas.errors import SetupError

REQUEST = "request.json"

Contents = dict[Path, str | bytes]


class Receipt(BaseModel):
    """What we last wrote. A file that no longer has its digest is somebody's work."""

    # Only `run` sets these two. `edition` changes when the review does.
    edition: str | None = None
    stand_in: bool = False
    # By file name
    digests: dict[str, str] = {}


class Siblings:
    def __init__(self, review: Path) -> None:
        self.review = review
        self.request = review.with_name(REQUEST)
        self.reports: dict[Format, Path] = {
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
        """What each report should hold, and why any cannot be made. A PDF is only ever renewed."""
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

    def update(self, formats: Formats, before: Formats) -> list[Path]:
        """Writes the review and each report that is not edited. `before` is the review as it was read."""
        contents, unmade = self.contents(formats)
        kept = self._without_earlier_renderings(self.edited(contents), before)
        # With no digest, there is no telling an edited page from one that is only out of date.
        digests = self.receipt().digests
        if unknown := [path for path in kept if path.suffix == ".html" and path.name not in digests]:
            note(f"The HTML that was here before is now in {self.set_aside(unknown)}.")
            kept = [path for path in kept if path not in unknown]
        written = {path: content for path, content in contents.items() if path not in kept}
        write_atomically(self.review, formats.content("json"))
        self.write(written)
        for path in kept:
            note(
                f"{path} has been edited, so it is kept as it is, and is not up to date. To replace it, "
                f"move it away and run `reviewchain render {shlex.quote(str(self.review))} --write`"
            )
        for path in filter(Path.exists, unmade):
            note(f"{path} is not up to date. {unmade[path]}")
        return [self.review, *written]

    def replace(self, path: Path, content: str | bytes, before: Formats) -> None:
        """For a report that the user has named. If it was edited, it moves aside."""
        if edited := self._without_earlier_renderings(self.edited({path: content}), before):
            note(f"The {path.name} that was here before is now in {self.set_aside(edited)}.")
        self.write({path: content})

    def edited(self, contents: Mapping[Path, str | bytes]) -> list[Path]:
        """Those that hold neither this content nor what we last wrote."""
        digests = self.receipt().digests
        return [
            path
            for path, content in contents.items()
            if path.is_file() and _digest(path.read_bytes()) not in (_digest(content), digests.get(path.name))
        ]

    def write(self, contents: Contents, receipt: Receipt | None = None) -> None:
        receipt = receipt or self.receipt()
        try:
            for path, content in contents.items():
                if not (path.is_file() and path.read_bytes() == as_bytes(content)):
                    write_atomically(path, content)
                receipt.digests[path.name] = _digest(content)
        finally:
            # A write can fail, as when Word has locked the file. Those before it must not look edited.
            write_atomically(self._receipt_path, receipt.model_dump_json())

    def set_aside(self, paths: Iterable[Path]) -> Path:
        folder = self.review.parent
        earlier = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
        earlier.mkdir()
        for path in filter(Path.exists, paths):
            path.rename(earlier / path.name)
        return earlier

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

    def _without_earlier_renderings(self, paths: list[Path], before: Formats) -> list[Path]:
        """A file that was copied here without its receipt may still be seen to be untouched."""
        untouched = set()
        for format, path in self.reports.items():
            if path in paths:
                ours = [before.content(format), before.result.review.full_markdown]
                if path.read_bytes() in map(as_bytes, ours):
                    untouched.add(path)
        return [path for path in paths if path not in untouched]


def _digest(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()
