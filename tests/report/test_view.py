"""One view serves every format, and gives a user's template what docs/templates.md promises."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError

import pytest

from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import ShownBlock
from tests.report import samples
from tests.report.test_renderer import DOCS, LETTER, renderer_with

PARTS = {
    "application": "application",
    "findings": "findings[0]",
    "shown_context": "shown_context[0]",
    "aspects": "aspects[0]",
    "quotes": "(aspects | selectattr('quotes') | first).quotes[0]",
    "policy_compliance": "policy_compliance[0]",
    "key_documents": "key_documents[0]",
}


def doubted(result):
    result.review.findings = [Finding(kind="figure", where="summary", text="4 m", message="Unseen.")]
    result.review.shown_context = [ShownBlock(title="Routes", text="1.4 km, unlit")]
    return result


@pytest.mark.parametrize(("kind", "sample"), [("report", samples.two_phase), ("fallback", samples.fallback)])
def test_a_template_gets_every_documented_value(tmp_path, kind, sample):
    tables = "".join(re.findall(rf"### Values in (?:every template|`{kind}\S+)\n(.*?)\n#", DOCS, re.S))
    values = []
    for names, holds in re.findall(r"^\|(.*`.*?)\|(.*)\|$", tables, re.M):
        for name in re.findall(r"`(\w+)`", names):
            parts = re.findall(r"`([a-z_]+)`", holds) if name in PARTS else []
            values += [f"{PARTS[name]}.{part}" for part in parts] or [name]
    source = "".join(f"{{{{ '{index}' if {value} is defined }}}} " for index, value in enumerate(values))
    printed = renderer_with(tmp_path, source, f"{kind}.txt.j2").render(doubted(sample()), "text").split()

    assert len(values) > 20
    assert [value for index, value in enumerate(values) if str(index) not in printed] == []


def test_a_template_may_treat_values_as_lists_and_dicts(tmp_path):
    source = "{{ (recommendations + ['Last']) | last }} {{ aspects[0].get('absent', 'None') }}"

    assert renderer_with(tmp_path, source).render(samples.two_phase(), "markdown") == "Last None\n"


@pytest.mark.parametrize("sample", [samples.two_phase, samples.fallback])
def test_no_format_changes_the_view(tmp_path, monkeypatch, sample):
    result, renderer = doubted(sample()), renderer_with(tmp_path, LETTER + "{{ notices.append('Draft') }}")
    view = renderer.view(result)
    monkeypatch.setattr(renderer, "view", lambda _: view)
    for format in ("markdown", "html", "text", "docx", "check"):
        assert in_format(renderer, result, format) == in_format(renderer, result, format)

    assert view == Renderer().view(result)
    with pytest.raises(FrozenInstanceError):
        view.findings[0].text = "5 m"


def test_threads_that_share_a_renderer_each_get_their_omissions_once(tmp_path):
    result, renderer = doubted(samples.two_phase()), renderer_with(tmp_path, LETTER)
    with ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(renderer.render, [result] * 12, ["markdown", "text"] * 6))

    assert {(report.count("Check:"), report.count("1.4 km")) for report in reports} == {(1, 1)}
