"""The verdict merge's time and memory, and how its time grows with the input."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from typing import Any

from reviewchain.worker.verdict import merge_verdict
from reviewchain.worker.verdict.reading import read_verdict

LIMITS = {"parse_ms": 100, "merge_ms": 50, "peak_mb": 10}
SIZES_KB = (10, 100, 1000)

_REASON = "It keeps the worker's memory flat, costs one more read on a cold start, and is easy to undo later."


def pair(verdict_bytes: int) -> tuple[str, str]:
    """A draft and an approval at least this large, with answers and suggestions in proportion."""
    questions: list[str] = []
    sections: list[str] = []
    answers: list[str] = []
    suggestions: list[str] = []
    size = 0
    while size < verdict_bytes:
        n = len(questions) + 1
        question = f"Should store{n} keep index{n} in memory (given the limit on each host)?"
        quoted = question if n % 2 else f"Should store{n} keep index{n} in memory?"
        questions.append(f"- [ ] {question}")
        sections.append(
            f"## {n // 100 + 2}.{n % 100} Store\n\n{_REASON} {_REASON}\n\n- [ ] Tested\n\n```\nf()\n```"
        )
        answers.append(f"- [x] ~~{quoted}~~ **RESOLVED: No, read it from disk.** {_REASON}")
        place = f"in Section {n // 100 + 2}.{n % 100}" if n % 2 else "somewhere"
        suggestions.append(f"- **Store {n}:** Say {place} why the index is on disk. {_REASON}")
        size += len(answers[-1]) + len(suggestions[-1]) + 2
    draft = ["# Design", "## 1. Open Questions", "\n".join(questions), *sections, "## Appendix: Review Log\n"]
    verdict = ["## Open Questions Resolved", *answers, "## Tier 3: SUGGESTIONS", *suggestions]
    return "\n\n".join(draft), "\n".join([*verdict, "## Verdict", "[x] **APPROVED**", "[ ] **REVISE**"])


def _median_ms(work: Callable[[], object], runs: int) -> float:
    """CPU time, which other work on the machine disturbs least."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return round(1000 * statistics.median(times), 1)


def _merge_ms(kilobytes: int) -> float:
    draft, verdict = pair(1000 * kilobytes)
    if not merge_verdict(draft, verdict).valid:
        raise RuntimeError("The merge left questions open, so its time would mean nothing")
    return _median_ms(lambda: merge_verdict(draft, verdict), runs=max(3, 200 // kilobytes))


def measure() -> dict[str, Any]:
    """`merge_ms` includes the parse. `growth` is the largest size's time per KB over the smallest's."""
    times = {kilobytes: _merge_ms(kilobytes) for kilobytes in SIZES_KB}
    smallest, largest = SIZES_KB[0], SIZES_KB[-1]
    draft, verdict = pair(1000 * smallest)
    tracemalloc.start()
    merge_verdict(draft, verdict)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {
        "parse_ms": _median_ms(lambda: read_verdict(verdict), runs=20),
        "merge_ms": times[smallest],
        "peak_mb": round(peak / 1e6, 2),
        "merge_ms_by_kb": times,
        "growth": round(times[largest] / largest / (times[smallest] / smallest), 2),
    }


def main() -> None:
    figures = measure()
    for name, limit in LIMITS.items():
        print(f"10 KB verdict, {name}: {figures[name]} (limit {limit})")
    for kilobytes, milliseconds in figures["merge_ms_by_kb"].items():
        print(f"{kilobytes:>5} KB: {milliseconds:>7} ms, {milliseconds / kilobytes:.2f} ms per KB")
    print(f"Growth in time per KB: {figures['growth']} (1 is linear)")


if __name__ == "__main__":
    main()
