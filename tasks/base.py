"""The plumbing that tasks share: it turns the engine's decision into Celery's next move."""

from collections.abc import Callable
from typing import Any

from celery import Task
from celery.worker.request import Request
from structlog.contextvars import bound_contextvars

from reviewchain.schemas.errors import ReviewchainError, StepFailed
from reviewchain.schemas.job import Job, Step
from reviewchain.schemas.usage import Usage
from reviewchain.worker.app import app, settings, store
from reviewchain.worker.engine.chains import PRIORITY, QUEUED_AT_HEADER
from reviewchain.worker.engine.claim import NotOurs, TooEarly
from reviewchain.worker.engine.control import checked_id
from reviewchain.worker.engine.engine import Engine
from reviewchain.worker.jobs.kinds import KINDS

engine = Engine(settings, store, KINDS)

Decorator = Callable[[Callable[..., Any]], Task]


def task(name: str, **options: Any) -> Decorator:
    """Our own errors are expected, so Celery logs no traceback for them."""
    decorator: Decorator = app.task(name=name, shared=False, throws=(ReviewchainError,), **options)
    return decorator


class StepTask(Task):  # type: ignore[misc]
    # The store counts tries, by kind of failure.
    max_retries = None

    def run_step(self, job_id: str, step: Step) -> dict[str, Any]:
        checked_id(job_id)
        # A retry keeps the headers, but has changed lanes.
        queued_at = None if self.request.retries else self.request.get(QUEUED_AT_HEADER)
        with bound_contextvars(job_id=job_id, step=step):
            try:
                job = engine.run_step(job_id, step, self.request.id, queued_at)
            except TooEarly as early:
                raise self._again(early.seconds) from None
            except NotOurs:
                # Ends this copy of the chain. `Ignore` would too, but Flower would show it running for ever.
                self.request.chain = self.request.callbacks = None
                return {"job_id": job_id, "step": step, "skipped": "unknown, done or in other hands"}

        if job.step == step:
            raise self._again(job.due_at - job.queued_at)
        report = _usage_report(job, step)
        if failure := job.run.failures.get(step):
            spent = f"{report['input_tokens']} input and {report['output_tokens']} output tokens"
            raise StepFailed(failure.code, f"{job_id} gave up after {spent}. {failure.message}")
        return report

    def _again(self, seconds: float) -> Exception:
        retry: Exception = self.retry(countdown=seconds, priority=PRIORITY["begun"], throw=False)
        return retry


def _usage_report(job: Job, step: Step) -> dict[str, Any]:
    """A step's own totals (for persist, the run's), then the run's calls. Flower shows only the start."""
    totals = Usage.of(job.run_attempts(None if step == "persist" else step))
    return {
        "job_id": job.id,
        "step": step,
        **totals.model_dump(exclude={"calls"}),
        **({"status": job.status, "mode": job.mode} if step == "persist" else {}),
        "calls": [attempt.as_call().model_dump() for attempt in job.run_attempts()],
    }


class WithheldArguments(Request):  # type: ignore[misc]
    """For a task whose arguments are documents. A host's Celery app puts their start in the headers."""

    def __init__(self, message: Any, *args: Any, **options: Any) -> None:
        for headers in filter(None, (message.headers, options.get("headers"))):
            headers.update(argsrepr="(withheld)", kwargsrepr="{}")
        super().__init__(message, *args, **options)

    def info(self, safe: bool = False) -> Any:
        # Flower's worker page asks for the raw arguments of tasks that are waiting.
        return super().info(safe=True)
