"""A review in each of its formats, and which of them a command was asked for."""

import sys
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import typer

from reviewchain.cli.options import Format
from reviewchain.cli.output import as_json, emit, is_terminal
from reviewchain.cli.writing import write_atomically
from reviewchain.report.formats import pdf_file, word_file
from reviewchain.report.renderer import Renderer
from reviewchain.report.sheet import check_sheet
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.review import ReviewResult

_BY_ENDING: dict[str, Format] = {
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".txt": "text",
    ".docx": "docx",
    ".pdf": "pdf",
}
# These follow from the findings.
_CITATION_MARKS = {"aspects": "citations_not_found", "policy_compliance": "citation_not_found"}
_BINARY = ("docx", "pdf")
_NOT_WRITTEN = (".doc", ".odt", ".rtf", ".pages")


@dataclass(frozen=True)
class Formats:
    renderer: Renderer
    result: ReviewResult
    # What the model was given, if the request is to hand
    evidence: Evidence | None = None
    # The result as its file had it, with any keys that its owner has added
    record: dict[str, Any] | None = None

    def content(self, format: Format) -> str | bytes:
        """Raises SetupError for a format whose extra is missing."""
        match format:
            case "json":
                return self._json()
            case "markdown":
                return self.markdown
            case "docx":
                return word_file(self.renderer.view(self.result))
            case "pdf":
                return pdf_file(self.renderer.render(self.result, "html"))
            case "check":
                return check_sheet(self.result, self.renderer.view(self.result), self.evidence)
        return self.renderer.render(self.result, format)

    @cached_property
    def markdown(self) -> str:
        return self.renderer.render(self.result, "markdown")

    def _json(self) -> str:
        record = deepcopy(self.record) or self.result.model_dump(mode="json")
        review = record["review"] | {"full_markdown": self.markdown}
        if self.result.review.findings or "findings" in review:
            review["findings"] = self.result.review.findings
        for field, mark in _CITATION_MARKS.items():
            parts = zip(review[field] or [], getattr(self.result.review, field) or [], strict=True)
            for written, part in parts:
                if getattr(part, mark) or mark in written:
                    written[mark] = getattr(part, mark)
        generation = record["metadata"]["generation"]
        if (warnings := self.result.metadata.generation.warnings) or "warnings" in generation:
            generation["warnings"] = warnings
        return as_json(record | {"review": review})


def chosen_format(asked: Format | None, out: Path | None) -> Format | None:
    """--format, or else what the ending of --out calls for. None if neither says."""
    ending = out.suffix.lower() if out else ""
    implied = _BY_ENDING.get(ending)
    if ending in _NOT_WRITTEN:
        raise typer.BadParameter(f"A {ending} file cannot be written. End --out with .docx or .pdf.")
    if asked and implied and asked != implied and (asked in _BINARY or implied in _BINARY):
        raise typer.BadParameter(f"--format {asked} would not open as a {ending} file. Leave --format out.")
    if asked in _BINARY and not out and is_terminal(sys.stdout):
        raise typer.BadParameter(f"A terminal cannot show this format. Add --out review.{asked}")
    return asked or ("check" if out and out.name == "check.html" else implied)


def deliver(content: str | bytes, out: Path | None) -> None:
    if out:
        write_atomically(out, content)
    elif isinstance(content, str):
        emit(content)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
