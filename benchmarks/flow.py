"""How reviews move through workers: delay, backlog, scaling out and recovery."""

import itertools
import statistics
import time
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.rig import running
from reviewchain.stand_in import Reply

BACKLOG = 1_000
SLOTS = 4


def delay() -> Iterator[Figure]:
    with running(seconds_per_reply=0.2) as rig:
        rig.start_worker("prefork", SLOTS)
        rig.finish(rig.submit(16))
        added, own = [], []
        for _ in range(30):
            started = time.perf_counter()
            (status,) = rig.finish(rig.submit(1))
            total = time.perf_counter() - started
            own.append(sum((r.ended_at or 0) - r.received_at for r in rig.stand_in.requests(job=status.id)))
            added.append(total - own[-1])
    median = statistics.median(added) * 1000
    beside = f"stand-in's own {statistics.median(own) * 1000:.0f} ms"
    yield Figure("Added delay, `submit` to `wait`", f"median {median:.0f} ms", beside, "200 ms", median < 200)


def backlog() -> Iterator[Figure]:
    with running() as rig:
        ids = rig.submit(BACKLOG)
        rig.start_worker("prefork", SLOTS)
        statuses = rig.finish(ids)
    changes = sorted([(s.started_at, 1) for s in statuses] + [(s.completed_at, -1) for s in statuses])
    most = max(itertools.accumulate(step for _, step in changes))
    name = f"Begun but unfinished, backlog of {BACKLOG:,}"
    yield Figure(name, f"at most {most}", f"{SLOTS} slots", f"{3 * SLOTS}", most <= 3 * SLOTS)


def two_workers() -> Iterator[Figure]:
    rates = []
    with running(seconds_per_reply=1) as rig:
        for workers in (1, 2):
            rig.start_worker("threads", SLOTS)
            rig.finish(rig.submit(workers * SLOTS))
            started = time.perf_counter()
            count = len(rig.finish(rig.submit(10 * workers * SLOTS)))
            rates.append(count / (time.perf_counter() - started))
    one, two = rates
    ours = f"{two:.2f} a second ({two / one:.2f} times)"
    yield Figure("Reviews from two workers", ours, f"one worker {one:.2f}", "1.8 times", two / one >= 1.8)


def recovery() -> Iterator[Figure]:
    with running() as rig:
        rig.stand_in.script("report", *[Reply.endless()] * SLOTS)
        victim = rig.start_worker("prefork", SLOTS)
        ids = rig.submit(SLOTS)
        rig.until(lambda: len(rig.stand_in.requests(step="report")) == SLOTS)
        rig.start_worker("prefork", SLOTS)
        victim.kill()
        killed = time.perf_counter()
        rig.finish(ids)
        seconds = time.perf_counter() - killed
    yield Figure("`kill -9` to finished, default settings", f"{seconds:.0f} s", "", "60 s", seconds < 60)
