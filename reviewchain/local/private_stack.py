"""A Redis, and when needed a worker, that belong to one command and stop with it."""

import fcntl
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from reviewchain.local.process import Process
from reviewchain.local.worker_process import WorkerProcess, stand_in_variables
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from reviewchain.client import Client

# Retention is for a shared Redis; here it would make a finished review be paid for again. An empty
# variable would not override `.env`.
_KEEP_EVERYTHING = {"REVIEWCHAIN_RETENTION_DAYS": "36500"}
# Someone is watching, and no other worker has a better key.
_HOLD_MINUTES = 2


def private_settings(*, calls_api: bool) -> Settings:
    """The user's settings, without those that will not be used: these may even be malformed."""
    api = {} if calls_api else {"api_key": None, "custom_headers": None, "base_url": "http://127.0.0.1:1"}
    settings = load_settings(redis_url="redis://127.0.0.1:1", broker_url=None, result_backend=None, **api)
    if calls_api and not settings.api_key:
        raise SetupError(
            ErrorCode.MISCONFIGURED,
            "ANTHROPIC_API_KEY is not set. Set it in the environment or in .env, "
            "or add --stand-in to try reviewchain with no key and no model.",
        )
    return settings


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other commands out of it. The lock ends with our process, however it ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = f"Another reviewchain command is using {folder}. Wait for it to end, or stop it."
            raise SetupError(ErrorCode.STILL_RUNNING, message) from None
        yield


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """The first signal unwinds the stack. Later ones are ignored, so that they cannot cut that short."""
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


class PrivateStack:
    """Enter it on the main thread. The state in `folder` outlasts it; no process does.

    Ctrl-C, SIGTERM and SIGHUP raise `SystemExit`, with 128 plus the signal's number.
    """

    client: "Client"

    def __init__(self, folder: Path, settings: Settings, tell: Callable[[str], None]) -> None:
        self.folder = folder
        self._tell = tell
        self._settings = settings
        self._processes: list[Process] = []
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        # `render` and `check` need only the settings, and should not wait for Celery to load.
        from reviewchain.local.state_server import open_state

        with ExitStack() as exits:
            exits.enter_context(_exiting_on_signals())
            exits.enter_context(locked(self.folder))
            server, self.client = open_state(self.folder / "redis", self._settings, exits, self._tell)
            self._processes = [server]
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def start_worker(self, concurrency: int, stand_in_pace: float | None = None) -> None:
        """With a pace, in seconds for each reply, its calls go to a stand-in. Does not wait for it."""
        variables = _KEEP_EVERYTHING | {
            "REVIEWCHAIN_HOLD_MINUTES": str(min(self._settings.hold_minutes, _HOLD_MINUTES)),
            "REVIEWCHAIN_HOLD_ON_REFUSED_KEY": "false",
        }
        if stand_in_pace is not None:
            from reviewchain.stand_in import StandIn

            stand_in = self._exits.enter_context(StandIn(seconds_per_reply=stand_in_pace, keep_bodies=False))
            variables |= stand_in_variables(stand_in.url)
        url = self.client.control.store.url
        worker = WorkerProcess(url, self.folder / "worker.log", variables, concurrency=concurrency)
        # A gentle stop would wait minutes for an open call. Every reply that has arrived is saved.
        self._exits.callback(worker.kill)
        worker.start()
        self._processes.append(worker)

    def check_running(self) -> None:
        """Raises `SetupError`, with the end of its log, if Redis or the worker has died."""
        for process in self._processes:
            process.check_running()
