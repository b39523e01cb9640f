"""Every call counts towards the day's cap, and a model that thinks has the room and the time for it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from reviewchain import SetupError
from reviewchain.schemas.job import Progress
from reviewchain.stand_in import Reply
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.engine.attempts import Attempts
from reviewchain.worker.engine.lease_holder import LeaseHolder
from reviewchain.worker.jobs.review.job import REVIEW
from reviewchain.worker.jobs.summary.job import SUMMARY
from reviewchain.worker.runtime.startup import prepare_worker
from reviewchain.worker.settings import load_settings
from tests.acceptance.stack import until

# A dollar for each million tokens that are read, and nothing for those written
BY_INPUT = {"home-made": {"input": 1, "output": 0}}


def spent(site):
    return site.store.spent_on_day_of(site.store.now())


@pytest.mark.parametrize("progress_is_known", [False, True])
def test_a_call_counts_once_though_its_job_is_cancelled_and_deleted(clocked, progress_is_known):
    site = clocked(model="home-made", prices=BY_INPUT)
    site.stand_in.script("structure", Reply.endless())
    (job_id,) = site.submit()

    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(site.step, job_id)
        request = site.stack.await_request(job_id, "structure")
        if progress_is_known:
            until(lambda: (progress := site.store.progress(job_id)) and progress.input_tokens)
        site.client.cancel(job_id)
        site.client.delete(job_id)
        working.result()

    assert spent(site) == pytest.approx(request.input_tokens / 1e6)


def test_it_counts_even_if_its_worker_has_died(clocked):
    site = clocked()
    (job_id,) = site.submit()
    holder = LeaseHolder(site.store, job_id, "structure", "task", None)
    holder.take(lambda change: True)
    body = {"model": "m", "max_tokens": 1, "system": "", "messages": []}
    exchange = Exchange(body, job_id=job_id, step="structure", timeout=1)
    attempts = Attempts(REVIEW, "structure", {}, site.settings, site.engine.admission)
    holder.change(lambda change: attempts.open(change, exchange, late=False))
    site.store.renew_leases([(job_id, None, holder.lease.token, Progress(output_tokens=1_000))])

    site.client.cancel(job_id)
    site.client.delete(job_id)

    assert spent(site) == pytest.approx(0.01)


@pytest.mark.parametrize("setting", ["model", "report_model", "fallback_model"])
def test_a_cap_needs_a_price_for_every_model(monkeypatch, setting):
    given = {"api_key": "dummy", "daily_spend_usd": 5, setting: "home-made"}

    with pytest.raises(SetupError, match=r"home-made.*REVIEWCHAIN_PRICES"):
        prepare_worker(load_settings(**given), "prefork")

    monkeypatch.setenv("REVIEWCHAIN_PRICES", json.dumps(BY_INPUT))
    prepare_worker(load_settings(**given), "prefork")


@pytest.mark.parametrize("prices", ["2/10", '{"m": {"input": 1}}', '{"m": {"input": -1, "output": 1}}', "[]"])
def test_prices_that_cannot_be_read_are_refused_with_an_example(monkeypatch, prices):
    monkeypatch.setenv("REVIEWCHAIN_PRICES", prices)

    with pytest.raises(SetupError, match=r'REVIEWCHAIN_PRICES: must be JSON.*"output"'):
        load_settings()


def test_the_cap_stops_a_model_with_given_prices(clocked):
    site = clocked(model="home-made", prices=BY_INPUT, daily_spend_usd=0.001)
    first, second = site.submit(2)

    site.run_for(30)

    assert spent(site) == pytest.approx(site.job(first).usage().input_tokens / 1e6)
    assert site.job(second).parked == "spend"


@pytest.mark.parametrize(
    ("settings", "structure", "report"),
    [
        ({}, 10_000, 12_000),
        ({"thinking": "adaptive"}, 26_000, 12_000),
        ({"effort": "max"}, 26_000, 12_000),
        ({"model": "anthropic/claude-opus-5.6"}, 26_000, 28_000),
        ({"report_model": "claude-sonnet-5-6"}, 26_000, 28_000),
    ],
)
def test_a_call_that_thinks_has_room_for_it(clocked, settings, structure, report):
    site = clocked(**settings)
    site.stand_in.script("structure", Reply(output_tokens=3_000))

    assert site.modes(site.submit()) == {"two_phase": 1}
    assert [request.body["max_tokens"] for request in site.stand_in.requests()] == [structure, report]


@pytest.mark.parametrize(
    "given", [{"thinking": "adaptive"}, {"model": "claude-fable-5", "thinking_tokens": 40_000}]
)
def test_the_default_times_fit_the_tokens_at_the_slowest_speed(given):
    settings = load_settings(**given)

    for kind in (REVIEW, SUMMARY):
        for step in (step for step in kind.steps.values() if step.will_think(settings)):
            assert step.timeout(settings) >= kind.token_budget(settings) / 60
            assert settings.time_budget * step.allowance.time_share >= 2 * step.timeout(settings)
    assert settings.structure_timeout > 500


def test_a_time_that_the_user_has_set_stays(monkeypatch):
    monkeypatch.setenv("REVIEWCHAIN_STRUCTURE_TIMEOUT", "120")

    assert load_settings(thinking="adaptive").structure_timeout == 120


@pytest.mark.parametrize(("model", "thinks"), [("claude-sonnet-5-6", True), ("claude-sonnet-5-5", False)])
def test_a_call_that_breaks_off_while_thinking_is_charged_for_its_time(clocked, model, thinks):
    site = clocked(model=model, structure_timeout=2)
    site.stand_in.script("structure", Reply("", fault="endless"))
    (job_id,) = site.submit()

    site.step(job_id)

    (attempt,) = site.job(job_id).attempts
    assert (attempt.outcome, attempt.estimated) == ("timeout", True)
    assert (0 < attempt.output_tokens <= attempt.seconds * 100) is thinks
