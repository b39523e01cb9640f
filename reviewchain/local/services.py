"""Redis, a worker and Flower, kept running together."""

import re
import secrets
import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from reviewchain.local.private_stack import locked, private_settings
from reviewchain.local.process import Process
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import CELERY, WorkerProcess, child_environment, stand_in_variables
from reviewchain.schemas.errors import ErrorCode, SetupError
from reviewchain.stand_in import StandIn
from reviewchain.worker.engine.limits import longest_task_seconds
from reviewchain.worker.runtime.dashboard import flower_variables

_BANNER = re.compile(r"Visit me (?:at|via) (.+)\n")


class FlowerProcess(Process):
    def __init__(self, redis_url: str, log: Path, variables: Mapping[str, str]) -> None:
        # Its banner says when it is listening, and where.
        command = [word for word in CELERY if word != "--quiet"]
        super().__init__("Flower", [*command, "flower"], log, child_environment(redis_url, variables))

    def wait_ready(self) -> str:
        """Returns its URL."""
        self.wait_until(lambda: bool(_BANNER.search(self.output())))
        return str(_BANNER.findall(self.output())[0])


@dataclass(frozen=True)
class Services:
    folder: Path
    model: str
    redis: RedisServer
    worker: WorkerProcess
    flower: FlowerProcess
    flower_url: str
    worker_log: IO[str]

    def follow_worker_log(self) -> Iterator[str]:
        """Yields what the worker writes, until one of the three stops; then raises `SetupError`."""
        while True:
            if text := self.worker_log.read():
                yield text
            for process in (self.redis, self.worker, self.flower):
                process.check_running()
            time.sleep(0.2)


@contextmanager
def running_services(
    data: Path, *, stand_in: bool, redis_port: int, flower_port: int | None, concurrency: int
) -> Iterator[Services]:
    """On leaving, the worker stops first, so that Redis is still there for its last replies."""
    settings = private_settings(calls_api=not stand_in)
    flower_port_text = str(flower_port or flower_variables()["FLOWER_PORT"])
    _check_free(str(redis_port), "Redis", "--port")
    _check_free(flower_port_text, "Flower", "--flower-port")
    # Apart, so that the stand-in never answers a real review and Claude is never paid for a trial one.
    folder = data / ("stand-in" if stand_in else "real")

    with ExitStack() as exits:
        exits.enter_context(locked(folder))
        redis = exits.enter_context(RedisServer(folder / "redis", redis_port, _redis_password(folder)))
        variables = (
            stand_in_variables(exits.enter_context(StandIn(keep_bodies=False)).url) if stand_in else {}
        )
        flower = FlowerProcess(redis.url, folder / "flower.log", {"FLOWER_PORT": flower_port_text})
        exits.enter_context(flower)

        log = exits.enter_context((folder / "worker.log").open("a+", errors="replace"))
        # `wait_ready` needs the line that a higher level would hide.
        variables["REVIEWCHAIN_LOG_LEVEL"] = "debug" if settings.log_level == "debug" else "info"
        worker = WorkerProcess(redis.url, Path(log.name), variables, concurrency=concurrency)
        exits.callback(worker.stop, grace=longest_task_seconds(settings))
        worker.start()
        flower_url = flower.wait_ready()
        worker.wait_ready()
        yield Services(folder, settings.model, redis, worker, flower, flower_url, log)


def _redis_password(folder: Path) -> str:
    """Every user of the machine can reach a loopback port. It is kept, so that REDIS_URL stays the same."""
    file = folder / "redis-password"
    file.touch(mode=0o600)
    if not file.read_text().strip():
        file.write_text(f"{secrets.token_hex(24)}\n")
    return file.read_text().strip()


def _check_free(port: str, name: str, option: str) -> None:
    try:
        socket.create_server(("127.0.0.1", int(port))).close()
    except (OSError, ValueError, OverflowError) as error:
        reason = "it is taken, perhaps by another `reviewchain up`"
        if isinstance(error, PermissionError) or not isinstance(error, OSError):
            reason = "it is not a port that this user may open"
        message = f"{name} cannot use port {port}: {reason}. Choose another with {option}."
        raise SetupError(ErrorCode.MISCONFIGURED, message) from None
