import json
import re
import threading
import urllib.error
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from celery import Celery
from prometheus_client.parser import text_string_to_metric_families

from reviewchain.schemas.errors import SetupError
from reviewchain.schemas.traffic import Hold
from reviewchain.stand_in import Reply
from reviewchain.worker.engine import lifecycle
from tests.acceptance.stack import Stack, example_reply, example_request, until
from tests.deployment.dashboard import await_persisted, flower_for, get, listening_on, review_twice, task_rows
from tests.paths import ROOT

EVIDENCE = "The kerb outside the bakery is four inches high."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("flower"))
    try:
        with flower_for(stack) as flower:
            # Prefork keeps its event loop going while its one slot is busy.
            worker = stack.start_worker("prefork", 1, wait=False, options=["--prefetch-multiplier=2"])
            url = flower.wait_ready()
            worker.wait_ready()
            review_twice(stack, url)
            yield SimpleNamespace(stack=stack, flower=flower, url=url, worker=task_rows(url)[0]["worker"])
    finally:
        stack.close()


def test_all_four_tasks_show_the_id_and_the_usage(site):
    rows = [row for row in task_rows(site.url) if "rev_went_well" in row["args"] or "rev_fell" in row["args"]]

    assert {row["name"].removeprefix("reviewchain.") for row in rows} == {
        "structure_task",
        "report_task",
        "fallback_markdown_task",
        "persist_task",
    }
    for row in rows:
        job_id, step = re.search(r"rev_\w+", row["args"])[0], re.search(r"\.([a-z]+)", row["name"])[1]
        usage = site.stack.client.status(job_id).usage
        spent = usage if step == "persist" else next(call for call in usage.calls if call.step == step)
        tokens = f"{spent.input_tokens:,} tokens in, {spent.output_tokens:,} out"
        assert row["result"].startswith(tokens)
        assert tokens in get(f"{site.url}/task/{row['uuid']}")


def test_no_page_shows_evidence_from_a_plain_celery_app(site):
    stack, release = site.stack, threading.Event()
    stack.stand_in.script("structure", Reply(hold=release), job="rev_busy")
    stack.client.submit(example_request("rev_busy"))
    stack.await_request("rev_busy", "structure")
    request = {
        "evidence": [{"text": EVIDENCE}],
        "application": {"reference": "26/1"},
        "review_id": "rev_plain",
    }
    with Celery(broker=stack.server.url, set_as_current=False) as host:
        host.conf.task_send_sent_event = True
        task_id = host.send_task("reviewchain.submit_task", [request], queue="reviewchain").id

    def worker_page_with_the_waiting_task():
        page = get(f"{site.url}/worker/{site.worker}")
        return page if task_id in page else None

    try:
        pages = [until(worker_page_with_the_waiting_task)]
    finally:
        release.set()
    await_persisted(site.url, 4)
    rows = task_rows(site.url)
    pages += [str(rows), *(get(f"{site.url}/task/{row['uuid']}") for row in rows)]

    assert "rev_plain" in next(row["result"] for row in rows if row["uuid"] == task_id)
    assert [number for number, page in enumerate(pages) if "bakery" in page] == []


def test_no_page_or_log_shows_the_password_or_the_key(site):
    pages = {path: get(site.url + path) for path in ("/broker", f"/worker/{site.worker}", "/workers?json=1")}
    assert str(site.stack.server.port) in pages["/broker"]
    assert "result_backend" in pages[f"/worker/{site.worker}"]

    shown = "".join(pages.values()) + get(f"{site.url}/metrics") + site.flower.output()
    assert urlsplit(site.stack.server.url).password not in shown
    assert site.stack.variables()["ANTHROPIC_API_KEY"] not in shown


def test_metrics_show_the_worker_and_buckets_that_suit_minutes(site):
    lines = get(f"{site.url}/metrics").splitlines()
    buckets = [line for line in lines if line.startswith("flower_task_runtime_seconds_bucket")]

    for bound in ("30.0", "120.0", "300.0"):
        line = next(line for line in buckets if f'le="{bound}"' in line and "report_task" in line)
        assert float(line.split()[-1]) >= 1
    until(lambda: f'flower_worker_online{{worker="{site.worker}"}} 1.0' in get(f"{site.url}/metrics"))


def test_with_no_login_it_listens_on_loopback_only(site):
    assert listening_on(site.flower.pid) == {"127.0.0.1"}


def test_a_login_in_the_env_file_opens_it_to_the_network(bare_stack, tmp_path):
    env_file = tmp_path / ".env"
    env_file.write_text("FLOWER_BASIC_AUTH=ada:lovelace\nFLOWER_ADDRESS=\n")

    with flower_for(bare_stack, REVIEWCHAIN_ENV_FILE=str(env_file), FLOWER_BASIC_AUTH="") as flower:
        url = flower.wait_ready()

        assert "0.0.0.0" in listening_on(flower.pid)
        assert "Tasks" in get(f"{url}/tasks", "ada:lovelace")
        with pytest.raises(urllib.error.HTTPError, match="401"):
            get(f"{url}/tasks")


@pytest.mark.parametrize("variables", [{"FLOWER_ADDRESS": "0.0.0.0"}, {"FLOWER_BASIC_AUTH": "ada:"}])
def test_it_will_not_open_to_the_network_without_a_whole_login(bare_stack, variables):
    with flower_for(bare_stack, **variables) as flower, pytest.raises(SetupError) as stopped:
        flower.wait_ready()

    (last_words,) = stopped.value.problems
    assert "FLOWER_BASIC_AUTH" in last_words


def metrics(site):
    families = text_string_to_metric_families(get(f"{site.url}/metrics"))
    samples = (sample for family in families for sample in family.samples)
    return {
        (sample.name.removeprefix("reviewchain_"), *sample.labels.values()): sample.value
        for sample in samples
    }


def test_the_metrics_are_those_of_the_store(site):
    stack, before = site.stack, metrics(site)
    structure = json.loads(example_reply("structure.json")) | {"overall_rating": "green"}
    stack.stand_in.script("structure", Reply(json.dumps(structure), model="claude-opus-5"), job="rev_doubted")
    usage = stack.review("rev_doubted").usage
    findings = stack.client.result("rev_doubted").review.findings

    after = metrics(site)

    grown = {name: value - before.get(name, 0) for name, value in after.items()}
    assert (grown["jobs", "two_phase", "completed"], after["jobs", "fallback_markdown", "completed"]) == (
        1,
        1,
    )
    assert (grown["tokens", "input"], grown["tokens", "output"]) == (usage.input_tokens, usage.output_tokens)
    assert grown["cost_usd",] == pytest.approx(usage.calls[0].cost_usd) == grown["cost_today_usd",]
    assert grown["open_findings",] == len(findings) > 0
    assert (after["hold", "spend_limit"], after["oldest_waiting_seconds",], after["store_up",]) == (0, 0, 1)


def test_the_metrics_show_a_hold_and_the_age_of_what_it_holds(site):
    def park(change):
        lifecycle.queue(change, "report")
        lifecycle.park(change, "hold", until=change.now + 3600)
        change.job.created_at -= 500
        change.traffic.hold = Hold(reason="spend_limit", message="", since=datetime.now(UTC))
        change.traffic.probe_at = change.now + 3600

    site.stack.review("rev_held")
    site.stack.client.control.store.change("rev_held", park)
    shown = metrics(site)
    site.stack.client.cancel("rev_held")

    assert (shown["hold", "spend_limit"], shown["hold", "api_unavailable"]) == (1, 0)
    assert shown["oldest_waiting_seconds",] >= 500
    named = set(
        re.findall(r"reviewchain_(\w+)", (ROOT / "docs/deploying.md").read_text().partition("## Metrics")[2])
    )
    assert named == {name for name, *_ in shown if not name.startswith(("flower", "python", "process"))}
