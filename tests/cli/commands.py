"""Running the command line: in this process, or as a process of its own."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import psutil
from typer.testing import CliRunner

from reviewchain.cli.app import app
from reviewchain.local.process import free_port
from tests.acceptance.stack import example_request, until

PROGRAM = [sys.executable, "-m", "reviewchain"]


def nowhere():
    """Settings that reach nothing, so that no default address is ever tried."""
    address = f"127.0.0.1:{free_port()}"
    return {"REDIS_URL": f"redis://{address}/0", "ANTHROPIC_BASE_URL": f"http://{address}"}


def invoke(*arguments, env=None, input=None):
    words = list(map(str, arguments))
    return CliRunner().invoke(app, words, env=nowhere() | (env or {}), input=input, catch_exceptions=False)


def invoke_json(*arguments, exit_code=0, **options):
    result = invoke(*arguments, "--json", **options)
    assert result.exit_code == exit_code, result.stderr
    return json.loads(result.stdout)


@contextmanager
def started(*arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
    environment = os.environ | nowhere() | (env or {})
    with subprocess.Popen([*PROGRAM, *map(str, arguments)], env=environment, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def redis_and_worker(process):
    """The two children of a `run`, once both have been started."""
    parent = psutil.Process(process.pid)

    def child(word):
        return next((c for c in parent.children() if word in " ".join(c.cmdline())), None)

    worker = until(lambda: child("celery"))
    return child("-server"), worker


def request_file(folder, review_id, name=None, **changes):
    path = folder / f"{name or review_id}.json"
    path.write_text(json.dumps(example_request(review_id, **changes)))
    return path
