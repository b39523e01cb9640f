"""Log lines that follow from a committed change, so that each request and each run has exactly one."""

import traceback
from pathlib import Path

import structlog

from reviewchain.schemas.job import OK, OPEN, Attempt, Job
from reviewchain.schemas.usage import Usage
from reviewchain.worker.store import Transaction

log = structlog.get_logger(__name__)


def log_change(change: Transaction) -> None:
    before, job = change.before, change.job
    for key in change.unwritten:
        log.warning("host_key_not_written", job_id=job.id, key=key)
    if before is None:
        return
    if before.open_attempt and (attempt := job.attempts[len(before.attempts) - 1]).outcome != OPEN:
        _log_call(job.id, attempt, number=sum(a.step == attempt.step for a in before.run_attempts()))
    if (hold := change.traffic.hold) and not change.traffic_before.hold:
        log.warning("hold_began", reason=hold.reason, error=hold.message)
    elif (hold := change.traffic_before.hold) and not change.traffic.hold:
        log.info("hold_ended", reason=hold.reason, seconds=round(change.now - hold.since.timestamp()))
    if before.step and not job.step:
        _log_end(job, before.step, change.now)


def _log_end(job: Job, last_step: str, now: float) -> None:
    # A completed job keeps its status when a replay of it fails, so the run itself is asked.
    failure = job.error or job.run.failures.get(last_step)
    # A replay that gave up on a step may have left a whole earlier result standing.
    fell_short = job.status == "completed" and (job.degraded or job.run.failures)
    write = log.error if failure else log.warning if fell_short else log.info
    write(
        "run_ended",
        job_id=job.id,
        status=job.status,
        mode=job.mode,
        run=job.run.number,
        error=failure.code if failure else None,
        seconds=round(now - (job.run.started_at or now), 3),
        **Usage.of(job.run_attempts()).model_dump(exclude={"calls", "seconds"}),
    )


def _log_call(job_id: str, attempt: Attempt, number: int) -> None:
    write = log.info if attempt.outcome == OK else log.warning
    write("call", job_id=job_id, attempt=number, **attempt.model_dump(exclude={"started_at", "problems"}))


def log_crash(error: Exception) -> str:
    """Log where an unforeseen error arose, and describe it. Its text may hold evidence, so is left out."""
    frames = [f"{Path(f.filename).name}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
    log.error("crash", error=type(error).__name__, frames=frames)
    return f"{type(error).__name__} at {frames[-1]}"
