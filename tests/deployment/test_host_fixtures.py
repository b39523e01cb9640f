"""`reviewchain.testing`, used from a folder that looks like a host's."""

import os
import subprocess
import sys

from reviewchain.local.process import free_port
from tests.acceptance.stack import PATIENCE

CONFTEST = """
import pytest
from reviewchain.testing import Reply

pytest_plugins = ["reviewchain.testing"]

@pytest.fixture(scope="session")
def reviewchain_variables():
    return {"REVIEWCHAIN_TITLE": "Wexlow Cycling"}
"""

TASKS = """
from reviewchain import Client

def review(request):
    with Client() as client:
        review_id = client.submit(request)
        client.wait(review_id, timeout=60)
        return client.result(review_id)
"""

TESTS = """
import json, os, time, urllib.request
from reviewchain.testing import Reply, example_request
import tasks

def test_the_hosts_code_finds_the_stack(reviewchain_stack):
    result = tasks.review(example_request("amber", review_id="same"))
    assert result.review.overall_rating == "amber"
    assert result.review.full_markdown.startswith("# Wexlow Cycling")
    headers = str(reviewchain_stack.stand_in.requests()[0].headers)
    assert "stand-in-dummy-key" in headers and "the-hosts-own-key" not in headers

def test_that_leaves_a_worker_running_a_call_open_and_a_script_unused(reviewchain_stack):
    reviewchain_stack.start_worker(wait=False)
    reviewchain_stack.stand_in.script("structure", Reply.stalled(), Reply.refusal())
    reviewchain_stack.client.submit(example_request(review_id="same"))
    deadline = time.monotonic() + 60
    while not reviewchain_stack.stand_in.open_requests:
        assert time.monotonic() < deadline
        time.sleep(0.02)

def test_the_next_starts_clean(reviewchain_stack):
    assert reviewchain_stack.client.list() == []
    assert [worker.running for worker in reviewchain_stack.workers] == [True, False]
    reviewchain_stack.stand_in.script("report", Reply.http_error(400))
    result = tasks.review(example_request(review_id="same"))
    assert result.metadata.generation.mode == "structure_only"
    assert [request.step for request in reviewchain_stack.stand_in.requests()] == ["structure", "report"]

def test_the_stand_in_alone(reviewchain_stand_in):
    assert os.environ["ANTHROPIC_BASE_URL"] == reviewchain_stand_in.url
    body = {"model": "claude-sonnet-5-5", "max_tokens": 9, "messages": [{"role": "user", "content": "Hi"}]}
    headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"], "anthropic-version": "2023-06-01"}
    url = reviewchain_stand_in.url + "/v1/messages"
    call = urllib.request.Request(url, json.dumps(body).encode(), headers)
    assert json.load(urllib.request.urlopen(call))["content"][0]["text"] == "OK"
"""


def test_a_hosts_suite_passes_whatever_its_own_settings(tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    files = {
        "conftest.py": CONFTEST,
        "tasks.py": TASKS,
        "schemas.py": "raise SystemExit('the schemas of the host were imported')",
        "test_reviews.py": TESTS,
        ".env": f"REDIS_URL=redis://{nowhere}\nREVIEWCHAIN_BROKER_URL=redis://{nowhere}\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    environment = os.environ | {
        "REVIEWCHAIN_ENV_FILE": ".env",
        "ANTHROPIC_API_KEY": "the-hosts-own-key",
        "ANTHROPIC_BASE_URL": f"http://{nowhere}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", f"--basetemp={tmp_path / 'temp'}"]

    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE
    )

    assert "4 passed" in done.stdout, done.stdout + done.stderr
    assert done.returncode == 0


def test_the_stand_in_needs_neither_pytest_nor_the_sdk():
    code = "import sys, reviewchain.testing; assert not {'pytest', 'anthropic'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
