import subprocess
import sys

import pytest

from reviewchain.local.worker_process import child_environment
from tests.acceptance.stack import EXAMPLES, PATIENCE, ROOT


@pytest.fixture
def pool():
    return "threads"


def orchestrate(stack, request, *options):
    command = [sys.executable, ROOT / "examples" / "orchestrator.py", request, *options]
    environment = child_environment(stack.server.url, {})
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE)


def test_the_host_sees_every_event_and_gets_the_review(running_stack):
    done = orchestrate(running_stack, EXAMPLES / "amber.json")

    assert done.returncode == 0, done.stderr
    review_id, *outcome = done.stdout.split()
    assert outcome == ["amber", "two_phase"]
    events = done.stderr.split()[1::2]
    assert events == ["review.started", "review.progress", "review.progress", "review.completed"]
    assert running_stack.host_status(review_id) == "completed"


def test_a_held_review_leaves_the_records_and_events_to_the_host(running_stack):
    done = orchestrate(running_stack, EXAMPLES / "amber.json", "--hold")

    assert done.returncode == 0, done.stderr
    review_id = done.stdout.split()[0]
    assert done.stderr.split() == ["100%", "review.completed"]
    assert running_stack.stored(f"review:{review_id}") is None
    assert running_stack.stored(f"review_result:{review_id}")["metadata"]["checked_by"] == "orchestrator"


def test_a_refused_request_is_named_by_its_code(running_stack, tmp_path):
    request = tmp_path / "request.json"
    request.write_text('{"application": {"reference": "26/1"}, "evidence": []}')

    done = orchestrate(running_stack, request)

    assert done.returncode == 1
    assert done.stderr.startswith("no_evidence: ")
