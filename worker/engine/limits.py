"""The budgets of one run, and the wait before a retry. Budgets outrank retries."""

import random
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from reviewchain.schemas.errors import ErrorCode, StepFailed
from reviewchain.schemas.job import Job
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.settings import Settings

MAX_PAUSE_SECONDS = 60
MAX_RUN_PAUSE_SECONDS = 600
# How long a job waits out server errors that are no hold, and how many broken streams it pays for meanwhile
BLIP_SECONDS = 120
PAID_BLIP_CALLS = 3
MIN_SECONDS_LEFT = 30
MAX_DEATHS = 3
DAY = 86_400
# Time for a worker that was frozen, and has lost its lease, to read and save the reply that came meanwhile
SECONDS_AFTER_THAW = 2

# Celery's soft and hard time limits come this many seconds after a call's own deadline.
SOFT_LIMIT_MARGIN = 10
HARD_LIMIT_MARGIN = 30

# How many more tries each fault earns a step
Retries = Mapping[ErrorCode, int]


@dataclass(frozen=True)
class Allowance:
    """A step's share of the run's budgets."""

    # With None, the step may use all that is left of the run's budget.
    max_tokens: int | None = None
    # A call with less room than this would only be cut off.
    min_tokens: int = 1_000
    # Kept back for the steps that come later in the plan
    leaves_tokens: int = 0
    # Of those, how many a correction may take
    lends_to_a_correction: int = 0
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


def grant(job: Job, step: str, allowance: Allowance, token_budget: int, time_budget: float) -> Grant:
    """What the step's next attempt may use. Raises `StepFailed` if that is too little to start one."""
    spent, own = job.counted_attempts(), job.counted_attempts(step)
    refused = job.refused_attempt(step)
    kept = allowance.leaves_tokens - (0 if refused is None else allowance.lends_to_a_correction)
    tokens = token_budget - (kept if step in job.plan[:-1] else 0) - sum(a.output_tokens for a in spent)
    tokens = min(tokens, allowance.max_tokens or tokens)
    seconds = min(
        time_budget - sum(a.seconds for a in spent),
        time_budget * allowance.time_share - sum(a.seconds for a in own),
    )
    # A correction repeats the whole reply, so it needs as many tokens as the refused reply took.
    needed = max(allowance.min_tokens, 0 if refused is None else job.attempts[refused].output_tokens)
    if tokens >= needed and seconds >= MIN_SECONDS_LEFT:
        return Grant(tokens, seconds)
    short_of = "output tokens" if tokens < needed else "time"
    cause = f"{own[-1].error.rstrip('.')}. " if own and own[-1].error else ""
    raise StepFailed(ErrorCode.OVER_BUDGET, f"{cause}The run has too little left of its budget of {short_of}")


def retry_delay(job: Job, settings: Settings, retries: Retries, fault: Fault | None) -> float | None:
    """Seconds until the last attempt is tried again, or None if it is not. Each fault has its own count."""
    last = job.attempts[-1]
    failures = sum(a.outcome == last.outcome for a in job.counted_attempts(last.step))
    should_retry = fault.should_retry if fault else None
    # A server may ask for another try after any status. That is counted like a server error.
    code = ErrorCode.API_UNAVAILABLE if should_retry and last.outcome not in retries else last.outcome
    if should_retry is False or failures > retries.get(ErrorCode(code), 0):
        return None
    if code in (ErrorCode.RATE_LIMITED, ErrorCode.API_UNAVAILABLE):
        return back_off(failures, settings, fault.retry_after if fault else None)
    return 0


def back_off(failures: int, settings: Settings, retry_after: float | None = None) -> float:
    """The server's own wait, or else one that doubles with each failure. A minute at most."""
    if retry_after is None:
        retry_after = settings.backoff_seconds * 2 ** min(failures - 1, 20) * random.uniform(0.5, 1)
    return min(retry_after, MAX_PAUSE_SECONDS)
