import pytest

from reviewchain.schemas.errors import StepFailed
from reviewchain.schemas.job import Attempt, Job, Run
from reviewchain.tasks.review import RETRIES
from reviewchain.worker.claude.faults import Fault
from reviewchain.worker.engine.limits import grant, retry_delay
from reviewchain.worker.jobs.review.job import REVIEW
from reviewchain.worker.settings import load_settings

SETTINGS = load_settings()


def job_after(*attempts, run=1):
    """Each attempt is (step, outcome, output tokens, seconds), all in the first run."""
    made = [
        Attempt(
            step=s, run=1, outcome=o, output_tokens=t, seconds=secs, started_at=0, model="m", max_tokens=1
        )
        for s, o, t, secs in attempts
    ]
    return Job(
        id="j",
        kind="review",
        plan=["structure", "report"],
        content_hash="",
        attempts=made,
        run=Run(number=run),
    )


def granted(job, step):
    allowed = grant(job, step, REVIEW.steps[step].allowance, SETTINGS.output_budget, SETTINGS.time_budget)
    return allowed.max_tokens, min(allowed.seconds, REVIEW.timeout(step, SETTINGS))


@pytest.mark.parametrize(
    ("spent", "step", "expected"),
    [
        ([], "structure", (10000, 120)),
        ([("structure", "invalid_reply", 5000, 60)], "structure", (7000, 120)),
        ([("structure", "timeout", 6000, 130)], "structure", (4000, 110)),
        ([("structure", "ok", 3000, 60)], "report", (12000, 180)),
        ([("structure", "timeout", 5000, 120)] * 2, "fallback", (6000, 240)),
        ([("structure", "ok", 5000, 240), ("report", "timeout", 9000, 180)], "report", (2000, 60)),
    ],
)
def test_an_attempt_gets_what_is_left(spent, step, expected):
    assert granted(job_after(*spent), step) == expected


@pytest.mark.parametrize(
    ("spent", "step", "short_of"),
    [
        (("structure", "timeout", 6001, 1), "structure", "tokens"),
        (("structure", "invalid_reply", 6001, 1), "structure", "tokens"),
        (("structure", "timeout", 1, 211), "structure", "time"),
        (("report", "timeout", 15500, 1), "report", "tokens"),
        (("report", "timeout", 1, 451), "report", "time"),
    ],
)
def test_with_too_little_left_none_starts_until_a_replay(spent, step, short_of):
    with pytest.raises(StepFailed, match=short_of):
        granted(job_after(spent), step)
    assert granted(job_after(spent, run=2), step) == granted(job_after(), step)


def delay_after(outcome, count, **headers):
    fault = Fault(outcome, "", **headers)
    return retry_delay(job_after(*[("structure", outcome, 0, 0)] * count), SETTINGS, RETRIES, fault)


@pytest.mark.parametrize("outcome", ["rate_limited", "api_unavailable"])
def test_retry_after_is_obeyed_up_to_a_minute(outcome):
    assert [delay_after(outcome, 1, retry_after=s) for s in (0, 7, 3600)] == [0, 7, 60]


def test_the_servers_word_on_retrying_outranks_the_status_but_not_the_count():
    assert delay_after("api_unavailable", 1, should_retry=False) is None
    asked = [delay_after("api_rejected", count, should_retry=True, retry_after=1) for count in (1, 2, 3)]
    assert asked == [1, 1, None]


def test_back_off_is_jittered_and_server_errors_are_done_with_in_ten_seconds():
    totals = {delay_after("api_unavailable", 1) + delay_after("api_unavailable", 2) for _ in range(50)}

    assert len(totals) > 1
    assert 0 < min(totals) <= max(totals) < 10
