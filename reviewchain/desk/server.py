"""Running the desk on loopback, and stopping it without breaking off a call that is being paid for."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import waitress

from reviewchain.desk.app import create_app
from reviewchain.desk.desk import Desk
from reviewchain.desk.guard import LOOPBACK, Guard
from reviewchain.desk.uploads import MAX_UPLOAD_BYTES
from reviewchain.schemas.errors import ErrorCode, SetupError

_THREADS = 8


@dataclass(frozen=True)
class Serving:
    desk: Desk
    link: str
    # Leads to `link`, once
    first_link: str


@contextmanager
def serving(folder: Path, port: int = 0, stand_in_pace: float | None = None) -> Iterator[Serving]:
    """Port 0 takes any free one. Leaving cancels whatever is under way, and keeps its saved replies."""
    # Requests queue for a moment whenever a page asks for several pictures, which is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with closing(Desk(folder, stand_in_pace)) as desk:
        guard = Guard(create_app(desk))
        try:
            server = waitress.create_server(
                guard, host=LOOPBACK, port=port, threads=_THREADS, max_request_body_size=MAX_UPLOAD_BYTES + 1
            )
        except OSError as error:
            message = f"Port {port} cannot be used: {error.strerror}. Choose another, or leave out --port."
            raise SetupError(ErrorCode.MISCONFIGURED, message) from None
        threading.Thread(target=server.run, daemon=True).start()
        address = f"http://{LOOPBACK}:{server.effective_port}"
        try:
            yield Serving(desk, f"{address}/{guard.secret}/", f"{address}/{guard.entry}")
        finally:
            # Lets a change that is being saved reach the disk.
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(server.close)
