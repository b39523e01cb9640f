"""What an attempt writes to its job: that it is open, what came of it, and what is due next."""

import random
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import CANCELLED, OK, OPEN, Attempt, Failure, Job, Progress
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.engine import lifecycle, limits, traffic
from reviewchain.worker.engine.admission import Admission
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction

# Spreads out the calls that resume after a pause.
_PAUSE_JITTER_SECONDS = 0.5


@dataclass(frozen=True)
class CallResult:
    """What came of one call: `ok`, `cancelled` or an error code, and the tokens that it used."""

    outcome: str
    used: Progress
    error: str | None = None
    problems: list[str] = field(default_factory=list)
    fault: Fault | None = None
    checked: str = ""
    # The reply is sent back for correction, but is kept in case no better one comes.
    usable: bool = False


@dataclass(frozen=True)
class Attempts:
    """Each method is part of a store transaction, so it may run twice."""

    kind: JobKind[Any]
    step: str
    retries: limits.Retries
    settings: Settings
    admission: Admission
    sends_pictures: bool = True

    def open(self, change: Transaction, exchange: Exchange, *, late: bool) -> None:
        """Record the attempt as open, or give the lease up if no call may start now."""
        job = change.job
        if job.open_attempt:
            return  # This change was committed already, but Redis went away before it answered.
        if late:
            lifecycle.queue(change, self.step)
        elif change.paused_until > change.now:
            self._pause(change, change.paused_until - change.now)
        else:
            attempt = Attempt(
                step=self.step,
                run=job.run.number,
                outcome=OPEN,
                started_at=change.now,
                model=self.kind.step(self.step).model_name(self.settings),
                max_tokens=exchange.max_tokens,
                pictures=None if self.sends_pictures else "withheld",
            )
            job.attempts.append(attempt)

    def record(self, change: Transaction, opened: Attempt, exchange: Exchange, result: CallResult) -> None:
        job = change.job
        if not _stored(job, opened):
            # A Redis that crashes can lose its last writes, and with them the opening of this attempt.
            job.attempts.append(opened.model_copy())
        index, attempt = len(job.attempts) - 1, job.attempts[-1]
        attempt.error, attempt.problems = result.error, result.problems
        attempt.stop_reason, attempt.stop_details = exchange.stop_reason, exchange.stop_details
        attempt.request_id, attempt.prompt_cut = exchange.request_id, exchange.prompt_cut
        lifecycle.close_attempt(
            self.settings, attempt, result.outcome, result.used, estimated=exchange.estimated
        )
        if exchange.has_pictures and result.fault:
            self._blame_pictures(attempt, result.fault)
        if exchange.stop_reason:
            change.replies[index] = exchange.text
        if result.outcome == OK:
            job.run.accepted[self.step] = index
        if job.run.held_since and exchange.whole:
            # An answered call's time does not count towards REVIEWCHAIN_HOLD_MINUTES.
            job.run.held_since += attempt.seconds
        attempt.usable = result.usable
        if result.outcome == OK or result.usable:
            change.checked[index] = result.checked
        if self.settings.hold_minutes:
            unreachable = result.fault is not None and result.fault.unreachable
            traffic.observe(change, attempt, self.settings, unreachable=unreachable)

    def _blame_pictures(self, attempt: Attempt, fault: Fault) -> None:
        if fault.may_refuse_pictures:
            attempt.pictures, attempt.excused = "refused", True
        # Every model of Anthropic's own API can see.
        elif fault.status == 500 and urlsplit(self.settings.base_url).hostname != "api.anthropic.com":
            attempt.pictures = "suspected" if fault.code == ErrorCode.API_UNAVAILABLE else None

    def record_late(
        self, change: Transaction, opened: Attempt, exchange: Exchange, result: CallResult
    ) -> bool:
        """Records a call that ended after its lease was lost. Says whether the reply could still be used."""
        job = change.job
        attempt = _stored(job, opened)
        if attempt and attempt.outcome not in (ErrorCode.WORKER_LOST, CANCELLED):
            return False
        if attempt:
            attempt.model = opened.model
        is_latest = attempt is job.attempts[-1] if attempt else job.lease is None
        still_wanted = is_latest and (job.run.number, job.step) == (opened.run, self.step)
        if (result.outcome == OK or result.usable) and still_wanted:
            self.record(change, opened, exchange, result)
            self.decide(change, result)
            return True
        if attempt is None:
            return False
        lifecycle.close_attempt(
            self.settings, attempt, attempt.outcome, result.used, estimated=exchange.estimated
        )
        return False

    def cost_usd(self, opened: Attempt, result: CallResult) -> float:
        attempt = opened.model_copy()
        lifecycle.close_attempt(self.settings, attempt, result.outcome, result.used, estimated=True)
        return attempt.cost_usd or 0

    def decide(self, change: Transaction, result: CallResult) -> None:
        if result.outcome == OK:
            lifecycle.queue(change, self.kind.step_after(change.job, self.step))
        elif change.job.attempts[-1].pictures == "refused":
            lifecycle.queue(change, self.step)
        elif result.outcome == CANCELLED:
            # The call was dropped because its lease lapsed. Deaths are limited, so this cannot loop.
            lifecycle.record_death(change, None)
        elif not (result.fault and self.admission.waits_out(change, result.fault)):
            self._try_again_or_give_up(change, result)

    def _try_again_or_give_up(self, change: Transaction, result: CallResult) -> None:
        corrections = self.settings.max_corrections if self.kind.step(self.step).contract else 0
        if change.job.best_usable_attempt(self.step) is not None:
            corrections = min(corrections, 1)
        retries = {ErrorCode.INVALID_REPLY: corrections, **self.retries}
        retry_after = result.fault.retry_after if result.fault else None
        delay = limits.retry_delay(change.job, self.settings, retries, result.fault)
        throttled = result.outcome == ErrorCode.RATE_LIMITED
        if throttled:
            change.pause_until = change.now + min(delay or retry_after or 0, limits.MAX_PAUSE_SECONDS)
        if delay is None:
            message = " ".join([result.error or "", "; ".join(result.problems)]).strip()
            self._give_up(change, Failure(code=result.outcome, message=message))
        elif throttled:
            self._pause(change, delay)
        elif result.outcome == ErrorCode.API_UNAVAILABLE:
            lifecycle.queue(change, self.step, delay=max(delay, self.admission.least_delay(change)))
        else:
            lifecycle.queue(change, self.step, delay=delay)

    def _pause(self, change: Transaction, seconds: float) -> None:
        run = change.job.run
        if run.paused_seconds + seconds > limits.MAX_RUN_PAUSE_SECONDS:
            message = f"The provider kept this run waiting for {limits.MAX_RUN_PAUSE_SECONDS // 60} minutes"
            self._give_up(change, Failure(code=ErrorCode.RATE_LIMITED, message=message))
            return
        delay = seconds + random.uniform(0, min(seconds, _PAUSE_JITTER_SECONDS))
        run.paused_seconds += delay
        lifecycle.queue(change, self.step, delay=delay)

    def _give_up(self, change: Transaction, cause: Failure) -> None:
        lifecycle.give_up(change, self.step, cause, self.kind.rescue(self.step))


def _stored(job: Job, opened: Attempt) -> Attempt | None:
    return next((each for each in job.attempts if each.started_at == opened.started_at), None)
