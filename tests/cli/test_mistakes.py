import json
import os
import subprocess
import sys

import pytest

from reviewchain.cli.output import as_json
from tests.cli.commands import invoke, request_file, started


def refusal(*arguments, **options):
    result = invoke(*arguments, **options)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


@pytest.fixture
def good(tmp_path):
    return request_file(tmp_path, "good")


def test_run_names_every_bad_file_and_starts_nothing(tmp_path, good):
    twin = request_file(tmp_path, "good", "twin", metadata={"other": True})
    bad = request_file(tmp_path, "bad", application={})
    complaint = refusal(
        "run", good, twin, bad, tmp_path / "lost.json", "--out", tmp_path / "out", "--stand-in"
    )
    for words in ("twin.json have the same review_id", "application.reference", "lost.json does not exist"):
        assert words in complaint
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("env", "names"),
    [
        ({}, ["ANTHROPIC_API_KEY", "--stand-in"]),
        (
            {"ANTHROPIC_API_KEY": "dummy", "REVIEWCHAIN_REPORT_TIMEOUT": "soon"},
            ["REVIEWCHAIN_REPORT_TIMEOUT"],
        ),
        ({"ANTHROPIC_API_KEY": "dummy", "REVIEWCHAIN_TEMPLATE_DIR": "no-such-folder"}, ["no-such-folder"]),
    ],
)
def test_run_checks_its_set_up_first(tmp_path, good, env, names):
    complaint = refusal("run", good, "--out", tmp_path / "out", env=env)
    assert all(name in complaint for name in names)
    assert not (tmp_path / "out").exists()


def test_run_stops_with_the_cause_if_no_http_client_can_be_built(tmp_path, good):
    env = {"ANTHROPIC_API_KEY": "dummy", "SSL_CERT_FILE": str(tmp_path / "lost.pem")}
    assert "SSL_CERT_FILE" in refusal("run", good, "--out", tmp_path / "out", env=env)


def test_run_refuses_an_out_that_cannot_take_the_files(tmp_path, good):
    assert "is a file" in refusal("run", good, "--out", good, "--stand-in")
    assert "Not a directory" in refusal("run", good, "--out", good / "below", "--stand-in")
    (tmp_path / "good").touch()
    assert "is not a folder" in refusal("run", good, "--out", tmp_path, "--stand-in")


@pytest.mark.parametrize("command", ["list", "status x", "show x", "cancel x", "replay --failed", "usage"])
def test_an_unreachable_redis_is_named(command):
    assert "Check REDIS_URL" in refusal(*command.split())


def test_a_folder_without_state_is_left_alone(tmp_path):
    assert "holds no state" in refusal("list", "--state", tmp_path)
    assert not any(tmp_path.iterdir())


def test_an_unknown_schema_lists_the_names_and_each_of_them_works():
    names = refusal("schema", "nonsense").partition("are: ")[2].strip(".\n").split(", ")
    assert {"request", "assessment", "review", "summary", "verdict", "status"} <= set(names)
    for name in names:
        assert json.loads(invoke("schema", name).stdout)["properties"]


def test_text_cannot_steer_the_terminal():
    name = "\x1b[2J\x9b[bold]\u202ex.json"
    assert "\\u001b[2J\\u009b[bold]\\u202ex.json does not exist" in refusal("render", name)
    assert as_json(name).isascii()
    assert json.loads(as_json(name)) == name


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    with started("schema", "status", stdout=writing) as process:
        os.close(writing)
        assert (process.stderr.read(), process.wait()) == ("", 141)


def test_output_is_utf8_in_any_locale():
    with started("schema", "схема", env={"PYTHONIOENCODING": "ascii"}) as process:
        assert "схема" in process.stderr.read()


def test_help_loads_no_heavy_library():
    code = (
        "import sys, reviewchain.cli.app as cli; cli.app(['-h'], standalone_mode=False); print(*sys.modules)"
    )
    words = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "Usage:" in words
    assert not {"anthropic", "celery", "jinja2", "pydantic", "redis", "rich"} & set(words)


def test_version():
    assert invoke("--version").stdout.startswith("reviewchain 0.")
