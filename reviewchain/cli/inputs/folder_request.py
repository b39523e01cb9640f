"""Gathering from the command line: its progress, and an account of every file."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from reviewchain.cli.output import is_terminal, note, printable
from reviewchain.cli.tables import counted
from reviewchain.documents.gathering import Gathered, OnProgress, gather_files
from reviewchain.documents.options import GatherOptions, PathName
from reviewchain.documents.reading import DOCUMENT_ENDINGS
from reviewchain.gathering import with_default_policies
from reviewchain.schemas.errors import ErrorCode, InputError

_SIGN_OF_LIFE_SECONDS = 5
_LONGEST_NAME = 40


def gather_aloud(paths: Sequence[PathName], options: GatherOptions, *, name_unread: bool = True) -> Gathered:
    with _progress() as on_progress:
        gathered = gather_files(paths, with_default_policies(options), on_progress)
    note("\n".join(_account(gathered, name_unread)))
    return gathered


def check_destination(out: Path) -> None:
    if out.is_dir() or (out.exists() and out.suffix.lower() in DOCUMENT_ENDINGS - {".txt"}):
        kind = "a folder" if out.is_dir() else "a document"
        raise InputError(ErrorCode.MISCONFIGURED, f"--out {out} is {kind}. Name a file such as request.json.")


@contextmanager
def _progress() -> Iterator[OnProgress]:
    """A bar on a terminal; anywhere else, a line now and then."""
    columns = (
        TextColumn("Reading"),
        BarColumn(20),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
    )
    on_terminal = is_terminal(sys.stderr)
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("")
    next_line = 0.0

    def show(file: str, done: float, total: int) -> None:
        nonlocal next_line
        if on_terminal:
            bar.update(task, description=printable(file[-_LONGEST_NAME:]), completed=done, total=total)
        elif time.monotonic() >= next_line:
            next_line = time.monotonic() + _SIGN_OF_LIFE_SECONDS
            note(f"Reading file {min(int(done) + 1, total):,} of {total:,}: {file}")

    with bar if on_terminal else nullcontext():
        yield show


def _account(gathered: Gathered, name_unread: bool) -> Iterator[str]:
    application, policies, evidence = gathered.application, gathered.policies, gathered.request.evidence
    yield (
        f"Read {counted(len(application.documents), 'application document')} and "
        f"{counted(len(policies.documents), 'policy document')}, "
        f"and chose {counted(len(evidence), 'passage')} "
        f"({sum(len(chunk.text) for chunk in evidence):,} characters)."
    )
    lists: dict[str, Sequence[object]] = {
        "Not read:": gathered.unread if name_unread else [],
        "Left out, since they may name private people (--include-private reads them):": application.private,
        "Copies, counted once:": application.copies + policies.copies,
    }
    for heading, files in lists.items():
        if files:
            yield "\n  ".join([heading, *sorted(map(str, files))])
    if not any(chunk.source == "policy" for chunk in evidence):
        advice = "None of the policy bears on transport" if policies.documents else "No policy was read"
        yield f"{advice}, so the review can cite none. Name a folder of policies with --policies."
