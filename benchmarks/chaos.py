"""`make chaos`: reviews go through two workers while the API fails, workers are killed and Redis restarts.

The seed fixes the sequence of faults and blows. Which review each one lands on still depends on timing.
"""

import argparse
import json
import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from benchmarks.chaos_audit import AMBIGUOUS_RATING, audit
from benchmarks.rig import Rig, clear_environment, running
from reviewchain.stand_in import Reply

FAULT_RATE = 0.2
FAULTS = (
    Reply.http_error(429, retry_after=0.2),
    Reply.http_error(529),
    Reply.http_error(500),
    Reply.http_error(400),
    Reply.stream_error(),
    Reply.dropped(),
    Reply.ended_early(),
    Reply.empty_stream(),
    Reply.no_answer(),
    Reply.stalled(),
    Reply.endless(),
    Reply.cut_off(),
    Reply.refusal(),
    Reply(json.dumps({"overall_rating": AMBIGUOUS_RATING})),
)
# Waits are scaled down, so that the run takes minutes. Counts and token budgets are the defaults.
SHORT_WAITS: dict[str, Any] = {
    "lease_seconds": 4,
    "backoff_seconds": 0.1,
    **{f"{step}_timeout": 4 for step in ("structure", "report", "fallback")},
}
SLOTS = {"prefork": 4, "threads": 8}


def blows(rig: Rig) -> dict[str, Callable[[], None]]:
    def kill_worker(index: int) -> None:
        rig.workers[index].kill()
        rig.workers[index].start()

    def restart_redis(stop: Callable[[], None]) -> None:
        stop()
        time.sleep(1.5)
        rig.server.start()

    return {
        "kill -9 of the prefork worker": lambda: kill_worker(0),
        "kill -9 of the threads worker": lambda: kill_worker(1),
        "kill -9 of Redis": lambda: restart_redis(rig.server.kill),
        "restart of Redis": lambda: restart_redis(rig.server.stop),
    }


def run(reviews: int, seed: int, seconds: float, blow_every: float, most_blows: int) -> list[str]:
    """Returns each broken promise."""
    faults, chance = random.Random(seed), random.Random(seed + 1)

    def api_fault(_: object) -> Reply | None:
        return faults.choice(FAULTS) if faults.random() < FAULT_RATE else None

    with running(seconds_per_reply=0.5, chaos=api_fault) as rig:
        for pool, slots in SLOTS.items():
            rig.start_worker(pool, slots, **SHORT_WAITS)
        ids = rig.submit(reviews)
        started = time.monotonic()
        choices = blows(rig)
        dealt: Counter[str] = Counter()
        upcoming: list[str] = []
        next_blow = started + 1
        while _unfinished(rig) and time.monotonic() < started + seconds:
            if time.monotonic() > next_blow and dealt.total() < most_blows:
                upcoming = upcoming or chance.sample(list(choices), len(choices))
                dealt[name := upcoming.pop()] += 1
                choices[name]()
                next_blow = time.monotonic() + blow_every * chance.uniform(0.5, 1.5)
            time.sleep(0.2)

        print(f"Seed {seed}: {reviews} reviews in {time.monotonic() - started:.0f} s, with {dict(dealt)}")
        return audit(rig, ids)


def _unfinished(rig: Rig) -> bool:
    return bool(rig.client.list("queued", 1) or rig.client.list("processing", 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=900, help="give up after this long")
    parser.add_argument("--blow-every", type=float, default=6, help="mean seconds between kills and restarts")
    parser.add_argument("--most-blows", type=int, default=60)
    clear_environment()
    broken = run(**vars(parser.parse_args()))
    print(
        "\n".join(broken) or "Every review ended. None is lost, inconsistent, over budget or paid for twice."
    )
    return 1 if broken else 0


if __name__ == "__main__":
    raise SystemExit(main())
