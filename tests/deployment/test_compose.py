"""The Compose file, without a Docker engine: its rules, and its own commands run natively."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import redis
import yaml

from reviewchain import SetupError
from reviewchain.local.process import Process, free_port
from reviewchain.local.redis_server import RedisServer
from reviewchain.worker.engine.limits import longest_task_seconds
from reviewchain.worker.settings import load_settings
from tests.acceptance.stack import PATIENCE, ROOT
from tests.deployment.dashboard import await_persisted

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PASSWORD = "${REDIS_PASSWORD:-}"


def compose_program():
    if shutil.which("docker-compose"):
        return ["docker-compose"]
    if shutil.which("docker") and not subprocess.run(["docker", "compose", "version"]).returncode:
        return ["docker", "compose"]
    pytest.skip("Docker Compose is not installed")


def test_compose_accepts_the_file_and_keeps_a_real_key_out_of_the_demo(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    (tmp_path / ".env").write_text("ANTHROPIC_API_KEY=the-real-key\nFLOWER_BASIC_AUTH=ada:lovelace\n")
    command = [*compose_program(), "--profile", "demo", "config", "--format", "json"]

    services = json.loads(subprocess.check_output(command, cwd=tmp_path))["services"]

    assert [name for name, service in services.items() if "the-real-key" in str(service)] == ["worker"]
    assert services["flower"]["environment"]["FLOWER_BASIC_AUTH"] == "ada:lovelace"


def test_the_demo_shares_neither_a_network_nor_a_queue_with_the_real_services():
    for service in SERVICES.values():
        in_demo = service.get("profiles") == ["demo"]
        assert service.get("networks") == (["demo"] if in_demo else None)
        if url := service.get("environment", {}).get("REDIS_URL"):
            assert url == f"redis://:{'demo@demo-redis' if in_demo else PASSWORD + '@redis'}:6379/0"
        assert not (in_demo and ("env_file" in service or "${" in str(service)))


def test_only_flower_is_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}

    assert published.keys() == {"flower", "demo-flower"}
    assert all(port.startswith("127.0.0.1:") for ports in published.values() for port in ports)


def test_a_stopping_worker_has_time_to_finish_its_call():
    longest_task = longest_task_seconds(load_settings(thinking="adaptive"))

    assert int(SERVICES["worker"]["stop_grace_period"].removesuffix("m")) * 60 > longest_task


class NativeCompose:
    """Runs services as processes, with each of their addresses moved to a free port on loopback."""

    def __init__(self, folder, exits):
        self.folder, self.exits = folder, exits
        self.ports = {port: str(free_port()) for port in ("6379", "8765", "5555")}

    def moved(self, text):
        text = re.sub(r"(?<=[/@])(demo-redis|stand-in):", "127.0.0.1:", text).replace("0.0.0.0", "127.0.0.1")
        return re.sub("|".join(self.ports), lambda port: self.ports[port[0]], text).replace("$$", "$")

    def environment(self, name):
        own = {key: self.moved(value) for key, value in SERVICES[name].get("environment", {}).items()}
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return os.environ | {"PATH": path, "HOSTNAME": os.uname().nodename, "no_proxy": "127.0.0.1"} | own

    def words(self, name):
        return shlex.split(self.moved(SERVICES[name]["command"]))

    def start(self, name, *more):
        words = [*self.words(name), *more]
        if words[0] == "redis-server" and not shutil.which("redis-server"):
            words[0] = "valkey-server"
        process = Process(name, words, self.folder / name, self.environment(name))
        self.exits.callback(process.kill)
        process.start()
        return process

    def healthy(self, name):
        check = self.moved(SERVICES[name]["healthcheck"]["test"])
        return not subprocess.run(
            check, shell=True, env=self.environment(name), capture_output=True
        ).returncode


def test_redis_does_not_start_without_a_password(tmp_path):
    server = RedisServer(tmp_path)
    server.command += shlex.split(SERVICES["redis"]["command"].replace(PASSWORD, ""))[1:]

    with pytest.raises(SetupError, match="requirepass"), server:
        pass


def test_the_demos_commands_and_health_checks_work_natively(tmp_path):
    for real in ("redis", "worker", "flower"):
        for key in ("command", "healthcheck"):
            assert str(SERVICES[real][key]).replace(PASSWORD, "demo") == str(SERVICES[f"demo-{real}"][key])

    with ExitStack() as exits:
        compose = NativeCompose(tmp_path, exits)
        port = compose.ports["6379"]
        server = compose.start("demo-redis", "--bind", "127.0.0.1", "--port", port, "--dir", str(tmp_path))
        server.wait_until(lambda: "Ready to accept" in server.output())
        with redis.Redis("127.0.0.1", port, password="demo", decode_responses=True) as store:
            assert store.config_get("appendonly", "maxmemory-policy") == {
                "appendonly": "yes",
                "maxmemory-policy": "noeviction",
            }
        assert not compose.healthy("demo-flower")
        started = {name: compose.start(name) for name in ("demo-flower", "demo-worker")}
        started["stand-in"] = compose.start("stand-in", "--pace", "0")
        started["demo-worker"].wait_until(lambda: "worker_ready" in started["demo-worker"].output())
        for name, process in started.items():
            process.wait_until(lambda name=name: compose.healthy(name))

        options = {"cwd": ROOT, "env": compose.environment("demo"), "timeout": PATIENCE}
        demo = subprocess.run(compose.words("demo"), capture_output=True, text=True, **options)

        assert demo.returncode == 0, demo.stderr
        await_persisted(f"http://127.0.0.1:{compose.ports['5555']}", 3, "demo:demo")
