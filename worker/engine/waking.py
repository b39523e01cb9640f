"""The sweep's part in a hold: it wakes parked jobs, and ends those that no worker has a key for."""

import uuid
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import LANES, Failure
from reviewchain.schemas.traffic import Hold
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.settings import Settings
from reviewchain.worker.store import Store, Transaction


class Waking:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._store = store
        self._hold_seconds = settings.hold_seconds
        self._worker = uuid.uuid4().hex
        # What the API said when it refused this worker's key
        self.key_refusal: str | None = None
        self._keyless_since: float | None = None

    def jobs_to_wake(self, now: float) -> Iterator[str]:
        traffic = self._store.traffic()
        if not (traffic.hold and self._hold_seconds):
            yield from self._store.parked("hold")
        elif now >= traffic.probe_at:
            # Jobs take turns to probe the API. Otherwise one that always fails would keep the hold on.
            yield from self._store.parked("hold", limit=1)
        if not self._store.day_is_spent(now):
            yield from self._store.parked("spend")

    def jobs_without_a_key(self, now: float) -> dict[str, Callable[[Transaction], bool]]:
        """Says whether this worker's key is good. Gives the jobs to fail, each with the edit that does it."""
        if self._store.any_good_key(self._worker, good=self.key_refusal is None, now=now):
            self._keyless_since = None
            return {}
        self._keyless_since = self._keyless_since or now
        cause = Failure(code=ErrorCode.AUTHENTICATION_FAILED, message=self.key_refusal or "")
        since = datetime.fromtimestamp(self._keyless_since, UTC)
        self._store.announce_keyless(Hold(reason=cause.code, message=cause.message, since=since))
        horizon = now - self._hold_seconds
        if self._keyless_since > horizon:
            return {}
        waiting = [job_id for lane in LANES for job_id in self._store.due_by(lane, horizon)]
        return dict.fromkeys(waiting, partial(_fail_if_still_waiting, horizon, cause))


def wake(change: Transaction) -> bool:
    job = change.job
    if not (job.parked and job.step):
        return False
    lane = job.lane
    if not change.traffic.hold:
        # A job that has made no call yet goes back to the queue of new ones, perhaps for hours. Its
        # allowance for waiting starts again, or it would have none left for the next outage.
        if job.run_attempts():
            lane = "begun"
        else:
            job.run.held_since = None
    lifecycle.queue(change, job.step, lane=lane)
    return True


def _fail_if_still_waiting(horizon: float, cause: Failure, change: Transaction) -> bool:
    job = change.job
    if job.step and not job.lease and job.due_at <= horizon:
        lifecycle.give_up(change, job.step, cause)
    return False
