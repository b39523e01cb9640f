"""What ten times the evidence and 10,000 stored reviews cost."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.figure import Figure
from benchmarks.findings import EXAMPLES, honest_review
from benchmarks.rig import Rig, cpu_seconds, example, running
from benchmarks.timing import median_milliseconds
from reviewchain.review.checks import findings_of
from reviewchain.schemas.job import Job
from reviewchain.worker.engine.recovery import Recovery
from reviewchain.worker.store import Result, Transaction

FEW, MANY = 100, 10_000
# Sub-millisecond timings on a shared machine vary by about this much.
NOISE = 1.3


def evidence() -> Iterator[Figure]:
    milliseconds = []
    with running() as rig:
        worker = rig.start_worker("threads", 4)
        rig.finish(rig.submit(8))
        for times in (1, 10):
            before = cpu_seconds(worker)
            ids = [rig.client.submit(_with_more_evidence(example(number), times)) for number in range(30)]
            rig.finish(ids)
            milliseconds.append((cpu_seconds(worker) - before) / len(ids) * 1000)
    usual, large = milliseconds
    ours = f"{large:.0f} ms ({large / usual:.1f} times)"
    yield Figure(
        "CPU with ten times the evidence", ours, f"usual {usual:.0f} ms", "10 times", large <= 10 * usual
    )


def checks() -> Iterator[Figure]:
    """All the checks of one review, in this process. It names no source, so all the evidence is read."""
    review, usual_evidence = honest_review(EXAMPLES / "replies" / "amber")
    review.sources = []
    extracts = usual_evidence.extracts
    copies = [replace(each, text=f"Copy {n}. {each.text}") for n in range(1, 10) for each in extracts]
    works = [
        partial(findings_of, review, each)
        for each in (usual_evidence, replace(usual_evidence, extracts=extracts + copies))
    ]
    usual, large = median_milliseconds(works, rounds=9, clock=time.process_time)
    ours = f"{large:.0f} ms ({large / usual:.1f} times)"
    yield Figure(
        "The checks' CPU with ten times the evidence",
        ours,
        f"usual {usual:.0f} ms",
        "10 times",
        large <= 10 * usual,
    )


def _with_more_evidence(request: dict[str, Any], times: int) -> dict[str, Any]:
    # Numbered, or the copies would be sent only once.
    copies = [c | {"text": f"Copy {n}. {c['text']}"} for n in range(1, times) for c in request["evidence"]]
    return request | {"evidence": request["evidence"] + copies}


def stored_reviews() -> Iterator[Figure]:
    with running() as few, running() as many:
        operations = [_fill(few, FEW), _fill(many, MANY)]
        for name in operations[0]:
            small, large = median_milliseconds([each[name] for each in operations], rounds=200)
            beside = f"{FEW} stored {small:.2f} ms"
            yield Figure(
                f"{name}, {MANY:,} stored", f"{large:.2f} ms", beside, "no slower", large <= NOISE * small
            )


def _fill(rig: Rig, count: int) -> dict[str, Callable[[], object]]:
    """Stores copies of one real review, and gives the operations to time."""
    worker = rig.start_worker("threads", 1)
    (status,) = rig.finish(rig.submit(1))
    worker.kill()
    control = rig.client.control
    copy = partial(_store_copy, control.job(status.id), rig.client.result(status.id))
    for number in range(count):
        control.store.change(f"stored_{number}", copy)
    return {
        "`status`": lambda: rig.client.status(status.id),
        "`list`": rig.client.list,
        "Recovery sweep": Recovery(rig.settings, control).sweep,
        "`submit`": lambda: rig.submit(1),
    }


def _store_copy(job: Job, result: Result, change: Transaction) -> None:
    change.found = job.model_copy(update={"id": change.job_id, "created_at": change.now})
    change.result = result
