"""The plumbing that tasks share: it turns the engine's decision into Celery's next move."""

from collections.abc import Callable
from functools import partial
from typing import Any

import structlog
from celery import Celery, Signature, Task, chain, signature
from structlog.contextvars import bound_contextvars

from reviewchain.schemas.errors import ReviewchainError, StepFailed
from reviewchain.schemas.job import Job
from reviewchain.schemas.usage import Usage
from reviewchain.worker.engine.control import checked_id
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.engine.lease_holder import LeaseHolder, NotOurs, TooEarly, waiting_for_redis
from reviewchain.worker.engine.limits import HARD_LIMIT_MARGIN, SOFT_LIMIT_MARGIN, Retries
from reviewchain.worker.runtime.celery_app import app

log = structlog.get_logger(__name__)

Decorator = Callable[[Callable[..., Any]], Task]
WholeChain = Callable[[Job], Signature]
Report = dict[str, Any]

# On Redis, 0 is the highest priority and the default. So a begun job is finished before a new one starts.
_PRIORITY = {"begun": 0, "new": 6}
# On a message in the `new` lane: when it joined. The sweep learns from it how far the queue has been served.
_QUEUED_AT_HEADER = "reviewchain_queued_at"


def task(**options: Any) -> Decorator:
    """Names the task `reviewchain.<function>`. Our own errors are expected, so Celery logs no traceback."""
    options |= {"shared": False, "acks_late": True, "throws": (ReviewchainError,)}
    return lambda function: app.task(name=f"reviewchain.{function.__name__}", **options)(function)


def step(kind: JobKind[Any], name: str, *, retries: Retries | None = None) -> Decorator:
    if name != kind.last_step:
        kind.step(name)
    # Celery queues a bound errback; an unbound one it may run inline, in the parent process.
    return task(base=StepTask, bind=True, kind=kind, step=name, retry_table=retries or {})


def chain_of(kind: JobKind[Any]) -> Callable[[WholeChain], WholeChain]:
    """Hands a job and its chain to the engine, the sweep and the clients."""

    def register(whole_chain: WholeChain) -> WholeChain:
        app.kinds[kind.name], app.chains[kind.name] = kind, partial(_from_due_step, whole_chain)
        return whole_chain

    return register


def _from_due_step(whole_chain: WholeChain, job: Job, sender: Celery) -> Signature:
    """A replay, or a job that the sweep has found, starts in the middle of its chain or at an errback."""
    links = list(whole_chain(job).tasks)
    starts = [links[at:] for at in range(len(links))]
    starts += [[errback] for link in links for errback in link.options.get("link_error", ())]
    due = next(start for start in starts if app.tasks[start[0]["task"]].step == job.step)
    first, *rest = (signature(dict(link), app=sender) for link in due)
    # An errback is given the failed task's id, and here there is none. An immutable signature ignores this.
    first = first.clone(args=(None,))
    first.set(headers={_QUEUED_AT_HEADER: None})
    if job.lane == "new":
        first.set(priority=_PRIORITY["new"], headers={_QUEUED_AT_HEADER: job.queued_at})
    return chain(first, *rest, app=sender)


class StepTask(Task):  # type: ignore[misc]
    kind: JobKind[Any]
    step: str
    retry_table: Retries
    # Celery has one count of retries. We need one for each kind of fault, so the store keeps them.
    max_retries = None

    @property
    def soft_time_limit(self) -> float:
        return self.kind.timeout(self.step, app.settings) + SOFT_LIMIT_MARGIN

    @property
    def time_limit(self) -> float:
        return self.kind.timeout(self.step, app.settings) + HARD_LIMIT_MARGIN

    def run_step(self, job_id: str, failed_task_id: str | None = None) -> Report:
        checked_id(job_id)
        if failed_task_id:
            # A step that was killed has not used its tries, so it runs again and this errback is skipped.
            waiting_for_redis(lambda: app.recovery.after_crash(job_id, failed_task_id))
        # A retry keeps the header, but comes from the `begun` lane and says nothing of the `new` one.
        queued_at = None if self.request.retries else self.request.get(_QUEUED_AT_HEADER)
        holder = LeaseHolder(app.jobs.store, job_id, self.step, self.request.id, queued_at)
        with bound_contextvars(job_id=job_id, step=self.step):
            try:
                job = app.engine.run_step(holder, self.retry_table)
            except TooEarly as early:
                raise self._again(early.seconds) from None
            except NotOurs:
                self._log_if_ended(job_id)
                return self._end_chain(job_id, skipped="unknown, done or in other hands")

        if refusal := app.engine.admission.key_refusal:
            app.control.broadcast("key_refused", {"message": refusal}, destination=[self.request.hostname])
        if job.parked:
            return self._end_chain(job_id, held=job.parked)
        if job.step == self.step:
            raise self._again(job.due_at - job.queued_at)
        report = self._report(job)
        if failure := job.run.failures.get(self.step):
            spent = [f"{name}: {report[name]}" for name in ("input_tokens", "output_tokens")]
            raise StepFailed(failure.code, f"{job_id} gave up. {failure.message}", spent)
        return report

    def _log_if_ended(self, job_id: str) -> None:
        job = waiting_for_redis(lambda: app.jobs.store.change(job_id, lambda change: change.found))
        if job and job.step:
            return
        # Our own messages follow another task or have our header. Any other was sent by a person.
        sent = self.request
        by_hand = not (sent.parent_id or sent.chain or hasattr(sent, _QUEUED_AT_HEADER))
        advice = f'The job has ended. To run it again, call reviewchain.replay_task with ["{job_id}"].'
        write = log.warning if by_hand else log.info
        write("step_skipped", status=job and job.status, reason=advice if job else "There is no such job.")

    def _end_chain(self, job_id: str, **why: str) -> Report:
        # `Ignore` would end it too, but Flower would show the task running for ever.
        self.request.chain = self.request.callbacks = None
        return {"job_id": job_id, "step": self.step, **why}

    def _again(self, seconds: float) -> Exception:
        retry: Exception = self.retry(countdown=seconds, priority=_PRIORITY["begun"], throw=False)
        return retry

    def _report(self, job: Job) -> Report:
        """A step's own totals (for the last, the run's), then the run's calls. Flower shows the start."""
        last = self.step == self.kind.last_step
        totals = Usage.of(job.run_attempts(None if last else self.step))
        return {
            "job_id": job.id,
            "step": self.step,
            **totals.model_dump(exclude={"calls"}),
            **({"status": job.status, "mode": job.mode} if last else {}),
            "calls": [attempt.as_call().model_dump() for attempt in job.run_attempts()],
        }
