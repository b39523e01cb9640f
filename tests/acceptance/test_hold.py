"""Holds on real workers and in real time. `tests/engine/test_holds.py` has the rules, on a set clock."""

from collections import Counter
from itertools import pairwise

import pytest

from reviewchain.stand_in import Reply
from reviewchain.worker.store import keys
from tests.acceptance.stack import Stack, example_request, new_id, until

HOLDING = {"hold_minutes": 60, "lease_seconds": 2, "backoff_seconds": 0.2}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    # The wait doubles with each probe, so it starts very short.
    settings = HOLDING | {"structure_timeout": 2, "backoff_seconds": 0.02}
    stack = Stack(tmp_path_factory.mktemp("holding"), **settings)
    stack.start_worker("threads", 4)
    yield stack
    stack.close()


@pytest.fixture
def holding(shared):
    shared.reset()
    return shared


def submit(stack, count):
    return [stack.client.submit(example_request(new_id())) for _ in range(count)]


def modes(stack, ids):
    return Counter(stack.wait(review_id).mode for review_id in ids)


def test_server_errors_hold_eight_reviews_and_one_probe_at_a_time_ends_it(holding):
    holding.stand_in.fail_for(600)
    ids = submit(holding, 8)
    until(lambda: holding.redis.zcard(keys.parked("hold")) == 8)
    before = len(holding.stand_in.requests())
    until(lambda: len(holding.stand_in.requests()) >= before + 3)

    probes = holding.stand_in.requests()[before:]
    assert all(first.ended_at <= second.received_at for first, second in pairwise(probes))
    holding.stand_in.fail_for(0)

    assert modes(holding, ids) == {"two_phase": 8}
    assert holding.client.control.store.holds() == []
    assert len(holding.log_lines("hold_began")) == len(holding.log_lines("hold_ended")) == 1


@pytest.mark.own_stack(pool="threads", concurrency=1, **HOLDING)
def test_a_single_slot_finds_an_outage_before_two_reviews_have_used_their_tries(stack):
    stack.stand_in.fail_for(600)
    ids = submit(stack, 4)
    until(stack.client.control.store.holds)
    stack.stand_in.fail_for(0)

    assert modes(stack, ids) == {"two_phase": 4}


def test_a_lone_review_outlives_three_server_errors(holding, review_id):
    holding.stand_in.script("structure", *[Reply.http_error(503)] * 3)

    assert holding.review(review_id).mode == "two_phase"


@pytest.mark.parametrize("pool", ["prefork", "threads"])
def test_a_worker_with_a_bad_key_gives_its_jobs_back_and_takes_no_more(holding, pool):
    holding.stand_in.api_key = holding.variables()["ANTHROPIC_API_KEY"]
    holding.stand_in.seconds_per_reply = 0.1
    bad = holding.start_worker(pool, 2, api_key="a-wrong-key")

    assert modes(holding, submit(holding, 8)) == {"two_phase": 8}

    (line,) = [line for line in bad.output().splitlines() if '"key_refused"' in line]
    assert "ANTHROPIC_API_KEY" in line
    assert '"level": "error"' in line
    calls = bad.output().count('"event": "call"')
    assert modes(holding, submit(holding, 2)) == {"two_phase": 2}
    assert bad.running
    assert bad.output().count('"event": "call"') == calls <= 2


@pytest.mark.own_stack(pool="threads", hold_minutes=0.04, lease_seconds=1)
def test_with_no_good_key_jobs_fail_at_the_bound(stack):
    stack.stand_in.api_key = "another-key"
    ids = submit(stack, 6)
    until(lambda: (hold := stack.client.status(ids[-1]).hold) and hold.reason == "authentication_failed")

    assert {stack.wait(job).error.code for job in ids} == {"authentication_failed"}
    assert {stack.host_status(job) for job in ids} == {"failed"}
