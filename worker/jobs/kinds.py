"""Every kind of job that the engine runs."""

from reviewchain.schemas.job import Kind
from reviewchain.worker.engine.job_logic import JobLogic
from reviewchain.worker.jobs.review.job import ReviewJob
from reviewchain.worker.jobs.summary.job import SummaryJob

KINDS: dict[Kind, type[JobLogic]] = {"review": ReviewJob, "summary": SummaryJob}
