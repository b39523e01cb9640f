"""What one call's outcome says about the API: when a hold begins and ends, and how fast calls may start."""

import math
from datetime import UTC, datetime
from itertools import takewhile

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import CANCELLED, Attempt, Job
from reviewchain.schemas.traffic import Hold, Traffic
from reviewchain.worker.engine.limits import back_off
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction

# One or two jobs may get server errors because of their own content.
JOBS_THAT_MAKE_AN_OUTAGE = 3
_MAX_SECONDS_BETWEEN_PROBES = 30

_LEAST_SPACING, _FIRST_SPACING, _MOST_SPACING = 0.05, 0.25, 10
_SLOWER, _FASTER = 1.5, 0.95

_OF_AN_OUTAGE = (ErrorCode.API_UNAVAILABLE, ErrorCode.SPEND_LIMIT)
# These outcomes show neither that the API is down nor that it is back.
_SAY_NOTHING = (CANCELLED, ErrorCode.TIMEOUT, ErrorCode.AUTHENTICATION_FAILED, ErrorCode.INTERNAL_ERROR)


def observe(change: Transaction, attempt: Attempt, settings: Settings, *, unreachable: bool) -> None:
    traffic, was_held = change.traffic, change.traffic.hold is not None
    if attempt.outcome in _OF_AN_OUTAGE:
        _count_failure(change, attempt, certain=unreachable or attempt.outcome == ErrorCode.SPEND_LIMIT)
    elif attempt.outcome == ErrorCode.RATE_LIMITED:
        _slow_down(traffic, attempt, change.now)
    elif attempt.outcome not in _SAY_NOTHING:
        _count_answer(traffic, attempt, change.now)

    if traffic.hold and (traffic.prober == change.job_id or not was_held):
        traffic.prober, traffic.probes = None, traffic.probes + 1
        traffic.probe_at = change.now + min(back_off(traffic.probes, settings), _MAX_SECONDS_BETWEEN_PROBES)


def fell_in_outage(traffic: Traffic, attempt: Attempt) -> bool:
    return (
        attempt.outcome in _OF_AN_OUTAGE
        and attempt.started_at + attempt.seconds >= traffic.outage_began
        and (traffic.hold is not None or attempt.started_at <= traffic.outage_ended)
    )


def errors_since_an_answer(job: Job) -> list[Attempt]:
    """The run's server errors since the API last answered it, oldest first."""
    no_answer = (*_OF_AN_OUTAGE, *_SAY_NOTHING, ErrorCode.RATE_LIMITED, ErrorCode.WORKER_LOST)
    latest = takewhile(lambda attempt: attempt.outcome in no_answer, reversed(job.run_attempts()))
    return [attempt for attempt in latest if attempt.outcome == ErrorCode.API_UNAVAILABLE][::-1]


def nobody_answered_since(traffic: Traffic, error: Attempt) -> bool:
    return 0 < traffic.failing_since <= error.started_at + error.seconds


def _count_failure(change: Transaction, attempt: Attempt, *, certain: bool) -> None:
    traffic = change.traffic
    if traffic.hold:
        if traffic.prober == change.job_id:
            traffic.hold.reason, traffic.hold.message = attempt.outcome, attempt.error or ""
        return
    traffic.failing_since = min(traffic.failing_since or math.inf, attempt.started_at + attempt.seconds)
    if change.job_id not in traffic.failing:
        traffic.failing.append(change.job_id)
    if certain or len(traffic.failing) >= JOBS_THAT_MAKE_AN_OUTAGE:
        since = datetime.fromtimestamp(change.now, UTC)
        traffic.hold = Hold(reason=attempt.outcome, message=attempt.error or "", since=since)
        traffic.outage_began = min(traffic.failing_since, attempt.started_at)
        traffic.failing, traffic.failing_since, traffic.probes = [], 0, 0


def _count_answer(traffic: Traffic, attempt: Attempt, now: float) -> None:
    traffic.failing = []
    if attempt.started_at >= traffic.failing_since:
        traffic.failing_since = 0
    faster = traffic.spacing * _FASTER
    traffic.spacing = faster if faster >= _LEAST_SPACING else 0
    # Only a call that began in the hold ends it: an older stream may finish while the API is down.
    if traffic.hold and attempt.started_at >= traffic.hold.since.timestamp():
        traffic.hold, traffic.prober, traffic.outage_ended = None, None, now


def _slow_down(traffic: Traffic, attempt: Attempt, now: float) -> None:
    # Ten open calls that are all refused slow the pace once, not ten times.
    if attempt.started_at >= traffic.slowed_at:
        traffic.spacing = min(max(traffic.spacing * _SLOWER, _FIRST_SPACING), _MOST_SPACING)
        traffic.slowed_at = traffic.next_start = now
