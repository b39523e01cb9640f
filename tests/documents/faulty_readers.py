"""Tasks for a child process, which must be able to import them."""

import os
import signal
import time


def works(on_page):
    on_page(1, 1)
    return "read"


def dies(_):
    os.kill(os.getpid(), signal.SIGKILL)


def raises(_):
    raise ValueError


def swells(_):
    held = b"x" * 2**27
    time.sleep(60)
    return len(held)


def hangs(_):
    time.sleep(60)
