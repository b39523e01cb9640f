"""`make bench`: prints the table of docs/performance.md. Name measures to run only those."""

import argparse
import os
import platform
from collections.abc import Callable, Iterator

from benchmarks import command_line, desk, findings, flow, gather, growth, resources, summary, tokens, verdict
from benchmarks.figure import HEADER, Figure
from benchmarks.rig import clear_environment

MEASURES: dict[str, Callable[[], Iterator[Figure]]] = {
    "cpu": resources.cpu_and_child_memory,
    "cpu-recurring": resources.cpu_with_recurring_figures,
    "cpu-by-delta": resources.cpu_by_delta,
    "open-calls": resources.open_calls,
    "delay": flow.delay,
    "backlog": flow.backlog,
    "two-workers": flow.two_workers,
    "recovery": flow.recovery,
    "evidence": growth.evidence,
    "checks": growth.checks,
    "stored": growth.stored_reviews,
    "tokens": tokens.tokens,
    "findings": findings.findings,
    "summary": summary.summaries,
    "verdict": verdict.verdicts,
    "gather-recall": gather.recall,
    "gather-cost": gather.large_folder,
    "desk": desk.desk,
    "help": command_line.help_screen,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    names = parser.parse_args().measures or list(MEASURES)
    if unknown := set(names) - set(MEASURES):
        parser.error(f"unknown measure {min(unknown)}; choose from {', '.join(MEASURES)}")

    clear_environment()
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}"
    print(f"{machine}, Python {platform.python_version()}\n")
    print(HEADER)
    missed = 0
    for name in names:
        for figure in MEASURES[name]():
            print(figure.row(), flush=True)
            missed += not figure.met
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
