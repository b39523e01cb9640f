"""What stop signals do to calls in hand, which are being paid for."""

import os
import signal
import sys
import threading
from typing import Any

_STILL_SAVING = b"\nworker: Open calls are finished and saved first. Ctrl+C once more abandons them.\n"


def obey_only_the_parents_sigterm(**_: Any) -> None:
    """In a new prefork child. systemd signals every process, and the parent then lets its children finish.

    The parent's own SIGTERM, for a hard limit or a cold shutdown, must still end the child.
    """
    if sys.platform == "linux":
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        threading.Thread(target=_await_parents_sigterm, name="sigterm", daemon=True).start()


def _await_parents_sigterm() -> None:
    # Every other signal, such as the soft limit's, has to interrupt the main thread.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    while signal.sigwaitinfo({signal.SIGTERM}).si_pid != os.getppid():
        continue
    # The child has the same handler for both.
    os.kill(os.getpid(), signal.SIGHUP)


def keep_calls_through_a_second_ctrl_c(**_: Any) -> None:
    """Once a `threads` worker is stopping. Celery would try to cancel the threads, and crash."""
    signal.signal(signal.SIGINT, _warn_of_the_next)


def _warn_of_the_next(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.write(2, _STILL_SAVING)
