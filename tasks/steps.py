"""One task for each step. `worker/engine/chains.py` links them. A second delivery of any is harmless."""

from typing import Any

from reviewchain.schemas.job import Step
from reviewchain.tasks.base import Decorator, StepTask, task
from reviewchain.worker.app import recovery, settings
from reviewchain.worker.engine.chains import TASK_NAMES
from reviewchain.worker.engine.claim import waiting_for_redis
from reviewchain.worker.engine.limits import HARD_LIMIT_MARGIN, SOFT_LIMIT_MARGIN


def step_task(step: Step) -> Decorator:
    return task(
        TASK_NAMES[step],
        base=StepTask,
        # Celery queues a bound errback; an unbound one it may run inline, in the parent process.
        bind=True,
        soft_time_limit=settings.timeout(step) + SOFT_LIMIT_MARGIN,
        time_limit=settings.timeout(step) + HARD_LIMIT_MARGIN,
    )


@step_task("structure")
def structure_task(self: StepTask, review_id: str) -> dict[str, Any]:
    """Evidence in, the validated assessment out."""
    return self.run_step(review_id, "structure")


@step_task("report")
def report_task(self: StepTask, review_id: str) -> dict[str, Any]:
    """Evidence and assessment in, prose for each aspect out."""
    return self.run_step(review_id, "report")


@step_task("fallback")
def fallback_markdown_task(self: StepTask, failed_task_id: str | None, review_id: str) -> dict[str, Any]:
    """The errback of both. With no saved assessment, one call for a whole report; with one, no call."""
    if failed_task_id:
        # A step that was killed has not used its tries, so it runs again and this task is skipped.
        waiting_for_redis(lambda: recovery.after_crash(review_id, failed_task_id))
    return self.run_step(review_id, "fallback")


@step_task("summary")
def summary_task(self: StepTask, summary_id: str) -> dict[str, Any]:
    """An article in, the validated summary out."""
    return self.run_step(summary_id, "summary")


@step_task("insights")
def insights_task(self: StepTask, summary_id: str) -> dict[str, Any]:
    """The optional second pass."""
    return self.run_step(summary_id, "insights")


@step_task("persist")
def persist_task(self: StepTask, job_id: str) -> dict[str, Any]:
    """Builds any job's result, and writes it with the status and indexes in one transaction."""
    return self.run_step(job_id, "persist")
