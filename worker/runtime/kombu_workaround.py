"""Keeps a worker alive when Redis restarts under a running task. For kombu 5.7 only.

The task's late ack goes to the channel that delivered it. That channel is closed by then, and its
transport has no client, so `Channel._connparams` raises AttributeError and the worker exits.
"""

from functools import wraps
from typing import Any

import kombu
from kombu.transport.redis import Channel


def survive_late_acks() -> None:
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
