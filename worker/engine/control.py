"""What a client or an operator can do to a job. Loads neither task code nor the SDK."""

import hashlib
import uuid
from collections.abc import Callable
from typing import TypeVar

from celery import Celery

from reviewchain.schemas.errors import ErrorCode, InputError, JobError, ReviewchainError
from reviewchain.schemas.job import OK, Failure, Job, Run, Step
from reviewchain.schemas.request import ReviewRequest, usable_identity, wants_finalize
from reviewchain.schemas.request_values import is_job_id
from reviewchain.schemas.status import JobStatus
from reviewchain.schemas.summary_request import SummaryRequest
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.chains import enqueue
from reviewchain.worker.engine.replay import plan_replay
from reviewchain.worker.store import Result, Store, Transaction

T = TypeVar("T")

REVIEW_PLAN: list[Step] = ["structure", "report"]


def content_hash(request: ReviewRequest | SummaryRequest) -> str:
    return hashlib.sha256(request.model_dump_json(exclude={"review_id"}).encode()).hexdigest()


def checked_id(job_id: object) -> str:
    if not is_job_id(job_id):
        # Not echoed: it may be a document that was sent in an id's place.
        message = "That is not the id of a job. Give one id, as the client or submit_task returned it."
        raise JobError(ErrorCode.UNKNOWN_JOB, message)
    return job_id


class Control:
    def __init__(self, store: Store, app: Celery) -> None:
        self.store = store
        self.app = app

    def submit_review(self, request: ReviewRequest, default_id: str | None = None) -> str:
        job = Job(
            id=request.review_id or default_id or f"rev_{uuid.uuid4().hex[:20]}",
            kind="review",
            plan=REVIEW_PLAN,
            content_hash=content_hash(request),
            application_ref=request.application.reference,
            finalize=request.finalize,
        )
        return self._submit(job, request.model_dump_json())

    def submit_summary(self, request: SummaryRequest, summary_id: str | None = None) -> str:
        if summary_id is not None and not is_job_id(summary_id):
            raise InputError(
                ErrorCode.INVALID_REQUEST, "summary_id must be 1 to 128 letters, digits, _ or -."
            )
        job = Job(
            id=summary_id or f"sum_{uuid.uuid4().hex[:20]}",
            kind="summary",
            plan=["summary", "insights"] if request.two_pass else ["summary"],
            content_hash=content_hash(request),
        )
        return self._submit(job, request.model_dump_json())

    def _submit(self, job: Job, request_json: str) -> str:
        def accept(change: Transaction) -> Job | None:
            if change.found and change.found.content_hash == job.content_hash:
                return None
            if _id_is_taken(change, job):
                message = f"The id {job.id!r} belongs to another request. Give this one an id of its own."
                raise InputError(ErrorCode.ID_CONFLICT, message)
            _create(change, job)
            change.request = request_json
            lifecycle.queue(change, job.plan[0], lane="new")
            lifecycle.honour_cancellation(change)
            return change.found

        if accepted := self._change(job.id, accept):
            enqueue(self.app, accepted)
        return job.id

    def record_refusal(self, request: object, error: ReviewchainError) -> None:
        """Leave a failed record of a request that came with no caller to tell, if it says whose it is."""
        identity = usable_identity(request)
        if identity is None:
            return
        job = Job(
            id=identity[0],
            kind="review",
            plan=REVIEW_PLAN,
            content_hash=None,
            application_ref=identity[1],
            finalize=wants_finalize(request),
        )

        def refuse(change: Transaction) -> None:
            if not _id_is_taken(change, job):
                _create(change, job)
                lifecycle.end_run(change, "failed", Failure(code=error.code, message=str(error)))

        self._change(job.id, refuse)

    def job(self, job_id: str) -> Job:
        return self._change(job_id, lambda change: change.job)

    def status(self, job_id: str) -> JobStatus:
        job = self.job(job_id)
        refused = (index for index, a in enumerate(job.attempts) if a.outcome != OK and a.stop_reason)
        progress = self.store.progress(job_id) if job.open_attempt else None
        return JobStatus.of(job, progress, self.store.replies(job_id, refused))

    def result(self, job_id: str) -> Result:
        job = self.job(job_id)
        result = self.store.result(job_id, job.kind)
        if result is None:
            why = f" {job.error.message}" if job.error else ""
            raise JobError(ErrorCode.NO_RESULT, f"Job {job_id!r} is {job.status}, and has no result.{why}")
        return result

    def cancel(self, job_id: str) -> None:
        def cancel(change: Transaction) -> None:
            if change.job.step:
                lifecycle.end_run(change, "cancelled")

        self._change(job_id, cancel)

    def replay(
        self,
        job_id: str,
        from_step: str | None = None,
        *,
        dry_run: bool = False,
        message_id: str | None = None,
    ) -> Step | None:
        """Start a new run, and say at which step. None if this message has been acted on before."""

        def restart(change: Transaction) -> tuple[Step | None, Job]:
            job = change.job
            if message_id in job.replay_messages:
                return None, job
            step, accepted = plan_replay(job, from_step)
            self.store.request(job_id)
            if not job.finalize and job.kind == "review" and change.host_record.get("status") == "cancelled":
                message = f"The host's record of {job_id!r} says cancelled, and only the host may change it."
                raise JobError(ErrorCode.NOT_REPLAYABLE, message)
            if dry_run:
                return step, job
            if job.lease:
                lifecycle.revoke_lease(change, self.store.progress(job_id))
            # Going straight to persist keeps the last run's shortfalls, so it keeps their reasons too.
            failures = {s: f for s, f in job.run.failures.items() if step == "persist" and s != step}
            job.run = Run(number=job.run.number + 1, accepted=accepted, failures=failures)
            if job.status != "completed":
                job.status, job.error, job.ended_at = "queued", None, None
            job.replay_messages += [message_id] if message_id else []
            change.clear_cancellation = job.kind == "review"
            lifecycle.queue(change, step, lane="new")
            return step, job

        step, job = self._change(job_id, restart)
        if step:
            enqueue(self.app, job)
        return step

    def resume(self, job_id: str) -> None:
        """Queue an unfinished job now. Only for a caller who knows that its worker and message are gone."""

        def take_back(change: Transaction) -> Job:
            lifecycle.revoke_lease(change, self.store.progress(job_id))
            return change.job

        enqueue(self.app, self._change(job_id, take_back))

    def _change(self, job_id: str, edit: Callable[[Transaction], T]) -> T:
        def with_cancellation(change: Transaction) -> T:
            lifecycle.honour_cancellation(change)
            return edit(change)

        return self.store.change(checked_id(job_id), with_cancellation)


def _create(change: Transaction, job: Job) -> None:
    change.found = job.model_copy(update={"created_at": change.now}, deep=True)
    theirs = change.host_record.get("application_ref")
    # The host has already indexed its record under its own spelling.
    if job.finalize and change.before is None and theirs and isinstance(theirs, str):
        change.found.application_ref = theirs


def _id_is_taken(change: Transaction, job: Job) -> bool:
    """By a request that we accepted, or by a review that the host finished without us."""
    if change.found:
        return change.found.content_hash is not None
    return job.finalize and change.host_record.get("status") == "completed"
