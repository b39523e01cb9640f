"""`celery worker` as a child process."""

import os
import sys
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

from reviewchain.local.process import Process
from reviewchain.worker.settings import REDIS_FIELDS, variable_name

APP = "reviewchain.worker.app"
# -P keeps the current folder, which may hold a `celery.py` or a `reviewchain/`, off the import path.
CELERY = [sys.executable, "-P", "-m", "celery", "--quiet", "-A", APP]


def child_environment(redis_url: str, variables: Mapping[str, str]) -> dict[str, str]:
    """Our own environment, with everything that names a Redis pointed at this one."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CELERY_")}
    urls = dict.fromkeys(map(variable_name, REDIS_FIELDS), redis_url)
    return inherited | urls | dict(variables)


def stand_in_variables(url: str) -> dict[str, str]:
    """Sends a worker's calls to the stand-in, without the real key or a proxy."""
    return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "stand-in-dummy-key", "no_proxy": "127.0.0.1"}


class WorkerProcess(Process):
    def __init__(
        self,
        redis_url: str,
        log: Path,
        variables: Mapping[str, str],
        *,
        app: str = APP,
        pool: str = "threads",
        concurrency: int = 4,
        options: Sequence[str] = (),
    ) -> None:
        command = [*CELERY[:-1], app, "worker", f"--pool={pool}", f"--concurrency={concurrency}"]
        # Mingling only waits a second for other workers' revocations, which we do not use.
        command += [
            f"--hostname=local-{uuid.uuid4().hex[:6]}@%h",
            "--without-mingle",
            "--without-gossip",
            *options,
        ]
        super().__init__("The worker", command, log, child_environment(redis_url, variables))

    def wait_ready(self) -> None:
        """Needs a log level of `info` or lower."""
        self.wait_until(lambda: '"worker_ready"' in self.output())
