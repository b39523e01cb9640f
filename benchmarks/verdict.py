"""The verdict merge's time and memory, and how its time grows with the input."""

import time
import tracemalloc
from collections.abc import Iterator

from benchmarks.figure import Figure
from benchmarks.timing import LINEAR, median_milliseconds
from reviewchain.verdict import merge_verdict
from reviewchain.verdict.reading import read_verdict

USUAL_BYTES = 10_000
LARGER = 100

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


def verdicts() -> Iterator[Figure]:
    usual, large = pair(USUAL_BYTES), pair(USUAL_BYTES * LARGER)
    if not (merge_verdict(*usual).valid and merge_verdict(*large).valid):
        raise RuntimeError("The merge left questions open, so its time would mean nothing")
    works = [lambda: read_verdict(usual[1]), lambda: merge_verdict(*usual), lambda: merge_verdict(*large)]
    read, both, large_both = median_milliseconds(works, rounds=9, clock=time.process_time)
    growth = large_both / both / LARGER
    tracemalloc.start()
    merge_verdict(*usual)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()

    yield Figure("Reading a 10 KB verdict", f"{read:.0f} ms", "", "100 ms", read < 100)
    merge = both - read
    beside = f"with the reading {both:.0f} ms; {growth:.2f} times that per KB at 1 MB"
    yield Figure("Merging it", f"{merge:.0f} ms", beside, "50 ms; linear", merge < 50 and growth < LINEAR)
    yield Figure("Peak memory of both", f"{peak:.1f} MB", "", "10 MB", peak < 10)
