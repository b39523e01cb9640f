"""What a worker checks and loads before it takes a task, so that its children share the memory."""

import ctypes
import os
import platform
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.claude.body import wire_schema
from reviewchain.worker.claude.caller import require_recent_sdk
from reviewchain.worker.claude.prices import require_prices_for_a_cap
from reviewchain.worker.engine.kind import JobKind
from reviewchain.worker.settings import Settings, verifying_tls

_M_ARENA_MAX = -8
# Libraries import these at first use, which would be in each child. One may be missing, or refuse a setting.
_LOADED_LATE = (
    "anyio._backends._asyncio",
    "celery.backends.redis",
    "cffi.cparser",
    "opentelemetry.propagate",
)


def prepare_worker(settings: Settings, pool: Any, kinds: Iterable[JobKind[Any]] = ()) -> None:
    """Raises `SetupError` for what would otherwise fail every job, some only after paying for it."""
    if any(name in str(pool) for name in ("gevent", "eventlet")):
        raise SetupError(
            ErrorCode.MISCONFIGURED, "This pool loses tasks. Use --pool prefork or --pool threads."
        )
    _keep_to_the_clients_broker(settings)
    # The engine's client checks this too, but loading a job's schema already uses the SDK.
    require_recent_sdk()
    for kind in kinds:
        _load(kind, settings)
    for module in _LOADED_LATE:
        with suppress(Exception):
            import_module(module)
    _share_one_malloc_arena()
    # This also loads the table of prices, for the children to share.
    require_prices_for_a_cap(settings)


def _keep_to_the_clients_broker(settings: Settings) -> None:
    # Celery would prefer the variable, even to our spelling of the same URL, which verifies TLS.
    named = os.environ.pop("CELERY_BROKER_URL", "")
    if named and verifying_tls(named) != (settings.broker_url or settings.redis_url):
        message = (
            "CELERY_BROKER_URL (or --broker) names a broker that clients do not send to. Unset it for this "
            "worker, or set REVIEWCHAIN_BROKER_URL to the same for workers and clients."
        )
        raise SetupError(ErrorCode.MISCONFIGURED, message)


def _load(kind: JobKind[Any], settings: Settings) -> None:
    kind.logic_class().prepare(settings)
    for step in kind.steps.values():
        if step.contract:
            wire_schema(step.contract)


def _share_one_malloc_arena() -> None:
    """glibc gives threads up to eight arenas a core. Under the interpreter lock they only waste memory."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
