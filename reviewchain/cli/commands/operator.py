"""The commands for whoever keeps reviewchain running."""

import signal
import threading
from typing import Annotated

import typer

from reviewchain.cli.options import PACE, AsJson, Pace, State
from reviewchain.cli.output import BAD_INPUT, emit, emit_json, note, say
from reviewchain.cli.running.connecting import connected
from reviewchain.schemas.errors import ErrorCode, SetupError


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
