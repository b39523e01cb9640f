"""What `status` and `list` print."""

import textwrap
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from reviewchain.cli.output import say
from reviewchain.cli.tables import dollars, print_table
from reviewchain.local.following import activity, private_message
from reviewchain.schemas.job import OPEN, Progress
from reviewchain.schemas.status import AttemptStatus, JobStatus

_PROBLEM_CHARACTERS = 220
_REPLY_CHARACTERS = 130


def print_jobs(jobs: Sequence[JobStatus]) -> None:
    rows = [
        (
            job.id,
            job.application_ref or job.kind,
            job.status,
            _detail(job),
            _local_time(job.created_at),
            f"{job.usage.input_tokens + job.usage.output_tokens:,}",
            dollars(job.usage.cost_usd),
        )
        for job in jobs
    ]
    headings = ("Job", "About", "Status", "Detail", "Created", "Tokens", "Cost")
    print_table(headings, rows, spare=["Tokens", "Cost", "Created", "About"])


def _detail(job: JobStatus) -> str:
    if job.step:
        return f"replay: {activity(job)}" if job.status == "completed" else activity(job)
    return job.error.code if job.error else job.mode or "-"


def print_status(job: JobStatus, *, replayable: bool) -> None:
    """`replayable` is false for a private state, which `reviewchain replay` cannot reach."""
    detail = "" if _detail(job) in ("-", job.status) else f" ({_detail(job)})"
    say(f"{job.id}: {job.status}{', degraded' if job.degraded else ''}{detail}")
    subject = f"Review of {job.application_ref}" if job.application_ref else job.kind.capitalize()
    ended = f", ended {_local_time(job.completed_at)}" if job.ended and job.completed_at else ""
    say(f"{subject}, created {_local_time(job.created_at)}{ended}")
    if job.hold:
        say(str(job.hold))
    if job.attempts:
        usage = job.usage
        say(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {dollars(usage.cost_usd)}\n\n")
        headings = ("#", "Run", "Step", "Outcome", "Model", "In", "Out", "Time", "Cost")
        rows = [_attempt_row(n, attempt, job.progress) for n, attempt in enumerate(job.attempts, 1)]
        print_table(headings, rows, spare=["Model", "Cost"])
    if lines := [*_attempt_errors(job.attempts), *_conclusion(job, replayable)]:
        say("\n".join(["", *lines]))


def _attempt_row(number: int, attempt: AttemptStatus, progress: Progress | None) -> tuple[str, ...]:
    if attempt.outcome == OPEN and progress:
        attempt = attempt.model_copy(update=progress.model_dump(exclude_none=True) | {"estimated": True})
    return (
        str(number),
        str(attempt.run),
        attempt.step,
        attempt.outcome,
        attempt.model,
        f"{attempt.all_input_tokens:,}",
        f"{'~' if attempt.estimated else ''}{attempt.output_tokens:,}",
        f"{attempt.seconds:.1f} s",
        "-" if attempt.outcome == OPEN else dollars(attempt.cost_usd),
    )


def _attempt_errors(attempts: Sequence[AttemptStatus]) -> list[str]:
    """Attempts that went wrong in the same way, one after another, are told once, by the last of them."""
    lines = []
    for (error, problems), group in groupby(enumerate(attempts, 1), lambda n: (n[1].error, n[1].problems)):
        alike = list(group)
        first, (last, attempt) = alike[0][0], alike[-1]
        if error:
            lines.append(f"#{first}{f'-{last}' if last > first else ''} {error}")
        if problems:
            lines.append(f"   {textwrap.shorten('; '.join(problems), _PROBLEM_CHARACTERS, placeholder=' …')}")
        if attempt.refused_reply is not None:
            lines.append(f"   Reply #{last}: {_both_ends(attempt.refused_reply) or '(empty)'}")
    return lines


def _conclusion(job: JobStatus, replayable: bool) -> list[str]:
    faults = {(attempt.step, attempt.outcome) for attempt in job.attempts if attempt.error}
    lines = []
    # A failed job's own error tells of the last step that gave up.
    for step, why in list(job.failures.items())[: -1 if job.error else None]:
        told_above = (step, why.code) in faults
        lines.append(f"The {step} step gave up ({why.code}){'.' if told_above else f': {why.message}'}")
    if job.error:
        lines.append(job.error.message if replayable else private_message(job))
    elif replayable and job.ended and (job.degraded or job.status == "cancelled"):
        lines.append(f"To run the missing steps: `reviewchain replay {job.id}`")
    if any(attempt.refused_reply for attempt in job.attempts):
        lines.append("--json has every problem and refused reply, whole.")
    return lines


def _both_ends(reply: str) -> str:
    """On one line. A reply that was cut off shows it at its end."""
    text, third = " ".join(reply.split()), _REPLY_CHARACTERS // 3
    return text if len(text) <= _REPLY_CHARACTERS else f"{text[: 2 * third]} … {text[-third:]}"


def _local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
