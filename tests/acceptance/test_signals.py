"""Workers are stopped as people and supervisors stop them, and children are killed under a command."""

import os
import signal
import threading
import time

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import example_request, new_id, until


def open_two_calls(stack):
    release, ids = threading.Event(), [new_id(), new_id()]
    stack.stand_in.script("structure", Reply(hold=release), Reply(hold=release))
    for review_id in ids:
        stack.client.submit(example_request(review_id))
        stack.await_request(review_id, "structure")
    return release, ids


def signal_group(worker, number, answer):
    os.killpg(worker.pid, number)
    until(lambda: answer in worker.output())


def assert_both_replies_are_used(stack, ids):
    until(lambda: not stack.workers[0].running)
    assert [[a.outcome for a in stack.client.status(each).attempts] for each in ids] == [["ok"], ["ok"]]
    stack.start_worker(wait=False)
    assert [stack.wait(review_id).mode for review_id in ids] == ["two_phase"] * 2
    assert len(stack.stand_in.requests()) == 4


@pytest.mark.own_stack(pool="threads")
@pytest.mark.parametrize("second", [signal.SIGINT, signal.SIGQUIT])
def test_a_second_signal_on_threads_still_saves_both_replies(stack, second):
    release, ids = open_two_calls(stack)

    signal_group(stack.workers[0], signal.SIGINT, "Warm shutdown")
    # By then it has left its event loop, and is waiting for the calls.
    time.sleep(1.2)
    signal_group(stack.workers[0], second, "saved first")
    release.set()

    assert_both_replies_are_used(stack, ids)


@pytest.mark.own_stack
def test_sigterm_to_the_whole_group_lets_children_finish_their_calls(stack):
    release, ids = open_two_calls(stack)

    signal_group(stack.workers[0], signal.SIGTERM, "Warm shutdown")
    release.set()

    assert_both_replies_are_used(stack, ids)


@pytest.mark.own_stack
def test_a_cold_shutdown_still_ends_children_in_mid_call(stack):
    release, _ = open_two_calls(stack)

    os.kill(stack.workers[0].pid, signal.SIGQUIT)

    until(lambda: not stack.workers[0].running, 30)
    release.set()
