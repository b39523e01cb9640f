"""Connecting to Redis, listening to it, and naming the trouble when that fails."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import redis
import redis.asyncio
from redis.commands.core import Script

from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.store import keys

# Short, so that an unreachable Redis is an error in seconds. Workers then wait and try again.
SOCKET_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 3, "socket_timeout": 5, "socket_keepalive": True}

# Hundreds of threads share these, since each holds one only for a round trip.
_POOL_SIZE = 16


def connect(url: str) -> redis.Redis:
    pool = redis.BlockingConnectionPool.from_url(url, max_connections=_POOL_SIZE, **SOCKET_OPTIONS)
    return redis.Redis.from_pool(pool)


def load_script(client: redis.Redis, *names: str) -> Script:
    return client.register_script("\n".join(files(__package__).joinpath(name).read_text() for name in names))


def address(url: str) -> str:
    """Host and port, without credentials."""
    return urlsplit(url).netloc.rpartition("@")[2]


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """Turn Redis being down, loading, full, read-only or closed to us into `redis_unavailable`."""
    try:
        yield
    except redis.DataError:
        raise  # A value that cannot be sent: waiting for Redis would never mend it.
    except redis.RedisError as error:
        message = (
            f"Redis at {address(url)} cannot be used: {str(error).rstrip('.')}. "
            "Check REDIS_URL, or start Redis and a worker with `reviewchain up`."
        )
        raise SetupError(ErrorCode.REDIS_UNAVAILABLE, message) from None


@contextmanager
def listening(url: str, job_id: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that sleeps until the job's run ends, or for so many seconds. It may miss an end."""
    with reaching(url), redis.Redis.from_url(url, **SOCKET_OPTIONS) as client, client.pubsub() as events:
        events.subscribe(keys.run_ended(job_id))
        yield lambda seconds: events.get_message(timeout=seconds)


@asynccontextmanager
async def listening_async(url: str, job_id: str) -> AsyncIterator[Callable[[float], Awaitable[object]]]:
    with reaching(url):
        async with redis.asyncio.Redis.from_url(url, **SOCKET_OPTIONS) as client, client.pubsub() as events:
            await events.subscribe(keys.run_ended(job_id))
            yield lambda seconds: events.get_message(timeout=seconds)
