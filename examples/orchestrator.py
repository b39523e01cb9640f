"""An asyncio host that has gathered its evidence and wants a review.

    python examples/orchestrator.py examples/reviews/amber.json [--hold]

By default reviewchain writes the host's records and publishes its events. With --hold the request has
`finalize: false`: the host has more to do with the review, so the records and the events stay its own.
"""

import argparse
import asyncio
import json
import os
import sys
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from redis.asyncio import Redis

from reviewchain import AsyncClient, ReviewchainError, ReviewResult

EVENTS = "review.progress"


@asynccontextmanager
async def showing_events(redis: Redis, review_id: str) -> AsyncIterator[None]:
    """What a dashboard does. Redis keeps no events, so subscribe before submitting."""

    async def show() -> None:
        async for message in channel.listen():
            if message["type"] == "pong":
                return
            if (event := json.loads(message["data"]))["review_id"] == review_id:
                print(f"{event['percent_complete']:3}% {event['event']}", file=sys.stderr)

    async with redis.pubsub() as channel:
        await channel.subscribe(EVENTS)
        await channel.get_message(timeout=None)  # Redis's confirmation
        showing = asyncio.create_task(show())
        try:
            yield
        finally:
            # The answer queues behind every event that has been published so far.
            await channel.ping()
            await showing


async def finish(redis: Redis, result: ReviewResult) -> None:
    """The host's own last step, such as a check of its own, before anyone is told."""
    record = result.model_dump(mode="json")
    record["metadata"]["checked_by"] = "orchestrator"
    await redis.set(f"review_result:{result.review_id}", json.dumps(record))
    event = {"event": "review.completed", "review_id": result.review_id, "percent_complete": 100}
    await redis.publish(EVENTS, json.dumps(event))


async def review(request: dict[str, Any], redis_url: str, *, hold: bool) -> ReviewResult:
    # A real host uses its own job's id. Submitting that again after a crash costs nothing.
    review_id = f"rev_{uuid.uuid4().hex[:12]}"
    async with (
        AsyncClient(redis_url) as client,
        Redis.from_url(redis_url) as redis,
        showing_events(redis, review_id),
    ):
        await client.submit(request | {"review_id": review_id, "finalize": not hold})
        await client.wait(review_id, timeout=1800)
        result = await client.result(review_id)  # Raises JobError, with the cause, if the review failed
        assert isinstance(result, ReviewResult)
        if hold:
            await finish(redis, result)
        return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("request", type=Path)
    parser.add_argument("--hold", action="store_true")
    arguments = parser.parse_args()
    redis_url = os.environ.get("REDIS_URL") or sys.exit("Set REDIS_URL; `reviewchain up` prints it.")
    try:
        request = json.loads(arguments.request.read_bytes())
        result = asyncio.run(review(request, redis_url, hold=arguments.hold))
    except ReviewchainError as error:
        sys.exit(f"{error.code}: {error}")
    print(result.review_id, result.review.overall_rating, result.metadata.generation.mode)


if __name__ == "__main__":
    main()
