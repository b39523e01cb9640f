"""Times pieces of work that are to be compared."""

import statistics
import time
from collections.abc import Callable, Sequence

# Time per unit of input may grow by this much and still count as linear.
LINEAR = 1.5


def median_milliseconds(
    works: Sequence[Callable[[], object]], rounds: int, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """Runs them in turns, so that a busy spell of the machine falls on all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            started = clock()
            work()
            taken.append((clock() - started) * 1000)
    return [statistics.median(taken) for taken in times]
