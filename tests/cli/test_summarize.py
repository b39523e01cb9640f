import json
import re
import shlex

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import ROOT
from tests.cli.commands import invoke

RUSSIAN = (ROOT / "examples" / "summaries" / "ru.md").read_text().encode("cp1251", "replace")


def test_a_degraded_summary_keeps_its_state_until_it_is_whole(tmp_path, api, api_env):
    env = api_env | {"XDG_STATE_HOME": str(tmp_path)}
    command = "summarize", "-", "--encoding", "cp1251", "--two-pass"
    api.script("insights", Reply.http_error(400))
    first = invoke(*command, input=RUSSIAN, env=env)
    summary = json.loads(first.stdout)
    assert (first.exit_code, summary["language"], summary["insights"]["topic_overview"]) == (0, "ru", "")

    advised = shlex.split(re.search("`reviewchain (status .*)`", first.stderr)[1])
    assert "api_rejected" in invoke(*advised).stdout
    assert summary["tldr"] in invoke("show", *advised[1:]).stdout

    second = invoke(*command, "--format", "text", input=RUSSIAN, env=env)
    assert summary["tldr"] in second.stdout
    assert [request.step for request in api.requests()] == ["summary", "insights", "insights"]
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("article", "words"),
    [
        (b"", "is empty"),
        (b"\0\1\2\xff" * 50, "binary"),
        (b"word " * 500_000, "too large"),
        (RUSSIAN, "--stand-in"),
        (b"A fine article, but there is no key.", "--stand-in"),
    ],
    ids=["empty", "binary", "large", "cp1251", "no key"],
)
def test_bad_input_starts_nothing(tmp_path, article, words):
    result = invoke("summarize", "-", input=article, env={"XDG_STATE_HOME": str(tmp_path)})
    assert result.exit_code == 2
    assert words in result.stderr
    assert not any(tmp_path.iterdir())
