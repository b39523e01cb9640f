"""A Redis that crashes can lose its last second of writes."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import until


@pytest.mark.parametrize("step", ["structure", "report"])
@pytest.mark.parametrize("keeps_lease", [True, False])
def test_a_reply_is_used_although_the_opening_of_its_call_was_lost(clocked, step, keeps_lease):
    clocked = clocked()
    # The reply must arrive before a renewal finds the lease gone, and drops the call.
    clocked.store.renew_leases = lambda held: [True] * len(held)
    clocked.stand_in.script(step, Reply(hold=(release := threading.Event())))
    (job_id,) = clocked.submit()

    def lose_writes(change):
        change.job.attempts.pop()
        change.job.lease = change.job.lease if keeps_lease else None

    with ThreadPoolExecutor(1) as pool:
        modes = pool.submit(clocked.modes, [job_id])
        until(lambda: clocked.stand_in.requests(job_id, step))
        clocked.store.change(job_id, lose_writes)
        release.set()

        assert modes.result() == {"two_phase": 1}
    assert [(each.step, each.outcome) for each in clocked.job(job_id).attempts] == [
        ("structure", "ok"),
        ("report", "ok"),
    ]
    assert clocked.requests(job_id) == {"structure": 1, "report": 1}
