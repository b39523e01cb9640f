"""Running readers in child processes, so that a file that crashes, hangs or swells costs only itself.

`multiprocessing` will not do. Its spawned children import the caller's script again, which then needs a main
guard, and forking is unsafe from a thread and on macOS.
"""

import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar

import psutil

from reviewchain.documents.limits import MAX_READER_BYTES, MAX_SECONDS_A_PAGE
from reviewchain.documents.unread import Reason, Unreadable
from reviewchain.schemas.errors import ErrorCode, SetupError

T = TypeVar("T")
# Told the page that is being read, and the number of pages
OnPage = Callable[[int, int], None]

_WATCH_SECONDS = 0.1
_SILENCE: tuple[str, Any] = ("silent", None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Child:
    process: "subprocess.Popen[bytes]"
    connection: Connection
    is_ready: bool = False
    # The number of the task that it is working on, and when it last reported
    task: int = 0
    heard_at: float = 0.0
    watched_at: float = 0.0


class Children:
    """Processes that are started when they are needed, and end with the `with` block."""

    def __init__(self, *, most_bytes: int = MAX_READER_BYTES) -> None:
        self._most_bytes = most_bytes
        self._idle: list[_Child] = []
        self._busy: list[_Child] = []
        # A child that is killed cannot remove its own temporary files.
        self._scratch = TemporaryDirectory(prefix="reviewchain-", ignore_cleanup_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in (*self._idle, *self._busy):
            _end(child)
        self._scratch.cleanup()

    def end_all_but(self, count: int) -> None:
        """Frees the memory of processes that the next tasks will not use."""
        while len(self._idle) > count:
            _end(self._idle.pop())

    def run(
        self,
        tasks: Sequence[Callable[[OnPage], T]],
        *,
        at_once: int,
        on_page: Callable[[int, int, int], None] = lambda *_: None,
        seconds: float = MAX_SECONDS_A_PAGE,
    ) -> Iterator[tuple[int, T | Reason]]:
        """Each task's number with its result, or with why it has none, as they finish.

        Tasks are pickled. One that reports no page for `seconds` is given up. Raises a task's `SetupError`.
        """
        waiting = deque(enumerate(tasks))
        while waiting or self._busy:
            while waiting and len(self._busy) < at_once:
                self._busy.append(child := self._idle.pop() if self._idle else self._start())
                child.task, task = waiting.popleft()
                child.heard_at = time.monotonic()
                # A child that has died is found by its closed pipe, below.
                with suppress(OSError):
                    child.connection.send(task)
            ready = wait([child.connection for child in self._busy], _WATCH_SECONDS)
            for child in list(self._busy):
                kind, value = self._hear(child) if child.connection in ready else _SILENCE
                if kind == "page":
                    on_page(child.task, *value)
                if kind in ("page", "silent", "ready") and (fault := self._fault(child, seconds)):
                    kind, value = "lost", fault
                if kind == "setup":
                    raise SetupError(*value)
                if kind in ("done", "lost"):
                    self._busy.remove(child)
                    self._idle.append(child) if kind == "done" else _end(child)
                    yield child.task, value

    def _start(self) -> _Child:
        ours, theirs = Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({theirs.fileno()})"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": self._scratch.name},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # So that it can be ended together with any Tesseract that it has started
                start_new_session=True,
            )
        return _Child(process, ours)

    def _hear(self, child: _Child) -> tuple[str, Any]:
        try:
            kind, value = child.connection.recv()
        except (EOFError, OSError):
            if child.is_ready:
                return "lost", Reason.CRASHED
            message = (
                f"{sys.executable} could not be started to read the documents. Install reviewchain again."
            )
            raise SetupError(ErrorCode.MISCONFIGURED, message) from None
        child.is_ready, child.heard_at = True, time.monotonic()
        return kind, value

    def _fault(self, child: _Child, seconds: float) -> Reason | None:
        # Pages are reported hundreds of times a second, and asking for a process's memory is slow.
        if time.monotonic() - child.watched_at < _WATCH_SECONDS:
            return None
        child.watched_at = time.monotonic()
        with suppress(psutil.Error):
            if psutil.Process(child.process.pid).memory_info().rss > self._most_bytes:
                return Reason.SWELLED
        return Reason.STALLED if child.is_ready and time.monotonic() - child.heard_at > seconds else None


def _end(child: _Child) -> None:
    with child.process, child.connection, suppress(ProcessLookupError, PermissionError):
        os.killpg(child.process.pid, signal.SIGKILL)


def serve(descriptor: int) -> None:
    """A child's life."""
    connection = Connection(descriptor)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    connection.send(("ready", None))
    while True:
        task = connection.recv()
        try:
            connection.send(("done", task(lambda *page: connection.send(("page", page)))))
        except Unreadable as error:
            connection.send(("done", error.reason))
        except SetupError as error:
            connection.send(("setup", (error.code, error.message)))
        except MemoryError:
            connection.send(("lost", Reason.SWELLED))


def _end_with_parent() -> None:
    """Nothing is written to standard input, so it becomes readable only when the parent has gone."""
    select.select([sys.stdin], [], [])
    os.killpg(0, signal.SIGKILL)
