"""The commands that need neither Redis nor a key."""

import difflib
import shlex
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from reviewchain.cli.options import AsJson, Format
from reviewchain.cli.output import FAILED, emit, emit_json, note, printable, say
from reviewchain.schemas.errors import ErrorCode, InputError

ReviewFile = Annotated[str, typer.Argument(metavar="FILE", help="A review.json. - is standard input.")]

_SUFFIXES = {"json": ".json", "markdown": ".md", "html": ".html"}
_DIFF_LINES = 16
_DIFF_CHARACTERS = 160

# Name -> module under `schemas`, and model
_SCHEMAS = {
    "request": "request.ReviewRequest",
    "assessment": "assessment.Assessment",
    "structure": "assessment.Assessment",
    "review": "review.ReviewResult",
    "result": "review.ReviewResult",
    "status": "status.JobStatus",
    "usage": "usage.Usage",
    "summary": "summary.Summary",
    "summary-request": "summary_request.SummaryRequest",
    "summary-reply": "summary_reply.SummaryReply",
    "insights-reply": "summary_reply.InsightsReply",
    "verdict": "verdict.MergeResult",
    "merge": "verdict.MergeResult",
}


def render(
    file: ReviewFile,
    format: Annotated[Format, typer.Option(case_sensitive=False)] = "markdown",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here, and print nothing.")] = None,
    write: Annotated[
        bool,
        typer.Option("--write", help="Bring FILE's own report, and the .md and .html beside it, up to date."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Render a review.json, such as one that you have corrected."""
    from reviewchain.cli.review_files import (
        checked_renderer,
        note_contradictions,
        read_review,
        rendered_files,
    )
    from reviewchain.cli.writing import is_same_file, write_atomically
    from reviewchain.local.private_stack import private_settings

    format = "json" if as_json else format
    if write and (out or file == "-" or Path(file).suffix in (".md", ".html")):
        raise typer.BadParameter("--write needs a .json file to write beside, and no --out.")
    result, record = read_review(file)
    if out and format != "json" and is_same_file(out, Path(file)):
        raise typer.BadParameter(f"--out would replace the review with its {format}. Name another file.")
    renderer = checked_renderer(private_settings(calls_api=False))
    texts = rendered_files(renderer, result, record)
    note_contradictions(result)
    if write:
        for suffix, text in texts.items():
            path = Path(file) if suffix == ".json" else Path(file).with_suffix(suffix)
            write_atomically(path, text)
            note(f"Wrote {path}")
        return
    document = renderer.render(result, "text") if format == "text" else texts[_SUFFIXES[format]]
    if out:
        write_atomically(out, document)
    else:
        emit(document)


def check(file: ReviewFile, as_json: AsJson = False) -> None:
    """Say whether a review's report is what its JSON renders to.

    Compares the report inside FILE, and the .md and .html beside it. Exits 1 if any differs.
    """
    from reviewchain.cli.review_files import (
        checked_renderer,
        note_contradictions,
        read_review,
        rendered_files,
    )
    from reviewchain.files import MAX_REQUEST_FILE_BYTES, read_text
    from reviewchain.local.private_stack import private_settings

    result, _ = read_review(file)
    wanted = rendered_files(checked_renderer(private_settings(calls_api=False)), result)
    note_contradictions(result)
    diffs = {f"{file} (review.full_markdown)": _diff(result.review.full_markdown, wanted[".md"])}
    for suffix in (".md", ".html") if file != "-" else ():
        if (path := Path(file).with_suffix(suffix)).is_file():
            found = read_text(path, limit=MAX_REQUEST_FILE_BYTES) if path.stat().st_size else ""
            diffs[str(path)] = _diff(found, wanted[suffix])

    consistent = not any(diffs.values())
    if as_json:
        reports = [{"report": name, "consistent": not diff, "diff": diff} for name, diff in diffs.items()]
        emit_json({"consistent": consistent, "reports": reports})
    else:
        for name, diff in diffs.items():
            say(f"{name} {'differs from' if diff else 'matches'} the JSON.")
    if consistent:
        return
    if not as_json:
        _print_diff(*next((name, diff) for name, diff in diffs.items() if diff))
    command = f"reviewchain render {shlex.quote(file)} {'--format json' if file == '-' else '--write'}"
    note(f"\nMake corrections in the JSON's own fields. Then, to replace the reports: `{command}`")
    raise typer.Exit(FAILED)


def _diff(found: str, wanted: str) -> list[str]:
    lines = difflib.unified_diff(found.rstrip().splitlines(), wanted.rstrip().splitlines(), n=0, lineterm="")
    return [line for line in list(lines)[2:] if not line.startswith("@@")]


def _print_diff(name: str, diff: list[str]) -> None:
    say(f"\n- is in {name}\n+ is what the JSON renders to\n")
    for line in diff[:_DIFF_LINES]:
        emit(printable(line if len(line) <= _DIFF_CHARACTERS else f"{line[:_DIFF_CHARACTERS]}…"))
    if len(diff) > _DIFF_LINES:
        say(f"… and {len(diff) - _DIFF_LINES} more; --json has them all.")


def schema(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of: {', '.join(_SCHEMAS)}.")],
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print the JSON Schema of a request, a result or a reply."""
    target = _SCHEMAS.get(name.lower().replace("_", "-"))
    if target is None:
        message = f"There is no schema {name!r}. The names are: {', '.join(_SCHEMAS)}."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    module, model = target.split(".")
    emit_json(getattr(import_module(f"reviewchain.schemas.{module}"), model).model_json_schema())
