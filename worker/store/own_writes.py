"""The commands that bring our own keys into line with a transaction."""

from collections.abc import Iterator

from reviewchain.schemas.job import LANES, PARKINGS, STATUSES, Job
from reviewchain.worker.store import keys
from reviewchain.worker.store.transaction import Command, Transaction

# Each probe renews the traffic record. With no job left to probe, a hold or a slower pace expires with it.
_TRAFFIC_SECONDS = 600
_SPEND_SECONDS = 3 * 86_400


def own_writes(change: Transaction, result_json: str | None) -> Iterator[Command]:
    job, before = change.job, change.before
    yield from _spend_writes(change)
    if change.delete:
        yield from forget_commands(job.id)
        return

    yield from _index_writes(job.id, before, job)
    yield ("SET", keys.job(job.id), job.model_dump_json())
    if change.request is not None:
        yield ("SET", keys.request(job.id), change.request)
    for key, texts in ((keys.replies, change.replies), (keys.checked, change.checked)):
        for index, text in texts.items():
            yield ("HSET", key(job.id), index, text)
    if result_json is not None:
        yield ("SET", keys.result(job.id), result_json)
    if change.pause_until is not None:
        yield ("ZADD", keys.PAUSE, "GT", change.pause_until, "provider")
    if change.traffic != change.traffic_before:
        yield ("SET", keys.TRAFFIC, change.traffic.model_dump_json(), "EX", _TRAFFIC_SECONDS)
    if change.served_new_message_of is not None:
        # Begun jobs have priority, so serving a new one shows that their queue is empty too.
        yield ("ZADD", keys.SERVED, "GT", change.served_new_message_of, "new", change.now, "begun")
    if before is not None:
        yield from _lease_writes(before, job, change.now, change.settings.lease_seconds)
        if before.step and not job.step:
            yield ("PUBLISH", keys.run_ended(job.id), job.status)


def _spend_writes(change: Transaction) -> Iterator[Command]:
    if (before := change.before) is None:
        return
    if spent := _cost(change.job) - _cost(before):
        yield from spend_commands(change.now, spent)
    if change.delete and before.lease and before.open_attempt:
        yield ("SET", keys.charged(before.lease.token), spent, "EX", _SPEND_SECONDS)


def spend_commands(now: float, dollars: float) -> Iterator[Command]:
    yield ("INCRBYFLOAT", keys.spend(now), dollars)
    yield ("EXPIRE", keys.spend(now), _SPEND_SECONDS)


def _cost(job: Job) -> float:
    return sum(attempt.cost_usd or 0 for attempt in job.attempts)


def forget_commands(job_id: str) -> Iterator[Command]:
    own = (keys.job, keys.request, keys.replies, keys.checked, keys.result, keys.lease)
    yield ("DEL", *(key(job_id) for key in own))
    fixed = (keys.JOBS, keys.DEGRADED, keys.ENDED, keys.LEASES, *map(keys.parked, PARKINGS))
    for index in (*fixed, *map(keys.with_status, STATUSES), *map(keys.waiting, LANES)):
        yield ("ZREM", index, job_id)


def _indexes(job: Job | None) -> dict[str, float]:
    """The sorted sets that hold the job, with its score in each."""
    if job is None:
        return {}
    indexes = {keys.JOBS: job.created_at, keys.with_status(job.status): job.created_at}
    if job.degraded:
        indexes[keys.DEGRADED] = job.created_at
    if job.parked:
        indexes[keys.parked(job.parked)] = job.queued_at
    if job.lease is None and job.step:
        indexes[keys.waiting(job.lane)] = job.due_at
    elif job.lease is None:
        indexes[keys.ENDED] = job.ended_at or job.created_at
    return indexes


def _index_writes(job_id: str, before: Job | None, after: Job) -> Iterator[Command]:
    old, new = _indexes(before), _indexes(after)
    for key in old.keys() - new.keys():
        yield ("ZREM", key, job_id)
    for key, score in new.items() - old.items():
        yield ("ZADD", key, score, job_id)


def _lease_writes(before: Job, job: Job, now: float, lease_seconds: float) -> Iterator[Command]:
    if job.lease and job.lease != before.lease:
        yield ("HSET", keys.lease(job.id), "token", job.lease.token)
        yield ("ZADD", keys.LEASES, now + lease_seconds, job.id)
    elif before.lease and not job.lease:
        yield ("DEL", keys.lease(job.id))
        yield ("ZREM", keys.LEASES, job.id)
    elif job.lease and not job.step:
        # Cancelled. The next renewal fails, so the holder drops its call and then records what it used.
        yield ("HDEL", keys.lease(job.id), "token")
