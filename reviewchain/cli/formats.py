"""Which format a command was asked for, and delivering a result in it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import typer

from reviewchain.cli.options import Format
from reviewchain.cli.output import emit, is_terminal, note
from reviewchain.local.private_stack import checked_renderer, private_settings
from reviewchain.report.formats import ReportFormat, ResponseOptions
from reviewchain.review.checking import evidence_of
from reviewchain.schemas.errors import InputError, JobError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.summary.card import summary_card
from reviewchain.workspace.record import Formats
from reviewchain.workspace.review_files import write_named
from reviewchain.writing import as_json

if TYPE_CHECKING:
    from reviewchain.client import Client

Chosen = ReportFormat | Literal["json"]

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
_BINARY = ("docx", "pdf")
_NOT_WRITTEN = (".doc", ".odt", ".rtf", ".pages")


def chosen_format(asked: Format | None, out: Path | None) -> Chosen | None:
    """--format, or else what the ending of --out calls for. None if neither says."""
    ending = out.suffix.lower() if out else ""
    implied = _BY_ENDING.get(ending)
    if ending in _NOT_WRITTEN:
        raise typer.BadParameter(f"A {ending} file cannot be written. End --out with .docx or .pdf.")
    if asked == "response" and implied not in (None, "text", "docx"):
        raise typer.BadParameter(f"A response cannot be a {ending} file. End --out with .txt or .docx.")
    if asked == "response" and implied == "docx":
        return "response_docx"
    if asked and implied and asked != implied and (asked in _BINARY or implied in _BINARY):
        raise typer.BadParameter(f"--format {asked} would not open as a {ending} file. Leave --format out.")
    if asked in _BINARY and not out and is_terminal(sys.stdout):
        raise typer.BadParameter(f"A terminal cannot show this format. Add --out review.{asked}")
    return asked or ("check" if out and out.name == "check.html" else implied)


def response_options(
    format: Chosen | None, max_characters: int | None, to: str | None
) -> ResponseOptions | None:
    """None for any other format, which refuses these flags."""
    if format in ("response", "response_docx"):
        return ResponseOptions(max_characters, to)
    if max_characters or to:
        raise typer.BadParameter("--max-characters and --to are for the response. Add --format response")
    return None


def deliver(
    content: str | bytes,
    out: Path | None,
    before: Formats | None = None,
    response: ResponseOptions | None = None,
) -> None:
    if out and out.is_dir():
        raise typer.BadParameter(f"--out {out} is a folder. Name a file.")
    if out:
        note_set_aside(write_named(out, content, before, response))
    elif isinstance(content, str):
        emit(content)
    else:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def note_set_aside(paths: list[Path]) -> None:
    for path in paths:
        note(f"The {path.name} that was here before is kept as {path}")


def shown(
    client: "Client", job_id: str, format: Chosen | None, response: ResponseOptions | None
) -> str | bytes:
    result = client.result(job_id)
    if format == "json":
        return as_json(result)
    if not isinstance(result, ReviewResult):
        if format not in (None, "text"):
            raise typer.BadParameter(f"{job_id} is a summary, whose formats are json and text.")
        return summary_card(result)
    settings = private_settings(calls_api=False)
    evidence = _evidence(client, result) if format == "check" else None
    return Formats(checked_renderer(settings), result, evidence).content(format or "markdown", response)


def _evidence(client: "Client", result: ReviewResult) -> Evidence | None:
    try:
        request = ReviewRequest.model_validate_json(client.control.store.request(result.review_id))
        return evidence_of(result, request)
    except (JobError, InputError):
        note(f"The evidence of {result.review_id} is no longer stored, so the sheet shows no sources.")
        return None
