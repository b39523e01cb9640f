"""The docs' `sh` and `python` blocks run, their links lead somewhere, and they name every setting and code.

A `console` block is for what cannot run here: an install, Docker, or a server in the foreground.
"""

import os
import re
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from reviewchain.schemas.errors import ErrorCode
from reviewchain.worker.settings import Settings, variable_name
from tests.acceptance.stack import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "examples" / "README.md",
    *MANUAL,
]


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text())
    return [token for token in tokens if token.type == "fence" and token.info in ("sh", "python")]


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=name)
def test_commands_and_snippets_run(stack, tmp_path, page):
    for folder in ("examples", "worker"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = {"PATH": path, "XDG_STATE_HOME": str(tmp_path / "state")}

    for block in blocks(page):
        if block.info == "python":
            ran = stack.python(block.content, env=variables, cwd=tmp_path)
        else:
            ran = stack.run(["sh", "-ec", block.content], env=variables, cwd=tmp_path)
        assert ran.returncode == 0, f"line {block.map[0] + 1}:\n{ran.stdout}\n{ran.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for target, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), flags=re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_every_setting_is_documented_and_no_other():
    table = (ROOT / "docs" / "settings.md").read_text().partition("## Models")[0]
    documented = re.findall(r"^\| (`.*?) \|", table, flags=re.MULTILINE)

    expected = {*map(variable_name, Settings.model_fields), "REVIEWCHAIN_ENV_FILE"}
    assert set(re.findall(r"\w+", " ".join(documented))) == expected


def test_every_error_code_is_in_the_runbook_and_no_other():
    runbook = (ROOT / "docs" / "operating.md").read_text().partition("## Runbook")[2]

    assert set(re.findall(r"^\| `(\w+)`", runbook, flags=re.MULTILINE)) == set(ErrorCode)
