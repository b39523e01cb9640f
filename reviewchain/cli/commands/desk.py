"""`reviewchain desk`."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from reviewchain.cli.options import PACE, Pace, UseStandIn
from reviewchain.cli.output import emit, note
from reviewchain.cli.running.connecting import interrupt_on_signals


def desk(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where the reviews are kept.")] = Path(
        "out"
    ),
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="On loopback.", show_default="any free one")
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    stand_in: UseStandIn = False,
    pace: Pace = PACE,
) -> None:
    """Make, check, correct and send reviews in the browser, until Ctrl-C."""
    from reviewchain.extras import missing_extra

    try:
        from reviewchain.desk.server import serving
    except ImportError:
        raise missing_extra("The desk", "desk") from None

    interrupt_on_signals()
    with suppress(KeyboardInterrupt), serving(folder, port, pace if stand_in else None) as server:
        with suppress(KeyboardInterrupt):
            note("The desk is open at this link. Keep it to yourself. Ctrl-C stops the desk.")
            emit(server.link)
            if not no_browser:
                # A browser that runs in the terminal does not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[server.first_link], daemon=True).start()
            threading.Event().wait()
        if server.desk.work.is_reviewing():
            with suppress(OSError):
                note("Stopping once the review under way has been written. Ctrl-C again stops at once.")
            server.desk.work.finish_review()
