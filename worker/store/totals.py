"""The totals of all stored jobs, which every commit keeps up to date (see `totals.lua`)."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from redis import Redis

from reviewchain.schemas.job import STATUSES
from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import load_script

# Redis serves nobody else while a script runs.
_JOBS_A_SCRIPT = 500


@dataclass(frozen=True)
class Totals:
    # By status and mode; a job with no result has the mode ""
    jobs: dict[tuple[str, ...], int]
    input_tokens: int
    output_tokens: int
    cost_usd: float
    open_findings: int


def read_totals(redis: Redis) -> Totals:
    """One round trip, unless an earlier release has added, ended or deleted jobs since the last reading."""
    script = load_script(redis, "totals.lua", "read_totals.lua")
    indexes = [keys.with_status(status) for status in STATUSES]

    def recount(ids: Sequence[bytes]) -> tuple[dict[str, int], list[str]]:
        """The totals, and the status indexes whose sizes disagree with them."""
        for start in range(0, len(ids) + 1, _JOBS_A_SCRIPT):
            stored, *sizes = script(indexes, ids[start : start + _JOBS_A_SCRIPT])
        counts = json.loads(stored)
        found = zip(indexes, STATUSES, sizes, strict=True)
        return counts, [index for index, status, size in found if counts.get(status, 0) != size]

    counts, disagreeing = recount([])
    if disagreeing:
        ids = [job_id for index in disagreeing for job_id in redis.execute_command("ZRANGE", index, 0, -1)]
        counts, disagreeing = recount(ids)
    if disagreeing:
        # A deleted job is in no index, but still has a share.
        counts, _ = recount(redis.execute_command("HKEYS", keys.SHARES))
    return Totals(
        {tuple(name.split(":")[1:]): count for name, count in counts.items() if name.startswith("jobs:")},
        counts.get("input_tokens", 0),
        counts.get("output_tokens", 0),
        counts.get("microdollars", 0) / 1e6,
        counts.get("open_findings", 0),
    )
