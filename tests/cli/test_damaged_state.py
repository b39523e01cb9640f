"""The log in a state folder is damaged, as by a power cut or a bad copy."""

import shutil
from types import SimpleNamespace

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import ROOT
from tests.cli.commands import invoke, request_file


@pytest.fixture(scope="module")
def first(tmp_path_factory, api, api_env):
    """A whole review, and one that has its structure but no report."""
    folder = tmp_path_factory.mktemp("damaged")
    files = [request_file(folder, name) for name in ("whole", "half")]
    api.script("report", Reply.http_error(400), job="half")
    invoke("run", *files, "--out", folder / "out", env=api_env)
    return SimpleNamespace(files=files, out=folder / "out")


@pytest.fixture
def out(first, tmp_path, api):
    api.reset()
    return shutil.copytree(first.out, tmp_path / "out")


def log_in(folder):
    return max(folder.rglob("redis/**/appendonly.aof*"), key=lambda path: path.stat().st_size)


def overwrite(log, after, skip, junk):
    data = log.read_bytes()
    at = data.index(after) + len(after) + skip
    log.write_bytes(data[:at] + junk + data[at + len(junk) :])


DAMAGES = {
    "junk at the start": lambda log: overwrite(log, b"*", -1, b"junk\r\n" * 3),
    "zeros at the end": lambda log: log.write_bytes(log.read_bytes() + bytes(4096)),
    "zeros inside a request": lambda log: overwrite(log, b"reviewchain:request:whole", 900, bytes(512)),
    "a lost result": lambda log: overwrite(log, b"reviewchain:result:whole", 0, b"\xff" * 64),
    "no manifest": lambda log: next(log.parent.glob("*.manifest")).unlink(),
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_it_is_set_aside_and_no_saved_reply_is_paid_for_again(first, out, api, api_env, damage):
    DAMAGES[damage](log := log_in(out))
    damaged = log.read_bytes()

    result = invoke("run", *first.files, "--out", out, env=api_env)

    (aside,) = out.glob(".state/real/damaged-*")
    assert f"set aside in {aside}" in " ".join(result.stderr.split())
    assert next(aside.rglob(log.name)).read_bytes() == damaged
    assert "two_phase" in invoke("status", "whole", "--state", out).stdout
    assert api.requests() == []


def test_only_what_was_lost_is_paid_for(first, out, api, api_env):
    overwrite(log_in(out), b"reviewchain:request:half", 0, b"\xff" * 64)
    overwrite(log_in(out), b"reviewchain:checked:whole\r\n$1\r\n1", 0, b"\xff" * 64)

    result = invoke("run", *first.files, "--out", out, "--improve", env=api_env)

    assert result.exit_code == 0
    assert sorted((r.job, r.step) for r in api.requests()) == [("half", "report"), ("whole", "report")]
    assert "set aside" not in invoke("run", *first.files, "--out", out, env=api_env).stderr


def test_fresh_starts_over_from_a_log_with_nothing_to_save(first, out, api, api_env):
    log_in(out).write_bytes(b"not a log")

    result = invoke("run", first.files[0], "--out", out, "--fresh", env=api_env)

    assert (result.exit_code, len(api.requests())) == (0, 2)
    assert "No job could be read" in " ".join(result.stderr.split())


def test_a_summary_keeps_its_paid_first_pass(tmp_path, api, api_env):
    api.reset()
    api.script("insights", Reply.http_error(400))
    command = "summarize", ROOT / "examples" / "summaries" / "en.md", "--two-pass"
    env = api_env | {"XDG_STATE_HOME": str(tmp_path)}
    invoke(*command, env=env)
    DAMAGES["junk at the start"](log_in(tmp_path))

    result = invoke(*command, env=env)

    assert (result.exit_code, "damaged" in result.stderr) == (0, True)
    assert [request.step for request in api.requests()] == ["summary", "insights", "insights"]
