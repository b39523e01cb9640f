"""A child process that does not outlive us."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from reviewchain.schemas.errors import ErrorCode, SetupError

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def _die_with_parent() -> None:
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


class Process:
    """Has a session of its own, so Ctrl-C reaches only us and we choose the order of stopping.

    On Linux it is killed when the thread that started it ends, even by `kill -9`.
    """

    def __init__(
        self, name: str, command: Sequence[str], log: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self.name = name
        self.command = list(command)
        # The file to run, if not the command's first word
        self.executable: str | None = None
        self.log = log
        self.env = env
        self._child: subprocess.Popen[bytes] | None = None
        self._log_start = 0

    @property
    def pid(self) -> int:
        if self._child is None:
            raise ProcessLookupError(f"{self.name} has not been started")
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self) -> None:
        with self.log.open("ab") as output:
            self._log_start = output.tell()
            self._child = subprocess.Popen(
                self.command,
                executable=self.executable,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=self.env,
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )

    def output(self) -> str:
        """What it has written to its log since it last started."""
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    def check_running(self) -> None:
        if not self.running:
            last_words = self.output().strip().splitlines()[-8:]
            message = f"{self.name} has stopped. Its log is {self.log}, and ends:"
            raise SetupError(ErrorCode.MISCONFIGURED, message, last_words)

    def wait_until(self, ready: Callable[[], bool], seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            self.check_running()
            if time.monotonic() > deadline:
                raise SetupError(ErrorCode.MISCONFIGURED, f"{self.name} was not ready after {seconds:g} s.")
            time.sleep(0.02)

    def stop(self, grace: float = 10) -> None:
        """SIGTERM; then, after `grace` seconds or a Ctrl-C, `kill`."""
        try:
            if self._child and self.running:
                self._child.terminate()
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(grace)
        finally:
            self.kill()

    def kill(self) -> None:
        """SIGKILL for it and its children."""
        if self._child:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            self._child.wait()
            self._child = None

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
