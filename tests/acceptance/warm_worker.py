"""Processes forked from one that has already loaded Celery and the SDK, which takes seconds.

No preloaded module reads a setting. The docs' shell commands, `up`, Compose and the wheel start cold.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewchain.local.worker_process import WorkerProcess

PRELOADED = [
    "anthropic.resources.messages",
    "celery.bin.celery",
    "celery.apps.worker",
    "celery.backends.redis",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    "genai_prices.data",
    "httpcore2",
    "pytest",
    "reviewchain.cli.app",
    "reviewchain.testing",
    "reviewchain.worker.engine.engine",
    "reviewchain.worker.jobs.review.logic",
    "reviewchain.worker.jobs.summary.summarising",
    "reviewchain.worker.runtime.startup",
]
FORK_SERVER = multiprocessing.get_context("forkserver")
FORK_SERVER.set_forkserver_preload(PRELOADED)

CELERY_MAIN = "from celery.__main__ import main; main()"
REVIEWCHAIN_MAIN = "from reviewchain.cli import main; main()"


def run_code(code, arguments, environment, stdout, stderr, cwd=None):
    os.setsid()
    threading.Thread(target=die_with_pytest, daemon=True).start()
    for number, path in ((1, stdout), (2, stderr)):
        with path.open("ab") as output:
            os.dup2(output.fileno(), number)
    os.chdir(cwd or ".")
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = arguments
    exec(code, {"__name__": "__main__"})


def die_with_pytest():
    multiprocessing.parent_process().join()
    os.killpg(0, signal.SIGKILL)


class Fork(FORK_SERVER.Process):
    """With the names that `Popen` has."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)


def run_warm(code, arguments, environment, timeout, cwd=None):
    """Like `subprocess.run` of `python -c CODE`, with `arguments` as its `sys.argv`."""
    arguments = list(map(os.fspath, arguments))
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        child = Fork(target=run_code, args=(code, arguments, environment, *outputs, cwd))
        child.start()
        child.join(timeout)
        if child.exitcode is None:
            os.killpg(child.pid, signal.SIGKILL)
            raise subprocess.TimeoutExpired(arguments, timeout)
        return subprocess.CompletedProcess(arguments, child.exitcode, *(path.read_text() for path in outputs))


class WarmWorker(WorkerProcess):
    def start(self):
        self.log.touch()
        self._log_start = self.log.stat().st_size
        arguments = self.command[self.command.index("celery") :]
        self._child = Fork(target=run_code, args=(CELERY_MAIN, arguments, self.env, self.log, self.log))
        self._child.start()
        # `kill` goes to its process group.
        with suppress(ProcessLookupError):
            while self.running and os.getpgid(self.pid) != self.pid:
                time.sleep(0.002)
