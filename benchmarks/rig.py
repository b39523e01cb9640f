"""A private Redis, the stand-in and workers, with what the measurements ask of them."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from reviewchain import Client, JobStatus
from reviewchain.local.process import Process
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import WorkerProcess, stand_in_variables
from reviewchain.stand_in import StandIn
from reviewchain.testing import example_request
from reviewchain.worker.settings import load_settings

ROOT = Path(__file__).resolve().parents[1]
COLOURS = ("red", "amber", "green")
PATIENCE_SECONDS = 600


def clear_environment() -> None:
    """Measure the defaults, and leave no way to reach a real API or store."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "REVIEWCHAIN_", "CELERY_", "CLAUDE_", "SUMMARY_", "REDIS_")):
            del os.environ[name]
    os.environ["REVIEWCHAIN_ENV_FILE"] = ""


# Reading the file must not count as part of a review's delay.
_example = cache(example_request)


def example(number: int) -> dict[str, Any]:
    """The three examples in turn, without an id."""
    return _example(COLOURS[number % len(COLOURS)]) | {"review_id": None}


def until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("a measurement did not finish")
        time.sleep(0.02)


def family(worker: Process) -> list[psutil.Process]:
    parent = psutil.Process(worker.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(worker: Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in family(worker))


def pss_megabytes(process: psutil.Process) -> float:
    """Where there is no PSS, as on macOS, the process's own pages."""
    memory = process.memory_full_info()
    return float(getattr(memory, "pss", memory.uss)) / 1e6


class Rig:
    def __init__(self, folder: Path, exits: ExitStack, stand_in: StandIn) -> None:
        self.folder = folder
        self.exits = exits
        self.redis = exits.enter_context(RedisServer(folder / "redis"))
        self.stand_in = exits.enter_context(stand_in)
        self.settings = load_settings(redis_url=self.redis.url)
        self.client = exits.enter_context(Client(settings=self.settings))
        self.workers: list[Process] = []

    def start_worker(self, pool: str, slots: int, **variables: str) -> Process:
        log = self.folder / f"worker-{len(self.workers)}.log"
        variables |= stand_in_variables(self.stand_in.url)
        worker = WorkerProcess(self.redis.url, log, variables, pool=pool, concurrency=slots)
        self.workers.append(worker)
        self.exits.callback(worker.kill)
        worker.start()
        worker.wait_ready()
        return worker

    def submit(self, count: int) -> list[str]:
        return [self.client.submit(example(number)) for number in range(count)]

    def finish(self, ids: Iterable[str]) -> list[JobStatus]:
        """Wait for these. A figure from reviews that went wrong would mean nothing."""
        statuses = [self.client.wait(review_id, PATIENCE_SECONDS) for review_id in ids]
        if wrong := [status for status in statuses if status.mode != "two_phase"]:
            raise RuntimeError(f"{len(wrong)} reviews went wrong, such as {wrong[0].failures}")
        return statuses


@contextmanager
def running(rig_class: type[Rig] = Rig, **stand_in_options: Any) -> Iterator[Rig]:
    with TemporaryDirectory(prefix="reviewchain-bench-") as folder, ExitStack() as exits:
        yield rig_class(Path(folder), exits, StandIn(keep_bodies=False, **stand_in_options))
