"""Following jobs to their end."""

import math
import time
from collections.abc import Callable, Iterable

from reviewchain.client import OUTAGE_SECONDS, Client
from reviewchain.schemas.errors import ErrorCode, SetupError, WaitTimeout
from reviewchain.schemas.job import OK, OPEN
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.engine.remedies import explained

OnProgress = Callable[[list[JobStatus]], None]

_LOOK_SECONDS = 0.15


def follow(
    client: Client,
    ids: Iterable[str],
    on_progress: OnProgress,
    *,
    on_end: Callable[[JobStatus], None] = lambda _: None,
    on_outage: Callable[[], None] = lambda: None,
    between_looks: Callable[[], None] = lambda: None,
    timeout: float | None = None,
) -> list[JobStatus]:
    """The jobs as they ended, in order. `on_progress` is given them all, a few times a second."""
    statuses = {job_id: client.status(job_id) for job_id in ids}
    waiting = list(statuses)
    reached, away = time.monotonic(), False
    deadline = math.inf if timeout is None else reached + timeout
    while True:
        began = time.monotonic()
        try:
            statuses.update({job_id: client.status(job_id) for job_id in waiting})
            reached, away = began, False
        except SetupError as error:
            # Workers ride out a restart of Redis, so we do too.
            if error.code != ErrorCode.REDIS_UNAVAILABLE or began - reached > OUTAGE_SECONDS:
                raise
            if not away:
                on_outage()
            away = True
        on_progress(list(statuses.values()))
        for job_id in waiting:
            if statuses[job_id].ended:
                on_end(statuses[job_id])
        if not (waiting := [job_id for job_id in waiting if not statuses[job_id].ended]):
            return list(statuses.values())
        between_looks()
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


def private_message(job: JobStatus) -> str:
    """Why it failed. Its stored error advises `reviewchain replay`, which cannot reach a private Redis."""
    if job.failures:
        return explained(*list(job.failures.items())[-1])
    return job.error.message if job.error else ""
