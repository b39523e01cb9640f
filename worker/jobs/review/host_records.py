"""The host's records of a review: what we read in them, and the commands that keep them in line."""

import json
import math
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from reviewchain.schemas.errors import ErrorCode, JobError
from reviewchain.schemas.job import STATUSES, Job, Status
from reviewchain.worker.engine.journal import log_crash
from reviewchain.worker.store import Command, Host, Transaction
from reviewchain.worker.store.transaction import parse_object

_RECORD = "review:{}".format
_RESULT = "review_result:{}".format
_CANCEL = "review_cancel:{}".format
_WITH_STATUS = "reviews_by_status:{}".format
_EVENTS = "review.progress"

_PERCENT_AT_STEP = {"structure": 5, "report": 45, "fallback": 50, "persist": 95}


class HostRecords(Host):
    def keys(self, job_id: str) -> list[str]:
        return [_RECORD(job_id), _CANCEL(job_id)]

    def has_cancelled(self, job_id: str, seen: Mapping[str, bytes | None]) -> bool:
        flagged = seen[_CANCEL(job_id)] is not None
        return flagged or parse_object(seen[_RECORD(job_id)]).get("status") == "cancelled"

    def admit(self, change: Transaction, job: Job) -> bool:
        theirs = _their_record(change) if job.finalize else {}
        # The host has already indexed its record under its own spelling.
        if (reference := theirs.get("application_ref")) and isinstance(reference, str):
            job.application_ref = reference
        return theirs.get("status") != "completed"

    def check_replay(self, change: Transaction) -> None:
        if not change.job.finalize and _their_record(change).get("status") == "cancelled":
            message = (
                f"The host's record of {change.job_id!r} says cancelled, and only the host may change it."
            )
            raise JobError(ErrorCode.NOT_REPLAYABLE, message)

    def writes(self, change: Transaction, result_json: str | None) -> Iterator[Command]:
        job, before = change.job, change.before
        if change.clear_cancellation:
            yield ("DEL", _CANCEL(job.id))
        if not job.finalize or job.application_ref is None:
            return
        by_reference = _with_reference(job.application_ref)
        if before and before.application_ref and before.application_ref != job.application_ref:
            yield ("SREM", _with_reference(before.application_ref), job.id)
        if change.delete:
            yield ("DEL", _RECORD(job.id), _RESULT(job.id), _CANCEL(job.id))
            yield ("SREM", by_reference, job.id)
            yield from _leave_status_indexes(job.id)
            return

        if result_json is not None:
            yield ("SET", _RESULT(job.id), result_json)
        revived = change.clear_cancellation and _their_record(change).get("status") == "cancelled"
        if before is None or (before.status, before.ended_at) != (job.status, job.ended_at) or revived:
            record = _record(change)
            yield ("SET", _RECORD(job.id), json.dumps(record), "KEEPTTL")
            yield from _leave_status_indexes(job.id)
            created = _epoch(record["created_at"]) or job.created_at
            yield ("ZADD", _WITH_STATUS(record["status"]), created, job.id)
            yield ("SADD", by_reference, job.id)
        try:
            if event := _event_name(before, job):
                yield ("PUBLISH", _EVENTS, json.dumps(_event(event, job, change.now)))
        except Exception as error:
            # An event is only for display, and this transaction may hold a reply that was paid for.
            log_crash(error)


def _their_record(change: Transaction) -> dict[str, Any]:
    return parse_object(change.seen[_RECORD(change.job_id)])


def _with_reference(reference: str) -> str:
    return f"reviews_by_ref:{reference.replace('/', '_')}"


def _leave_status_indexes(review_id: str) -> Iterator[Command]:
    # The host may have put the id in any of them.
    return (("ZREM", _WITH_STATUS(status), review_id) for status in STATUSES)


def _record(change: Transaction) -> dict[str, Any]:
    job, theirs = change.job, _their_record(change)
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
        "result_key": _RESULT(job.id) if job.status == "completed" else None,
    }
    if job.step is None:
        record["progress"] = None
    return record


def _status(change: Transaction) -> Status:
    theirs, ours = _their_record(change).get("status"), change.job.status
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
    try:
        if type(created_at) in (int, float):
            return seconds if math.isfinite(seconds := float(str(created_at))) else None
        moment = datetime.fromisoformat(str(created_at))
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
