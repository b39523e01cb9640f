"""`make chaos`: reviews go through workers while the API, the workers and Redis all fail in turn.

The seed fixes the sequence of faults and blows. Which review each one lands on still depends on timing.
"""

import argparse
import json
import random
import time
from collections import Counter
from typing import Any

from benchmarks.chaos_audit import AMBIGUOUS_RATING, audit
from benchmarks.chaos_blows import SERVER_ERRORS, Blows
from benchmarks.rig import Rig, clear_environment, running
from reviewchain.stand_in import Reply, Request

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
SETTINGS: dict[str, Any] = {
    "hold_minutes": 60,
    "lease_seconds": 4,
    "backoff_seconds": 0.1,
    **{f"{step}_timeout": 4 for step in ("structure", "report", "fallback")},
}


def run(reviews: int, seed: int, seconds: float, blow_every: float, most_blows: int) -> list[str]:
    """Returns each broken promise."""
    faults, chance = random.Random(seed), random.Random(seed + 1)
    unlucky: Counter[str | None] = Counter()

    def api_fault(request: Request) -> Reply | None:
        if faults.random() >= FAULT_RATE:
            return None
        unlucky[request.job] += 1
        return faults.choice(FAULTS)

    with running(seconds_per_reply=0.5, chaos=api_fault) as rig:
        blows = Blows(rig, outage_seconds=max(1, blow_every), **SETTINGS)
        ids = rig.submit(reviews)
        started = time.monotonic()
        choices = blows.by_name()
        dealt: Counter[str] = Counter()
        upcoming: list[str] = []
        next_blow = started + 1
        while _unfinished(rig) and time.monotonic() < started + seconds:
            if time.monotonic() > next_blow and dealt.total() < most_blows:
                upcoming = upcoming or chance.sample(list(choices), len(choices))
                name = upcoming.pop()
                # The audit excuses server errors only in a hold, which takes several waiting reviews.
                if name != SERVER_ERRORS or len(rig.client.list("queued", 10)) == 10:
                    dealt[name] += 1
                    choices[name]()
                next_blow = time.monotonic() + blow_every * chance.uniform(0.5, 1.5)
            time.sleep(0.2)

        print(f"Seed {seed}: {reviews} reviews in {time.monotonic() - started:.0f} s, with {dict(dealt)}")
        return audit(rig, ids, unlucky, blows.open_at_a_stop)


def _unfinished(rig: Rig) -> bool:
    return bool(rig.client.list("queued", 1) or rig.client.list("processing", 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=2400, help="give up after this long")
    parser.add_argument("--blow-every", type=float, default=6, help="mean seconds between blows")
    parser.add_argument("--most-blows", type=int, default=60)
    clear_environment()
    broken = run(**vars(parser.parse_args()))
    print(
        "\n".join(broken) or "Every review ended. None is lost, inconsistent, over budget or paid for twice."
    )
    return 1 if broken else 0


if __name__ == "__main__":
    raise SystemExit(main())
