"""A real Redis on loopback, with its append-only log in a folder of ours."""

import os
import shutil
import sys
from pathlib import Path

from reviewchain.local.process import Process, free_port
from reviewchain.schemas.errors import ErrorCode, SetupError


class RedisServer(Process):
    """`start` returns when it accepts connections; after `stop` or `kill` it starts on the same data."""

    def __init__(self, folder: Path, port: int | None = None, password: str | None = None) -> None:
        # `make setup` puts one beside our Python, which is on PATH only in an activated environment.
        path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        program = shutil.which("redis-server", path=path) or shutil.which("valkey-server", path=path)
        if program is None:
            raise SetupError(
                ErrorCode.MISCONFIGURED,
                "Neither redis-server nor valkey-server is on PATH. Install one: "
                "`apt-get install redis-server`, `brew install redis`, or `make setup` in a checkout.",
            )
        folder.mkdir(parents=True, exist_ok=True)
        self.port = port or free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}/0"
        # In a file, since every user of the machine can read a command line.
        config = folder.resolve() / "redis.conf"
        config.touch(mode=0o600)
        config.write_text(f"requirepass {password}\n" if password else "")
        options = {
            "bind": "127.0.0.1",
            "port": str(self.port),
            "dir": str(folder.resolve()),
            "appendonly": "yes",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        words = [word for name, value in options.items() for word in (f"--{name}", value)]
        super().__init__("Redis", [program, str(config), *words], folder / "redis.log")

    def start(self) -> None:
        super().start()
        self.wait_until(lambda: "Ready to accept connections" in self.output())
