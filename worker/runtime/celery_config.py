"""Celery's configuration, for workers and for clients that only publish."""

from typing import Any

from celery import Celery
from kombu import Connection

from reviewchain.worker.engine.limits import longest_task_seconds
from reviewchain.worker.settings import Settings
from reviewchain.worker.store.connection import SOCKET_OPTIONS

QUEUE = "reviewchain"

_UNTIL_IT_WORKS = {"max_retries": None, "interval_start": 0, "interval_step": 0.25, "interval_max": 1}


def celery_config(settings: Settings) -> dict[str, Any]:
    longest_task = longest_task_seconds(settings)
    return {
        "broker_url": settings.broker_url or settings.redis_url,
        "broker_connection_max_retries": None,
        "broker_connection_retry_on_startup": True,
        # A task that outlasts this is delivered again. Recovery does not wait for it; leases do that.
        "broker_transport_options": {"visibility_timeout": longest_task + 60, **SOCKET_OPTIONS},
        "worker_consumer": "reviewchain.worker.runtime.consumer:PatientConsumer",
        # While Redis is away, a finished task waits to send the next task and to store its result.
        "task_publish_retry_policy": _UNTIL_IT_WORKS,
        "result_backend_transport_options": {"retry_policy": _UNTIL_IT_WORKS},
        "task_default_queue": QUEUE,
        # We send on the next task of a host's canvas. With no queue of its own, it goes to Celery's default.
        "task_routes": [_route],
        "task_acks_late": True,
        # With the lanes' priorities, this finishes begun jobs before it starts new ones.
        "worker_prefetch_multiplier": 1,
        # Otherwise a restart of Redis would cancel calls that are being paid for.
        "worker_cancel_long_running_tasks_on_connection_loss": False,
        # A spawned child loads the SDK afresh, and Celery would kill it after 4 s.
        "worker_proc_alive_timeout": 120,
        # Flower misses whatever happens before it can switch events on.
        "worker_send_task_events": True,
        # We never read a step's Celery result: a job's state is in the store.
        "result_backend": settings.result_backend or settings.redis_url,
        "result_expires": 3600,
        # Otherwise each thread would keep its own connection to the result backend.
        "result_backend_thread_safe": True,
        "redis_socket_timeout": SOCKET_OPTIONS["socket_timeout"],
        "redis_socket_connect_timeout": SOCKET_OPTIONS["socket_connect_timeout"],
    }


def _route(name: str, *_: Any, **__: Any) -> dict[str, str] | None:
    return None if name.startswith(("reviewchain.", "celery.")) else {"queue": "celery"}


class Publisher(Celery):  # type: ignore[misc]
    """An app that only sends. It keeps out of the way of a host's own Celery app and variables."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("reviewchain", set_as_current=False, fixups=[])
        config = celery_config(settings)
        self._url = config["broker_url"]
        self.conf.update(config, task_publish_retry_policy={"max_retries": 1})
        self.backend_cls = "disabled"

    def connection_for_write(self, url: str | None = None, **options: Any) -> Connection:
        # Celery would prefer the host's CELERY_BROKER_URL.
        return super().connection_for_write(url or self._url, **options)
