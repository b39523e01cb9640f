"""The moves that a job can make. Each is part of a store transaction, and does no I/O."""

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import CANCELLED, OK, Attempt, Failure, Lane, Parking, Progress, Status
from reviewchain.worker.claude.prices import cost_usd
from reviewchain.worker.engine.limits import MAX_DEATHS, SECONDS_AFTER_THAW
from reviewchain.worker.engine.remedies import job_failure
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction


def queue(change: Transaction, step: str, *, lane: Lane = "begun", delay: float = 0) -> None:
    """Make `step` due. The caller, or Celery, then publishes its message."""
    job = change.job
    if step != job.step:
        job.run.deaths = 0
    job.step, job.lane, job.lease, job.parked = step, lane, None, None
    job.queued_at, job.due_at = change.now, change.now + delay


def park(change: Transaction, parking: Parking, *, until: float) -> None:
    """The job waits with no message. The sweep wakes it when the cause is gone, or else after `until`."""
    job = change.job
    job.parked, job.lease = parking, None
    job.queued_at, job.due_at = change.now, until


def end_run(change: Transaction, status: Status, error: Failure | None = None) -> None:
    """A job that has a result stays `completed`, however a replay of it ends."""
    job = change.job
    job.step, job.parked, job.ended_at = None, None, change.now
    if job.status != "completed":
        job.status, job.error = status, error


def give_up(change: Transaction, step: str, cause: Failure, rescue: str | None = None) -> None:
    job = change.job
    if step not in job.run.accepted and (index := job.best_usable_attempt(step)) is not None:
        # The step runs once more, finds its reply saved, and hands on as if it had succeeded.
        job.run.accepted[step] = index
        job.attempts[index].outcome, job.attempts[index].error = OK, None
        queue(change, step)
        return
    job.run.failures[step] = cause
    if rescue:
        queue(change, rescue)
    else:
        job.lease = None
        end_run(change, "failed", job_failure(job.id, step, cause))


def honour_cancellation(change: Transaction) -> None:
    """The host cancels without telling us, so every change looks first."""
    job = change.found
    if job and job.step and change.cancelled_by_host:
        end_run(change, "cancelled")


def close_attempt(
    settings: Settings, attempt: Attempt, outcome: str, progress: Progress, *, estimated: bool
) -> None:
    asked_for = attempt.model
    for name, value in progress.model_dump(exclude_none=True).items():
        setattr(attempt, name, value)
    attempt.outcome, attempt.estimated = outcome, estimated
    attempt.cost_usd = cost_usd(settings, attempt, asked_for)


def revoke_lease(change: Transaction, progress: Progress | None) -> None:
    """Take the job from its worker. An open call is charged what the worker last reported of it."""
    job = change.job
    job.lease = None
    if attempt := job.open_attempt:
        attempt.error = "The worker was lost during the call" if job.step else None
        outcome = ErrorCode.WORKER_LOST if job.step else CANCELLED
        close_attempt(change.settings, attempt, outcome, progress or Progress(), estimated=True)
    if job.step:
        queue(change, job.step)


def await_lost_reply(change: Transaction) -> bool:
    """Wait once before buying a lost call again. Says whether the job has been made to wait.

    A frozen worker that wakes takes the job's new message at once, while its old task is reading the reply.
    """
    job, last = change.job, len(change.job.attempts) - 1
    if not (job.step and job.run.deaths and job.attempts) or job.run.awaited_attempt == last:
        return False
    if job.attempts[last].outcome != ErrorCode.WORKER_LOST:
        return False
    job.run.awaited_attempt = last
    queue(change, job.step, delay=SECONDS_AFTER_THAW)
    return True


def record_death(change: Transaction, progress: Progress | None) -> None:
    """The step is due again, unless it seems to be what kills its workers."""
    revoke_lease(change, progress)
    job = change.job
    job.run.deaths += 1
    if job.step and job.run.deaths >= MAX_DEATHS:
        cause = Failure(code=ErrorCode.WORKER_LOST, message=f"Its worker died {MAX_DEATHS} times")
        give_up(change, job.step, cause)
