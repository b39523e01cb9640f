"""What a client or an operator can do to a job."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import structlog
from celery import Celery, Signature
from kombu.exceptions import OperationalError
from pydantic import BaseModel
from redis import RedisError

from reviewchain.schemas.errors import ErrorCode, InputError, JobError, ReviewchainError
from reviewchain.schemas.job import OK, Failure, Job, Run
from reviewchain.schemas.request_values import is_job_id
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.engine.replay import plan_replay, refuse_if_running
from reviewchain.worker.store import Result, Store, Transaction

log = structlog.get_logger(__name__)

T = TypeVar("T")

# The tasks that take a job from the step that is due to its end, ready to be sent by the given app
Chain = Callable[[Job, Celery], Signature]


def checked_id(job_id: object) -> str:
    if not is_job_id(job_id):
        # Not echoed: it may be a document that was sent in an id's place.
        message = "That is not the id of a job. Give one id, as the client or submit_task returned it."
        raise JobError(ErrorCode.UNKNOWN_JOB, message)
    return job_id


class Control:
    def __init__(
        self, store: Store, app: Celery, kinds: Mapping[str, JobKind[Any]], chains: Mapping[str, Chain]
    ) -> None:
        self.store = store
        self.app = app
        self.kinds = kinds
        self._chains = chains

    def submit(self, job: Job, request: BaseModel) -> str:
        """Store a new job and queue it. The same id and content again only replaces a lost request."""

        def accept(change: Transaction) -> Job | None:
            if change.found and change.found.content_hash == job.content_hash:
                if not self.store.has_request(job.id):
                    change.request = request.model_dump_json()
                return None
            if not self._create(change, job):
                message = f"The id {job.id!r} belongs to another request. Give this one an id of its own."
                raise InputError(ErrorCode.ID_CONFLICT, message)
            change.request = request.model_dump_json()
            lifecycle.queue(change, job.plan[0], lane="new")
            lifecycle.honour_cancellation(change)
            return change.found

        if accepted := self._change(job.id, accept):
            self.enqueue(accepted)
        return job.id

    def record_refusal(self, job: Job, error: ReviewchainError) -> None:
        """Leave a failed record of a request that came with no caller to tell."""

        def refuse(change: Transaction) -> None:
            if self._create(change, job):
                lifecycle.end_run(change, "failed", Failure(code=error.code, message=str(error)))

        self._change(job.id, refuse)

    def _create(self, change: Transaction, job: Job) -> bool:
        """Creates the job unless its id is taken. The record of a refused request does not take an id."""
        job = job.model_copy(update={"created_at": change.now}, deep=True)
        free = not change.found.content_hash if change.found else self.kinds[job.kind].host.admit(change, job)
        if free:
            change.found = job
        return free

    def enqueue(self, job: Job) -> None:
        """Queue the job from the step that is due. If the broker is away, a worker's sweep does it later."""
        try:
            if job.step:
                self._chains[job.kind](job, self.app).apply_async()
        except (OperationalError, RedisError) as error:
            log.warning("not_queued", job_id=job.id, error=type(error).__name__)

    def job(self, job_id: str) -> Job:
        return self._change(job_id, lambda change: change.job)

    def status(self, job_id: str) -> JobStatus:
        job = self.job(job_id)
        refused = (index for index, a in enumerate(job.attempts) if a.outcome != OK and a.stop_reason)
        progress = self.store.progress(job_id) if job.open_attempt else None
        return JobStatus.of(
            job, progress, self.store.replies(job_id, refused), self.store.holds() if job.step else ()
        )

    def result(self, job_id: str) -> Result:
        job = self.job(job_id)
        result = self.store.result(job_id, job.kind)
        if result is None:
            why = f" {job.error.message}" if job.error else ""
            raise JobError(ErrorCode.NO_RESULT, f"Job {job_id!r} is {job.status}, and has no result.{why}")
        return result

    def outcome(self, job: Job) -> Result:
        """An ended job's result. Raises `JobError` with the cause's own code if it has none."""
        if job.error:
            raise JobError(job.error.code, job.error.message)
        if job.status == "cancelled":
            raise JobError(ErrorCode.CANCELLED, f"Job {job.id!r} was cancelled. To go on with it, replay it.")
        return self.result(job.id)

    def cancel(self, job_id: str) -> None:
        def cancel(change: Transaction) -> None:
            if change.job.step:
                lifecycle.end_run(change, "cancelled")

        self._change(job_id, cancel)

    def delete(self, job_id: str) -> None:
        def delete(change: Transaction) -> None:
            refuse_if_running(change.job)
            self.store.remove_copies(job_id)
            # A cancelled call may still be open, and what it has cost counts towards the day's cap.
            lifecycle.revoke_lease(change, self.store.progress(job_id))
            change.delete = True

        self._change(job_id, delete)

    def replay(
        self,
        job_id: str,
        from_step: str | None = None,
        *,
        dry_run: bool = False,
        message_id: str | None = None,
    ) -> str | None:
        """Start a new run, and say at which step. None if this message has been acted on before."""

        def restart(change: Transaction) -> tuple[str | None, Job]:
            job, kind = change.job, self.kinds[change.job.kind]
            if message_id in job.replay_messages:
                return None, job
            step, accepted = plan_replay(kind, job, from_step)
            self.store.request(job_id)
            kind.host.check_replay(change)
            if dry_run:
                return step, job
            if job.lease:
                lifecycle.revoke_lease(change, self.store.progress(job_id))
            # A replay that only stores the result keeps the last run's failures: the warnings name them.
            failures = {s: f for s, f in job.run.failures.items() if step == kind.last_step and s != step}
            job.run = Run(number=job.run.number + 1, accepted=accepted, failures=failures)
            if job.status != "completed":
                job.status, job.error, job.ended_at = "queued", None, None
            job.replay_messages += [message_id] if message_id else []
            change.clear_cancellation = True
            lifecycle.queue(change, step, lane="new")
            return step, job

        step, job = self._change(job_id, restart)
        if step:
            self.enqueue(job)
        return step

    def resume(self, job_id: str) -> None:
        """Queue an unfinished job now. Only for a caller who knows that its worker and message are gone."""

        def take_back(change: Transaction) -> Job:
            lifecycle.revoke_lease(change, self.store.progress(job_id))
            change.job.run.held_since = None
            return change.job

        self.enqueue(self._change(job_id, take_back))

    def _change(self, job_id: str, edit: Callable[[Transaction], T]) -> T:
        def with_cancellation(change: Transaction) -> T:
            lifecycle.honour_cancellation(change)
            return edit(change)

        return self.store.change(checked_id(job_id), with_cancellation)
