import math
import time

import anthropic
import pytest

from reviewchain.stand_in import Reply
from tests.stand_in.calls import text_of


def test_an_outage_spares_the_script_and_ends_by_itself(stand_in, client):
    stand_in.script("doctor", Reply("kept"))
    stand_in.fail_for(math.inf)
    with pytest.raises(anthropic.ServiceUnavailableError):
        text_of(client, "doctor")

    stand_in.fail_for(0.01)
    time.sleep(0.02)

    assert text_of(client, "doctor") == "kept"


def test_only_the_given_key_is_accepted(stand_in, client):
    stand_in.api_key = "the-right-key"

    with pytest.raises(anthropic.AuthenticationError):
        text_of(client, "doctor")
    assert text_of(client.with_options(api_key="the-right-key"), "doctor") == "OK"


def test_the_rate_limit_says_truly_when_to_come_back(stand_in, client, monkeypatch):
    stand_in.requests_per_second = 0.01
    text_of(client, "doctor")
    with pytest.raises(anthropic.RateLimitError) as refused:
        text_of(client, "doctor")

    wait, clock = int(refused.value.response.headers["retry-after"]), time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + wait)

    assert 0 < wait <= 100
    assert text_of(client, "doctor") == "OK"
