"""Runs one step of any kind of job."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from reviewchain.schemas.errors import ErrorCode, ReviewchainError
from reviewchain.schemas.job import Failure, Job, Kind, Step
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.attempt import StepAttempt
from reviewchain.worker.engine.chains import steps_after
from reviewchain.worker.engine.claim import Claim, NotOurs, waiting_for_redis
from reviewchain.worker.engine.job_logic import JobLogic, UseLogic
from reviewchain.worker.engine.journal import log_crash
from reviewchain.worker.engine.keeper import LeaseKeeper
from reviewchain.worker.engine.limits import under_time_limits
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Store, Transaction

T = TypeVar("T")

# The work holds the interpreter lock, so more would be no faster. A long job leaves the others room.
_THREADS_AT_WORK = 3


class Engine:
    def __init__(self, settings: Settings, store: Store, kinds: Mapping[Kind, type[JobLogic]]) -> None:
        self._settings = settings
        self._store = store
        self._kinds = kinds
        self._starting = threading.Lock()
        self._workbench = ThreadPoolExecutor(_THREADS_AT_WORK, thread_name_prefix="job-logic")
        self._threads: tuple[LeaseKeeper, Caller] | None = None

    def start(self) -> tuple[LeaseKeeper, Caller]:
        """Start this process's two threads, once. Threads do not survive a fork, so call it after."""
        with self._starting:
            if self._threads is None:
                self._threads = LeaseKeeper(self._store, self._settings.lease_seconds), Caller(self._settings)
            return self._threads

    def run_step(self, job_id: str, step: Step, task_id: str, queued_at: float | None = None) -> Job:
        """Returns the job as this left it: its `step` says what is due. Raises `NotOurs` or `TooEarly`."""
        keeper, caller = self.start()
        claim = Claim(self._store, job_id, step, task_id)
        with keeper.keeping(claim.hold):
            job = claim.take(queued_at)
            use_logic = partial(self._use_logic, job)
            try:
                if step == "persist":
                    return _persist(claim, job, use_logic)
                kind = self._kinds[job.kind]
                if not kind.needs_call(job, step):
                    return claim.change(lambda change: lifecycle.queue(change, steps_after(job, step)[0]))
                return StepAttempt(claim, kind.calls[step], self._settings, use_logic).make(caller)
            except NotOurs:
                raise
            except Exception as error:
                cause = _cause(error, step)
            return claim.change(lambda change: lifecycle.give_up(change, step, cause))

    def _use_logic(self, job: Job, work: Callable[[JobLogic], T]) -> T:
        """Parsed evidence lives only as long as `work`, and only in a few threads.

        Kept through a call it would be most of a worker's memory, and the allocator keeps a cache of about
        170 KB for each thread that has ever done such work.
        """

        def load_and_work() -> T:
            saved = waiting_for_redis(lambda: self._store.checked(job.id, job.run.accepted))
            request = waiting_for_redis(lambda: self._store.request(job.id))
            return work(self._kinds[job.kind](job, request, saved, self._settings))

        # The soft limit must reach `waiting_for_redis`, and there is no other task to make room for.
        if under_time_limits():
            return load_and_work()
        return self._workbench.submit(copy_context().run, load_and_work).result()


def _persist(claim: Claim, job: Job, use_logic: UseLogic) -> Job:
    # A replay replaces a result only with one of an equal or better mode.
    wanted = bool(job.run.accepted) and job.quality(job.run.accepted) >= job.quality(job.accepted)
    seconds = max(0, job.queued_at - (job.run.started_at or 0))
    outcome = use_logic(lambda logic: logic.result(seconds)) if wanted else None

    def store(change: Transaction) -> None:
        if outcome:
            change.result, change.job.mode = outcome
            change.job.accepted = job.run.accepted
        change.job.lease = None
        lifecycle.end_run(change, "completed")

    return claim.change(store)


def _cause(error: Exception, step: Step) -> Failure:
    if isinstance(error, ReviewchainError):
        code, message = error.code, error.message
    else:
        code, message = ErrorCode.INTERNAL_ERROR, log_crash(error)
    return Failure(code=ErrorCode.RENDER_FAILED if step == "persist" else code, message=message)
