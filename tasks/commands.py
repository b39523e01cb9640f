"""Tasks that a host or an operator sends by name, with nothing of ours installed."""

import hashlib
from typing import Any

import structlog
from celery import Task

from reviewchain.schemas.errors import InputError, ReviewchainError
from reviewchain.schemas.request import parse_request
from reviewchain.tasks.base import task
from reviewchain.tasks.deliveries import OutlivesItsChild, WithheldArguments
from reviewchain.tasks.waiting import WaitingTask
from reviewchain.worker.engine.lease_holder import waiting_for_redis
from reviewchain.worker.jobs.review.job import new_review, refused_review
from reviewchain.worker.runtime.celery_app import app

log = structlog.get_logger(__name__)


@task(bind=True, Request=WithheldArguments)
def submit_task(self: Task, request: object) -> str:
    """Accept a request and queue its chain. Returns the review's id."""
    return _accept(self, request)


@task(bind=True, base=WaitingTask)
def review_task(self: WaitingTask, request: object = None, **resumed: Any) -> dict[str, Any]:
    """Accept a request, and end when its review does: with the result record, or with the error."""
    return self.result_of(lambda: _accept(self, request), **resumed)


@task(bind=True, Request=OutlivesItsChild)
def replay_task(self: Task, review_id: str, from_step: str | None = None) -> dict[str, Any]:
    try:
        step = waiting_for_redis(lambda: app.jobs.replay(review_id, from_step, message_id=self.request.id))
    except ReviewchainError as error:
        # `celery call` exits 0 whatever happens, so the log is where an operator finds out.
        log.warning("replay_refused", job_id=review_id, code=error.code, error=error.message)
        raise
    return {"job_id": review_id, "from_step": step}


# The result holds the draft, which is kept out of Flower and the log as well.
@task(Request=WithheldArguments, resultrepr_maxsize=1)
def merge_verdict_task(draft: str, verdict: str) -> dict[str, Any]:
    from reviewchain.verdict import merge_verdict

    return merge_verdict(draft, verdict).model_dump(mode="json")


def _accept(sent: Task, request: object) -> str:
    # From the task's id, so that a second delivery of a request with no id is not a second review.
    default_id = f"rev_{hashlib.sha256(sent.request.id.encode()).hexdigest()[:20]}"
    try:
        parsed = parse_request(request)
        return waiting_for_redis(lambda: app.jobs.submit(new_review(parsed, default_id), parsed))
    except InputError as error:
        refusal = error
    job = refused_review(request)
    job_id = job.id if job else None
    log.warning(
        "request_refused", job_id=job_id, code=refusal.code, error=refusal.message, problems=refusal.problems
    )
    if job:
        waiting_for_redis(lambda: app.jobs.record_refusal(job, refusal))
    raise refusal
