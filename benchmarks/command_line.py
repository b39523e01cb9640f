"""How soon the command line answers."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.figure import Figure
from benchmarks.timing import median_milliseconds


def help_screen() -> Iterator[Figure]:
    command = [sys.executable, "-m", "reviewchain", "--help"]
    ask = partial(subprocess.run, command, check=True, capture_output=True)
    (milliseconds,) = median_milliseconds([ask], rounds=7)
    yield Figure("`reviewchain --help`", f"{milliseconds:.0f} ms", "", "500 ms", milliseconds < 500)
