"""What `run` and `summarize` share: taking up jobs where the last command left them, and ending them."""

import shlex
from collections.abc import Callable, Sequence

from reviewchain.cli.output import note
from reviewchain.cli.running.progress import follow
from reviewchain.local.private_stack import PrivateStack
from reviewchain.schemas.job import Job
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.engine.control import Control
from reviewchain.worker.engine.remedies import explained

_AGAIN = "Run the same command again to go on: saved replies are not paid for twice."


def take_up(control: Control, job: Job, *, improve: bool) -> None:
    """Call it before the worker starts."""
    if job.step:
        note(f"{job.id}: resuming at the {job.step} step.")
        control.resume(job.id)
    elif job.status != "completed" or (improve and job.degraded):
        note(f"{job.id}: trying again from the {control.replay(job.id)} step.")
    else:
        note(f"{job.id}: already completed, so no call is made.")


def finish(
    stack: PrivateStack,
    ids: Sequence[str],
    *,
    concurrency: int,
    stand_in_pace: float | None,
    on_end: Callable[[JobStatus], None] = lambda _: None,
) -> list[JobStatus]:
    """Starts a worker only if some job needs one."""
    statuses = [stack.client.status(job_id) for job_id in ids]
    if all(status.ended for status in statuses):
        for status in statuses:
            on_end(status)
        return statuses
    try:
        note(f"Starting a worker. Its log is {stack.folder / 'worker.log'}")
        stack.start_worker(concurrency, stand_in_pace)
        return follow(stack.client, ids, on_end=on_end, check_processes=stack.check_running)
    except BaseException:
        note(f"Stopped. {_AGAIN}")
        raise


def shortfall(stack: PrivateStack, job: JobStatus, to_improve: str) -> str | None:
    """Why the job failed or is degraded, with remedies that work without a shared Redis."""
    if job.degraded:
        causes = [
            f"The {step} step gave up ({why.code}): {why.message}" for step, why in job.failures.items()
        ]
        lines = [f"{job.id} is degraded ({job.mode}).", *causes, to_improve]
    elif job.error:
        lines = [f"{job.id} failed ({job.error.code}).", private_message(job), _AGAIN]
    elif job.status != "completed":
        lines = [f"{job.id} is {job.status}.", _AGAIN]
    else:
        return None
    lines.append(f"Every attempt: `reviewchain status {job.id} --state {shlex.quote(str(stack.folder))}`")
    return "\n  ".join(lines)


def private_message(job: JobStatus) -> str:
    """Why it failed. Its stored error advises `reviewchain replay`, which cannot reach a private Redis."""
    return (
        explained(*list(job.failures.items())[-1]) if job.failures else job.error.message if job.error else ""
    )
