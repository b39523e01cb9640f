"""How reviews ended: the closing table of `run` and `submit --wait`."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from reviewchain.cli.findings import open_findings, what_to_do
from reviewchain.cli.output import emit_json, note, say
from reviewchain.cli.tables import dollars, print_table
from reviewchain.local.following import private_message
from reviewchain.local.private_stack import RUN_AGAIN
from reviewchain.local.review_run import Ended
from reviewchain.report.sheet import other_warnings
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.job import Failure, Status
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.status import JobStatus
from reviewchain.schemas.warning import JobWarning

_WARNINGS_SHOWN = 5
_DEGRADED_WITHOUT_STATE = "is degraded. Its saved replies are not here, so only --fresh can try again."
_TO_IMPROVE = "Run it again with --improve to pay for only the missing steps, or with --fresh to start over."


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

    @classmethod
    def of_saved(cls, result: ReviewResult) -> "Outcome":
        review, generation = result.review, result.metadata.generation
        degraded = generation.mode != "two_phase"
        return cls.model_validate(
            dict(result) | dict(review) | dict(generation) | {"degraded": degraded, "error": None}
        )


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


def report_run(reviews: Sequence[Ended], state: Path, *, stand_in: bool, as_json: bool) -> None:
    outcomes, remarks = [], []
    for review in reviews:
        if review.status:
            outcome = Outcome.of(review.status, review.result)
            remark = shortfall(review.status, state, _TO_IMPROVE)
            if outcome.error:
                outcome.error = outcome.error.model_copy(update={"message": private_message(review.status)})
        else:
            assert review.result
            outcome = Outcome.of_saved(review.result)
            remark = f"{outcome.review_id} {_DEGRADED_WITHOUT_STATE}" if outcome.degraded else None
        outcome.files = list(map(str, review.folder.files())) if review.result else []
        outcomes.append(outcome)
        remarks += [f"{outcome.review_id}: {each}" for each in _about_files(review)]
        remarks.append(remark or _warnings_of(outcome))
    if as_json:
        emit_json(outcomes)
    else:
        print_outcomes(outcomes)
        if files := [path for outcome in outcomes for path in outcome.files]:
            say("\n  ".join(["\nFiles", *files]))
    if stand_in:
        remarks.append("The stand-in wrote this, not a model. Nothing was spent.")
    if any(remarks):
        note("\n".join(["", *filter(None, remarks)]))


def shortfall(job: JobStatus, state: Path, to_improve: str) -> str | None:
    """Why the job failed or is degraded, with remedies that work without a shared Redis."""
    if job.degraded:
        causes = [
            f"The {step} step gave up ({why.code}): {why.message}" for step, why in job.failures.items()
        ]
        lines = [f"{job.id} is degraded ({job.mode}).", *causes, to_improve]
    elif job.error:
        lines = [f"{job.id} failed ({job.error.code}).", private_message(job), RUN_AGAIN]
    elif job.status != "completed":
        lines = [f"{job.id} is {job.status}.", RUN_AGAIN]
    else:
        return None
    lines.append(f"Every attempt: `reviewchain status {job.id} --state {shlex.quote(str(state))}`")
    return "\n  ".join(lines)


def _about_files(review: Ended) -> Iterator[str]:
    saved, folder = review.saved, review.folder.path
    if review.result is None and folder.exists():
        yield f"the files in {folder} are from an earlier run."
    for path, error in saved.unmade.items():
        yield f"{path.name} was not written. {error}"
    if saved.kept:
        yield (
            f"Your changes to {' and '.join(path.name for path in saved.kept)} are kept"
            f"{'' if saved.written else ', and nothing was written'}. "
            f"To compare the files: `reviewchain check {shlex.quote(str(folder / 'review.json'))}`"
        )
    if saved.set_aside:
        yield f"The files that were here before are now in {saved.set_aside[0].parent}."


def _warnings_of(outcome: Outcome) -> str:
    """Empty if the findings say it all."""
    lines = [warning.message for warning in other_warnings(outcome.warnings)]
    if rest := lines[_WARNINGS_SHOWN:]:
        lines[_WARNINGS_SHOWN:] = [f"… and {len(rest)} more, near the end of check.html."]
    return "\n  ".join([f"{outcome.review_id} has warnings:", *lines]) if lines else ""
