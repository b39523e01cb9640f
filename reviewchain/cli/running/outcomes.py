"""How reviews ended: the closing table of `run` and `submit --wait`."""

from collections.abc import Sequence

from pydantic import BaseModel

from reviewchain.cli.output import note, say
from reviewchain.cli.saved.findings import open_findings, what_to_do
from reviewchain.cli.tables import dollars, print_table
from reviewchain.report.sheet import other_warnings
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.job import Failure, Status
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.status import JobStatus
from reviewchain.schemas.warning import JobWarning

_WARNINGS_SHOWN = 5


class Outcome(BaseModel):
    review_id: str
    application_ref: str | None
    status: Status
    overall_rating: str | None = None
    mode: str | None
    degraded: bool
    model: str | None = None
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    error: Failure | None
    warnings: list[JobWarning] = []
    findings: list[Finding] = []
    files: list[str] = []

    @classmethod
    def of(cls, job: JobStatus, result: ReviewResult | None) -> "Outcome":
        outcome = cls.model_validate(dict(job) | dict(job.usage) | {"review_id": job.id})
        if result:
            outcome.overall_rating, outcome.model = result.review.overall_rating, result.review.model
            outcome.warnings, outcome.findings = result.metadata.generation.warnings, result.review.findings
        return outcome


def print_outcomes(outcomes: Sequence[Outcome]) -> None:
    rows = [
        (
            outcome.review_id,
            outcome.application_ref or "-",
            (outcome.overall_rating or "-").upper(),
            outcome.mode or outcome.status,
            f"{outcome.input_tokens + outcome.output_tokens:,}",
            dollars(outcome.cost_usd),
        )
        for outcome in outcomes
    ]
    print_table(("Review", "Application", "Rating", "Mode", "Tokens", "Cost"), rows, spare=["Application"])
    for outcome in outcomes:
        if lines := open_findings(outcome.review_id, dict(enumerate(outcome.findings, 1))):
            # `submit` writes no files, and scripts read its stdout as a table.
            if outcome.files:
                say(f"\n{lines}\n{what_to_do(outcome.files[0])}")
            else:
                note(lines)


def warnings_of(outcome: Outcome) -> str:
    """Empty if the findings say it all."""
    lines = [warning.message for warning in other_warnings(outcome.warnings)]
    if rest := lines[_WARNINGS_SHOWN:]:
        lines[_WARNINGS_SHOWN:] = [f"… and {len(rest)} more, near the end of check.html."]
    return "\n  ".join([f"{outcome.review_id} has warnings:", *lines]) if lines else ""
