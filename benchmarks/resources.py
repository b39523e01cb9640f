"""CPU and memory of a worker, beside the plain chain's."""

import statistics
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.figure import Figure
from benchmarks.plain_rig import PlainRig
from benchmarks.rig import Rig, cpu_seconds, family, pss_megabytes, recurring_figures, running
from reviewchain.local.process import Process
from reviewchain.stand_in import Reply

WARM_UP = 16
POOLS = ("prefork", "threads")
# Quicker than any model, but slow enough that a worker reads each delta by itself
SECONDS_PER_DELTA = 0.003
OPEN_CALLS = 300
MOST_CPU_RATIO = 2.0
MOST_OPEN_CALLS_MB = 300


def cpu_and_child_memory() -> Iterator[Figure]:
    for pool in POOLS:
        with _side_by_side(pool) as workers:
            yield _cpu(f"{pool}, replies in bursts", workers, rounds=7, reviews=30)
            if pool == "prefork":
                mine, theirs = (max(map(pss_megabytes, family(worker)[1:])) for worker in workers.values())
                name = "Largest prefork child of 4 (PSS)"
                yield Figure(name, f"{mine:.0f} MB", f"plain chain {theirs:.0f} MB", "60 MB", mine <= 60)


def cpu_with_recurring_figures() -> Iterator[Figure]:
    with _side_by_side("prefork") as workers:
        for rig in workers:
            rig.more_evidence = recurring_figures()
        yield _cpu("prefork, the same few figures 300 times each", workers, rounds=7, reviews=15)


def cpu_by_delta() -> Iterator[Figure]:
    """With a read for each delta, as when a model is writing the reply."""
    for pool in POOLS:
        with _side_by_side(pool) as workers:
            for rig in workers:
                rig.stand_in.seconds_per_delta = SECONDS_PER_DELTA
            yield _cpu(f"{pool}, delta by delta", workers, rounds=5, reviews=12)


@contextmanager
def _side_by_side(pool: str) -> Iterator[dict[Rig, Process]]:
    """Our worker and then the plain chain's, both warm."""
    with running(Rig) as ours, running(PlainRig) as plain:
        workers: dict[Rig, Process] = {rig: rig.start_worker(pool, 4) for rig in (ours, plain)}
        for rig in workers:
            rig.finish(rig.submit(WARM_UP))
        yield workers


def _cpu(load: str, workers: dict[Rig, Process], *, rounds: int, reviews: int) -> Figure:
    milliseconds: dict[Rig, list[float]] = {rig: [] for rig in workers}
    # In turns, so that a busy spell of the machine falls on both.
    for _ in range(rounds):
        for rig, worker in workers.items():
            before = cpu_seconds(worker)
            rig.finish(rig.submit(reviews))
            milliseconds[rig].append((cpu_seconds(worker) - before) / reviews * 1000)
    mine, theirs = map(statistics.median, milliseconds.values())
    ratios = [a / b for a, b in zip(*milliseconds.values(), strict=True)]
    ratio = statistics.median(ratios)
    return Figure(
        f"Worker CPU per review, {load}",
        f"{mine:.0f} ms ({ratio:.2f} times; {min(ratios):.2f} to {max(ratios):.2f} in {rounds} rounds)",
        f"plain chain {theirs:.0f} ms",
        f"at most {MOST_CPU_RATIO} times",
        ratio <= MOST_CPU_RATIO,
    )


def open_calls() -> Iterator[Figure]:
    mine, theirs = _megabytes_with_open_calls(Rig), _megabytes_with_open_calls(PlainRig)
    name = f"{OPEN_CALLS} open calls in one threads worker (PSS)"
    target, met = f"{MOST_OPEN_CALLS_MB} MB", mine <= MOST_OPEN_CALLS_MB
    yield Figure(name, f"{mine:.0f} MB", f"plain chain {theirs:.0f} MB", target, met)


def _megabytes_with_open_calls(rig_class: type[Rig]) -> float:
    """The larger of two moments: every slot halfway through a structure reply, then a report reply."""
    with running(rig_class) as rig:
        holds = {"structure": threading.Event(), "report": threading.Event()}
        for step, hold in holds.items():
            rig.stand_in.script(step, *[Reply(hold=hold)] * OPEN_CALLS)
        worker = rig.start_worker("threads", OPEN_CALLS)
        ids = rig.submit(OPEN_CALLS)
        readings = []
        for step, hold in holds.items():
            _await_open_calls(rig, step)
            readings.append(pss_megabytes(family(worker)[0]))
            hold.set()
        rig.finish(ids)
        return max(readings)


def _await_open_calls(rig: Rig, step: str) -> None:
    rig.until(lambda: sum(r.output_tokens > 0 for r in rig.stand_in.requests(step=step)) == OPEN_CALLS)
