"""The summary's chain. The insights are optional, so the summary is stored even if they fail."""

from celery import Signature, chain

from reviewchain.schemas.job import Job
from reviewchain.tasks.base import Report, StepTask, chain_of, step
from reviewchain.tasks.review import RETRIES, persist_task
from reviewchain.worker.jobs.summary.job import SUMMARY


@step(SUMMARY, "summary", retries=RETRIES)
def summary_task(self: StepTask, summary_id: str) -> Report:
    """An article in, the validated summary out."""
    return self.run_step(summary_id)


@step(SUMMARY, "insights", retries=RETRIES)
def insights_task(self: StepTask, summary_id: str) -> Report:
    """The second pass."""
    return self.run_step(summary_id)


@chain_of(SUMMARY)
def summary_chain(summary: Job) -> Signature:
    insights = insights_task.si(summary.id)
    insights.link_error(persist_task.si(summary.id))
    second_pass = [insights] if "insights" in summary.plan else []
    return chain(summary_task.si(summary.id), *second_pass, persist_task.si(summary.id))
