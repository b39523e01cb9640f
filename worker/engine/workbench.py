"""The few threads that parse evidence.

The allocator keeps about 170 KB for each thread that has ever done so, and a worker may have 300.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from reviewchain.worker.engine.limits import under_time_limits

T = TypeVar("T")

# Parsing holds the interpreter lock, so more would be no faster. With one, a huge request would block all.
_threads = ThreadPoolExecutor(3, thread_name_prefix="job-logic")


def on_workbench(work: Callable[..., T], *arguments: object) -> T:
    # A prefork child has one task, and its soft time limit must reach the work.
    if under_time_limits():
        return work(*arguments)
    try:
        done = _threads.submit(copy_context().run, work, *arguments)
    except RuntimeError:
        # The interpreter has begun to exit, as after a second Ctrl-C. A reply in hand must still be read.
        return work(*arguments)
    return done.result()
