"""Where jobs are kept: at REDIS_URL, or in a folder that `run` or `summarize` left."""

import os
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from reviewchain.cli.output import note
from reviewchain.schemas.errors import ErrorCode, InputError

if TYPE_CHECKING:
    from reviewchain.client import Client

_SUMMARY_KEPT_SECONDS = 30 * 86_400


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Ctrl-C, SIGTERM or SIGHUP raises `SystemExit`. Later ones are ignored, so that tidying up can end."""
    stopping = False

    def stop(number: int, _: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise SystemExit(128 + number)

    with ExitStack() as restore:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # Under nohup, a hang-up is meant to be ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                restore.callback(signal.signal, number, signal.signal(number, stop))
        yield


def interrupt_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C. So does SIGINT, which a shell has a background command ignore."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def summary_state(summary_id: str, *, stand_in: bool) -> Path:
    """A folder for each summary, so that many can run at once. Those long abandoned are removed."""
    try:
        home = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        summaries = home / "reviewchain" / ("stand-in-summaries" if stand_in else "summaries")
        summaries.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        # A service account often has no home.
        return Path(tempfile.mkdtemp(prefix="reviewchain-"))
    for log in summaries.glob("sum_*/redis/redis.log"):
        try:
            if time.time() - log.stat().st_mtime > _SUMMARY_KEPT_SECONDS:
                shutil.rmtree(log.parents[1])
        except OSError:
            continue  # Another summary is removing it.
    return summaries / summary_id


@contextmanager
def connected(state: Path | None = None) -> Iterator["Client"]:
    """`state` is a state folder, or an --out folder, whose real state comes before the stand-in's."""
    from reviewchain.client import Client
    from reviewchain.local.private_stack import PrivateStack, private_settings, run_state

    if state is None:
        with Client() as client:
            yield client
        return
    choices = (run_state(state, stand_in=False), run_state(state, stand_in=True), state)
    folder = next((choice for choice in choices if (choice / "redis" / "redis.conf").is_file()), None)
    if folder is None:
        message = f"{state} holds no state. Give --state the folder that `run` was given as --out."
        raise InputError(ErrorCode.UNREADABLE_FILE, message)
    with exiting_on_signals(), PrivateStack(folder, private_settings(calls_api=False), note) as stack:
        yield stack.client
