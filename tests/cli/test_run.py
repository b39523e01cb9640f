import json
import shutil
import signal
import threading
from types import SimpleNamespace

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import until
from tests.cli.commands import invoke, invoke_json, redis_and_worker, request_file, started


def steps(api, job):
    return [request.step for request in api.requests(job=job)]


def correct_rating(path):
    record = json.loads(path.read_text())
    record["review"]["overall_rating"] = "RED"
    path.write_text(json.dumps(record))
    return path.read_text()


@pytest.fixture(scope="module")
def first(tmp_path_factory, api, api_env):
    """One run of four reviews: whole, degraded, failed, and one with no id."""
    folder = tmp_path_factory.mktemp("run")
    files = {name: request_file(folder, name) for name in ("whole", "degraded", "failed")}
    files["unnamed"] = request_file(folder, None, "unnamed")
    api.script("report", Reply.http_error(400), job="degraded")
    for step in ("structure", "fallback"):
        api.script(step, Reply.http_error(401), job="failed")
    env = api_env | {"REDIS_URL": "not a URL"}
    result = invoke("run", *files.values(), "--out", folder / "out", env=env)
    return SimpleNamespace(files=files, out=folder / "out", result=result)


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first.out, tmp_path / "out")


def test_a_review_is_written_as_three_files_that_agree(first):
    record = json.loads((first.out / "whole" / "review.json").read_text())
    assert record["metadata"]["generation"]["mode"] == "two_phase"
    assert (first.out / "whole" / "review.md").read_text() == record["review"]["full_markdown"]
    assert len(invoke_json("check", first.out / "whole" / "review.json")["reports"]) == 3
    row = next(line for line in first.result.stdout.splitlines() if line.startswith("whole"))
    assert row.split()[2:5] == ["AMBER", "two_phase", f"{record['metadata']['total_tokens_used']:,}"]
    assert str(first.out / "whole" / "review.html") in first.result.stdout
    assert "whole: completed" in first.result.stderr


def test_shortfalls_come_with_remedies_that_work_for_run(first, out):
    assert first.result.exit_code == 1
    for words in ("failed (authentication_failed)", "Run the same command again", "--improve"):
        assert words in first.result.stderr
    assert "reviewchain replay" not in first.result.stderr
    assert not (out / "failed").exists()
    status = invoke("status", "failed", "--state", out)
    assert "401" in status.stdout
    assert "reviewchain replay" not in status.stdout


def test_running_again_makes_no_call_for_completed_reviews(first, out, api, api_env):
    calls = len(api.requests())
    (out / "whole" / "review.html").unlink()
    files = [first.files[name] for name in ("whole", "degraded", "unnamed", "whole")]
    whole, degraded, unnamed = invoke_json("run", *files, "--out", out, env=api_env)
    assert len(api.requests()) == calls
    assert (whole["degraded"], degraded["degraded"]) == (False, True)
    assert (first.out / unnamed["review_id"]).is_dir()
    assert (out / "whole" / "review.html").exists()


def test_a_correction_is_kept(first, out, api_env):
    corrected = correct_rating(out / "whole" / "review.json")
    result = invoke("run", first.files["whole"], "--out", out, env=api_env)
    assert (out / "whole" / "review.json").read_text() == corrected
    assert "Your changes to review.json are kept" in result.stderr
    assert " RED " in result.stdout


@pytest.mark.parametrize("written_by", ["0.3", "0.2"])
def test_a_finished_review_needs_no_state(first, out, api, api_env, tmp_path, written_by):
    shutil.rmtree(out / ".state")
    for path in out.glob("*/review.json") if written_by == "0.2" else ():
        record = json.loads(path.read_text())
        del record["metadata"]["generation"]["request_hash"]
        path.write_text(json.dumps(record))
    corrected, calls = correct_rating(out / "whole" / "review.json"), len(api.requests())
    (out / "degraded" / "review.html").unlink()
    files = [first.files[name] for name in ("whole", "degraded", "unnamed")]
    whole, degraded, _ = invoke_json("run", *files, "--out", out, env=api_env)
    changed = invoke("run", request_file(tmp_path, "whole", metadata={"round": 2}), "--out", out, env=api_env)

    assert (whole["overall_rating"], degraded["degraded"], changed.exit_code) == ("red", True, 2)
    assert (out / "degraded" / "review.html").exists()
    assert (out / "whole" / "review.json").read_text() == corrected
    assert len(api.requests()) == calls


def test_fresh_keeps_a_review_that_nobody_has_edited(first, out, api_env):
    folder = next(out.glob("rev_*"))
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    result = invoke("run", first.files["unnamed"], "--out", out, "--fresh", env=api_env)

    assert {path.name: path.read_bytes() for path in (folder / "earlier-1").iterdir()} == before
    assert str(folder / "earlier-1") in result.stderr


def test_a_changed_request_needs_fresh(out, api_env, tmp_path):
    refused = invoke("run", request_file(tmp_path, "whole", metadata={"round": 2}), "--out", out, env=api_env)
    assert refused.exit_code == 2
    assert "--fresh" in refused.stderr


def test_the_stand_in_replaces_a_real_review_only_when_asked(first, out):
    real = (out / "whole" / "review.json").read_text()
    command = "run", first.files["whole"], "--out", out, "--stand-in", "--pace", 0
    refused = invoke(*command)
    assert refused.exit_code == 2
    assert "holds a real review" in refused.stderr

    [outcome] = invoke_json(*command, "--fresh")
    assert outcome["model"] == "stand-in"
    assert (out / "whole" / "earlier-1" / "review.json").read_text() == real
    assert len(invoke_json("list", "--state", out / ".state" / "real")) == 4
    assert len(invoke_json("list", "--state", out / ".state" / "stand-in")) == 1


@pytest.fixture(scope="module")
def interrupted(first, tmp_path_factory, api, api_env):
    """A second run, with --fresh: Ctrl-C once a changed review is done, and two new ones are in a call."""
    folder = tmp_path_factory.mktemp("interrupted")
    out = shutil.copytree(first.out, folder / "out")
    corrected = correct_rating(out / "whole" / "review.json")
    changed = request_file(folder, "whole", metadata={"round": 2})
    held = {name: request_file(folder, name) for name in ("resumed", "dropped")}
    for name in held:
        api.script("report", Reply(hold=threading.Event()), job=name)
    with started("run", changed, *held.values(), "--out", out, "--fresh", env=api_env) as process:
        children = redis_and_worker(process)
        until(lambda: all(api.requests(job=name, step="report") for name in held))
        until(lambda: len(list(out.glob("whole/**/review.html"))) == 2)
        rival = invoke("run", changed, "--out", out, "--stand-in")
        process.send_signal(signal.SIGINT)
        exit_code = process.wait(30)
    return SimpleNamespace(
        out=out, held=held, corrected=corrected, children=children, rival=rival, exit_code=exit_code
    )


def test_ctrl_c_leaves_no_process(interrupted):
    assert interrupted.exit_code == 130
    assert not any(child.is_running() for child in interrupted.children)


def test_two_runs_cannot_share_a_folder(interrupted):
    assert interrupted.rival.exit_code == 2
    assert "Another reviewchain command" in interrupted.rival.stderr


def test_fresh_starts_over_and_sets_a_correction_aside(interrupted, api):
    folder = interrupted.out / "whole"
    assert steps(api, "whole") == ["structure", "report"] * 2
    assert json.loads((folder / "review.json").read_text())["metadata"]["round"] == 2
    assert (folder / "earlier-1" / "review.json").read_text() == interrupted.corrected


def test_unfinished_reviews_pay_only_for_what_is_missing(first, interrupted, api, api_env):
    files = interrupted.held["resumed"], first.files["failed"], first.files["degraded"]
    # With so long a lease, only an immediate resumption lets this end.
    env = api_env | {"REVIEWCHAIN_LEASE_SECONDS": "3600"}
    outcomes = invoke_json("run", *files, "--out", interrupted.out, "--improve", env=env)
    assert [outcome["mode"] for outcome in outcomes] == ["two_phase"] * 3
    assert steps(api, "resumed") == ["structure", "report", "report"]
    assert steps(api, "degraded") == ["structure", "report", "report"]
    assert steps(api, "failed") == ["structure", "fallback", "structure", "report"]
    assert steps(api, "dropped") == ["structure", "report"]
    assert invoke_json("status", "dropped", "--state", interrupted.out)["status"] == "cancelled"


@pytest.mark.parametrize(
    ("victim", "number", "exit_code", "words"),
    [
        ("run", signal.SIGTERM, 143, "Run the same command again"),
        ("run", signal.SIGHUP, 129, "Run the same command again"),
        ("worker", signal.SIGKILL, 2, "The worker has stopped"),
        ("redis", signal.SIGKILL, 2, "Redis has stopped"),
    ],
)
def test_no_process_is_left(tmp_path, victim, number, exit_code, words):
    command = "run", request_file(tmp_path, "cut"), "--out", tmp_path / "out", "--stand-in", "--pace", 600
    with started(*command) as process:
        redis, worker = redis_and_worker(process)
        next(line for line in process.stderr if "cut: queued" in line)
        {"run": process, "worker": worker, "redis": redis}[victim].send_signal(number)
        assert process.wait(30) == exit_code
        complaint = process.stderr.read()
    assert words in complaint
    assert "Traceback" not in complaint
    assert not redis.is_running()
    assert not worker.is_running()
