"""Runs one step of any job: take, prepare, call, judge, record, decide."""

from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

import structlog
from celery.exceptions import SoftTimeLimitExceeded

from reviewchain.prompts.contract import correction
from reviewchain.schemas.errors import ErrorCode, ReplyError, ReviewchainError, UsableReply
from reviewchain.schemas.job import CANCELLED, OK, Attempt, Failure, Job
from reviewchain.worker.claude.body import request_body
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.engine import lifecycle, limits, sight
from reviewchain.worker.engine.admission import Admission
from reviewchain.worker.engine.attempts import Attempts, CallResult
from reviewchain.worker.engine.job_logic import JobLogic, ReplyText
from reviewchain.worker.engine.journal import log_crash
from reviewchain.worker.engine.keeper import LeaseKeeper
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.engine.lease_holder import LeaseHolder, NotOurs, waiting_for_redis
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Store, Transaction

log = structlog.get_logger(__name__)

T = TypeVar("T")

# Evidence is parsed on a few threads, since malloc keeps about 170 KB for each thread that has parsed
# any, and a worker may have 300. With only one, a huge request would hold up all the others.
_parsing_threads = ThreadPoolExecutor(3, thread_name_prefix="job-logic")


class Engine:
    def __init__(self, settings: Settings, store: Store, kinds: Mapping[str, JobKind[Any]]) -> None:
        """Starts no thread, so a worker makes it before it forks. Raises `SetupError` if it cannot call."""
        self._settings = settings
        self._store = store
        self._kinds = kinds
        self.admission = Admission(settings, store)
        self._keeper = LeaseKeeper(store, settings.lease_seconds)
        self._caller = Caller(settings)

    def run_step(self, holder: LeaseHolder, retries: limits.Retries) -> Job:
        """Returns the job as this left it: its `step` says what is due. Raises `NotOurs` or `TooEarly`."""
        with self._keeper.keeping(holder.held):
            job = holder.take(self._may_begin)
            if job.lease is None:
                return job
            kind, step = self._kinds[job.kind], holder.step
            try:
                if step == kind.last_step:
                    return self._store_result(holder, job)
                if not kind.needs_call(job, step):
                    return holder.change(lambda change: lifecycle.queue(change, kind.step_after(job, step)))

                sends_pictures = self._sends_pictures(job, step)
                attempts = Attempts(kind, step, retries, self._settings, self.admission, sends_pictures)
                exchange = _in_parsing_thread(self._prepare, job, step, sends_pictures)
                job = holder.change(lambda change: attempts.open(change, exchange, late=holder.is_late))
                if job.lease is None:
                    return job
                self._call(holder, exchange)
                result = _in_parsing_thread(self._judge, job, step, exchange)
                return self._record(holder, attempts, job.attempts[-1], exchange, result)
            except NotOurs:
                raise
            except Exception as error:
                cause = _failure(error, ErrorCode.RENDER_FAILED if step == kind.last_step else None)
            return holder.change(lambda change: lifecycle.give_up(change, step, cause, kind.rescue(step)))

    def _may_begin(self, change: Transaction) -> bool:
        job = change.job
        if not self._kinds[job.kind].needs_call(job, job.step or ""):
            return True
        return not lifecycle.await_lost_reply(change) and self.admission.lets_through(change)

    def _sends_pictures(self, job: Job, name: str) -> bool:
        models = {each: step.model_name(self._settings) for each, step in self._kinds[job.kind].steps.items()}
        return sight.sends_pictures(job, name, [each for each in models if models[each] == models.get(name)])

    def _prepare(self, job: Job, name: str, sends_pictures: bool) -> Exchange:
        """The request. Raises `StepFailed` if the budgets have no room for one."""
        kind, settings = self._kinds[job.kind], self._settings
        step = kind.step(name)
        allowance = step.allowance_with_thinking(settings)
        grant = limits.grant(job, name, allowance, kind.token_budget(settings), settings.time_budget)
        logic = self._logic(job, sends_pictures=sends_pictures)
        prompt = step.prompt(logic)
        if (index := job.refused_attempt(name)) is not None:
            refused = job.attempts[index]
            reply = waiting_for_redis(lambda: self._store.replies(job.id, [index])).get(index, "")
            prompt = correction(prompt, reply, refused.problems or [refused.error or ""])
        body = request_body(
            settings,
            prompt,
            model=step.model_name(settings),
            max_tokens=grant.max_tokens,
            contract=step.contract_for(logic) if step.contract_for else step.contract,
            thinks=step.thinks,
            shares_evidence=name in job.plan and len(job.plan) > 1,
        )
        return Exchange(
            body,
            job_id=job.id,
            step=name,
            timeout=min(grant.seconds, step.timeout(settings)),
            thinks=step.will_think(settings),
            picture_tokens=prompt.picture_tokens,
        )

    def _call(self, holder: LeaseHolder, exchange: Exchange) -> None:
        """Leaves the reply, or the fault, in `exchange`. The keeper drops a call that is no longer wanted."""
        holder.held.exchange = exchange
        call = holder.held.call = self._caller.start(exchange)
        try:
            call.result()
        except CancelledError:
            pass
        except SoftTimeLimitExceeded:
            call.cancel()
            exchange.fault = Fault(ErrorCode.TIMEOUT, "The task reached its soft time limit")
        except Exception as error:
            exchange.fault = Fault(ErrorCode.INTERNAL_ERROR, log_crash(error))

    def _judge(self, job: Job, name: str, exchange: Exchange) -> CallResult:
        kind, used = self._kinds[job.kind], exchange.progress()
        try:
            if exchange.whole:
                reply = ReplyText(exchange.text, exchange.stop_reason)
                logic = self._logic(job, sends_pictures=job.attempts[-1].pictures != "withheld")
                return CallResult(OK, used, checked=kind.step(name).check(logic, reply))
            if (fault := exchange.fault) is None:
                return CallResult(CANCELLED, used)
            # An error that quotes the evidence is withheld. Any step's prompt has that evidence.
            evidence = kind.step(job.plan[0]).prompt(self._logic(job)).evidence if fault.detail else ""
            return CallResult(fault.code, used, self._settings.redact(fault.describe(evidence)), fault=fault)
        except UsableReply as error:
            return CallResult(
                error.code, used, error.message, error.problems, checked=error.checked, usable=True
            )
        except ReplyError as error:
            log.warning("reply_refused", code=error.code, error=error.message, problems=error.problems)
            return CallResult(error.code, used, error.message, error.problems)
        except Exception as error:
            return CallResult(ErrorCode.INTERNAL_ERROR, used, log_crash(error))

    def _record(
        self, holder: LeaseHolder, attempts: Attempts, opened: Attempt, exchange: Exchange, result: CallResult
    ) -> Job:
        try:
            return holder.record_then(
                lambda change: attempts.record(change, opened, exchange, result),
                lambda change: attempts.decide(change, result),
                if_revoked=lambda change: attempts.record_late(change, opened, exchange, result),
            )
        except NotOurs:
            cost = attempts.cost_usd(opened, result)
            waiting_for_redis(lambda: self._store.correct_charge(holder.lease.token, cost))
            raise

    def _store_result(self, holder: LeaseHolder, job: Job) -> Job:
        # A replay replaces a result only with one of an equal or better mode.
        wanted = bool(job.run.accepted) and job.quality(job.run.accepted) >= job.quality(job.accepted)
        seconds = max(0, job.queued_at - (job.run.started_at or 0))
        outcome = _in_parsing_thread(lambda: self._logic(job).result(seconds)) if wanted else None

        def store(change: Transaction) -> None:
            if outcome:
                change.result, change.job.mode = outcome
                change.job.accepted = job.run.accepted
                change.job.open_findings = self._kinds[job.kind].open_findings(change.result)
            change.job.lease = None
            lifecycle.end_run(change, "completed")

        return holder.change(store)

    def _logic(self, job: Job, *, sends_pictures: bool = True) -> JobLogic:
        """Made anew after a call: evidence kept through 300 open calls would be most of a worker's memory."""
        saved = waiting_for_redis(lambda: self._store.checked(job.id, job.run.accepted))
        request = waiting_for_redis(lambda: self._store.request(job.id))
        logic: JobLogic = self._kinds[job.kind].logic_class()(job, request, saved, self._settings)
        logic.sends_pictures = sends_pictures
        return logic


def _failure(error: Exception, code: ErrorCode | None) -> Failure:
    if isinstance(error, ReviewchainError):
        return Failure(code=code or error.code, message=error.message)
    return Failure(code=code or ErrorCode.INTERNAL_ERROR, message=log_crash(error))


def _in_parsing_thread(work: Callable[..., T], *arguments: object) -> T:
    # A prefork child has one task, and its soft time limit can only interrupt the main thread.
    if limits.under_time_limits():
        return work(*arguments)
    try:
        done = _parsing_threads.submit(copy_context().run, work, *arguments)
    except RuntimeError:
        # The interpreter has begun to exit, as after a second Ctrl-C. A reply in hand must still be read.
        return work(*arguments)
    return done.result()
