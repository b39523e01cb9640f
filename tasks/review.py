"""The review's chain. Its messages carry only the review's id, and a second delivery of any is harmless.

structure_task ──► report_task ──► persist_task
      │ link_error      │ link_error      ▲
      └──────► fallback_markdown_task ────┘
"""

from celery import Signature, chain

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import Job
from reviewchain.tasks.base import Report, StepTask, chain_of, step
from reviewchain.worker.jobs.review.job import REVIEW

# How many more tries each fault earns a step. After those, or after any other fault, link_error fires.
RETRIES = {ErrorCode.TIMEOUT: 1, ErrorCode.RATE_LIMITED: 5, ErrorCode.API_UNAVAILABLE: 2}


@step(REVIEW, "structure", retries=RETRIES)
def structure_task(self: StepTask, review_id: str) -> Report:
    """Evidence in, the validated assessment out."""
    return self.run_step(review_id)


@step(REVIEW, "report", retries=RETRIES)
def report_task(self: StepTask, review_id: str) -> Report:
    """Evidence and assessment in, prose for each aspect out."""
    return self.run_step(review_id)


@step(REVIEW, "fallback", retries=RETRIES)
def fallback_markdown_task(self: StepTask, failed_task_id: str | None, review_id: str) -> Report:
    """With no saved assessment, one call for a whole report; with one, no call."""
    return self.run_step(review_id, failed_task_id)


@step(REVIEW, "persist")
def persist_task(self: StepTask, job_id: str) -> Report:
    """Builds any job's result, and writes it with the status and indexes in one transaction."""
    return self.run_step(job_id)


@chain_of(REVIEW)
def review_chain(review: Job) -> Signature:
    structure, report = structure_task.si(review.id), report_task.si(review.id)
    fallback = fallback_markdown_task.s(review.id)
    # Not `fallback | persist`: Celery cannot run a chain as an errback.
    fallback.link(persist_task.si(review.id))
    # Not on the whole chain, where it would also fire when persist_task fails.
    structure.link_error(fallback)
    report.link_error(fallback)
    return chain(structure, report, persist_task.si(review.id))
