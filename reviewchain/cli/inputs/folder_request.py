"""Gathering from the command line: its progress, and an account of every file."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as ProgressBar

from reviewchain.cli.output import is_terminal, note, printable
from reviewchain.documents.gathering import Gathered, gather_files
from reviewchain.documents.loading import OnProgress, Progress
from reviewchain.documents.options import GatherOptions, PathName
from reviewchain.documents.reading import DOCUMENT_ENDINGS
from reviewchain.gathering import with_default_policies
from reviewchain.schemas.account import NO_ROOM, Account, Fate
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.text.framework import replaced_notices
from reviewchain.text.wording import counted

_SIGN_OF_LIFE_SECONDS = 5
_LONGEST_NAME = 40
_UNITS = {"Reading": " file", "Recognising": " page", "Finding plans": ", step"}


def gather_aloud(paths: Sequence[PathName], options: GatherOptions, *, list_files: bool = True) -> Gathered:
    with _progress() as on_progress:
        gathered = gather_files(paths, with_default_policies(options), on_progress)
    note("\n".join(_account(gathered, list_files)))
    return gathered


def account_lines(account: Account) -> Iterator[str]:
    for heading, files in account.by_fate().items():
        yield f"{heading}:"
        yield from (f"  {file.name}: {file.summary}" for file in files)
    if waiting := [each for each in account.pictures if each.why == NO_ROOM]:
        yield "Plans that there was no room for (--include FILE#PAGE sends one):"
        yield from (f"  {each.name}#{each.place}: {each.title}" for each in waiting)


def check_destination(out: Path) -> None:
    if out.is_dir() or (out.exists() and out.suffix.lower() in DOCUMENT_ENDINGS - {".txt"}):
        kind = "a folder" if out.is_dir() else "a document"
        raise InputError(ErrorCode.MISCONFIGURED, f"--out {out} is {kind}. Name a file such as request.json.")


@contextmanager
def _progress() -> Iterator[OnProgress]:
    """A bar on a terminal; anywhere else, a line now and then."""
    columns = (
        TextColumn("{task.fields[stage]}"),
        BarColumn(20),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
    )
    on_terminal = is_terminal(sys.stderr)
    bar = ProgressBar(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("", stage="Reading")
    next_line = 0.0

    def show(progress: Progress) -> None:
        nonlocal next_line
        stage, file, done, total = progress
        if on_terminal:
            name = printable(file[-_LONGEST_NAME:])
            bar.update(task, stage=stage, description=name, completed=done, total=total)
        elif time.monotonic() >= next_line or not done:
            next_line = time.monotonic() + _SIGN_OF_LIFE_SECONDS
            note(f"{stage}{_UNITS[stage]} {min(int(done) + 1, total):,} of {total:,}: {file}")

    with bar if on_terminal else nullcontext():
        yield show


def _account(gathered: Gathered, list_files: bool) -> Iterator[str]:
    evidence = gathered.request.evidence
    read = [file for file in gathered.account.files if file.fate is Fate.READ]
    policies = sum(file.is_policy for file in read)
    shown = len(gathered.request.pictures)
    pictures = f" and {counted(shown, 'picture')}" if shown else ""
    yield (
        f"Read {counted(len(read) - policies, 'application document')} and "
        f"{counted(policies, 'policy document')}, and chose {counted(len(evidence), 'passage')} "
        f"({sum(len(chunk.text) for chunk in evidence):,} characters){pictures}."
    )
    yield from account_lines(gathered.account) if list_files else ()
    yield from replaced_notices(gathered.request)
    if earlier := gathered.request.earlier:
        yield f"A second round, with {counted(len(earlier.review.recommendations), 'request')} to follow up."
        yield from (f"  {line}" for line in earlier.changes() or ["No document is known to have changed."])
        if not gathered.request.application.proposal:
            yield "The last round's proposal is not used, as it may have been amended. --proposal gives one."
    if not any(chunk.source == "policy" for chunk in evidence):
        advice = "None of the policy bears on transport" if policies else "No policy was read"
        yield f"{advice}, so the review can cite none. Name a folder of policies with --policies."
