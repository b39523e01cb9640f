"""Sends a waiting task's message again when its job has ended, until the task has answered."""

from collections.abc import Iterable

import structlog
from kombu.exceptions import OperationalError
from kombu.utils.json import loads
from redis import RedisError

from reviewchain.schemas.errors import SetupError
from reviewchain.worker.engine.control import Control
from reviewchain.worker.store import Transaction
from reviewchain.worker.store.waiters import Waiter

log = structlog.get_logger(__name__)


class Waiters:
    def __init__(self, control: Control) -> None:
        self._store = control.store
        self._app = control.app

    def after_commit(self, change: Transaction) -> None:
        """Wakes the waiting tasks at once, when a worker has ended the run."""
        if change.job.step:
            return
        try:
            self._send(self._store.unsent_waiters_of(change.job_id), change.now)
        except (SetupError, OperationalError, RedisError) as error:
            log.warning("not_queued", job_id=change.job_id, error=type(error).__name__)

    def sweep(self, now: float, *, lost_before: float) -> None:
        """Wakes those that were missed: a client ended the job, a worker died, or a message was lost."""
        waiters = self._store.waiters_not_sent_since(lost_before)
        ended = set(self._store.not_running({waiter.job_id for waiter in waiters}))
        self._send((waiter for waiter in waiters if waiter.job_id in ended), now)

    def _send(self, waiters: Iterable[Waiter], now: float) -> None:
        for waiter in waiters:
            if message := self._store.message_to_send(waiter, now):
                self._app.signature(loads(message)).apply_async()
