"""The sweep: queues jobs whose worker or message is gone, wakes waiting tasks, and removes expired jobs."""

from collections.abc import Callable, Iterable
from functools import partial

import structlog
from kombu.exceptions import OperationalError
from kombu.utils.json import loads
from redis import RedisError

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import LANES, Job, Lane
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.control import Control
from reviewchain.worker.engine.limits import DAY
from reviewchain.worker.engine.waking import Waking, wake
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Transaction
from reviewchain.worker.store.waiters import Waiter

log = structlog.get_logger(__name__)


class Recovery:
    """Every worker sweeps. The store's transactions make sure that only one of them acts on a job."""

    def __init__(self, settings: Settings, control: Control) -> None:
        self.interval = settings.lease_seconds / 4
        self._retention_days = settings.retention_days
        self._control = control
        self._store = control.store
        self._app = control.app
        self.waking = Waking(settings, control.store)
        self._suspects: set[str] = set()

    def forget_suspects(self) -> None:
        self._suspects = set()

    def sweep(self) -> None:
        """Acts only on what the last sweep also saw: after an outage, live workers get time to renew."""
        seen_before, self._suspects = self._suspects, set()
        now = self._store.now()
        # This write comes first. A full Redis refuses it and so ends the sweep, which would otherwise
        # revoke the leases that live workers cannot renew.
        keyless = self.waking.jobs_without_a_key(now)
        found: dict[str, Callable[[Transaction], bool]] = {}
        for lane in LANES:
            horizon = self._horizon(lane, now, partial(self._store.due_by, lane, limit=1))
            found |= dict.fromkeys(self._store.due_by(lane, horizon), partial(_lost_message, horizon))
        found |= dict.fromkeys(self._store.leases_expired_by(now), self._expired_lease)
        for job_id in found.keys() & seen_before:
            self._recover(job_id, found[job_id])
        self._suspects = found.keys() - seen_before

        for job_id in self.waking.jobs_to_wake(now):
            self._recover(job_id, wake, was_lost=False)
        for job_id, fail in keyless.items():
            self._recover(job_id, fail)
        self.remove_expired()
        self._wake_missed_waiters(now)

    def wake_waiters(self, change: Transaction) -> None:
        """After a worker's commit: if it ended the run, the tasks that wait for the job go on at once."""
        if change.job.step:
            return
        try:
            self._send_again(self._store.unsent_waiters_of(change.job_id), change.now)
        except (SetupError, OperationalError, RedisError) as error:
            log.warning("not_queued", job_id=change.job_id, error=type(error).__name__)

    def _wake_missed_waiters(self, now: float) -> None:
        """A waiting task is missed if a client ended its job, a worker died, or its message was lost."""
        # Waiters' messages go in the `begun` lane.
        lost_before = self._horizon("begun", now, self._store.any_waiter_sent_by)
        waiters = self._store.waiters_not_sent_since(lost_before)
        ended = set(self._store.not_running({waiter.job_id for waiter in waiters}))
        self._send_again((waiter for waiter in waiters if waiter.job_id in ended), now)

    def _send_again(self, waiters: Iterable[Waiter], now: float) -> None:
        for waiter in waiters:
            if message := self._store.message_to_send(waiter, now):
                self._app.signature(loads(message)).apply_async()

    def remove_expired(self) -> None:
        if self._retention_days:
            cutoff = self._store.now() - self._retention_days * DAY
            for job_id in self._store.ended_by(cutoff):
                self._recover(job_id, partial(_past_retention, cutoff))

    def after_crash(self, job_id: str, task_id: str) -> None:
        """Celery says that this task has failed. If it still has the lease, it was killed holding it."""

        def killed(change: Transaction) -> bool:
            lease = change.job.lease
            if lease is None or lease.task_id != task_id:
                return False
            lifecycle.record_death(change, self._store.progress(job_id))
            return True

        self._recover(job_id, killed)

    def _horizon(self, lane: Lane, now: float, any_sent_by: Callable[[float], object]) -> float:
        """A message due before this has left the queue: a later one has been served, or nothing waits.

        A job that is only waiting its turn is due after this time, so it gets no second message.
        """
        grace = 2 * self.interval
        if any_sent_by(now - grace) and self._queue_is_empty():
            return now - grace
        return self._store.last_served(lane) - grace

    def _queue_is_empty(self) -> bool:
        with self._app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            queue = connection.default_channel.queue_declare(self._app.conf.task_default_queue)
            return not queue.message_count

    def _expired_lease(self, change: Transaction) -> bool:
        if change.job.lease is None or (change.lease_expiry or 0) > change.now:
            return False
        lifecycle.record_death(change, self._store.progress(change.job_id))
        return True

    def _recover(self, job_id: str, mend: Callable[[Transaction], bool], *, was_lost: bool = True) -> None:
        def edit(change: Transaction) -> Job | None:
            if change.found is None:
                # Its state was removed by hand; what is left would be found by every sweep.
                change.delete = True
                return None
            lifecycle.honour_cancellation(change)
            return change.job if mend(change) else None

        try:
            job = self._store.change(job_id, edit)
        except SetupError as error:
            if error.code != ErrorCode.UNKNOWN_FORMAT:
                raise
            log.error("job_unreadable", job_id=job_id, error=error.message)
            return
        if job and job.step:
            if was_lost:
                log.warning("requeued", job_id=job_id, step=job.step, deaths=job.run.deaths)
            self._control.enqueue(job)


def _lost_message(horizon: float, change: Transaction) -> bool:
    job = change.job
    if job.lease or job.step is None or job.due_at > horizon:
        return False
    lifecycle.queue(change, job.step, lane=job.lane)
    return True


def _past_retention(cutoff: float, change: Transaction) -> bool:
    job = change.job
    change.delete = not (job.step or job.lease) and (job.ended_at or 0) <= cutoff
    return change.delete
