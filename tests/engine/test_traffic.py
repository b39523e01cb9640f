from types import SimpleNamespace

import pytest

from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.job import OK, Attempt
from reviewchain.schemas.traffic import Traffic
from reviewchain.worker.engine.traffic import fell_in_outage, observe
from reviewchain.worker.settings import load_settings


def call(traffic, job_id, outcome, started_at, seconds=0):
    attempt = Attempt(step="report", run=1, outcome=outcome, started_at=started_at, model="m", max_tokens=1)
    attempt.seconds = seconds
    change = SimpleNamespace(traffic=traffic, job_id=job_id, now=200)
    observe(change, attempt, load_settings(), unreachable=False)
    return attempt


@pytest.mark.parametrize(("answered_call_began", "is_excused"), [(90, True), (101, False)])
def test_an_outage_dates_from_its_first_error_unless_a_later_call_was_answered(
    answered_call_began, is_excused
):
    traffic = Traffic()
    first = call(traffic, "a", ErrorCode.API_UNAVAILABLE, 50, seconds=50)
    call(traffic, "b", OK, answered_call_began)

    for job_id in "cde":
        assert traffic.hold is None
        call(traffic, job_id, ErrorCode.API_UNAVAILABLE, 110)

    assert traffic.hold is not None
    assert fell_in_outage(traffic, first) == is_excused
