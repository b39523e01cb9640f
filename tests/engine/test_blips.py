"""A lone job cannot tell an outage from its own fault, so it waits while no other call is answered."""

import pytest

from reviewchain.stand_in import Reply
from reviewchain.worker.engine.waking import wake

UNAVAILABLE = Reply.http_error(503)


def counted(job, step):
    return [attempt.outcome for attempt in job.counted_attempts(step)]


@pytest.mark.parametrize(
    "errors",
    [
        [UNAVAILABLE] * 6,
        [Reply.http_error(500), Reply.raw("<html>Bad gateway</html>", status=502), Reply.empty_stream()] * 2,
        [Reply.dropped(), Reply.stream_error("api_error"), Reply.ended_early()],
    ],
)
def test_a_lone_review_outlives_a_blip_in_each_step(clocked, errors):
    site = clocked()
    for step in ("structure", "report"):
        site.stand_in.script(step, *errors)
    (job_id,) = ids = site.submit()

    assert site.modes(ids) == {"two_phase": 1}
    assert [counted(site.job(job_id), step) for step in ("structure", "report")] == [["ok"], ["ok"]]


def test_after_two_minutes_the_retry_table_applies_and_the_fallback_waits_no_longer(clocked):
    site = clocked()
    site.stand_in.fail_for(600, Reply.http_error(503, retry_after=0))
    (job_id,) = site.submit()

    site.run_for(200)

    job = site.job(job_id)
    assert job.error.code == "api_unavailable"
    assert [len(counted(job, step)) for step in ("structure", "fallback")] == [3, 3]
    assert 120 <= job.counted_attempts()[0].started_at - job.attempts[0].started_at < 140
    assert len(job.attempts) < 20


def test_if_others_succeed_meanwhile_the_fault_is_its_own(clocked):
    site = clocked()
    faulty, other = ids = site.submit(2)
    site.stand_in.script("structure", *[UNAVAILABLE] * 20, job=faulty)
    site.step(faulty)
    site.store.seconds_ahead += 1
    site.step(other)

    assert site.modes(ids) == {"fallback_markdown": 1, "two_phase": 1}
    assert site.requests(faulty) == {"structure": 3, "fallback": 1}


def test_an_error_that_a_hold_excused_stays_excused(clocked):
    site = clocked()
    early, *others = site.submit(3)
    site.stand_in.script("structure", UNAVAILABLE, job=early)
    for job_id in others:
        site.stand_in.script("structure", Reply.out_of_credit(), job=job_id)
    site.step(early)
    # Two holds come and go before its next try.
    for job_id in others:
        site.step(job_id)
        site.store.seconds_ahead += 30
        site.store.change(job_id, wake)
        site.step(job_id)
    site.stand_in.script("structure", UNAVAILABLE, job=early)

    site.step(early)

    assert [attempt.excused for attempt in site.job(early).attempts] == [True, False]


def test_broken_streams_are_paid_for_so_only_a_few_are_excused(clocked):
    site = clocked()
    site.stand_in.script("structure", *[Reply.dropped()] * 20)
    (job_id,) = ids = site.submit()

    assert site.modes(ids) == {"fallback_markdown": 1}
    assert sum(attempt.excused for attempt in site.job(job_id).attempts) == 3


def test_a_timeout_within_a_blip_is_still_retried_exactly_once(clocked):
    site = clocked(structure_timeout=1)
    site.stand_in.script("structure", UNAVAILABLE, Reply.no_answer(), UNAVAILABLE, Reply.no_answer())
    (job_id,) = ids = site.submit()

    assert site.modes(ids) == {"fallback_markdown": 1}
    assert counted(site.job(job_id), "structure") == ["timeout", "timeout"]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (
            Reply.http_error(500, message="image input is not supported - hint: provide mmproj"),
            "api_rejected",
        ),
        (Reply.http_error(500, headers={"x-should-retry": "false"}), "api_unavailable"),
    ],
)
def test_a_server_error_that_would_only_come_again_is_not_waited_out(clocked, reply, code):
    site = clocked()
    site.stand_in.script("structure", reply)
    (job_id,) = ids = site.submit()

    assert site.modes(ids) == {"fallback_markdown": 1}
    assert counted(site.job(job_id), "structure") == [code]


def test_a_long_call_between_two_outages_uses_none_of_the_wait(clocked):
    site = clocked(hold_minutes=1.5 / 60, backoff_seconds=0.01)
    site.stand_in.script("structure", Reply.http_error(429, retry_after=0), Reply(seconds=2))
    site.stand_in.script("report", Reply.out_of_credit())
    (job_id,) = site.submit()

    while "report" not in site.requests(job_id):
        site.step(job_id)

    assert site.job(job_id).parked == "hold"
