"""CPU and memory of a worker, beside the plain chain's."""

import statistics
import threading
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.plain_rig import PlainRig
from benchmarks.rig import Rig, cpu_seconds, family, pss_megabytes, running
from reviewchain.stand_in import Reply

WARM_UP = 16
ROUNDS = 7
REVIEWS_PER_ROUND = 30
OPEN_CALLS = 300
MOST_CPU_RATIO = 1.5
MOST_OPEN_CALLS_MB = 300


def cpu_and_child_memory() -> Iterator[Figure]:
    for pool in ("prefork", "threads"):
        with running(Rig) as ours, running(PlainRig) as plain:
            workers = {rig: rig.start_worker(pool, 4) for rig in (ours, plain)}
            milliseconds: dict[Rig, list[float]] = {ours: [], plain: []}
            for rig in workers:
                rig.finish(rig.submit(WARM_UP))
            # In turns, so that a busy spell of the machine falls on both.
            for _ in range(ROUNDS):
                for rig, worker in workers.items():
                    before = cpu_seconds(worker)
                    rig.finish(rig.submit(REVIEWS_PER_ROUND))
                    milliseconds[rig].append((cpu_seconds(worker) - before) / REVIEWS_PER_ROUND * 1000)
            mine, theirs = map(statistics.median, milliseconds.values())
            ratios = [a / b for a, b in zip(*milliseconds.values(), strict=True)]
            ratio = statistics.median(ratios)
            spread = f"{min(ratios):.2f} to {max(ratios):.2f} in {ROUNDS} rounds"
            yield Figure(
                f"Worker CPU per review, {pool}",
                f"{mine:.0f} ms ({ratio:.2f} times; {spread})",
                f"plain chain {theirs:.0f} ms",
                f"at most {MOST_CPU_RATIO} times",
                ratio <= MOST_CPU_RATIO,
            )
            if pool == "prefork":
                mine, theirs = (max(map(pss_megabytes, family(worker)[1:])) for worker in workers.values())
                name = "Largest prefork child of 4 (PSS)"
                yield Figure(name, f"{mine:.0f} MB", f"plain chain {theirs:.0f} MB", "60 MB", mine <= 60)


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
