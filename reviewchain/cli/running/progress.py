"""Following jobs to their end: a live table on a terminal, plain lines anywhere else."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from reviewchain.cli.output import note
from reviewchain.cli.tables import table
from reviewchain.client import OUTAGE_SECONDS, Client
from reviewchain.schemas.errors import ErrorCode, SetupError, WaitTimeout
from reviewchain.schemas.job import OK, OPEN
from reviewchain.schemas.status import JobStatus

_LOOK_SECONDS = 0.15
_SIGN_OF_LIFE_SECONDS = 20
_NO_WORKER_SECONDS = 10
_LIVE_ROWS = 10


def follow(
    client: Client,
    ids: Iterable[str],
    *,
    on_end: Callable[[JobStatus], None] | None = None,
    check_processes: Callable[[], None] | None = None,
    timeout: float | None = None,
) -> list[JobStatus]:
    """The jobs as they ended, in order. `check_processes` raises if a process of our own has died."""
    statuses = {job_id: client.status(job_id) for job_id in ids}
    waiting = list(statuses)
    reached, away = time.monotonic(), False
    deadline = math.inf if timeout is None else reached + timeout
    with _Display(statuses, expects_worker=check_processes is not None) as display:
        while True:
            began = time.monotonic()
            try:
                statuses.update({job_id: client.status(job_id) for job_id in waiting})
                reached, away = began, False
            except SetupError as error:
                # Workers ride out a restart of Redis, so we do too.
                if error.code != ErrorCode.REDIS_UNAVAILABLE or began - reached > OUTAGE_SECONDS:
                    raise
                if not (away or check_processes):
                    note(f"Redis is away. Waiting up to {OUTAGE_SECONDS} s for it.")
                away = True
            display.update()
            for job_id in waiting:
                if on_end and statuses[job_id].ended:
                    on_end(statuses[job_id])
            if not (waiting := [job_id for job_id in waiting if not statuses[job_id].ended]):
                return list(statuses.values())
            if check_processes:
                check_processes()
            if began >= deadline:
                message = f"After {timeout:g} s these have not ended. They go on: see `reviewchain list`."
                raise WaitTimeout(ErrorCode.WAIT_TIMEOUT, message, waiting)
            # A long list must not keep Redis busy.
            time.sleep(max(_LOOK_SECONDS, min(2, 4 * (time.monotonic() - began))))


def activity(job: JobStatus) -> str:
    """What the job is doing, or how its run ended."""
    if job.step is None:
        return "degraded" if job.degraded else job.status
    if job.hold and not job.progress:
        return "on hold"
    if job.status == "queued":
        return "queued"
    tries = (a for a in job.attempts if (a.run, a.step) == (job.run, job.step) and not a.excused)
    faults = sum(attempt.outcome not in (OK, OPEN) for attempt in tries)
    return f"{job.step}, try {faults + 1}" if faults else job.step


def _tokens_so_far(job: JobStatus) -> str:
    total = job.usage.input_tokens + job.usage.output_tokens
    if call := job.progress:
        total += call.input_tokens + call.cache_read_tokens + call.cache_write_tokens + call.output_tokens
    return f"{total:,}"


class _Display:
    def __init__(self, statuses: dict[str, JobStatus], *, expects_worker: bool) -> None:
        self._statuses = statuses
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

    def __enter__(self) -> "_Display":
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        # After a hang-up there is no terminal to tidy.
        with suppress(OSError):
            if self._live:
                self._live.stop()

    def update(self) -> None:
        seconds = time.monotonic() - self._began
        for hold in (job.hold for job in self._statuses.values() if job.hold):
            if (hold.reason, hold.since) not in self._holds_told:
                self._holds_told.add((hold.reason, hold.since))
                self._may_lack_worker = False
                note(f"{hold} The work goes on by itself when that is over.")
        if self._live:
            with suppress(OSError):
                self._live.update(self._picture(seconds), refresh=True)
        else:
            self._print_changes(seconds)
        if self._may_lack_worker and seconds > _NO_WORKER_SECONDS:
            self._may_lack_worker = False
            if all(job.status == "queued" for job in self._statuses.values()):
                note("No worker has begun yet. `reviewchain doctor` says whether one is running.")

    def _picture(self, seconds: float) -> Group:
        jobs = self._statuses.values()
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
        for job in self._statuses.values():
            doing = activity(job)
            last, told_at = self._told.get(job.id, ("", 0))
            if doing != last or (job.progress and seconds - told_at > _SIGN_OF_LIFE_SECONDS):
                self._told[job.id] = doing, seconds
                note(f"[{_clock(seconds)}] {job.id}: {doing} ({_tokens_so_far(job)} tokens)")


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"
