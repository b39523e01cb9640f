"""The article summary, as one value for the engine."""

import uuid
from typing import TYPE_CHECKING

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.job import Job, content_hash
from reviewchain.schemas.request_values import is_job_id
from reviewchain.schemas.summary import Summary
from reviewchain.schemas.summary_reply import InsightsReply, SummaryReply
from reviewchain.schemas.summary_request import SummaryRequest
from reviewchain.worker.engine.kind import JobKind, Step
from reviewchain.worker.engine.limits import Allowance

if TYPE_CHECKING:
    from reviewchain.worker.jobs.summary.summarising import Summarising

SUMMARY: "JobKind[Summarising]" = JobKind(
    name="summary",
    logic="reviewchain.worker.jobs.summary.summarising:Summarising",
    steps={
        "summary": Step(
            prompt=lambda summary: summary.summary_prompt(),
            check=lambda summary, reply: summary.check_summary(reply),
            contract=SummaryReply,
            allowance=Allowance(min_tokens=3_000, leaves_tokens=4_000),
            timeout=lambda settings: settings.structure_timeout,
        ),
        "insights": Step(
            prompt=lambda summary: summary.insights_prompt(),
            check=lambda summary, reply: summary.check_insights(reply),
            contract=InsightsReply,
            allowance=Allowance(4_000),
            timeout=lambda settings: settings.structure_timeout,
            rescue="persist",
        ),
    },
    last_step="persist",
    result_model=Summary,
)


def request_hash(request: SummaryRequest, as_sent: str | None) -> str:
    """Hashes a web page as it was sent, since the article found in it may vary with trafilatura's version."""
    return content_hash(request.model_copy(update={"text": as_sent or request.text}))


def new_summary(request: SummaryRequest, summary_id: str | None = None, *, as_sent: str | None = None) -> Job:
    if summary_id is not None and not is_job_id(summary_id):
        raise InputError(ErrorCode.INVALID_REQUEST, "summary_id must be 1 to 128 letters, digits, _ or -.")
    return Job(
        id=summary_id or f"sum_{uuid.uuid4().hex[:20]}",
        kind=SUMMARY.name,
        plan=["summary", "insights"] if request.two_pass else ["summary"],
        content_hash=request_hash(request, as_sent),
    )
