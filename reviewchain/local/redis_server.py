"""A real Redis on loopback, with its append-only log in a folder of ours."""

import os
import shutil
import sys
from pathlib import Path

from reviewchain.local.process import Process, free_port
from reviewchain.schemas.errors import ErrorCode, SetupError

# The last is the server under another name, and all that Debian's redis-tools has. It acts by `argv[0]`.
_PROGRAMS = ("redis-server", "valkey-server", "redis-check-rdb")


class RedisServer(Process):
    """`start` returns when it accepts connections; after `stop` or `kill` it starts on the same data."""

    def __init__(self, folder: Path, port: int | None = None, password: str | None = None) -> None:
        # `make setup` puts one beside our Python, which is on PATH only in an activated environment.
        path = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
        program = next(filter(None, (shutil.which(name, path=path) for name in _PROGRAMS)), None)
        if program is None:
            raise SetupError(
                ErrorCode.MISCONFIGURED,
                "Neither redis-server nor valkey-server is on PATH. Install one: "
                "`apt install redis-server` or `brew install redis`. `make setup` does it in a checkout.",
            )
        # Its log holds every request and reply.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
            # So that all of a damaged log is commands, which can be read one by one
            "aof-use-rdb-preamble": "no",
            "save": "",
            "maxmemory-policy": "noeviction",
        }
        words = [word for name, value in options.items() for word in (f"--{name}", value)]
        name = program.replace("redis-check-rdb", "redis-server")
        super().__init__("Redis", [name, str(config), *words], folder / "redis.log")
        self.executable = program

    def start(self) -> None:
        super().start()
        self.wait_until(lambda: "Ready to accept connections" in self.output())
