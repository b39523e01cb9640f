"""What stop signals do to calls in hand, which are being paid for."""

import os
import signal
import sys
import threading
from typing import Any

_STILL_SAVING = b"\nworker: Open calls are finished and saved first. Ctrl+C once more abandons them.\n"
_IMPATIENT_SIGNALS = (signal.SIGINT, signal.SIGQUIT)


def obey_only_the_parents_sigterm() -> None:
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
    # SIGTERM is blocked, and Celery's child exits on SIGHUP in the same way.
    os.kill(os.getpid(), signal.SIGHUP)


def keep_calls_through_a_second_ctrl_c(**_: Any) -> None:
    """Once a `threads` worker is stopping. Celery would try to cancel the threads, and crash.

    Python would then exit without the thread that it was waiting for, and so without its reply.
    """
    for number in _IMPATIENT_SIGNALS:
        signal.signal(number, _warn_of_the_next)


def _warn_of_the_next(*_: object) -> None:
    for number in _IMPATIENT_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    os.write(2, _STILL_SAVING)
