import pytest

from reviewchain.prompts.prompt import Prompt
from reviewchain.stand_in import StandIn
from reviewchain.worker.claude.body import request_body
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.settings import load_settings


@pytest.fixture(scope="module")
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="module")
def call(stand_in):
    """One request through the real SDK, answered with `reply`. `settings` are by field name."""
    address = {"api_key": "dummy", "base_url": stand_in.url}
    shared = Caller(load_settings(**address))

    def call(reply=None, *, evidence="evidence", options=None, own_client=False, **settings):
        settings = load_settings(**address | settings)
        stand_in.reset()
        if reply:
            stand_in.script("report", reply)
        prompt = Prompt("system", evidence, "task")
        body = request_body(settings, prompt, model=settings.model, max_tokens=6000, **options or {})
        exchange = Exchange(body, job_id="job", step="report", timeout=30)
        (Caller(settings) if own_client else shared).start(exchange).result()
        return exchange

    return call
