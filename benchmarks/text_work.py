"""The figures that need no Redis: shaping a summary, merging a verdict, and `--help`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks import summary, verdict
from benchmarks.figure import Figure

# Time per unit of input may grow by this much and still count as linear.
LINEAR = 1.5


def summaries() -> Iterator[Figure]:
    for language, figures in summary.measure().items():
        milliseconds, growth = figures["ms_10k_words"], figures["growth"]
        yield Figure(
            f"Shaping a 10,000-word article, `{language}`",
            f"{milliseconds:.0f} ms",
            f"{growth:.2f} times that per word at 80,000",
            f"{summary.TARGET_MS} ms; linear",
            milliseconds < summary.TARGET_MS and growth < LINEAR,
        )


def verdicts() -> Iterator[Figure]:
    figures = verdict.measure()
    yield Figure(
        "A 10 KB verdict: parse, merge, peak memory",
        "{parse_ms} ms, {merge_ms} ms, {peak_mb} MB".format(**figures),
        f"{figures['growth']:.2f} times that per KB at 1 MB",
        "{parse_ms} ms, {merge_ms} ms, {peak_mb} MB; linear".format(**verdict.LIMITS),
        all(figures[name] < limit for name, limit in verdict.LIMITS.items()) and figures["growth"] < LINEAR,
    )


def help_screen() -> Iterator[Figure]:
    seconds = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "reviewchain", "--help"], check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    median = statistics.median(seconds)
    yield Figure("`reviewchain --help`", f"{median:.2f} s", "", "0.5 s", median < 0.5)
