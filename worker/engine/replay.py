"""Where a replay starts, and which saved replies it keeps."""

from typing import Any

from reviewchain.schemas.errors import ErrorCode, JobError
from reviewchain.schemas.job import Job
from reviewchain.worker.engine.kind import JobKind


def refuse_if_running(job: Job) -> None:
    if job.step:
        message = f"Job {job.id!r} is still running (step {job.step}). Wait for it, or cancel it first."
        raise JobError(ErrorCode.STILL_RUNNING, message)


def plan_replay(kind: JobKind[Any], job: Job, from_step: str | None) -> tuple[str, dict[str, int]]:
    refuse_if_running(job)
    if from_step is None:
        return _from_first_missing_step(kind, job)

    if from_step not in job.plan:
        raise _refusal(job, f"its steps are {' and '.join(job.plan)}, not {str(from_step)[:40]!r}")
    saved = job.accepted if job.status == "completed" else job.run.accepted
    kept: dict[str, int] = {}
    for step in job.plan:
        if step == from_step:
            break
        if step not in saved:
            raise _refusal(job, f"it has no saved {step} to start from. Replay it from {step}")
        kept[step] = saved[step]
    return step, kept


def _from_first_missing_step(kind: JobKind[Any], job: Job) -> tuple[str, dict[str, int]]:
    if job.status == "completed" and not job.degraded:
        choices = " or ".join(job.plan)
        raise _refusal(job, f"it is complete. To pay for it again, name the step to start from ({choices})")
    # An unfinished replay of a degraded job may have come further than the stored result.
    saved = dict(max(job.run.accepted, job.accepted, key=lambda steps: (job.quality(steps), len(steps))))
    missing = [step for step in job.plan if step not in saved]
    only_unstored = job.status != "completed" and missing and kind.rescue(missing[0]) in saved
    return (kind.last_step if only_unstored or not missing else missing[0]), saved


def _refusal(job: Job, reason: str) -> JobError:
    return JobError(ErrorCode.NOT_REPLAYABLE, f"Job {job.id!r} cannot be replayed: {reason}.")
