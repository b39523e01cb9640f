"""A coverage plugin, loaded in every measured process, that keeps the figures of killed workers.

Tests end their workers with SIGKILL, which leaves no time to save. Here `os.killpg` first sends a signal
that Celery does not use, and each Python process of the group saves its figures and kills itself.
"""

import os
import signal
import sys
import time
from contextlib import suppress

import coverage
import psutil

SAVE_AND_DIE = signal.SIGURG
# A frozen process cannot answer.
PATIENCE_SECONDS = 5

_killpg = os.killpg


def _save_and_die(*_: object) -> None:
    try:
        if measurement := coverage.Coverage.current():
            measurement.save()
    finally:
        os.kill(os.getpid(), signal.SIGKILL)


def _running_pythons(group: int) -> list[psutil.Process]:
    python = os.path.realpath(sys.executable)
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, ProcessLookupError):
            if os.getpgid(process.pid) == group and process.exe() == python:
                found.append(process)
    return found


def _save_then_killpg(group: int, number: int) -> None:
    if number == signal.SIGKILL and _running_pythons(group):
        _killpg(group, SAVE_AND_DIE)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while _running_pythons(group) and time.monotonic() < deadline:
            time.sleep(0.02)
    _killpg(group, number)


def coverage_init(*_: object) -> None:
    signal.signal(SAVE_AND_DIE, _save_and_die)
    os.killpg = _save_then_killpg
