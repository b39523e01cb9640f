"""The harness of `reviewchain.testing`, with what the measurements ask of it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from reviewchain import JobStatus
from reviewchain.local.process import Process
from reviewchain.testing import Stack, example_request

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


def recurring_figures() -> list[dict[str, Any]]:
    """Invented passages that repeat figures of the examples, as a schedule of plots does."""
    rows = [f"Plot {n} has 2 cycle spaces, a 2.0 m footway and a 3.0 m track at 20 mph." for n in range(300)]
    metadata = {"source_file": "Schedule of Plots.pdf"}
    return [{"text": " ".join(rows[n : n + 20]), "metadata": metadata} for n in range(0, len(rows), 20)]


def family(worker: Process) -> list[psutil.Process]:
    parent = psutil.Process(worker.pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(worker: Process) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in family(worker))


def pss_megabytes(process: psutil.Process) -> float:
    """Where there is no PSS, as on macOS, the process's own pages."""
    memory = process.memory_full_info()
    return float(getattr(memory, "pss", memory.uss)) / 1e6


class Rig(Stack):
    more_evidence: Sequence[dict[str, Any]] = ()

    def request(self, number: int) -> dict[str, Any]:
        usual = example(number)
        return usual | {"evidence": [*usual["evidence"], *self.more_evidence]}

    def until(self, condition: Callable[[], bool]) -> None:
        """Gives up at once if the newest worker dies."""
        self.workers[-1].wait_until(condition, PATIENCE_SECONDS)

    def submit(self, count: int) -> list[str]:
        return [self.client.submit(self.request(number)) for number in range(count)]

    def finish(self, ids: Iterable[str]) -> list[JobStatus]:
        """Wait for these. A figure from reviews that went wrong would mean nothing."""
        statuses = [self.client.wait(review_id, PATIENCE_SECONDS) for review_id in ids]
        if wrong := [status for status in statuses if status.mode != "two_phase"]:
            raise RuntimeError(f"{len(wrong)} reviews went wrong, such as {wrong[0].failures}")
        return statuses


@contextmanager
def running(rig_class: type[Rig] = Rig, **stand_in_options: Any) -> Iterator[Rig]:
    with (
        TemporaryDirectory(prefix="reviewchain-bench-") as folder,
        closing(rig_class(Path(folder)).open(keep_bodies=False, **stand_in_options)) as rig,
    ):
        yield rig
