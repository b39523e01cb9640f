"""The commands that act on jobs in the Redis at REDIS_URL."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Annotated, Any, Literal

import typer

from reviewchain.cli.options import (
    Addressee,
    AsJson,
    Format,
    JobId,
    OutFile,
    RequestFiles,
    ResponseCharacters,
    State,
)
from reviewchain.cli.output import BAD_INPUT, FAILED, complain, emit, emit_json, note, say
from reviewchain.cli.running.connecting import connected
from reviewchain.schemas.errors import JobError

Wait = Annotated[bool, typer.Option("--wait", help="Show progress until the end. Exits 1 on a failure.")]
Degraded = Annotated[bool, typer.Option("--degraded", help="Jobs that completed without a planned step.")]


def submit(
    files: RequestFiles,
    wait: Wait = False,
    timeout: Annotated[
        float | None, typer.Option(min=0, metavar="SECONDS", help="Wait, but no longer than this.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Queue reviews, and print their ids.

    Nothing is queued unless every file is valid.
    """
    from reviewchain.cli.inputs.requests import read_requests
    from reviewchain.cli.running.submission import queue_all, report_when_ended

    requests = read_requests(files)
    with connected() as client:
        ids = queue_all(client.control, requests)
        if wait or timeout is not None:
            if not report_when_ended(client, ids, timeout, as_json=as_json):
                raise typer.Exit(FAILED)
        elif as_json:
            emit_json([{"review_id": job_id, "status": client.status(job_id).status} for job_id in ids])
        else:
            emit("\n".join(ids))


def status(job_id: JobId, state: State = None, as_json: AsJson = False) -> None:
    """Show a job: every attempt, its error and any refused reply."""
    from reviewchain.cli.running.job_views import print_status

    with connected(state) as client:
        job = client.status(job_id)
    if as_json:
        emit_json(job)
    else:
        print_status(job, replayable=state is None)


def list_jobs(
    status: Annotated[
        Literal["queued", "processing", "completed", "failed", "cancelled"] | None,
        typer.Option(case_sensitive=False),
    ] = None,
    degraded: Degraded = False,
    kind: Annotated[str | None, typer.Option(metavar="NAME", help="One kind of job, such as review.")] = None,
    reference: Annotated[str | None, typer.Option(metavar="REF", help="Reviews of this application.")] = None,
    limit: Annotated[int, typer.Option(min=0, max=10**9, metavar="N", help="0 lists them all.")] = 50,
    state: State = None,
    as_json: AsJson = False,
) -> None:
    """List jobs, newest first."""
    from reviewchain.cli.running.job_views import print_jobs
    from reviewchain.schemas.status import JobStatus

    with connected(state) as client:
        kind = _choice("--kind", kind, client.control.kinds)
        holds = client.control.store.holds()
        matching = (
            JobStatus.of(job, holds=holds)
            for job in client.control.store.jobs(status, degraded=degraded)
            if kind in (None, job.kind)
            and (reference is None or reference.strip().upper() == (job.application_ref or "").upper())
        )
        jobs = list(islice(matching, limit or None))
        more = next(matching, None)
    if as_json:
        emit_json(jobs)
    elif jobs:
        print_jobs(jobs)
    else:
        note("No jobs found.")
    for hold in holds:
        (note if as_json else say)(str(hold))
    if more:
        note(f"There are more than {limit}. --limit 0 lists them all.")


def show(
    job_id: JobId,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="[default: markdown for a review, text for a summary]"),
    ] = None,
    out: OutFile = None,
    max_characters: ResponseCharacters = None,
    to: Addressee = None,
    state: State = None,
    as_json: AsJson = False,
) -> None:
    """Print a result, rendered again from stored data."""
    from reviewchain.cli.formats import chosen_format, deliver, response_options, shown

    chosen = chosen_format("json" if as_json else format, out)
    response = response_options(chosen, max_characters, to)
    with connected(state) as client:
        content = shown(client, job_id, chosen, response)
    deliver(content, out, response=response)


def cancel(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The jobs to stop.")],
    as_json: AsJson = False,
) -> None:
    """Stop jobs. One that has already ended stays as it is."""
    with connected() as client:

        def stop(job_id: str) -> tuple[dict[str, Any], str]:
            before, after = client.status(job_id), client.cancel(job_id)
            if before.ended or after.status == "failed":
                told = f"had already ended, and stays {after.status}"
            elif after.status == "completed":
                told = "stopped; it stays completed, with the result that it has"
            else:
                told = "cancelled"
            return {"status": after.status}, told

        _for_each(ids, stop, as_json=as_json)


def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="The jobs to remove.")],
    state: State = None,
    as_json: AsJson = False,
) -> None:
    """Remove ended jobs for good: request, replies, result and the host's records."""
    with connected(state) as client:

        def remove(job_id: str) -> tuple[dict[str, Any], str]:
            client.delete(job_id)
            return {"deleted": True}, "deleted"

        _for_each(ids, remove, as_json=as_json)


def replay(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="The jobs to replay.")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Every failed job.")] = False,
    degraded: Degraded = False,
    from_step: Annotated[
        str | None,
        typer.Option("--from", metavar="STEP", help="Pay again from this step, even if it is saved."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be done.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run ended jobs again, each from its first missing step."""
    if not (ids or failed or degraded):
        raise typer.BadParameter("Name the jobs to replay, or give --failed or --degraded.")

    with connected() as client:
        store = client.control.store
        steps = [step for kind in client.control.kinds.values() for step in kind.steps]
        from_step = _choice("--from", from_step, steps)
        found = [*(store.jobs("failed") if failed else ()), *(store.jobs(degraded=True) if degraded else ())]
        # A refused request was never stored, and a degraded job may be in a replay already.
        chosen = [
            job.id
            for job in reversed(found)
            if job.content_hash and not job.step and from_step in (None, *job.plan)
        ]
        if skipped := len(found) - len(chosen):
            note(f"Left out {skipped}: refused on arrival, running, or without the step that --from names.")

        def restart(job_id: str) -> tuple[dict[str, Any], str]:
            step = client.control.replay(job_id, from_step, dry_run=dry_run)
            told = f"{'would be replayed' if dry_run else 'queued'} from the {step} step"
            return {"from_step": step, "queued": not dry_run}, told

        if not (ids or chosen):
            note("Nothing to replay.")
        _for_each([*(ids or ()), *chosen], restart, as_json=as_json)


def _choice(option: str, given: str | None, choices: Collection[str]) -> str | None:
    """The choices are whatever jobs are installed. Loading those at import would slow down `--help`."""
    if given is not None and given.lower() not in choices:
        raise typer.BadParameter(f"{given!r} is not one of {', '.join(choices)}.", param_hint=option)
    return given and given.lower()


def _for_each(ids: Iterable[str], act: Callable[[str], tuple[dict[str, Any], str]], *, as_json: bool) -> None:
    """`act` gives its report as data and in words. One bad id does not stop the rest."""
    reports: list[dict[str, Any]] = []
    for job_id in dict.fromkeys(ids):
        try:
            data, told = act(job_id)
        except JobError as error:
            complain(error)
            reports.append({"id": job_id, "error": {"code": error.code, "message": str(error)}})
            continue
        reports.append({"id": job_id, **data, "error": None})
        if not as_json:
            say(f"{job_id}: {told}.")
    if as_json:
        emit_json(reports)
    if any(report["error"] for report in reports):
        raise typer.Exit(BAD_INPUT)
