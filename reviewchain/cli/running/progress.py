"""Jobs' progress: a live table on a terminal, plain lines anywhere else."""

import time
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from reviewchain.cli.output import note
from reviewchain.cli.tables import table
from reviewchain.local.following import activity
from reviewchain.schemas.status import JobStatus

_SIGN_OF_LIFE_SECONDS = 20
_NO_WORKER_SECONDS = 10
_LIVE_ROWS = 10


def _tokens_so_far(job: JobStatus) -> str:
    total = job.usage.input_tokens + job.usage.output_tokens
    if call := job.progress:
        total += call.input_tokens + call.cache_read_tokens + call.cache_write_tokens + call.output_tokens
    return f"{total:,}"


class Display:
    def __init__(self, *, expects_worker: bool) -> None:
        self._jobs: list[JobStatus] = []
        self._began = time.monotonic()
        self._may_lack_worker = not expects_worker
        self._told: dict[str, tuple[str, float]] = {}
        self._holds_told: set[tuple[str, datetime]] = set()
        console = Console(stderr=True)
        self._live = (
            Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            if console.is_interactive and console.file.isatty()
            else None
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # After a hang-up there is no terminal to tidy.
        with suppress(OSError):
            if self._live:
                self._live.stop()

    def update(self, jobs: list[JobStatus]) -> None:
        self._jobs = jobs
        seconds = time.monotonic() - self._began
        for hold in (job.hold for job in self._jobs if job.hold):
            if (hold.reason, hold.since) not in self._holds_told:
                self._holds_told.add((hold.reason, hold.since))
                self._may_lack_worker = False
                note(f"{hold} The work goes on by itself when that is over.")
        if self._live:
            with suppress(OSError):
                self._live.start()
                self._live.update(self._picture(seconds), refresh=True)
        else:
            self._print_changes(seconds)
        if self._may_lack_worker and seconds > _NO_WORKER_SECONDS:
            self._may_lack_worker = False
            if all(job.status == "queued" for job in self._jobs):
                note("No worker has begun yet. `reviewchain doctor` says whether one is running.")

    def _picture(self, seconds: float) -> Group:
        jobs = self._jobs
        busiest_first = sorted(jobs, key=lambda job: (job.ended, job.status == "queued"))
        shown = {job.id for job in busiest_first[:_LIVE_ROWS]}
        rows = [(job.id, activity(job), _tokens_so_far(job)) for job in jobs if job.id in shown]
        counts = Counter(activity(job) if job.ended or job.status == "queued" else "running" for job in jobs)
        tally = ", ".join(f"{count} {state}" for state, count in sorted(counts.items()))
        grid = table(("Job", "Step", "Tokens"), rows)
        grid.columns[0].overflow = "fold"
        grid.columns[1].min_width = len("structure")
        return Group(grid, Text(f"{_clock(seconds)} elapsed: {tally}", style="dim"))

    def _print_changes(self, seconds: float) -> None:
        for job in self._jobs:
            doing = activity(job)
            last, told_at = self._told.get(job.id, ("", 0))
            if doing != last or (job.progress and seconds - told_at > _SIGN_OF_LIFE_SECONDS):
                self._told[job.id] = doing, seconds
                note(f"[{_clock(seconds)}] {job.id}: {doing} ({_tokens_so_far(job)} tokens)")


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"
