"""One attempt of a step: at most one HTTP request, and the decision that follows from it."""

import random
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass, field

import structlog
from celery.exceptions import SoftTimeLimitExceeded

from reviewchain.prompts.contract import correction
from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.job import CANCELLED, OK, OPEN, Attempt, Failure, Job, Progress
from reviewchain.worker.claude.body import request_body
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.engine import lifecycle, limits
from reviewchain.worker.engine.chains import steps_after
from reviewchain.worker.engine.claim import Claim, waiting_for_redis
from reviewchain.worker.engine.job_logic import CallSpec, JobLogic, Reply, UseLogic
from reviewchain.worker.engine.journal import log_crash
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction

log = structlog.get_logger(__name__)

# Spreads out the calls that resume after a pause.
_PAUSE_JITTER_SECONDS = 0.5


@dataclass(frozen=True)
class Judgement:
    outcome: str
    error: str | None = None
    problems: list[str] = field(default_factory=list)
    retry_after: float | None = None
    checked: str = ""


class StepAttempt:
    def __init__(self, claim: Claim, spec: CallSpec, settings: Settings, use_logic: UseLogic) -> None:
        self.claim = claim
        self.step = claim.step
        self.spec = spec
        self.settings = settings
        self.use_logic = use_logic

    def make(self, caller: Caller) -> Job:
        """The job afterwards: moved on, due again or ended. Raises `StepFailed` if no call may start."""
        exchange = self.use_logic(self._prepare)
        job = self.claim.change(lambda change: self._open_or_pause(change, exchange.max_tokens))
        if job.lease is None:
            return job

        self._call(caller, exchange)
        progress = exchange.progress()
        reply = Reply(exchange.text, exchange.stop_reason)
        judgement = self._judge(exchange, reply)
        return self.claim.record_then(
            lambda change: self._record(change, reply, progress, exchange.estimated, judgement),
            lambda change: self._decide(change, judgement),
        )

    def _prepare(self, logic: JobLogic) -> Exchange:
        job = logic.job
        grant = limits.grant(job, self.step, self.spec.allowance, self.settings)
        body = request_body(
            self.settings,
            self._prompt(logic),
            model=self.settings.model,
            max_tokens=grant.max_tokens,
            contract=self.spec.contract,
            shares_evidence=self.step in job.plan and len(job.plan) > 1,
        )
        return Exchange(body, job_id=job.id, step=self.step, timeout=grant.seconds)

    def _prompt(self, logic: JobLogic) -> Prompt:
        prompt, job = logic.prompt(self.step), logic.job
        invalid = (job.run.number, self.step, ErrorCode.INVALID_REPLY)
        refused = [index for index, a in enumerate(job.attempts) if (a.run, a.step, a.outcome) == invalid]
        if not refused:
            return prompt
        index = refused[-1]
        saved = waiting_for_redis(lambda: self.claim.store.replies(job.id, [index]))
        attempt = job.attempts[index]
        return correction(prompt, saved.get(index, ""), attempt.problems or [attempt.error or ""])

    def _open_or_pause(self, change: Transaction, max_tokens: int) -> None:
        job = change.job
        if job.open_attempt:
            return  # Ours: Redis went away between this commit and its answer.
        if limits.under_time_limits() and time.monotonic() - self.claim.began > limits.SOFT_LIMIT_MARGIN:
            # Waiting for Redis has eaten into the time limits; a call now could be killed by them.
            lifecycle.queue(change, self.step)
            return
        if change.paused_until > change.now:
            self._pause(change, change.paused_until - change.now)
            return
        attempt = Attempt(
            step=self.step,
            run=job.run.number,
            outcome=OPEN,
            started_at=change.now,
            model=self.settings.model,
            max_tokens=max_tokens,
        )
        job.attempts.append(attempt)

    def _pause(self, change: Transaction, seconds: float) -> None:
        run = change.job.run
        if run.paused_seconds + seconds > limits.MAX_RUN_PAUSE_SECONDS:
            message = f"The provider kept this run waiting for {limits.MAX_RUN_PAUSE_SECONDS // 60} minutes"
            lifecycle.give_up(change, self.step, Failure(code=ErrorCode.RATE_LIMITED, message=message))
            return
        delay = seconds + random.uniform(0, min(seconds, _PAUSE_JITTER_SECONDS))
        run.paused_seconds += delay
        lifecycle.queue(change, self.step, delay=delay)

    def _call(self, caller: Caller, exchange: Exchange) -> None:
        hold = self.claim.hold
        hold.exchange, hold.call = exchange, caller.start(exchange)
        try:
            hold.call.result()
        except CancelledError:
            pass
        except SoftTimeLimitExceeded:
            hold.call.cancel()
            exchange.fault = Fault(ErrorCode.TIMEOUT, "The task reached its soft time limit")
        except Exception as error:
            exchange.fault = Fault(ErrorCode.INTERNAL_ERROR, log_crash(error))

    def _judge(self, exchange: Exchange, reply: Reply) -> Judgement:
        try:
            if exchange.whole:
                return Judgement(OK, checked=self.use_logic(lambda logic: logic.check(self.step, reply)))
            if (fault := exchange.fault) is None:
                return Judgement(CANCELLED)
            evidence = self.use_logic(lambda logic: logic.prompt(self.step).evidence) if fault.detail else ""
            message = self.settings.redact(fault.describe(evidence))
            return Judgement(fault.code, message, retry_after=fault.retry_after)
        except ReplyError as error:
            log.warning("reply_refused", code=error.code, error=error.message, problems=error.problems)
            return Judgement(error.code, error.message, error.problems)
        except Exception as error:
            return Judgement(ErrorCode.INTERNAL_ERROR, log_crash(error))

    def _record(
        self, change: Transaction, reply: Reply, progress: Progress, estimated: bool, judgement: Judgement
    ) -> None:
        job = change.job
        index, attempt = len(job.attempts) - 1, job.attempts[-1]
        attempt.stop_reason, attempt.error, attempt.problems = (
            reply.stop_reason,
            judgement.error,
            judgement.problems,
        )
        lifecycle.close_attempt(attempt, judgement.outcome, progress, estimated=estimated)
        if reply.stop_reason:
            change.replies[index] = reply.text
        if judgement.outcome == OK:
            job.run.accepted[self.step] = index
            change.checked[index] = judgement.checked

    def _decide(self, change: Transaction, judgement: Judgement) -> None:
        job = change.job
        if judgement.outcome == OK:
            lifecycle.queue(change, steps_after(job, self.step)[0])
            return
        if judgement.outcome == CANCELLED:
            # A renewal was refused, yet the job goes on: like a death, this must not repeat for ever.
            lifecycle.record_death(change, None)
            return

        correctable = self.spec.contract is not None
        delay = limits.retry_delay(
            job, self.settings, correctable=correctable, retry_after=judgement.retry_after
        )
        throttled = judgement.outcome == ErrorCode.RATE_LIMITED
        if throttled:
            change.pause_until = change.now + min(
                delay or judgement.retry_after or 0, limits.MAX_PAUSE_SECONDS
            )
        if delay is None:
            message = " ".join([judgement.error or "", "; ".join(judgement.problems)]).strip()
            lifecycle.give_up(change, self.step, Failure(code=judgement.outcome, message=message))
        elif throttled:
            self._pause(change, delay)
        else:
            lifecycle.queue(change, self.step, delay=delay)
