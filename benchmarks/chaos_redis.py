"""The ways in which a Redis that still answers refuses to write. Each lasts for its `with` block."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from redis import Redis


@contextmanager
def read_only(redis: Redis) -> Iterator[None]:
    """As in a failover: it becomes a replica, of a primary that never answers."""
    with socket.socket() as primary:
        primary.bind(("127.0.0.1", 0))
        redis.replicaof(*primary.getsockname())
        yield
        redis.replicaof("NO", "ONE")


@contextmanager
def unable_to_save(redis: Redis) -> Iterator[None]:
    """It answers MISCONF, since a snapshot has failed."""
    in_the_way = Path(str(redis.config_get("dir")["dir"]), "dump.rdb")
    in_the_way.mkdir()
    redis.config_set("save", "3600 1")
    redis.bgsave()
    while redis.info("persistence")["rdb_last_bgsave_status"] == "ok":
        time.sleep(0.02)
    yield
    redis.config_set("save", "")
    in_the_way.rmdir()


@contextmanager
def full(redis: Redis) -> Iterator[None]:
    redis.config_set("maxmemory", 1)
    yield
    redis.config_set("maxmemory", 0)
