"""The commands for whoever keeps reviewchain running."""

import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from reviewchain.cli.options import PACE, AsJson, Pace, State, UseStandIn
from reviewchain.cli.output import BAD_INPUT, emit, emit_json, note, say
from reviewchain.cli.running.connecting import connected, interrupt_on_signals
from reviewchain.schemas.errors import ErrorCode, InputError, SetupError

# Name -> module under `schemas`, and model
_SCHEMAS = {
    "request": "request.ReviewRequest",
    "assessment": "assessment.Assessment",
    "structure": "assessment.Assessment",
    "review": "review.ReviewResult",
    "result": "review.ReviewResult",
    "status": "status.JobStatus",
    "usage": "usage.Usage",
    "summary": "summary.Summary",
    "summary-request": "summary_request.SummaryRequest",
    "summary-reply": "summary_reply.SummaryReply",
    "insights-reply": "summary_reply.InsightsReply",
    "verdict": "verdict.MergeResult",
    "merge": "verdict.MergeResult",
}


def usage(
    days: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the last N days.")] = None,
    state: State = None,
    as_json: AsJson = False,
) -> None:
    """Show tokens and cost by day, model and step."""
    from reviewchain.cli.running.spending import print_spending, spending

    with connected(state) as client:
        report = spending(client.control.store.jobs(), days)
    if as_json:
        emit_json(report)
    else:
        print_spending(report)


def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Also make one tiny call, to prove key, model and endpoint.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the settings, the templates, Redis and the workers.

    Spends no token without --live. Exits 2 if a check fails.
    """
    from reviewchain.cli.doctor.checkup import checkup

    checks = []
    for check in checkup(live=live):
        checks.append(check)
        if not as_json:
            say(check.detail, label=f"{check.status:<9}{check.name:<13}")
    healthy = all(check.status != "failed" for check in checks)
    if as_json:
        emit_json({"ok": healthy, "checks": checks})
    if not healthy:
        raise typer.Exit(BAD_INPUT)


def stand_in(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 8765,
    pace: Pace = PACE,
) -> None:
    """Serve a stand-in for the Messages API, until stopped.

    Prints its URL, for ANTHROPIC_BASE_URL. Any API key will do, and no model is called.
    """
    from reviewchain.stand_in import StandIn

    try:
        server = StandIn(host, port, seconds_per_reply=pace, keep_bodies=False).start()
    except (OSError, UnicodeError) as error:
        message = f"The stand-in cannot listen on {host}:{port} ({error}). Choose another --host or --port."
        raise SetupError(ErrorCode.MISCONFIGURED, message) from None
    stopped = threading.Event()
    # As a container's first process, it would otherwise ignore SIGTERM.
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    with server:
        emit(server.url)
        note(f"Set ANTHROPIC_BASE_URL={server.url} and any ANTHROPIC_API_KEY. Ctrl-C stops it.")
        stopped.wait()


def up(
    stand_in: UseStandIn = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Redis's port, on loopback.")] = 6380,
    flower_port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Flower's port.", show_default="FLOWER_PORT or 5555")
    ] = None,
    data: Annotated[Path, typer.Option(help="The folder for Redis's data and the logs.")] = Path(
        ".reviewchain"
    ),
    concurrency: Annotated[int, typer.Option(min=1, help="How many jobs to work on at once.")] = 8,
) -> None:
    """Run Redis, a worker and Flower in the foreground, until Ctrl-C."""
    from reviewchain.local.services import running_services

    interrupt_on_signals()
    starting = running_services(
        data, stand_in=stand_in, redis_port=port, flower_port=flower_port, concurrency=concurrency
    )
    with suppress(KeyboardInterrupt), starting as services:
        try:
            note(f"Flower:  {services.flower_url}")
            note(f"Data:    {services.folder}")
            note(f"Replies: {'the stand-in, not Claude' if stand_in else services.model}")
            note("Ready. Ctrl-C stops it. In another terminal:")
            print(f"export REDIS_URL={services.redis.url}", flush=True)
            for text in services.follow_worker_log():
                print(text, end="", file=sys.stderr, flush=True)
        except KeyboardInterrupt:
            note("Stopping once the calls under way have been saved. Ctrl-C again stops at once.")


def schema(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of: {', '.join(_SCHEMAS)}.")],
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print the JSON Schema of a request, a result or a reply."""
    target = _SCHEMAS.get(name.lower().replace("_", "-"))
    if target is None:
        message = f"There is no schema {name!r}. The names are: {', '.join(_SCHEMAS)}."
        raise InputError(ErrorCode.INVALID_REQUEST, message)
    emit_json(resolve_name(f"reviewchain.schemas.{target}").model_json_schema())
