"""A task as the holder of a job's lease: taking it, and the changes that only the holder may make."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import structlog
from celery.exceptions import SoftTimeLimitExceeded

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import Job, Lease
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.keeper import HeldLease
from reviewchain.worker.engine.limits import SOFT_LIMIT_MARGIN, under_time_limits
from reviewchain.worker.store import Store, Transaction

log = structlog.get_logger(__name__)

T = TypeVar("T")

_REDIS_RETRY_SECONDS = 0.25
# A message may come this early, since Celery counts down on the worker's clock and `due_at` is on Redis's.
_CLOCK_SLACK_SECONDS = 0.1


class NotOurs(Exception):
    """The step is done, cancelled or in other hands: this message has nothing to do."""


class TooEarly(Exception):
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


def waiting_for_redis(operation: Callable[[], T]) -> T:
    """Try until Redis is back. The soft limit does not end the wait, since a paid reply may be in hand."""
    waited = False
    while True:
        with suppress(SoftTimeLimitExceeded):
            try:
                return operation()
            except SetupError as error:
                if error.code != ErrorCode.REDIS_UNAVAILABLE:
                    raise
                if not waited:
                    log.warning("waiting_for_redis", error=error.message)
                waited = True
                time.sleep(_REDIS_RETRY_SECONDS)


class LeaseHolder:
    def __init__(self, store: Store, job_id: str, step: str, task_id: str, queued_at: float | None) -> None:
        self.store = store
        self.step = step
        self._queued_at = queued_at
        self.began = time.monotonic()
        self.lease = Lease(token=uuid.uuid4().hex, task_id=task_id)
        self.held = HeldLease(job_id, self.lease.token)

    @property
    def is_late(self) -> bool:
        """Waiting for Redis has eaten into Celery's time limits, which could now kill a call."""
        return under_time_limits() and time.monotonic() - self.began > SOFT_LIMIT_MARGIN

    def take(self, may_begin: Callable[[Transaction], bool]) -> Job:
        """The job, with our lease unless `may_begin` has made it wait. Raises `NotOurs` or `TooEarly`.

        A message never takes a lease away; only the sweep does.
        """

        def take(change: Transaction) -> Job | Exception:
            lifecycle.honour_cancellation(change)
            job = change.found
            # Our own lease is there if Redis went away between a commit and its answer.
            if job is None or job.step != self.step or job.parked or job.lease not in (None, self.lease):
                return NotOurs()
            if job.due_at > change.now + _CLOCK_SLACK_SECONDS:
                return TooEarly(job.due_at - change.now)
            change.served_new_message_of = self._queued_at
            if job.lease is None and not may_begin(change):
                return job
            job.lease, self.held.kind = self.lease, job.kind
            job.started_at = job.started_at or change.now
            job.run.started_at = job.run.started_at or change.now
            if job.status == "queued":
                job.status = "processing"
            return job

        return self._change(take)

    def change(self, edit: Callable[[Transaction], None]) -> Job:
        """Apply `edit`. Raises `NotOurs` if the lease has been revoked, or the job cancelled."""
        return self.record_then(lambda change: None, edit)

    def record_then(
        self,
        record: Callable[[Transaction], None],
        edit: Callable[[Transaction], None],
        *,
        if_revoked: Callable[[Transaction], bool] = lambda change: False,
    ) -> Job:
        """As `change`, but `record` is applied even to a cancelled job, so that its tokens are counted.

        If the lease is gone, `if_revoked` runs instead, and says whether it could still finish the step.
        """

        def fenced(change: Transaction) -> Job | Exception:
            if change.found is None:
                return NotOurs()
            lifecycle.honour_cancellation(change)
            if change.job.lease != self.lease:
                return change.job if if_revoked(change) else NotOurs()
            record(change)
            if change.job.step is None:
                change.job.lease = None
                return NotOurs()
            edit(change)
            return change.job

        return self._change(fenced)

    def _change(self, edit: Callable[[Transaction], Job | Exception]) -> Job:
        # `edit` returns its exception, since raising it would discard what it has changed.
        answer = waiting_for_redis(lambda: self.store.change(self.held.job_id, edit))
        if isinstance(answer, Exception):
            raise answer
        return answer
