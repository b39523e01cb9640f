"""The commands that bring the host's records, indexes and events into line with a transaction."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from reviewchain.schemas.job import STATUSES, Job, Status
from reviewchain.worker.store import keys
from reviewchain.worker.store.transaction import Command, Transaction

_PERCENT_AT_STEP = {"structure": 5, "report": 45, "fallback": 50, "persist": 95}


def host_writes(change: Transaction, result_json: str | None) -> Iterator[Command]:
    job, before = change.job, change.before
    if change.clear_cancellation and change.cancel_flag:
        yield ("DEL", keys.host_cancel(job.id))
    if not job.finalize or job.application_ref is None:
        return
    by_reference = keys.host_with_reference(job.application_ref)
    if before and before.application_ref and before.application_ref != job.application_ref:
        yield ("SREM", keys.host_with_reference(before.application_ref), job.id)
    if change.delete:
        yield ("DEL", keys.host_record(job.id), keys.host_result(job.id), keys.host_cancel(job.id))
        yield ("SREM", by_reference, job.id)
        yield from _leave_status_indexes(job.id)
        return

    if result_json is not None:
        yield ("SET", keys.host_result(job.id), result_json)
    if before is None or (before.status, before.ended_at) != (job.status, job.ended_at) or _revived(change):
        record = _record(change)
        yield ("SET", keys.host_record(job.id), json.dumps(record))
        yield from _leave_status_indexes(job.id)
        created = _epoch(record["created_at"]) or job.created_at
        yield ("ZADD", keys.host_with_status(record["status"]), created, job.id)
        yield ("SADD", by_reference, job.id)
    if event := _event_name(before, job):
        yield ("PUBLISH", keys.HOST_EVENTS, json.dumps(_event(event, job, change.now)))


def _revived(change: Transaction) -> bool:
    return change.clear_cancellation and change.host_record.get("status") == "cancelled"


def _leave_status_indexes(review_id: str) -> Iterator[Command]:
    # The host may have put the id in any of them.
    return (("ZREM", keys.host_with_status(status), review_id) for status in STATUSES)


def _record(change: Transaction) -> dict[str, Any]:
    job, theirs = change.job, change.host_record
    status = _status(change)
    record = {"progress": None, "options": None} | theirs
    record |= {
        "review_id": job.id,
        "application_ref": job.application_ref,
        "status": status,
        "created_at": theirs.get("created_at") or _iso(job.created_at),
        "started_at": theirs.get("started_at") or _iso(job.started_at),
        "completed_at": _iso(job.ended_at),
        "error": job.error.model_dump() if job.error else None,
        "result_key": keys.host_result(job.id) if job.status == "completed" else None,
    }
    if job.step is None:
        record["progress"] = None
    return record


def _status(change: Transaction) -> Status:
    theirs, ours = change.host_record.get("status"), change.job.status
    if theirs == "cancelled" and not change.clear_cancellation:
        return "cancelled"
    # A host that has been gathering evidence is already past `queued`.
    return "processing" if (theirs, ours) == ("processing", "queued") else ours


def _event_name(before: Job | None, job: Job) -> str | None:
    if before is None or before.status != job.status:
        names = {"processing": "review.started", "completed": "review.completed", "failed": "review.failed"}
        return names.get(job.status)
    if job.accepted != before.accepted and job.status == "completed":
        return "review.completed"
    return "review.progress" if job.status == "processing" and job.step != before.step else None


def _event(name: str, job: Job, now: float) -> dict[str, Any]:
    event = {
        "event": name,
        "review_id": job.id,
        "application_ref": job.application_ref,
        "timestamp": _iso(now),
        "phase": "generating_review",
        "percent_complete": _PERCENT_AT_STEP[job.step] if job.step else 100,
    }
    return event | ({"error": job.error.model_dump()} if job.error else {})


def _iso(epoch_seconds: float | None) -> str | None:
    return None if epoch_seconds is None else datetime.fromtimestamp(epoch_seconds, UTC).isoformat()


def _epoch(created_at: object) -> float | None:
    if isinstance(created_at, int | float):
        return created_at
    try:
        moment = datetime.fromisoformat(str(created_at))
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
