"""Being woken when a run ends. An event can be missed, so listeners also look at the job."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import redis
import redis.asyncio

from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import SOCKET_OPTIONS, reaching


@contextmanager
def listening(url: str, job_id: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that sleeps until an event arrives, for so many seconds at most."""
    with reaching(url), redis.Redis.from_url(url, **SOCKET_OPTIONS) as client, client.pubsub() as events:
        events.subscribe(keys.run_ended(job_id))
        yield lambda seconds: events.get_message(timeout=seconds)


@asynccontextmanager
async def listening_async(url: str, job_id: str) -> AsyncIterator[Callable[[float], Awaitable[object]]]:
    with reaching(url):
        async with redis.asyncio.Redis.from_url(url, **SOCKET_OPTIONS) as client, client.pubsub() as events:
            await events.subscribe(keys.run_ended(job_id))
            yield lambda seconds: events.get_message(timeout=seconds)
