import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import redis

from reviewchain import Client
from reviewchain.local.process import free_port
from reviewchain.local.redis_server import RedisServer
from reviewchain.local.worker_process import child_environment, stand_in_variables
from reviewchain.stand_in import Reply, StandIn
from tests.acceptance.stack import PATIENCE, example_request, until
from tests.deployment.dashboard import await_persisted


@contextmanager
def up(folder, *options, variables=None, port=None, flower_port=None):
    port, flower_port = port or free_port(), flower_port or free_port()
    program = Path(sys.executable).with_name("reviewchain")
    command = [program, "up", f"--port={port}", f"--flower-port={flower_port}", *options]
    environment = child_environment(f"redis://127.0.0.1:{free_port()}", variables or {})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def refusal(folder, *options, **ports):
    with up(folder, *options, **ports) as process:
        _, message = process.communicate(timeout=PATIENCE)
    assert process.returncode == 2
    assert "Traceback" not in message
    return " ".join(message.split())


def exported_url(process):
    line = process.stdout.readline()
    assert line.startswith("export REDIS_URL="), process.stderr.read()
    return line.strip().partition("=")[2]


def test_it_serves_reviews_until_ctrl_c_and_leaves_nothing_running(tmp_path):
    flower_port = free_port()
    with up(tmp_path, "--stand-in", flower_port=flower_port) as process:
        with Client(url := exported_url(process)) as client:
            status = client.wait(client.submit(example_request("rev_up")), PATIENCE)
        assert status.mode == "two_phase"
        with pytest.raises(redis.AuthenticationError):
            redis.Redis("127.0.0.1", urlsplit(url).port).get("reviewchain:request:rev_up")
        kept = tmp_path / ".reviewchain" / "stand-in" / "redis-password"
        assert (kept.read_text().strip(), kept.stat().st_mode & 0o077) == (urlsplit(url).password, 0)
        await_persisted(f"http://127.0.0.1:{flower_port}", 1)
        assert "is using .reviewchain/stand-in" in refusal(tmp_path, "--stand-in")
        children = psutil.Process(process.pid).children(recursive=True)
        command_lines = str([child.cmdline() for child in children])

        process.send_signal(signal.SIGINT)
        _, told = process.communicate(timeout=PATIENCE)

    assert process.returncode == 0
    assert f"http://127.0.0.1:{flower_port}" in told
    assert "rev_up" in told
    assert urlsplit(url).password not in told + command_lines
    assert len(children) == 3
    assert not any(child.is_running() for child in children)


def test_an_earlier_password_stays_and_sigterm_lets_the_call_under_way_be_saved(tmp_path):
    (tmp_path / ".reviewchain" / "real").mkdir(parents=True)
    (tmp_path / ".reviewchain" / "real" / "redis-password").write_text("from-last-time\n")
    with StandIn() as claude, up(tmp_path, variables=stand_in_variables(claude.url)) as process:
        claude.script("structure", Reply(seconds=2))
        with Client(url := exported_url(process)) as client:
            client.submit(example_request("rev_up"))
        assert urlsplit(url).password == "from-last-time"
        until(lambda: claude.open_requests)

        process.terminate()
        assert process.wait(PATIENCE) == 0

    with RedisServer(tmp_path / ".reviewchain" / "real" / "redis") as kept, Client(kept.url) as client:
        first = client.status("rev_up").attempts[0]
    assert (first.step, first.outcome) == ("structure", "ok")


@pytest.mark.parametrize(("name", "option"), [("port", "--port"), ("flower_port", "--flower-port")])
def test_a_taken_port_is_named(tmp_path, name, option):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        message = refusal(tmp_path, "--stand-in", **{name: port})

    assert f"port {port}: it is taken" in message
    assert option in message


def test_with_no_key_it_names_both_ways_forward(tmp_path):
    message = refusal(tmp_path)

    assert "ANTHROPIC_API_KEY" in message
    assert "--stand-in" in message
    assert list(tmp_path.iterdir()) == []
