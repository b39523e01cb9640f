"""An arq host that leaves the writing of its reviews to reviewchain.

    cd examples && arq arq_host.WorkerSettings          # with REDIS_URL set
    await arq_pool.enqueue_job("generate_review", "rev_123")

`generate_review` and `build_request` are the adapter. `Host` stands for what a host already has.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arq import Retry
from arq.connections import ArqRedis, RedisSettings

from reviewchain import AsyncClient, InputError, JobError, JobStatus, SetupError, WaitTimeout

Record = dict[str, Any]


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
    routes: str


async def generate_review(ctx: Record, review_id: str) -> None:
    client, host = ctx["reviewchain"], Host(ctx["redis"], review_id)
    try:
        try:
            await client.status(review_id)  # After a restart the review is there already: rejoin it.
        except JobError:
            await client.submit(build_request(review_id, await host.gather()))
        status = await client.wait(review_id, timeout=600, on_progress=host.show_progress)
        if status.status == "completed":
            await host.complete((await client.result(review_id)).model_dump(mode="json"))
        else:
            await host.end(status.status, status.error and status.error.model_dump())
    except (InputError, JobError) as error:
        await host.end("failed", {"code": error.code, "message": str(error)})
    except (WaitTimeout, SetupError) as error:
        raise Retry(defer=5) from error  # The review goes on, and the next try rejoins it.


def build_request(review_id: str, gathered: Gathered) -> Record:
    return {
        "review_id": review_id,
        "application": gathered.application,
        "evidence": [*gathered.chunks, *gathered.policy_hits],
        "documents": gathered.documents,
        "context": [{"title": "Cycle routes", "text": gathered.routes, "show": True}],
        "finalize": False,
    }


class Host:
    """The host's own gathering, records and events, cut down to the least."""

    def __init__(self, redis: ArqRedis, review_id: str) -> None:
        self._redis = redis
        self._id = review_id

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
            routes=found["context"][0]["text"],
        )

    async def show_progress(self, status: JobStatus) -> None:
        detail = status.hold.message if status.hold else status.step
        await self._publish("review.progress", phase="generating_review", detail=detail)

    async def complete(self, result: Record) -> None:
        await self._redis.set(f"review_result:{self._id}", json.dumps(result))
        await self.end("completed", None)

    async def end(self, status: str, error: Record | None) -> None:
        """This is where a host sends its webhook."""
        record = json.loads(await self._redis.get(f"review:{self._id}") or "{}")
        await self._redis.set(f"review:{self._id}", json.dumps(record | {"status": status, "error": error}))
        await self._publish(f"review.{status}")

    async def _publish(self, event: str, **details: object) -> None:
        await self._redis.publish(
            "review.progress", json.dumps({"event": event, "review_id": self._id, **details})
        )


async def start(ctx: Record) -> None:
    ctx["reviewchain"] = AsyncClient()


async def stop(ctx: Record) -> None:
    await ctx["reviewchain"].close()


class WorkerSettings:
    functions = (generate_review,)
    on_startup, on_shutdown = start, stop
    redis_settings = RedisSettings.from_dsn(os.environ["REDIS_URL"])
    # Time to gather, and for one wait. A killed worker's job is also tried again after this long.
    job_timeout = 1800
    # Enough waits for a review that the day's cap holds until midnight
    max_tries = 200
