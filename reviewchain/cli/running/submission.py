"""`reviewchain submit`: queuing checked requests, and reporting on them when they end."""

from collections.abc import Sequence

from reviewchain.cli.inputs.requests import RequestFile
from reviewchain.cli.output import emit_json, note
from reviewchain.cli.running.outcomes import Outcome, print_outcomes
from reviewchain.cli.running.progress import Display
from reviewchain.client import OUTAGE_SECONDS, Client
from reviewchain.local.following import follow
from reviewchain.schemas.errors import ErrorCode, InputError, ReviewchainError
from reviewchain.schemas.review import ReviewResult
from reviewchain.worker.engine.control import Control
from reviewchain.worker.jobs.review.job import new_review


def queue_all(control: Control, files: Sequence[RequestFile]) -> list[str]:
    """The ids, in order. If one belongs to another request, nothing is queued."""
    known = {
        file.id: job
        for file in files
        if file.request.review_id and (job := control.store.change(file.id, lambda change: change.found))
    }
    taken = [f for f in files if f.id in known and known[f.id].content_hash not in (None, f.content_hash)]
    if taken:
        message = (
            "An id belongs to another request, so nothing was queued. Give each of these a new review_id:"
        )
        raise InputError(ErrorCode.ID_CONFLICT, message, [f"{file.path}: {file.id}" for file in taken])

    ids: list[str] = []
    for file in files:
        try:
            ids.append(control.submit(new_review(file.request), file.request))
        except ReviewchainError as error:
            queued = [f"Already queued: {job_id}" for job_id in ids]
            raise type(error)(error.code, f"{file.path}: {error}", queued) from None
        if (job := known.get(file.id)) and job.content_hash:
            note(f"{job.id} was submitted before, and is {job.status}.")
    return ids


def report_when_ended(client: Client, ids: Sequence[str], timeout: float | None, *, as_json: bool) -> bool:
    """Whether all completed."""
    try:
        with Display(expects_worker=False) as display:
            away = f"Redis is away. Waiting up to {OUTAGE_SECONDS} s for it."
            jobs = follow(client, ids, display.update, on_outage=lambda: note(away), timeout=timeout)
    except KeyboardInterrupt:
        note("\n  ".join(["No longer waiting. These go on, unless you `reviewchain cancel` them:", *ids]))
        raise
    outcomes = []
    for job in jobs:
        result = client.control.store.result(job.id, "review")
        outcomes.append(Outcome.of(job, result if isinstance(result, ReviewResult) else None))
    if as_json:
        emit_json([outcome.model_dump(exclude={"files"}) for outcome in outcomes])
    else:
        print_outcomes(outcomes)
    for job in jobs:
        if job.error:
            note(f"{job.id} failed ({job.error.code}). {job.error.message}")
        elif job.degraded:
            note(f"{job.id} is degraded ({job.mode}). To see why: `reviewchain status {job.id}`")
    return all(job.status == "completed" for job in jobs)
