"""Starts Redis on a command's own state, even if its log is damaged."""

import secrets
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from reviewchain.client import Client
from reviewchain.local.redis_server import RedisServer
from reviewchain.schemas.errors import SetupError
from reviewchain.worker.settings import REDIS_FIELDS, Settings
from reviewchain.worker.store.salvage import is_damaged, salvage


def open_state(
    folder: Path, settings: Settings, exits: ExitStack, tell: Callable[[str], None]
) -> tuple[RedisServer, Client]:
    """A damaged state is moved beside `folder`, and a new one starts with what can be read of it."""

    def start(stack: ExitStack) -> tuple[RedisServer, Client]:
        server = stack.enter_context(RedisServer(folder, password=secrets.token_hex(24)))
        own = settings.model_copy(update=dict.fromkeys(REDIS_FIELDS, server.url))
        return server, stack.enter_context(Client(settings=own))

    logs = _logs_in(folder)
    # Without its manifest, Redis would start empty and write over the log.
    if not logs or logs[-1].parent == folder or any(folder.glob("*/*.manifest")):
        with ExitStack() as first_try:
            try:
                server, client = start(first_try)
            except SetupError:
                if not logs:
                    raise
            else:
                if not is_damaged(client.control.store):
                    exits.enter_context(first_try.pop_all())
                    return server, client

    # If Redis cannot start on an empty folder either, the log is not the cause, and stays where it is.
    with (
        tempfile.TemporaryDirectory(dir=folder.parent) as empty,
        RedisServer(Path(empty), password=secrets.token_hex(24)),
    ):
        aside = folder.rename(
            folder.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")
        )
    server, client = start(exits)
    saved = salvage(b"".join(log.read_bytes() for log in _logs_in(aside)), client.control.store)
    rescued = (
        f"What could be read of it is kept: {', '.join(saved)}"
        if saved
        else "No job could be read from it, so each starts over"
    )
    tell(f"The saved state was damaged, and is set aside in {aside}. {rescued}.")
    return server, client


def _logs_in(folder: Path) -> list[Path]:
    """Oldest first. Redis 7 keeps a base and its additions in a folder; earlier ones keep one file."""
    logs = [path for path in folder.rglob("appendonly.aof*") if path.suffix != ".manifest"]
    return sorted(logs, key=lambda path: ("base" not in path.name, len(path.name), path.name))
