"""What the store can say about many jobs at once, and about the state that all workers share."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from redis import RedisError, ResponseError

from reviewchain.schemas.job import LANES, Job, Lane, Parking, Status
from reviewchain.schemas.traffic import DAILY_SPEND, Hold, Traffic
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import keys
from reviewchain.worker.store.connection import connect, reaching
from reviewchain.worker.store.totals import Totals, read_totals
from reviewchain.worker.store.transaction import Command, parse_job, parse_object

_PAGE = 200
_FEW = 50
# A sweep runs in the worker's event loop, so it handles at most this many jobs at a time.
_SWEEP_LIMIT = 500


class Queries:
    def __init__(self, settings: Settings) -> None:
        self.url = settings.redis_url
        self._backend_url = settings.result_backend or self.url
        self._lease_seconds = settings.lease_seconds
        self._daily_cap = settings.daily_spend_usd
        self._redis = connect(self.url)
        # Added to Redis's clock. Tests raise it, so that a hold of an hour passes at once.
        self.seconds_ahead = 0.0

    def close(self) -> None:
        self._redis.close()

    def jobs(
        self, status: Status | None = None, *, degraded: bool = False, limit: int | None = None
    ) -> Iterator[Job]:
        """Newest first."""
        index = keys.DEGRADED if degraded else keys.with_status(status) if status else keys.JOBS
        ids = [] if limit == 0 else self._ask("ZREVRANGE", index, 0, (limit or 0) - 1)
        return (
            job for job in self._load([job_id.decode() for job_id in ids]) if status in (None, job.status)
        )

    def longest_waiting(self) -> Iterator[Job]:
        """The first few of each queue and the oldest unfinished jobs, unless a worker has them in hand."""
        indexes = (keys.with_status("queued"), keys.with_status("processing"), *map(keys.waiting, LANES))
        ids = {job_id for index in indexes for job_id in self._up_to(index, math.inf, _FEW)}
        return (job for job in self._load(list(ids)) if job.step and not job.lease)

    def totals(self) -> Totals:
        with reaching(self.url):
            return read_totals(self._redis)

    def _load(self, ids: list[str]) -> Iterator[Job]:
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            for job_id, state in zip(page, self._ask("MGET", *map(keys.job, page)), strict=True):
                if state:
                    yield parse_job(job_id, state)

    def disk_refusal(self) -> str | None:
        """Why Redis takes no writes, if it cannot write its log: "No space left on device"."""
        with reaching(self.url):
            try:
                # With `xx` and no such key, nothing is stored.
                self._redis.set("reviewchain:writable", "", xx=True)
            except RedisError as error:
                if "AOF file" not in str(error):
                    raise
                return str(error).rpartition(": ")[2]
        return None

    def now(self) -> float:
        return self._epoch_seconds(self._ask("TIME"))

    def _epoch_seconds(self, time: tuple[int, int]) -> float:
        return time[0] + time[1] / 1e6 + self.seconds_ahead

    def last_served(self, lane: Lane) -> float:
        """Messages that joined this lane before then have left it."""
        return self._ask("ZSCORE", keys.SERVED, lane) or 0

    def leases_expired_by(self, moment: float) -> list[str]:
        return self._up_to(keys.LEASES, moment)

    def due_by(self, lane: Lane, moment: float, limit: int = _SWEEP_LIMIT) -> list[str]:
        return self._up_to(keys.waiting(lane), moment, limit)

    def ended_by(self, moment: float) -> list[str]:
        return self._up_to(keys.ENDED, moment)

    def is_leased(self, job_id: str) -> bool:
        return self._ask("ZSCORE", keys.LEASES, job_id) is not None

    def parked(self, parking: Parking, limit: int = _SWEEP_LIMIT) -> list[str]:
        """Those that have waited longest first."""
        ids = self._up_to(keys.parked(parking), math.inf, limit)
        states = self._ask("MGET", *map(keys.job, ids)) if ids else []
        # A damaged job can never be woken. At the head of the index it would keep the turn to probe.
        stale = {
            id for id, state in zip(ids, states, strict=True) if parse_object(state).get("parked") != parking
        }
        if stale:
            self._ask("ZREM", keys.parked(parking), *stale)
        return [job_id for job_id in ids if job_id not in stale]

    def traffic(self) -> Traffic:
        return Traffic.model_validate_json(self._ask("GET", keys.TRAFFIC) or "{}")

    def holds(self) -> list[Hold]:
        """Whatever keeps jobs from calling: no good key, an outage, and the day's cap."""
        keyless, capped = self._send(("GET", keys.KEYLESS), ("ZRANGE", keys.parked("spend"), 0, 0))
        holds = [keyless and Hold.model_validate_json(keyless), self.traffic().hold]
        if capped and (since := self._ask("ZSCORE", keys.parked("spend"), capped[0])):
            message = "Today's calls have reached REVIEWCHAIN_DAILY_SPEND_USD. New jobs wait for midnight UTC"
            holds.append(Hold(reason=DAILY_SPEND, message=message, since=datetime.fromtimestamp(since, UTC)))
        return [hold for hold in holds if hold]

    def spent_on_day_of(self, moment: float) -> float:
        """Dollars, for the priced calls that ended on that UTC day."""
        return float(self._ask("GET", keys.spend(moment)) or 0)

    def day_is_spent(self, moment: float) -> bool:
        return self._daily_cap is not None and self.spent_on_day_of(moment) >= self._daily_cap

    def any_good_key(self, worker: str, *, good: bool, now: float) -> bool:
        """Report on this worker's key. Says whether any living worker has a good one."""
        *_, count = self._send(
            ("ZADD", keys.GOOD_KEYS, now + self._lease_seconds if good else 0, worker),
            ("ZREMRANGEBYSCORE", keys.GOOD_KEYS, "-inf", now),
            ("ZCARD", keys.GOOD_KEYS),
        )
        return bool(count)

    def announce_keyless(self, hold: Hold) -> None:
        """Records that no worker has a good key. That lapses unless the next sweep records it again."""
        self._ask("SET", keys.KEYLESS, hold.model_dump_json(), "PX", round(self._lease_seconds * 500))

    def server_info(self) -> dict[str, Any] | None:
        """None from a Redis that answers, but whose ACL or host does not allow INFO."""
        with reaching(self.url):
            try:
                return dict(self._redis.info())
            except ResponseError:
                return None

    def _up_to(self, index: str, score: float, limit: int = _SWEEP_LIMIT) -> list[str]:
        ids = self._ask("ZRANGEBYSCORE", index, "-inf", score, "LIMIT", 0, limit)
        return [job_id.decode() for job_id in ids]

    def _ask(self, *command: Any) -> Any:
        return self._send(command)[0]

    def _send(self, *commands: Command) -> list[Any]:
        pipeline = self._redis.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        with reaching(self.url):
            return pipeline.execute()
