"""The budgets of one run, and the wait before a retry. Budgets outrank retries."""

import random
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from reviewchain.schemas.errors import ErrorCode, StepFailed
from reviewchain.schemas.job import Job
from reviewchain.worker.settings import Settings

MAX_PAUSE_SECONDS = 60
MAX_RUN_PAUSE_SECONDS = 600
MIN_SECONDS_LEFT = 30
MAX_DEATHS = 3

# The soft limit stands behind a call's own deadline, and the hard limit behind that.
SOFT_LIMIT_MARGIN = 10
HARD_LIMIT_MARGIN = 30

# How many more tries each fault earns a step
Retries = Mapping[ErrorCode, int]


@dataclass(frozen=True)
class Allowance:
    """A step's share of the run's budgets."""

    max_tokens: int
    # A call with less room than this would only be cut off.
    min_tokens: int = 1_000
    leaves_tokens: int = 0
    time_share: float = 1


@dataclass(frozen=True)
class Grant:
    max_tokens: int
    seconds: float


def longest_task_seconds(settings: Settings) -> float:
    return settings.longest_timeout + HARD_LIMIT_MARGIN


def under_time_limits() -> bool:
    """Only the prefork pool enforces Celery's limits, and it runs each task in a child's main thread."""
    return threading.current_thread() is threading.main_thread()


def grant(job: Job, step: str, allowance: Allowance, settings: Settings) -> Grant:
    """What the step's next attempt may use. Raises `StepFailed` if that is too little to start one."""
    spent, own = job.run_attempts(), job.run_attempts(step)
    tokens = settings.output_budget - allowance.leaves_tokens - sum(a.output_tokens for a in spent)
    seconds = min(
        settings.time_budget - sum(a.seconds for a in spent),
        settings.time_budget * allowance.time_share - sum(a.seconds for a in own),
    )
    if tokens >= allowance.min_tokens and seconds >= MIN_SECONDS_LEFT:
        return Grant(min(tokens, allowance.max_tokens), seconds)
    short_of = "output tokens" if tokens < allowance.min_tokens else "time"
    cause = f"{own[-1].error}. " if own and own[-1].error else ""
    raise StepFailed(ErrorCode.OVER_BUDGET, f"{cause}The run has too little left of its budget of {short_of}")


def retry_delay(job: Job, settings: Settings, retries: Retries, retry_after: float | None) -> float | None:
    """Seconds until the last attempt is tried again, or None if it is not. Each kind has its own count."""
    last = job.attempts[-1]
    failures = sum((a.run, a.step, a.outcome) == (last.run, last.step, last.outcome) for a in job.attempts)
    if failures > retries.get(ErrorCode(last.outcome), 0):
        return None
    if last.outcome == ErrorCode.RATE_LIMITED and retry_after is not None:
        return min(retry_after, MAX_PAUSE_SECONDS)
    if last.outcome in (ErrorCode.RATE_LIMITED, ErrorCode.API_UNAVAILABLE):
        back_off: float = settings.backoff_seconds * 2 ** (failures - 1)
        return min(back_off * random.uniform(0.5, 1), MAX_PAUSE_SECONDS)
    return 0
