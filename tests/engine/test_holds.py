"""A fault that all jobs share delays the queue, and does not spoil it. The waits are the defaults."""

import re

import pytest

from reviewchain.schemas.traffic import Traffic
from reviewchain.stand_in import Reply
from reviewchain.worker.engine import lifecycle
from reviewchain.worker.store import keys
from tests.cli.commands import invoke, invoke_json
from tests.engine.clocked import DAY


def test_server_errors_hold_every_review_and_probes_are_few(clocked):
    site = clocked()
    site.stand_in.fail_for(600)
    ids = site.submit(6)

    site.run_for(600)

    assert {site.client.status(job_id).hold.reason for job_id in ids} == {"api_unavailable"}
    assert 10 < len(site.stand_in.requests()) < 35
    site.stand_in.fail_for(0)
    assert site.modes(ids) == {"two_phase": 6}
    assert site.store.holds() == []


def test_status_list_and_doctor_name_the_hold(clocked):
    site = clocked()
    site.stand_in.fail_for(600)
    *_, last = site.submit(3)
    site.run_for(10)

    env = {"REDIS_URL": site.stack.redis_url}
    assert invoke_json("status", last, env=env)["hold"]["reason"] == "api_unavailable"
    for command in (["status", last], ["list"]):
        shown = invoke(*command, env=env).stdout
        assert re.search(r"On hold since [\d :-]+ \(api_unavailable\)\. .*503", shown)
    checks = invoke_json("doctor", exit_code=2, env=env)["checks"]
    assert "503" in next(check["detail"] for check in checks if check["name"] == "hold")


def test_a_damaged_job_does_not_keep_the_turn_to_probe(clocked):
    site = clocked()
    site.stand_in.fail_for(600)
    ids = site.submit(3)
    site.run_for(10)
    (first,) = site.store.parked("hold", limit=1)
    site.redis.set(keys.job(first), "{")
    site.store.seconds_ahead += 30

    site.sweep(2)

    assert [site.job(job_id).parked for job_id in ids if job_id != first].count(None) == 1


def test_refused_connections_hold_at_once(clocked):
    site = clocked()
    site.stand_in.stop()
    ids = site.submit()

    site.step(ids[0])

    assert [hold.reason for hold in site.store.holds()] == ["api_unavailable"]
    site.run_for(300)
    site.stand_in.start()
    assert site.modes(ids) == {"two_phase": 1}


def test_a_spend_limit_holds_even_a_lone_review(clocked):
    site = clocked()
    site.stand_in.script("report", *[Reply.out_of_credit()] * 3)

    assert site.modes(site.submit()) == {"two_phase": 1}


def test_the_failures_that_led_to_a_hold_use_none_of_the_budget(clocked):
    site = clocked()
    site.stand_in.script("structure", *[Reply.dropped()] * 4)
    ids = site.submit(3)

    assert site.modes(ids) == {"two_phase": 3}
    assert any(a.output_tokens for job_id in ids for a in site.job(job_id).attempts if a.excused)
    assert {site.stand_in.requests(job, "structure")[-1].body["max_tokens"] for job in ids} == {10_000}


def test_a_step_that_gave_up_before_the_outage_was_known_is_tried_again(clocked):
    site = clocked()
    unlucky, *others = ids = site.submit(3)
    site.stand_in.fail_for(600)
    while site.job(unlucky).step == "structure":
        site.step(unlucky)
    for job_id in others:
        site.step(job_id)
    site.stand_in.fail_for(0)

    assert site.modes(ids) == {"two_phase": 3}
    assert "fallback" not in site.requests(unlucky)


@pytest.mark.parametrize(("reply", "tries"), [(Reply.no_answer(), 2), (Reply.http_error(400), 1)])
def test_timeouts_and_rejections_start_no_hold(clocked, reply, tries):
    site = clocked(structure_timeout=0.5)
    site.stand_in.script("structure", *[reply] * 3 * tries)
    ids = site.submit(3)

    assert site.modes(ids) == {"fallback_markdown": 3}
    assert [[a.step for a in site.job(job_id).attempts].count("structure") for job_id in ids] == [tries] * 3


def test_under_a_rate_limit_calls_are_spaced_out_and_then_speed_up(clocked):
    site = clocked()
    site.stand_in.script("structure", *[Reply.http_error(429, retry_after=1)] * 6)
    ids = site.submit(4)
    for _ in range(12):
        site.step(ids[0])
        if len(site.job(ids[0]).attempts) == 6:
            break
    slowest = site.store.traffic().spacing

    assert site.modes(ids) == {"two_phase": 4}
    assert slowest > site.store.traffic().spacing > 1
    starts = sorted(a.started_at for job_id in ids for a in site.job(job_id).attempts if a.outcome == "ok")
    assert starts[-1] - starts[0] > 7


def test_a_start_booked_before_a_slowing_is_booked_again_at_the_new_pace(clocked):
    site = clocked()
    (job_id,) = site.submit()

    def slowed_since_booking(change):
        change.job.run.has_turn = True
        change.traffic = Traffic(spacing=2, slowed_at=change.now, next_start=change.now + 2)
        return site.engine.admission.lets_through(change), change.job.due_at - change.now

    assert site.store.change(job_id, slowed_since_booking) == (False, pytest.approx(2))


def test_no_job_waits_past_the_bound(clocked):
    site = clocked(hold_minutes=5)
    site.stand_in.fail_for(600)
    ids = site.submit(3)

    site.run_for(290)
    assert all(site.job(job_id).step for job_id in ids)
    site.run_for(90)

    assert {site.job(job_id).error.code for job_id in ids} == {"api_unavailable"}


def test_at_the_days_cap_begun_jobs_finish_and_new_ones_wait_for_midnight(clocked):
    site = clocked(daily_spend_usd=5)
    site.stand_in.script("structure", Reply(model="claude-opus-5", output_tokens=4_000))
    site.redis.set(keys.spend(site.store.now()), 4.95)
    begun, new = site.submit(2)

    site.run_for(60)

    assert site.job(begun).mode == "two_phase"
    assert site.store.spent_on_day_of(site.store.now()) > 5.05
    assert site.client.status(new).hold.reason == "daily_spend"
    assert (site.stack.host_status(new), site.requests(new)) == ("queued", {})
    site.store.seconds_ahead += DAY
    assert site.modes([new]) == {"two_phase": 1}


def test_time_in_the_queue_after_a_hold_leaves_a_job_its_whole_wait(clocked):
    site = clocked()
    ids = site.submit()

    def held_long_ago(change):
        change.job.run.held_since = change.now - 7200
        lifecycle.park(change, "hold", until=change.now + 600)

    site.store.change(ids[0], held_long_ago)
    site.stand_in.script("structure", Reply.out_of_credit())

    assert site.modes(ids) == {"two_phase": 1}
