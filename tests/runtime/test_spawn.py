"""Prefork children are spawned, not forked, as on macOS."""

import sys

from reviewchain.local.worker_process import APP, WorkerProcess
from reviewchain.stand_in import Reply
from tests.acceptance.stack import until

SPAWNING = "import billiard, celery.__main__ as c; billiard.set_start_method('spawn', force=True); c.main()"


def test_the_worker_command_reviews_falls_back_and_logs(bare_stack):
    stack = bare_stack
    worker = WorkerProcess(stack.redis_url, stack.folder / "spawning.log", stack.variables())
    worker.command = [sys.executable, "-c", SPAWNING, "-A", APP, "worker", "--concurrency=1"]
    stack.workers.append(worker)
    stack.stand_in.script("structure", Reply.http_error(503), Reply.refusal(), job="rescued")

    with worker:
        assert [stack.review(job).mode for job in ("whole", "rescued")] == ["two_phase", "fallback_markdown"]
        until(lambda: len(stack.log_lines("run_ended")) == 2)

    assert stack.requests("rescued") == {"structure": 2, "fallback": 1}
    assert "Traceback" not in worker.output()
