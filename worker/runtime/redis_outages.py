"""Keeps a worker alive, and waiting, while Redis restarts or answers but will not write."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

import kombu
import redis
import structlog
from celery.worker import state
from kombu.transport.redis import Channel, QoS
from redis._parsers.base import BaseParser

from reviewchain.worker.settings import Settings
from reviewchain.worker.store.connection import SOCKET_OPTIONS, address

log = structlog.get_logger(__name__)

# A failover gives the first four, a failed save the next, and a full Redis the last.
_REFUSALS = ("READONLY", "UNBLOCKED", "MASTERDOWN", "NOREPLICAS", "MISCONF", "OOM")
_AWAY = (redis.ConnectionError, redis.TimeoutError)
_RETRY_SECONDS = 0.25


def treat_refusals_as_outages() -> None:
    """redis-py then drops the connection, so the next try finds a new primary behind the same name."""
    BaseParser.EXCEPTION_CLASSES.update(dict.fromkeys(_REFUSALS, redis.ConnectionError))
    # kombu tries these once. A failed `append` loses a message, and a failed `ack` costs a slot for good.
    for name in ("append", "ack", "reject"):
        setattr(QoS, name, _until_it_works(getattr(QoS, name)))


def survive_late_acks() -> None:
    """kombu 5.7 exits the worker if Redis restarts under a running task.

    The task's late ack goes to the closed channel that delivered it, whose `_connparams` then raises.
    """
    if kombu.VERSION[:2] != (5, 7):
        return
    connparams = Channel._connparams

    @wraps(connparams)
    def last_good_connparams(channel: Any, asynchronous: bool = False) -> dict[str, Any]:
        remembered = vars(channel).setdefault("_last_good_connparams", {})
        if getattr(channel.connection, "client", None) is not None or asynchronous not in remembered:
            remembered[asynchronous] = connparams(channel, asynchronous)
        return dict(remembered[asynchronous])

    Channel._connparams = last_good_connparams


def _until_it_works(operation: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(operation)
    def patient(*args: Any, **options: Any) -> Any:
        waited = False
        while True:
            try:
                return operation(*args, **options)
            except _AWAY as error:
                if state.should_stop is not None or state.should_terminate is not None:
                    raise
                if not waited:
                    log.warning("waiting_for_redis", error=str(error))
                waited = True
                time.sleep(_RETRY_SECONDS)

    return patient


def wait_until_writable(settings: Settings, meanwhile: Callable[[], None]) -> bool:
    """Says whether it had to wait. A stop signal ends the wait, and the worker."""
    waited = False
    while trouble := _trouble(settings):
        if not waited:
            log.warning("waiting_for_redis", error=trouble)
        waited = True
        state.maybe_shutdown()
        meanwhile()
        time.sleep(_RETRY_SECONDS)
    return waited


def _trouble(settings: Settings) -> str | None:
    for url in {settings.redis_url, settings.broker_url or settings.redis_url}:
        try:
            with redis.Redis.from_url(url, **SOCKET_OPTIONS) as client:
                # Tests whether Redis takes writes. With `xx` and no such key, nothing is stored.
                client.set("reviewchain:writable", "", xx=True)
        except _AWAY as error:
            return f"Redis at {address(url)} cannot be used: {error}"
        except redis.ResponseError:
            continue  # Such as an ACL that keeps our keys out of the broker
    return None
