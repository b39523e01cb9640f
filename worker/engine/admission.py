"""Keeps a job from calling while the fault is not its own: an outage, a rate limit, a key or the day's cap.

A job that may wait long is parked: it has no message, and the sweep gives it one when it may go on.
"""

import random

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import Attempt
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.engine import lifecycle, limits
from reviewchain.worker.engine.traffic import errors_since_an_answer, fell_in_outage, nobody_answered_since
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Store, Transaction

# A short delay, in which another worker can take the job, or other jobs can meet the same fault
_MOMENT_SECONDS = 1
_LONGEST_BLIP_PAUSE = 15


class Admission:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        # What the API said when it refused this process's key
        self.key_refusal: str | None = None

    def lets_through(self, change: Transaction) -> bool:
        """Whether the job may call now. If not, it has been parked or made due later."""
        job = change.job
        if job.run.started_at is None and self._store.day_is_spent(change.now):
            lifecycle.park(change, "spend", until=change.now - change.now % limits.DAY + limits.DAY)
            return False
        if not self._can_wait(change):
            return True
        self._excuse_outage(change)
        if self.key_refusal:
            self._delay(change, _MOMENT_SECONDS)
            return False
        if self._undo_giving_up(change) or (change.traffic.hold and not self._becomes_probe(change)):
            self._park(change)
            return False
        return self._has_its_turn(change)

    def waits_out(self, change: Transaction, fault: Fault) -> bool:
        """Whether the attempt that has just failed is excused. If so, the job has been made to wait."""
        if fault.code == ErrorCode.API_UNAVAILABLE and self._waits_out_blip(change, fault):
            return True
        if not self._can_wait(change):
            return False
        self._excuse_outage(change)
        attempt = change.job.attempts[-1]
        if attempt.excused:
            self._park(change)
        elif fault.code == ErrorCode.RATE_LIMITED and fault.should_retry is not False:
            refusals = sum(a.outcome == fault.code for a in change.job.run_attempts(attempt.step))
            change.pause_until = change.now + limits.back_off(1, self._settings, fault.retry_after)
            self._delay(
                change, limits.back_off(refusals, self._settings, fault.retry_after), excusing=attempt
            )
        elif fault.code == ErrorCode.AUTHENTICATION_FAILED and self._settings.hold_on_refused_key:
            self.key_refusal = attempt.error
            self._delay(change, 0, excusing=attempt)
        return attempt.excused

    def least_delay(self, change: Transaction) -> float:
        """A retry has priority over new jobs. It waits, so that their calls can show if the API is down."""
        suspected = change.traffic.failing and self._store.due_by("new", change.now, limit=1)
        return _MOMENT_SECONDS if suspected else 0

    def _waits_out_blip(self, change: Transaction, fault: Fault) -> bool:
        """One job cannot tell an outage from its own fault, so it waits while no other call is answered."""
        if change.traffic.hold or fault.should_retry is False or not self._settings.hold_seconds:
            return False
        errors = errors_since_an_answer(change.job)
        if not nobody_answered_since(change.traffic, errors[0]):
            # Another job was answered between this one's last two errors, so both are its own,
            # unless the earlier one fell in a hold.
            errors[-2].excused &= errors[-2].started_at <= change.traffic.outage_ended
            return False
        waited = change.now - errors[0].started_at - errors[0].seconds
        paid = sum(bool(error.all_input_tokens or error.output_tokens) for error in errors)
        if waited >= min(limits.BLIP_SECONDS, self._settings.hold_seconds) or paid > limits.PAID_BLIP_CALLS:
            return False
        pause = min(limits.back_off(len(errors), self._settings), _LONGEST_BLIP_PAUSE)
        asked = min(fault.retry_after or 0, limits.MAX_PAUSE_SECONDS)
        self._delay(change, max(pause, asked, self.least_delay(change)), excusing=errors[-1])
        return True

    def _can_wait(self, change: Transaction) -> bool:
        since = change.job.run.held_since
        return change.now - (since or change.now) < self._settings.hold_seconds

    def _excuse_outage(self, change: Transaction) -> None:
        for attempt in change.job.run_attempts():
            attempt.excused = attempt.excused or fell_in_outage(change.traffic, attempt)

    def _undo_giving_up(self, change: Transaction) -> bool:
        """Goes back to a step that gave up on errors which have since proved to be part of an outage."""
        job = change.job
        for step, cause in job.run.failures.items():
            last = job.run_attempts(step)[-1:]
            if last and last[0].excused and last[0].outcome == cause.code:
                job.step, job.run.failures = step, {}
                return True
        return False

    def _becomes_probe(self, change: Transaction) -> bool:
        traffic = change.traffic
        if change.now < traffic.probe_at or (traffic.prober and self._store.is_leased(traffic.prober)):
            return False
        traffic.prober = change.job_id
        return True

    def _has_its_turn(self, change: Transaction) -> bool:
        """Under a rate limit each job books a start, so that they do not all try at once."""
        traffic, run = change.traffic, change.job.run
        # A start booked before the last slow-down is void: it would get a 429, and slow all jobs again.
        booked, run.has_turn = run.has_turn and change.job.queued_at >= traffic.slowed_at, False
        if change.paused_until <= change.now and (booked or not traffic.spacing):
            return True
        start = max(change.now, change.paused_until, traffic.next_start)
        # The job books later, since Celery delivers a message twice if its countdown is very long.
        if start - change.now > limits.MAX_PAUSE_SECONDS:
            self._delay(change, limits.MAX_PAUSE_SECONDS * random.uniform(0.5, 1))
            return False
        traffic.next_start = start + traffic.spacing
        if start > change.now:
            self._delay(change, start - change.now)
            run.has_turn = True
        return start == change.now

    def _park(self, change: Transaction) -> None:
        job, hold = change.job, change.traffic.hold
        # If the job was in the queue when the hold began, that time counts towards REVIEWCHAIN_HOLD_MINUTES.
        began = max(hold.since.timestamp(), job.queued_at) if hold else change.now
        job.run.held_since = job.run.held_since or began
        lifecycle.park(change, "hold", until=job.run.held_since + self._settings.hold_seconds)

    def _delay(self, change: Transaction, seconds: float, excusing: Attempt | None = None) -> None:
        job = change.job
        job.run.held_since = job.run.held_since or change.now
        if excusing:
            excusing.excused = True
        assert job.step
        lifecycle.queue(change, job.step, delay=seconds)
