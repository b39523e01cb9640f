"""An arq host that leaves the writing of its reviews to reviewchain.

    cd examples && arq arq_host.WorkerSettings          # with REDIS_URL set
    await arq_pool.enqueue_job("generate_review", "rev_123")

`write_review` and the two functions after it are the adapter. `Host` stands for what a host already has.
"""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from arq.connections import RedisSettings
from redis import RedisError

from reviewchain import AsyncClient, JobError, JobStatus, SetupError

Record = dict[str, Any]
T = TypeVar("T")


@dataclass
class Application:
    reference: str
    address: str
    proposal: str


@dataclass
class Gathered:
    application: Application
    chunks: list[Record]
    policy_hits: list[Record]
    documents: list[Record] | dict[str, Record]
    route_narrative: str
    routes: list[Record]
    site_boundary: Record
    plans: list[str]
    # Such as the documents that were read, and those that are new since the last submission
    counts: dict[str, int]


async def write_review(host: "Host") -> None:
    """The host's last phase. It returns only when the review has ended."""
    client, review_id = host.reviewchain, host.review_id
    own_key = f"review_host_fields:{review_id}"
    try:
        await patiently(lambda: client.status(review_id))  # After a restart, rejoin the review.
    except JobError:
        # A job that runs again has skipped its finished phases, and what they found is gone.
        found = host.gathered or await host.gather()
        own = {
            "review": {"route_narrative": found.route_narrative, "route_assessments": found.routes},
            "metadata": {"site_boundary": found.site_boundary, "plans": found.plans},
        }
        await patiently(lambda: host.redis.set(own_key, json.dumps(own)))
        await patiently(lambda: client.submit(build_request(review_id, found)))

    status = await patiently(lambda: client.wait(review_id, on_progress=host.show_progress))
    if status.status != "completed":
        await patiently(lambda: host.end(status.status, status.error and status.error.model_dump()))
        return
    result = (await patiently(lambda: client.result(review_id))).model_dump(mode="json")
    for part, fields in json.loads(await patiently(lambda: host.redis.get(own_key)) or "{}").items():
        result[part] |= fields
    await patiently(lambda: host.complete(result))


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Waits for Redis here. The host would catch arq's `Retry`, and report a failure that is none."""
    while True:
        try:
            return await call()
        except (SetupError, RedisError) as error:
            if isinstance(error, SetupError) and error.code != "redis_unavailable":
                raise
        await asyncio.sleep(2)


def build_request(review_id: str, found: Gathered) -> Record:
    return {
        "review_id": review_id,
        "application": found.application,
        "evidence": [*found.chunks, *found.policy_hits],
        "documents": found.documents,
        "context": [{"title": "Cycle routes", "text": found.route_narrative, "show": True}],
        "metadata": found.counts,
        "finalize": False,
    }


class Host:
    """The host's own phases, records and events, cut down to the least."""

    def __init__(self, ctx: Record, review_id: str) -> None:
        self.redis, self.reviewchain = ctx["redis"], ctx["reviewchain"]
        self.review_id = review_id
        self.gathered: Gathered | None = None

    async def run(self) -> None:
        """It notes which phases have finished, but keeps what they found only in memory."""
        finished = f"review_phases:{self.review_id}"
        try:
            if not await self.redis.sismember(finished, "gathering"):
                self.gathered = await self.gather()
                await self.redis.sadd(finished, "gathering")
            await write_review(self)
        except Exception as error:
            await self.end(
                "failed", {"code": getattr(error, "code", "internal_error"), "message": str(error)}
            )

    async def gather(self) -> Gathered:
        await self._publish("review.progress", phase="gathering")
        found = json.loads((Path(__file__).parent / "reviews" / "amber.json").read_bytes())
        policy = [chunk for chunk in found["evidence"] if chunk["source"] == "policy"]
        return Gathered(
            Application(*(found["application"][name] for name in ("reference", "address", "proposal"))),
            chunks=[chunk for chunk in found["evidence"] if chunk not in policy],
            # As a policy search returns them: `text`, and the policy's name in `source`
            policy_hits=[{"text": chunk["text"], **chunk["metadata"]} for chunk in policy],
            documents=found["documents"],
            route_narrative=found["context"][0]["text"],
            routes=[{"destination": "The station", "distance_m": 2100}],
            site_boundary={"type": "Polygon", "coordinates": [[[0, 0], [0, 1], [1, 1], [0, 0]]]},
            plans=["Site layout, revision B"],
            counts={"documents_analysed": 31, "documents_new": 4},
        )

    async def show_progress(self, status: JobStatus) -> None:
        detail = status.hold.message if status.hold else status.step
        await self._publish("review.progress", phase="generating_review", detail=detail)

    async def complete(self, result: Record) -> None:
        await self.redis.set(f"review_result:{self.review_id}", json.dumps(result))
        await self.end("completed", None)

    async def end(self, status: str, error: Record | None) -> None:
        """This is where a host sends its webhook."""
        key = f"review:{self.review_id}"
        record = json.loads(await self.redis.get(key) or "{}")
        await self.redis.set(key, json.dumps(record | {"status": status, "error": error}))
        await self._publish(f"review.{status}")

    async def _publish(self, event: str, **details: object) -> None:
        message = {"event": event, "review_id": self.review_id, **details}
        await self.redis.publish("review.progress", json.dumps(message))


async def generate_review(ctx: Record, review_id: str) -> None:
    await Host(ctx, review_id).run()


async def start(ctx: Record) -> None:
    ctx["reviewchain"] = AsyncClient()


async def stop(ctx: Record) -> None:
    await ctx["reviewchain"].close()


class WorkerSettings:
    functions = (generate_review,)
    on_startup, on_shutdown = start, stop
    redis_settings = RedisSettings.from_dsn(os.environ["REDIS_URL"])
    # Long enough for a review that the day's cap holds until midnight
    job_timeout = 27 * 3600
