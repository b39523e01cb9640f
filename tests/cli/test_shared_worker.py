"""The operator's and the campaigner's commands, on what a real worker has made."""

import json
import threading
from types import SimpleNamespace

import pytest

from reviewchain.cli.running.spending import print_spending, spending
from reviewchain.stand_in import Reply
from tests.acceptance.stack import Stack, example_request
from tests.cli.commands import invoke, invoke_json, request_file

REFUSED = json.dumps({"overall_rating": "[bold]purple\x9b", "padding": "x " * 400}, ensure_ascii=False)
LONG_ID = "whole_" + "w" * 120


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its own stack, since commands act on all its jobs: a whole, a fallen-back and a failed one."""
    folder = tmp_path_factory.mktemp("site")
    stack = Stack(folder, backoff_seconds=0.05)
    try:
        stack.start_worker()
        stack.stand_in.script("structure", Reply(REFUSED), Reply(REFUSED), job="fell_back")
        for step in ("structure", "fallback"):
            stack.stand_in.script(step, Reply.http_error(401), job="failed")
        env = stack.variables() | {"REDIS_URL": stack.server.url}
        files = [request_file(folder, name) for name in (LONG_ID, "fell_back", "failed")]
        submitted = invoke("submit", *files, "--wait", env=env)
        yield SimpleNamespace(stack=stack, env=env, submitted=submitted)
    finally:
        stack.close()


@pytest.fixture
def review(site, tmp_path):
    path = tmp_path / "review.json"
    path.write_text(invoke("show", LONG_ID, "--format", "json", env=site.env).stdout)
    return path


def test_waiting_ends_with_a_table_and_the_failures(site):
    assert site.submitted.exit_code == 1
    rows = [line.split() for line in site.submitted.stdout.splitlines()[1:]]
    modes = {LONG_ID: "two_phase", "fell_back": "fallback_markdown", "failed": "failed"}
    assert {row[0]: row[3] for row in rows} == modes
    assert "`reviewchain replay failed`" in site.submitted.stderr


def test_nothing_is_queued_if_one_id_is_taken(site, tmp_path):
    files = request_file(tmp_path, "innocent"), request_file(tmp_path, "failed", metadata={"other": 1})
    result = invoke("submit", *files, env=site.env)
    assert result.exit_code == 2
    assert "failed.json" in result.stderr
    assert "There is no job" in invoke("status", "innocent", env=site.env).stderr


def test_status_explains_a_fallback_in_one_screen(site):
    screen = invoke("status", "fell_back", env=site.env).stdout
    assert len(screen.splitlines()) <= 24
    for words in ("invalid_reply", "overall_rating", "[bold]purple\\u009b", "reviewchain replay fell_back"):
        assert words in screen
    attempts = invoke_json("status", "fell_back", env=site.env)["attempts"]
    assert [attempt["refused_reply"] for attempt in attempts] == [REFUSED, REFUSED, None]


def test_list_filters(site):
    def listed(*options):
        return [job["id"] for job in invoke_json("list", *options, env=site.env)]

    reference = example_request("any")["application"]["reference"]
    assert listed("--status", "failed") == ["failed"]
    assert listed("--degraded") == ["fell_back"]
    assert listed("--reference", reference.lower())[-3:] == ["failed", "fell_back", LONG_ID]
    assert listed("--reference", "other") == []
    assert listed("--limit", 2) == listed()[:2]
    assert LONG_ID in invoke("list", env=site.env | {"COLUMNS": "40"}).stdout


def test_show_renders_without_a_call(site, review):
    calls = len(site.stack.stand_in.requests())
    markdown = json.loads(review.read_text())["review"]["full_markdown"]
    assert invoke("show", LONG_ID, env=site.env).stdout == markdown
    assert "</html>" in invoke("show", LONG_ID, "--format", "html", env=site.env).stdout
    assert invoke("show", "failed", env=site.env).exit_code == 1
    assert len(site.stack.stand_in.requests()) == calls


def test_a_dry_run_queues_nothing(site):
    reports = invoke_json("replay", "--failed", "--degraded", "--dry-run", env=site.env)
    assert {r["id"]: r["from_step"] for r in reports} == {"failed": "structure", "fell_back": "structure"}
    assert site.stack.client.status("failed").run == 1


def test_cancel_and_replay_go_past_a_bad_id(site):
    site.stack.stand_in.script("report", Reply(hold=threading.Event()), job="piped")
    request = json.dumps(example_request("piped")).encode("utf-16")
    assert invoke("submit", "-", input=request, env=site.env).stdout == "piped\n"
    site.stack.await_request("piped", "report")
    impatient = invoke("submit", "-", "--timeout", 0, input=request, env=site.env)
    assert impatient.exit_code == 1
    assert "have not ended" in impatient.stderr

    unknown, cancelled = invoke_json("cancel", "unknown", "piped", exit_code=2, env=site.env)
    assert (unknown["error"]["code"], cancelled["status"]) == ("unknown_job", "cancelled")
    whole, replayed = invoke_json("replay", LONG_ID, "piped", exit_code=2, env=site.env)
    assert (whole["error"]["code"], replayed["from_step"]) == ("not_replayable", "report")
    assert site.stack.wait("piped").status == "completed"
    assert site.stack.requests("piped") == {"structure": 1, "report": 2}


def test_usage_accounts_for_every_request(site):
    report = invoke_json("usage", "--days", 2, env=site.env)
    assert sum(row["calls"] for row in report["rows"]) == len(site.stack.stand_in.requests())
    assert report["total"]["input_tokens"] == sum(job.usage.input_tokens for job in site.stack.client.list())
    assert report["total"]["cost_usd"] is None


def test_usage_does_not_pass_off_an_unpriced_call_as_free(site, capsys):
    job = site.stack.client.control.job(LONG_ID)
    job.attempts[0].cost_usd = 1.25
    print_spending(spending([job], None))
    costs = [line.split()[-1] for line in capsys.readouterr().out.splitlines()[1:4]]
    assert costs == ["unpriced", "$1.25", "$1.25+"]
    job.attempts[0].started_at -= 3 * 86_400
    assert spending([job], 2)["total"]["calls"] == 1


def test_doctor_finds_a_healthy_site_and_spends_nothing(site):
    calls = len(site.stack.stand_in.requests())
    assert {check["status"] for check in invoke_json("doctor", env=site.env)["checks"]} == {"ok"}
    assert len(site.stack.stand_in.requests()) == calls


def test_a_correction_is_found_and_written_through(review):
    assert invoke("check", review).exit_code == 0
    record = json.loads(review.read_text())
    record["review"]["recommendations"][0] = "Widen the café path"
    review.write_text(json.dumps(record | {"checked_by": "the committee"}), encoding="utf-16")

    stale = invoke("check", review)
    assert stale.exit_code == 1
    assert "+1. Widen the café path" in stale.stdout
    assert "--write" in stale.stderr
    assert (
        "Widen the café path" in invoke("render", "-", "--format", "text", input=review.read_bytes()).stdout
    )

    assert invoke("render", review, "--write").exit_code == 0
    assert invoke("check", review).exit_code == 0
    assert "Widen the café path" in review.with_suffix(".html").read_text()
    assert json.loads(review.read_text())["checked_by"] == "the committee"


def test_a_summary_that_a_corrected_rating_pushes_out_is_named(review):
    record = json.loads(review.read_text())
    record["review"] |= {"overall_rating": "green", "summary": "The application is rated red overall."}
    review.write_text(json.dumps(record))

    rendered = invoke("render", review)

    assert "rated red overall" not in rendered.stdout
    assert "The summary was left out" in rendered.stderr


def test_check_notices_an_edited_report_but_not_line_ends(review):
    markdown = invoke("render", review).stdout
    review.with_suffix(".md").write_text(markdown, newline="\r\n")
    assert invoke("check", review).exit_code == 0
    review.with_suffix(".md").write_text(markdown.replace("AMBER", "GREEN", 1))
    assert [r["consistent"] for r in invoke_json("check", review, exit_code=1)["reports"]] == [True, False]


def test_render_names_a_bad_field_and_will_not_replace_its_source(review):
    assert invoke("render", review, "--out", review).exit_code == 2
    record = json.loads(review.read_text())
    record["review"]["aspects"][1]["rating"] = "purple"
    review.write_text(json.dumps(record))
    result = invoke("render", review)
    assert result.exit_code == 2
    assert "review.aspects[1].rating" in result.stderr
