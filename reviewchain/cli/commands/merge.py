"""`reviewchain merge`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from reviewchain.schemas.verdict import MergeResult

_SHOWN_CHARACTERS = 200


def merge(
    draft: Annotated[Path, typer.Argument(help="The markdown draft.")],
    verdict: Annotated[Path, typer.Argument(help="The verdict, markdown or JSON; - for standard input.")],
    out: Annotated[Path | None, typer.Option("--out", help="Write the merged draft to this file.")] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Replace the draft, and keep a backup.")
    ] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what would change, and write nothing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")] = False,
) -> None:
    """Write an approving verdict's answers and suggestions into a draft.

    Exit 0: approved, and no question is open. 1: not approved, or questions are still open.
    """
    from reviewchain.cli.inputs.draft_file import MAX_FILE_BYTES, DraftFile
    from reviewchain.files import read_text
    from reviewchain.verdict import merge_verdict
    from reviewchain.writing import is_same_file, write_atomically

    if out and in_place:
        raise typer.BadParameter("Give either --out or --in-place.")
    if diff and (out or in_place or as_json):
        raise typer.BadParameter("--diff only previews. Leave out --out, --in-place and --json.")
    if is_same_file(verdict, draft) or (out and is_same_file(verdict, out)):
        raise typer.BadParameter("The verdict's file cannot also be the draft, or --out.")

    original = DraftFile.read(draft)
    result = merge_verdict(original.text, read_text(verdict, limit=MAX_FILE_BYTES))
    if in_place or (out and is_same_file(out, draft)):
        if backup := original.replace(result.draft):
            typer.echo(f"The earlier draft is in {backup}", err=True)
    elif out:
        write_atomically(out, original.encode(result.draft))

    # Bytes, because a text stream would change the line ends or the encoding.
    if as_json:
        sys.stdout.buffer.write(result.model_dump_json(indent=2).encode() + b"\n")
    elif diff:
        sys.stdout.buffer.write(original.diff(result.draft).encode())
    elif not (out or in_place):
        sys.stdout.buffer.write(original.encode(result.draft))
    sys.stdout.buffer.flush()
    _report(result)
    if result.status != "APPROVED" or not result.valid:
        raise typer.Exit(1)


def _report(result: "MergeResult") -> None:
    if result.status != "APPROVED":
        typer.echo(f"{result.status}: not an approval, so the draft is unchanged.", err=True)
        return
    counts = f"{len(result.resolved)} resolved, {len(result.suggestions)} suggested"
    lines = [f"APPROVED: {counts}, {len(result.still_open)} still open."]
    lines += [f"Still open: {_one_line(question)}" for question in result.still_open]
    lines += [f"Unmatched entry {n}: {_one_line(entry)}" for n, entry in enumerate(result.unmatched, 1)]
    lines += [f"Warning: {warning.message}" for warning in result.warnings]
    typer.echo("\n".join(lines), err=True)


def _one_line(text: str) -> str:
    """With no control characters, which a terminal would obey."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS]}..."
