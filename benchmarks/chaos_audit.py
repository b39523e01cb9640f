"""Checks a chaos run against three witnesses: Redis, the stand-in's requests and the workers' logs."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

import redis

from benchmarks.rig import COLOURS, Rig
from reviewchain import JobError, JobStatus, ReviewResult
from reviewchain.report.renderer import Renderer
from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import OK, STATUSES, Attempt
from reviewchain.stand_in import Request

AMBIGUOUS_RATING = "amber/red"
# With the hold on, and a good key at hand, no step may give up for these.
_NEVER_A_CAUSE = (ErrorCode.AUTHENTICATION_FAILED, ErrorCode.RATE_LIMITED, ErrorCode.INTERNAL_ERROR)


def audit(
    rig: Rig, ids: list[str], unlucky: Mapping[str | None, int], open_at_a_stop: Sequence[Request]
) -> list[str]:
    """`unlucky` counts each review's own API faults; the rest of what it met was shared with others."""
    broken = [
        f"A worker stopped by itself: {worker.output()[-2000:]}"
        for worker in rig.workers
        if not worker.running
    ]
    saved = _replies_saved(rig)
    ends: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for number, review_id in enumerate(ids):
        try:
            status = rig.client.status(review_id)
        except JobError:
            broken.append(f"{review_id}: lost")
            continue
        requests = rig.stand_in.requests(job=review_id)
        problems = [
            *_inconsistencies(rig.redis, status, COLOURS[number % len(COLOURS)]),
            *_overspending(rig, status, requests),
            *_spoilt_by_shared_faults(status, unlucky.get(review_id, 0)),
            *_lost_at_a_stop(status, [request for request in open_at_a_stop if request.job == review_id]),
            *(
                f"{request.step} was called again after its reply was saved"
                for request in requests
                if request.received_at > saved.get((review_id, request.step), request.received_at)
            ),
        ]
        broken += (f"{review_id}: {problem}" for problem in problems)
        ends[status.mode or f"{status.status} ({status.error and status.error.code})"] += 1
        outcomes.update(attempt.outcome for attempt in status.attempts)
    print(f"Reviews: {dict(ends.most_common())}")
    print(f"{len(rig.stand_in.requests())} HTTP requests; attempts: {dict(outcomes.most_common())}")
    print(f"{len(open_at_a_stop)} calls were open at a stop signal")
    return broken if saved else [*broken, "the logs show no saved reply, so nothing was checked"]


def _replies_saved(rig: Rig) -> dict[tuple[str, str | None], float]:
    """When each step's reply was first saved. A worker logs this after Redis has confirmed it."""
    saved: dict[tuple[str, str | None], float] = {}
    for log in rig.folder.glob("worker-*.log"):
        for text in log.read_text().splitlines():
            with suppress(ValueError):
                line = json.loads(text)
                if (line["event"], line.get("outcome")) == ("call", OK):
                    moment = datetime.fromisoformat(line["timestamp"]).timestamp()
                    step = line["job_id"], line["step"]
                    saved[step] = min(moment, saved.get(step, moment))
    return saved


def _inconsistencies(store: redis.Redis, status: JobStatus, colour: str) -> Iterator[str]:
    if not status.ended:
        yield f"never ended; it is at {status.step}"
    record = json.loads(store.get(f"review:{status.id}") or "{}")
    indexes = [name for name in STATUSES if store.zscore(f"reviews_by_status:{name}", status.id) is not None]
    if [record.get("status"), *indexes] != [status.status] * 2:
        yield f"is {status.status}, but the host has {record.get('status')}, indexed as {indexes}"
    stored = store.get(f"review_result:{status.id}")
    if bool(stored) != (status.status == "completed"):
        yield f"is {status.status}, {'with' if stored else 'without'} a result"
    if stored:
        result = ReviewResult.model_validate_json(stored)
        # When that fault falls on the fallback call, the only right rating is none.
        expected = None if AMBIGUOUS_RATING in (result.review.fallback_text or "") else colour
        if result.review.overall_rating != expected:
            yield f"is rated {result.review.overall_rating}, not {expected}"
        if result.review.full_markdown != Renderer().render(result, "markdown"):
            yield "has a report that its JSON does not render to"
        if result.metadata.generation.calls != status.usage.calls:
            yield "has a result that does not account for every call"


def _spoilt_by_shared_faults(status: JobStatus, own_faults: int) -> Iterator[str]:
    outcomes = [attempt.outcome for attempt in status.attempts if not attempt.excused]
    # A killed worker's call uses up tokens, and a busy machine can miss the short timeouts.
    other_causes = {ErrorCode.WORKER_LOST, ErrorCode.TIMEOUT}.intersection(outcomes)
    if status.ended and status.mode != "two_phase" and not (own_faults or other_causes):
        yield f"is {status.mode or status.status} with no fault of its own: {outcomes}"
    for step, cause in status.failures.items():
        errors = outcomes.count(ErrorCode.API_UNAVAILABLE)
        if cause.code in _NEVER_A_CAUSE or (cause.code == ErrorCode.API_UNAVAILABLE and errors > own_faults):
            yield f"gave up its {step} step for a shared fault ({cause.code}): {outcomes}"


def _lost_at_a_stop(status: JobStatus, requests: list[Request]) -> Iterator[str]:
    for request in requests:
        if (outcome := _attempt_of(request, status).outcome) in (
            ErrorCode.WORKER_LOST,
            ErrorCode.INTERNAL_ERROR,
        ):
            yield f"had its {request.step} call open at a stop signal, and that ended as {outcome}"


def _attempt_of(request: Request, status: JobStatus) -> Attempt:
    return [attempt for attempt in status.attempts if attempt.started_at <= request.received_at][-1]


def _overspending(rig: Rig, status: JobStatus, requests: list[Request]) -> Iterator[str]:
    if len(requests) > len(status.attempts):
        yield f"made {len(requests)} requests, but records {len(status.attempts)}"
        return
    counted = [attempt for attempt in status.attempts if not attempt.excused]
    sent = sum(request.output_tokens for request in requests if not _attempt_of(request, status).excused)
    tokens = max(sent, sum(attempt.output_tokens for attempt in counted))
    if tokens > rig.settings.output_budget:
        yield f"used {tokens} output tokens"
    if (seconds := sum(attempt.seconds for attempt in counted)) > rig.settings.time_budget:
        yield f"spent {seconds} s in calls"
    accepted = [attempt.step for attempt in status.attempts if attempt.outcome == OK]
    if len(set(accepted)) < len(accepted):
        yield "has two accepted replies for one step"
