"""A `celery worker` process forked from one that has already loaded the SDK, which takes seconds.

No preloaded module reads a setting. The tests of the docs, `up`, Compose and the wheel start cold workers.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from contextlib import suppress

from reviewchain.local.worker_process import WorkerProcess

FORK_SERVER = multiprocessing.get_context("forkserver")
FORK_SERVER.set_forkserver_preload(
    [
        "celery.bin.celery",
        "celery.apps.worker",
        "celery.backends.redis",
        "celery.concurrency.prefork",
        "celery.worker.consumer",
        "genai_prices.data",
        "httpcore2",
        "pytest",
        "reviewchain.worker.engine.engine",
        "reviewchain.worker.jobs.review.drafting",
        "reviewchain.worker.runtime.startup",
    ]
)


def run_celery(arguments, environment, log):
    from celery.__main__ import main

    os.setsid()
    threading.Thread(target=die_with_pytest, daemon=True).start()
    with log.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = arguments
    main()


def die_with_pytest():
    multiprocessing.parent_process().join()
    os.killpg(0, signal.SIGKILL)


class Fork(FORK_SERVER.Process):
    """With the names that `Popen` has."""

    def poll(self):
        return self.exitcode

    def wait(self, timeout=None):
        self.join(timeout)


class WarmWorker(WorkerProcess):
    def start(self):
        self.log.touch()
        self._log_start = self.log.stat().st_size
        arguments = self.command[self.command.index("celery") :]
        self._child = Fork(target=run_celery, args=(arguments, self.env, self.log))
        self._child.start()
        # `kill` goes to its process group.
        with suppress(ProcessLookupError):
            while self.running and os.getpgid(self.pid) != self.pid:
                time.sleep(0.002)
