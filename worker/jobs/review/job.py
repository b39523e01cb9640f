"""The review, as one value for the engine. Clients load this module, so it loads no report code."""

import uuid
from typing import TYPE_CHECKING

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.job import Job, content_hash
from reviewchain.schemas.request import ReviewRequest, usable_identity, wants_finalize
from reviewchain.schemas.review import ReviewResult
from reviewchain.worker.engine.kind import JobKind, Step
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.jobs.review.host_records import HostRecords

if TYPE_CHECKING:
    from reviewchain.worker.jobs.review.logic import ReviewLogic

REVIEW: "JobKind[ReviewLogic]" = JobKind(
    name="review",
    logic="reviewchain.worker.jobs.review.logic:ReviewLogic",
    steps={
        "structure": Step(
            prompt=lambda review: review.drafter.structure_prompt(),
            check=lambda review, reply: review.drafter.read_structure(
                reply.text, reply.stop_reason
            ).model_dump_json(),
            contract=Assessment,
            contract_for=lambda review: review.drafter.evidence.contract,
            # A fallback needs the 6,000. After a correction, 4,000 are enough for the report.
            allowance=Allowance(
                min_tokens=4_000, leaves_tokens=6_000, lends_to_a_correction=2_000, time_share=0.5
            ),
            timeout=lambda settings: settings.structure_timeout,
            thinks=True,
            rescue="fallback",
        ),
        "report": Step(
            prompt=lambda review: review.drafter.report_prompt(
                review.drafts["structure"], review.settings.prose_words
            ),
            check=lambda review, reply: review.drafter.read_report(
                review.drafts["structure"], reply.text, reply.stop_reason
            ).model_dump_json(),
            allowance=Allowance(12_000),
            timeout=lambda settings: settings.report_timeout,
            model=lambda settings: settings.report_model,
            rescue="fallback",
        ),
        "fallback": Step(
            prompt=lambda review: review.drafter.fallback_prompt(review.settings.prose_words),
            check=lambda review, reply: review.drafter.read_fallback(
                reply.text, reply.stop_reason
            ).model_dump_json(),
            allowance=Allowance(12_000),
            timeout=lambda settings: settings.fallback_timeout,
            model=lambda settings: settings.fallback_model,
            # A structure's notes serve as prose, and are better than any fallback.
            needless_after="structure",
        ),
    },
    last_step="persist",
    result_model=ReviewResult,
    open_findings=lambda result: result.review.open_count,
    host=HostRecords(),
)

_PLAN = ["structure", "report"]


def new_review(request: ReviewRequest, default_id: str | None = None) -> Job:
    return Job(
        id=request.review_id or default_id or f"rev_{uuid.uuid4().hex[:20]}",
        kind=REVIEW.name,
        plan=_PLAN,
        content_hash=content_hash(request),
        application_ref=request.application.reference,
        finalize=request.finalize,
    )


def refused_review(request: object) -> Job | None:
    """The job to record a refusal under, if the request says whose it is."""
    if (identity := usable_identity(request)) is None:
        return None
    return Job(
        id=identity[0],
        kind=REVIEW.name,
        plan=_PLAN,
        content_hash=None,
        application_ref=identity[1],
        finalize=wants_finalize(request),
    )
