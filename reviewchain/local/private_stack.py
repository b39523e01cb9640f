"""A Redis, and when needed a worker, that belong to one command and stop with it."""

import errno
import fcntl
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from reviewchain.local.process import Process
from reviewchain.local.worker_process import WorkerProcess, stand_in_variables
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.schemas.job import Job
from reviewchain.schemas.status import JobStatus
from reviewchain.worker.settings import Settings, load_settings

if TYPE_CHECKING:
    from reviewchain.client import Client
    from reviewchain.local.following import OnProgress
    from reviewchain.report.renderer import Renderer
    from reviewchain.workspace.saved_review import SavedReview

T = TypeVar("T")

# Retention is for a shared Redis; here it would make a finished review be paid for again. An empty
# variable would not override `.env`.
_KEEP_EVERYTHING = {"REVIEWCHAIN_RETENTION_DAYS": "36500"}
# Someone is watching, and no other worker has a better key.
_HOLD_MINUTES = 2
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_ROOM_LOOK_SECONDS = 0.5
RUN_AGAIN = "Run the same command again to go on: saved replies are not paid for twice."


def private_settings(*, calls_api: bool, needs_key: bool = True) -> Settings:
    """The user's settings, without those that will not be used: these may even be malformed."""
    api = {} if calls_api else {"api_key": None, "custom_headers": None, "base_url": "http://127.0.0.1:1"}
    settings = load_settings(redis_url="redis://127.0.0.1:1", broker_url=None, result_backend=None, **api)
    if calls_api and needs_key and not settings.api_key:
        raise SetupError(
            ErrorCode.MISCONFIGURED,
            "ANTHROPIC_API_KEY is not set. Set it in the environment or in .env, "
            "or add --stand-in to try reviewchain with no key and no model.",
        )
    return settings


def checked_renderer(settings: Settings) -> "Renderer":
    from reviewchain.report.renderer import Renderer

    renderer = Renderer(
        settings.template_dir,
        settings.title,
        settings.group,
        settings.signature,
        settings.response_characters,
    )
    renderer.check_templates()
    return renderer


def open_review(path: str | Path, sender: Mapping[str, str] | None = None) -> "SavedReview":
    """With the user's templates. Away from their `.env`, the reports keep the sender that they name."""
    from reviewchain.workspace.review_files import ReviewFiles
    from reviewchain.workspace.saved_review import SavedReview

    settings = private_settings(calls_api=False)
    if Path(path).is_file():
        names = {"group", "signature", "response_characters"} - settings.model_fields_set
        kept = ReviewFiles(Path(path)).receipt().model_dump(include=names, exclude_none=True)
        settings = settings.model_copy(update=kept)
    return SavedReview(path, checked_renderer(settings.model_copy(update=sender)))


def run_state(out: Path, *, stand_in: bool) -> Path:
    from reviewchain.workspace.review_files import STATE

    return out / STATE / ("stand-in" if stand_in else "real")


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


class PrivateStack:
    """Enter and use it on one thread. The state in `folder` outlasts it; no process does."""

    client: "Client"

    def __init__(self, folder: Path, settings: Settings, tell: Callable[[str], None]) -> None:
        self.folder = folder
        self._tell = tell
        self._settings = settings
        self.processes: list[Process] = []
        self._exits = ExitStack()
        self._cancelled = threading.Event()
        self._is_full = False

    def __enter__(self) -> Self:
        # `render` and `check` need only the settings, and should not wait for Celery to load.
        from reviewchain.local.state_server import open_state

        with ExitStack() as exits:
            exits.enter_context(locked(self.folder))
            server, self.client = open_state(self.folder / "redis", self._settings, exits, self._tell)
            self.processes = [server]
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def take_up(self, job: Job, *, improve: bool) -> None:
        """Queues a job again from where an earlier command left it. Call it before `finish`."""
        control = self.client.control
        if job.step:
            self._tell(f"{job.id}: resuming at the {job.step} step.")
            control.resume(job.id)
        elif job.status != "completed" or (improve and job.degraded):
            self._tell(f"{job.id}: trying again from the {control.replay(job.id)} step.")
        else:
            self._tell(f"{job.id}: already completed, so no call is made.")

    def abandon(self, job_id: str) -> None:
        """Cancels a job whose worker is gone, and closes any call that it left open."""
        self.client.control.cancel(job_id)
        self.client.control.resume(job_id)

    def cancel(self) -> None:
        """From any thread. `finish` then stops the worker, and ends the unfinished jobs as cancelled."""
        self._cancelled.set()

    def finish(
        self,
        ids: Sequence[str],
        on_progress: "OnProgress",
        *,
        concurrency: int,
        stand_in_pace: float | None,
        on_end: Callable[[JobStatus], None] = lambda _: None,
    ) -> list[JobStatus]:
        """The jobs as they ended. Raises `SetupError`, with the end of its log, if a process dies."""
        from reviewchain.local.following import follow

        def watch() -> None:
            if self._cancelled.is_set():
                for worker in self.processes[1:]:
                    worker.kill()
                for job_id in ids:
                    self.abandon(job_id)
                return
            for process in self.processes:
                process.check_running()
            # A Redis that does not answer is for `follow` to wait for.
            with suppress(SetupError):
                self._tell_of_room(self.client.control.store.disk_refusal())

        statuses = [self.client.status(job_id) for job_id in ids]
        if all(status.ended for status in statuses):
            for status in statuses:
                on_end(status)
            return statuses
        try:
            self._tell(f"Starting a worker. Its log is {self.folder / 'worker.log'}")
            self._start_worker(concurrency, stand_in_pace)
            return follow(self.client, ids, on_progress, on_end=on_end, between_looks=watch)
        except BaseException:
            self._tell(f"Stopped. {RUN_AGAIN}")
            raise

    def with_room(self, write: Callable[[], T]) -> T:
        """Waits while `write` finds the disk full. Stopping would break off the calls of other jobs."""
        while True:
            try:
                return write()
            except SetupError as error:
                cause = error.__cause__
                if not (isinstance(cause, OSError) and cause.errno in _NO_ROOM):
                    raise
                self._tell_of_room(cause.strerror)
                if self._cancelled.wait(_ROOM_LOOK_SECONDS):
                    raise

    def _tell_of_room(self, refusal: str | None) -> None:
        if refusal and not self._is_full:
            self._tell(
                f"The disk is full, or cannot be written to, at {self.folder} ({refusal}). Free some space, "
                "and the work goes on. Leave this running: a reply that has arrived is kept until then."
            )
        elif self._is_full and not refusal:
            self._tell("There is room on the disk again.")
        self._is_full = bool(refusal)

    def _start_worker(self, concurrency: int, stand_in_pace: float | None) -> None:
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
        self.processes.append(worker)
