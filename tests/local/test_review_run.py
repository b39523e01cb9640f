"""A review on a private worker, as a server runs it: on a thread, with callbacks."""

import errno
import os
import resource
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from reviewchain.local.review_run import ReviewRun, RunOptions
from reviewchain.local.worker_process import stand_in_variables
from reviewchain.schemas.request import parse_request
from reviewchain.stand_in import Reply, StandIn
from tests.acceptance.stack import example_request, until
from tests.acceptance.warm_worker import WarmWorker


@pytest.fixture
def api(monkeypatch):
    monkeypatch.setattr("reviewchain.local.private_stack.WorkerProcess", WarmWorker)
    with StandIn() as server:
        for name, value in stand_in_variables(server.url).items():
            monkeypatch.setenv(name, value)
        yield server


@contextmanager
def on_a_thread(out):
    remarks, progress = [], []
    run = ReviewRun({"one": parse_request(example_request("one"))}, RunOptions(out), remarks.append)
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run.complete, progress.extend)
        try:
            yield SimpleNamespace(
                run=run,
                progress=progress,
                said=lambda words: any(words in remark for remark in remarks),
                ended=lambda: future.result(60)[0],
            )
        finally:
            run.cancel()


def steps(api):
    return [request.step for request in api.requests()]


def test_a_cancelled_review_is_taken_up_without_paying_for_its_saved_reply(api, tmp_path, capfd):
    api.script("report", Reply(hold=threading.Event()))
    with on_a_thread(tmp_path) as first:
        until(lambda: api.requests(step="report"))
        first.run.cancel()
        assert (first.ended().status.status, first.ended().result) == ("cancelled", None)
    with on_a_thread(tmp_path) as second:
        assert second.ended().result.metadata.generation.mode == "two_phase"

    assert steps(api) == ["structure", "report", "report"]
    assert second.progress[-1].status == "completed"
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a running process")
def test_a_disk_that_fills_during_a_call_is_reported_and_costs_no_reply(api, tmp_path, monkeypatch):
    # Past a limit on its files' size, a process that ignores this signal has its writes refused.
    monkeypatch.setattr(
        "reviewchain.local.process._die_with_parent", lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    )
    api.script("structure", Reply(hold=(answer := threading.Event())))

    def limit_files(size):
        for process in running.run.stack.processes:
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with on_a_thread(tmp_path) as running:
        until(api.requests)
        limit_files(0)
        with running.run.stack.client.control.store._redis.client() as redis:
            redis.set("finds the disk full", 1)
        until(lambda: running.said("The disk is full"))
        answer.set()
        until(lambda: not api.open_requests)
        looks = len(running.progress)
        until(lambda: len(running.progress) > looks + 4)
        limit_files(resource.RLIM_INFINITY)
        assert running.ended().result.metadata.generation.mode == "two_phase"

    assert steps(api) == ["structure", "report"]


def test_the_files_of_a_review_wait_for_room(api, tmp_path, monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as full:
        full.setattr("reviewchain.writing.os.fsync", no_room)
        with on_a_thread(tmp_path) as running:
            until(lambda: running.said("The disk is full"))
            full.undo()
            assert running.ended().folder.review()

    assert not list(tmp_path.glob("one/earlier-*"))
    assert steps(api) == ["structure", "report"]
