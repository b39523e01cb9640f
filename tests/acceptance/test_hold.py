"""A fault that all jobs share delays the queue, and does not spoil it. Its length is scaled down here."""

import re
import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from reviewchain.schemas.traffic import Traffic
from reviewchain.stand_in import Reply
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.engine.admission import Admission
from reviewchain.worker.engine.recovery import Recovery
from reviewchain.worker.store import keys
from tests.acceptance.stack import Stack, example_request, new_id, until
from tests.cli.commands import invoke, invoke_json

HOLDING = {"hold_minutes": 60, "lease_seconds": 2, "backoff_seconds": 0.2}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("holding"), structure_timeout=2, **HOLDING)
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


def test_server_errors_hold_forty_reviews_and_one_probe_at_a_time_ends_it(holding):
    holding.stand_in.fail_for(600)
    ids = submit(holding, 40)
    until(lambda: holding.redis.zcard(keys.parked("hold")) == 40)
    before = len(holding.stand_in.requests())
    until(lambda: len(holding.stand_in.requests()) >= before + 3)

    env = {"REDIS_URL": holding.redis_url}
    assert invoke_json("status", ids[-1], env=env)["hold"]["reason"] == "api_unavailable"
    for command in (["status", ids[-1]], ["list"]):
        assert re.search(
            r"On hold since [\d :-]+ \(api_unavailable\)\. .*503", invoke(*command, env=env).stdout
        )
    checks = invoke_json("doctor", exit_code=2, env=env)["checks"]
    assert "503" in next(check["detail"] for check in checks if check["name"] == "hold")
    probes = holding.stand_in.requests()[before:]
    assert all(first.ended_at <= second.received_at for first, second in pairwise(probes))
    holding.stand_in.fail_for(0)

    assert modes(holding, ids) == {"two_phase": 40}
    assert holding.client.control.store.holds() == []
    assert len(holding.log_lines("hold_began")) == len(holding.log_lines("hold_ended")) == 1


@pytest.mark.own_stack(pool="threads", concurrency=1, **HOLDING)
def test_a_single_slot_finds_an_outage_before_two_reviews_have_used_their_tries(stack):
    stack.stand_in.fail_for(600)
    ids = submit(stack, 4)
    until(stack.client.control.store.holds)
    stack.stand_in.fail_for(0)

    assert modes(stack, ids) == {"two_phase": 4}


def test_refused_connections_hold_at_once(holding):
    holding.stand_in.stop()
    ids = submit(holding, 8)
    until(lambda: holding.client.control.store.traffic().probes >= 3)
    holding.stand_in.start()

    assert modes(holding, ids) == {"two_phase": 8}


def test_a_spend_limit_holds_even_a_lone_review(holding):
    holding.stand_in.script("report", *[Reply.out_of_credit()] * 3)

    assert modes(holding, submit(holding, 1)) == {"two_phase": 1}


def test_the_failures_that_led_to_a_hold_use_none_of_the_budget(holding):
    holding.stand_in.script("structure", *[replace(Reply.dropped(), seconds=1.5)] * 4)
    ids = submit(holding, 3)

    assert modes(holding, ids) == {"two_phase": 3}
    assert any(a.output_tokens for review_id in ids for a in holding.wait(review_id).attempts if a.excused)
    assert {holding.stand_in.requests(job, "structure")[-1].body["max_tokens"] for job in ids} == {10_000}


def test_a_step_that_gave_up_before_the_outage_was_known_is_tried_again(holding):
    unlucky, *others = ids = [new_id() for _ in range(3)]
    holding.stand_in.script("structure", *[Reply.http_error(503, retry_after=0)] * 3, job=unlucky)
    holding.stand_in.script("fallback", Reply.http_error(503, retry_after=3))
    holding.client.submit(example_request(unlucky))
    holding.await_request(unlucky, "fallback")
    for review_id in others:
        holding.stand_in.script("structure", Reply.http_error(503, retry_after=2), job=review_id)
        holding.client.submit(example_request(review_id))

    assert modes(holding, ids) == {"two_phase": 3}
    assert holding.requests(unlucky) == {"structure": 4, "fallback": 1, "report": 1}


def test_a_lone_review_with_server_errors_follows_the_retry_table(holding, review_id):
    holding.stand_in.script("structure", *[Reply.http_error(503)] * 3)

    assert holding.review(review_id).mode == "fallback_markdown"
    assert holding.requests(review_id) == {"structure": 3, "fallback": 1}


@pytest.mark.parametrize(("reply", "tries"), [(Reply.no_answer(), 2), (Reply.http_error(400), 1)])
def test_timeouts_and_rejections_start_no_hold(holding, reply, tries):
    holding.stand_in.script("structure", *[reply] * 3 * tries)
    ids = submit(holding, 3)

    assert modes(holding, ids) == {"fallback_markdown": 3}
    assert [holding.requests(review_id)["structure"] for review_id in ids] == [tries] * 3


def test_under_a_rate_limit_workers_slow_down_and_then_speed_up(holding):
    holding.stand_in.requests_per_second = 1
    ids = submit(holding, 40)
    until(lambda: holding.client.control.store.traffic().spacing)
    holding.stand_in.requests_per_second = 4
    until(lambda: holding.client.status(ids[4]).ended)
    holding.stand_in.requests_per_second = None

    assert modes(holding, ids) == {"two_phase": 40}
    assert len(holding.stand_in.requests()) < 120
    assert holding.client.control.store.traffic().spacing == 0


def test_a_start_booked_before_a_slowing_is_booked_again_at_the_new_pace(bare_stack):
    store = bare_stack.client.control.store
    (review_id,) = submit(bare_stack, 1)

    def slowed_since_booking(change):
        change.job.run.has_turn = True
        change.traffic = Traffic(spacing=2, slowed_at=change.now, next_start=change.now + 2)
        return Admission(bare_stack.settings, store).lets_through(change), change.job.due_at - change.now

    assert store.change(review_id, slowed_since_booking) == (False, pytest.approx(2))


def test_a_review_is_not_degraded_for_being_refused_six_times(holding, review_id):
    holding.stand_in.script("structure", *[Reply.http_error(429, retry_after=0)] * 6)

    assert holding.review(review_id).mode == "two_phase"


@pytest.mark.parametrize("pool", ["prefork", "threads"])
def test_a_worker_with_a_bad_key_gives_its_jobs_back_and_takes_no_more(holding, pool):
    holding.stand_in.api_key = holding.variables()["ANTHROPIC_API_KEY"]
    holding.stand_in.seconds_per_reply = 0.1
    bad = holding.start_worker(pool, 2, api_key="a-wrong-key")

    assert modes(holding, submit(holding, 20)) == {"two_phase": 20}

    (line,) = [line for line in bad.output().splitlines() if '"key_refused"' in line]
    assert "ANTHROPIC_API_KEY" in line
    assert '"level": "error"' in line
    calls = bad.output().count('"event": "call"')
    assert modes(holding, submit(holding, 4)) == {"two_phase": 4}
    assert bad.running
    assert bad.output().count('"event": "call"') == calls <= 2


@pytest.mark.own_stack(pool="threads", hold_minutes=0.04, lease_seconds=1)
def test_no_job_waits_past_the_bound(stack):
    stack.stand_in.fail_for(600)
    assert {stack.wait(job).error.code for job in submit(stack, 4)} == {"api_unavailable"}

    stack.stand_in.reset()
    stack.stand_in.api_key = "another-key"
    ids = submit(stack, 6)
    until(lambda: (hold := stack.client.status(ids[-1]).hold) and hold.reason == "authentication_failed")

    assert {stack.wait(job).error.code for job in ids} == {"authentication_failed"}
    assert {stack.host_status(job) for job in ids} == {"failed"}


@pytest.mark.own_stack(pool="threads", daily_spend_usd=5, lease_seconds=1, report_model="home-made")
def test_at_the_days_cap_begun_jobs_finish_and_new_ones_stay_queued(stack):
    today = keys.spend(time.time())
    stack.stand_in.script("structure", Reply(model="claude-opus-5", output_tokens=4_000))
    stack.redis.set(today, 4.95)

    assert stack.review("begun").mode == "two_phase"
    assert float(stack.redis.get(today)) > 5.05
    stack.client.submit(example_request("new"))
    assert until(lambda: stack.client.status("new").hold).reason == "daily_spend"
    assert (stack.host_status("new"), stack.requests("new")) == ("queued", {})

    # As at midnight
    stack.redis.delete(today)
    assert stack.wait("new").mode == "two_phase"
    assert [line["model"] for line in stack.log_lines("model_unpriced")] == ["home-made"]


def test_time_in_the_queue_after_a_hold_leaves_a_job_its_whole_wait(bare_stack):
    stack, store = bare_stack, bare_stack.client.control.store
    (review_id,) = submit(stack, 1)

    def held_long_ago(change):
        change.job.run.held_since = change.now - 7200
        lifecycle.park(change, "hold", until=change.now + 600)

    store.change(review_id, held_long_ago)
    stack.stand_in.script("structure", Reply.out_of_credit())
    Recovery(stack.settings, stack.client.control).sweep()
    stack.start_worker(**HOLDING)

    assert stack.wait(review_id).mode == "two_phase"
