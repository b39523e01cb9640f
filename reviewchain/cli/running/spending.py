"""`reviewchain usage`: tokens and cost by day, model and step."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from reviewchain.cli.output import say
from reviewchain.cli.tables import dollars, print_table
from reviewchain.schemas.job import OPEN, Attempt, Job
from reviewchain.schemas.usage import Usage
from reviewchain.text.wording import counted


def spending(jobs: Iterable[Job], days: int | None) -> dict[str, Any]:
    """`rows` and their `total`. Days are UTC's, as on the provider's bill, and today is the first."""
    today = datetime.now(UTC).date()
    groups: dict[tuple[str, str, str], list[Attempt]] = defaultdict(list)
    for attempt in (attempt for job in jobs for attempt in job.attempts if attempt.outcome != OPEN):
        day = datetime.fromtimestamp(attempt.started_at, UTC).date()
        if days is None or (today - day).days < days:
            groups[day.isoformat(), attempt.model, attempt.step].append(attempt)
    return {
        "rows": [
            {"day": day, "model": model, "step": step, **_totals(groups[day, model, step])}
            for day, model, step in sorted(groups)
        ],
        "total": _totals([attempt for group in groups.values() for attempt in group]),
    }


def _totals(attempts: Sequence[Attempt]) -> dict[str, Any]:
    priced = [attempt for attempt in attempts if attempt.cost_usd is not None]
    return {
        "calls": len(attempts),
        **Usage.of(attempts).model_dump(exclude={"calls"}),
        "priced_cost_usd": Usage.of(priced).cost_usd,
        "unpriced_calls": len(attempts) - len(priced),
        "estimated_calls": sum(attempt.estimated for attempt in attempts),
    }


def print_spending(report: dict[str, Any]) -> None:
    total = report["total"]
    rows = [(row["day"], row["model"], row["step"], *_figures(row)) for row in report["rows"]]
    headings = ("Day (UTC)", "Model", "Step", "Calls", "In", "Out", "Cost")
    print_table(headings, [*rows, ("Total", "", "", *_figures(total))])
    if total["unpriced_calls"]:
        say(f"The cost leaves out {counted(total['unpriced_calls'], 'call')} to a model with no known price.")
    if total["estimated_calls"]:
        say(f"Tokens are estimated for {counted(total['estimated_calls'], 'call')} that broke off.")


def _figures(row: dict[str, Any]) -> tuple[str, ...]:
    partly_priced = row["unpriced_calls"] and row["priced_cost_usd"]
    cost = f"{dollars(row['priced_cost_usd'])}+" if partly_priced else dollars(row["cost_usd"])
    return f"{row['calls']:,}", f"{row['input_tokens']:,}", f"{row['output_tokens']:,}", cost
