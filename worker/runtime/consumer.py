"""Our additions to Celery's consumer. The steps start again after each reconnection."""

import time
from contextlib import suppress
from typing import Any

import structlog
from celery import bootsteps
from celery.worker.consumer import Consumer
from celery.worker.control import control_command
from kombu.exceptions import OperationalError
from redis import RedisError

from reviewchain.schemas.errors import SetupError
from reviewchain.worker.engine.traffic import JOBS_THAT_MAKE_AN_OUTAGE
from reviewchain.worker.runtime.celery_config import QUEUE
from reviewchain.worker.runtime.redis_outages import wait_until_writable

log = structlog.get_logger(__name__)

_TASKS_STEP = "celery.worker.consumer.tasks:Tasks"
# After an outage, time for children to save their replies before an overdue hard limit kills them
_SAVING_SECONDS = 1


@control_command()  # type: ignore[untyped-decorator]
def key_refused(state: Any, message: str) -> None:
    """Sent by one of this worker's tasks, perhaps from a child. The worker then only sweeps."""
    waking = state.app.recovery.waking
    if waking.key_refusal is None:
        advice = "This worker takes no more jobs. Correct ANTHROPIC_API_KEY, and restart it."
        log.error("key_refused", worker=state.hostname, error=f"{message.rstrip('.')}. {advice}")
    waking.key_refusal = message
    state.consumer.call_soon(state.consumer.cancel_task_queue, QUEUE)


class PatientConsumer(Consumer):  # type: ignore[misc]
    def connect(self) -> Any:
        _wait_for_redis(self.app)
        return super().connect()


def _wait_for_redis(app: Any) -> None:
    """This holds up the event loop, so meanwhile no message is taken and no time limit strikes."""

    def make_room() -> None:
        # A full Redis refuses writes but allows deletions, which may free it.
        with suppress(SetupError):
            app.recovery.remove_expired()

    if wait_until_writable(app.settings, make_room):
        # No worker could renew a lease meanwhile, so a lapsed one does not show that its worker died.
        app.recovery.forget_suspects()
        time.sleep(_SAVING_SECONDS)


class Sweeper(bootsteps.StartStopStep):  # type: ignore[misc]
    """Sweeps on the worker's own timer, so recovery needs no further process."""

    requires = (_TASKS_STEP,)
    _timer_entry: Any = None

    def start(self, consumer: Any) -> None:
        self.stop(consumer)
        recovery = consumer.app.recovery
        recovery.forget_suspects()
        self._timer_entry = consumer.timer.call_repeatedly(recovery.interval, self._sweep, (consumer.app,))
        log.info("worker_ready", worker=consumer.hostname, slots=consumer.pool.num_processes)

    def stop(self, consumer: Any) -> None:
        if self._timer_entry:
            self._timer_entry.cancel()

    shutdown = stop

    def _sweep(self, app: Any) -> None:
        try:
            app.recovery.sweep()
        except (SetupError, OperationalError, RedisError) as error:
            log.warning("sweep_skipped", error=str(error))
            _wait_for_redis(app)


class HeldMessageLimit(bootsteps.StartStopStep):  # type: ignore[misc]
    """Holds at most two messages for each slot. One slot gets three, since three failing jobs make a hold.

    Celery fetches one more message for each that is counting down, so a provider's pause would pull the
    whole backlog into memory and begin every job. Its own `worker_eta_task_limit` caps the increments but
    not the decrements, which leaves the worker with a single slot afterwards.
    """

    requires = (_TASKS_STEP,)

    def start(self, consumer: Any) -> None:
        set_prefetch = consumer.qos.callback

        def capped(prefetch_count: int) -> None:
            slots = consumer.pool.num_processes * consumer.prefetch_multiplier
            set_prefetch(prefetch_count=min(prefetch_count, max(2 * slots, JOBS_THAT_MAKE_AN_OUTAGE)))

        consumer.qos.callback = capped
