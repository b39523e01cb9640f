"""Open findings, the sender's blocks and the sender's name, in each format and mode."""

import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings

from reviewchain.report.renderer import Renderer
from reviewchain.review.reading.sections import add_shown_context
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import ContextBlock
from reviewchain.schemas.warning import PROMPT_CUT, JobWarning
from tests.report import samples
from tests.report.parsing import (
    SECTIONS,
    assert_inert,
    assert_report_equals_json,
    parse_report,
    split_at,
    text_of,
)
from tests.report.samples import RENDERER
from tests.report.test_any_text import Page, prose, python_markdown, texts
from tests.report.test_renderer import FORMATS, LETTER, renderer_with

MODES = {
    "two_phase": samples.two_phase,
    "structure_only": lambda: samples.stored(samples.review(), "structure_only"),
    "fallback_markdown": samples.fallback,
}
ROUTES = ContextBlock(title="Routes <b>", text="# To school\n\n- 1.4 km, *unlit*", show=True)


def doubted(result, where, text="96", message="Not in the evidence.", accepted=False):
    finding = Finding(kind="figure", where=where, text=text, message=message, accepted=accepted)
    result.review.findings.append(finding)
    return result


def report_of(result):
    return parse_report(RENDERER.render(result, "markdown"))


def shown(result, *blocks):
    add_shown_context(result.review, blocks, samples.URLS)
    return result


@pytest.mark.parametrize(
    ("where", "section", "place"),
    [
        ("summary", "Assessment Summary", ""),
        ("overall_rating", "Assessment Summary", ""),
        ("aspects.2.key_issue", "Assessment Summary", " in the row for Junctions"),
        ("aspects.9.detail", "Assessment Summary", ""),
        ("key_documents.1.summary", "Key Documents", ""),
        ("aspects.1.detail", "2. Cycle Routes", ""),
        ("aspects.4.analysis", "5. Policy Compliance", " in the analysis notes"),
        ("policy_compliance.1.notes", "Policy Compliance Matrix", " in row 2"),
        ("recommendations.0", "Recommendations", " in recommendation 1"),
        ("suggested_conditions.0", "Suggested Conditions", " in condition 1"),
    ],
)
def test_a_finding_ends_its_section_and_changes_nothing_else(where, section, place):
    clean, result = samples.two_phase(), doubted(samples.two_phase(), where)
    report = report_of(result)
    last = (report.sections | dict(split_at(report.sections["Detailed Assessment"], "h3")[1]))[section][-1]
    mark = f"Check: “96”{place} — Not in the evidence. (Finding 1)"

    assert (last.type, len(last.children), text_of(last)) == ("blockquote", 1, mark)
    assert "1 finding is open" in report.notice
    assert Page(RENDERER.render(result, "html")).texts("blockquote").count(mark) == 1
    for format in ("markdown", "text"):
        marked = RENDERER.render(result, format)
        assert marked.count(f"\n\n> {mark}\n") == 1
        assert re.sub(r"\n\n.*(Check:|is open).*", "", marked) == RENDERER.render(clean, format)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("mode", MODES)
def test_only_open_findings_are_counted_and_they_keep_their_numbers(mode, format):
    result = MODES[mode]()
    where = "fallback_text" if mode == "fallback_markdown" else "aspects.0.detail"
    for accepted in (False, True, False):
        doubted(result, where, accepted=accepted)
    report = RENDERER.render(result, format)

    assert "2 findings are open" in report
    assert re.findall(r"Check:.*Finding (\d)", report) == ["1", "3"]


def test_a_fallback_report_is_marked_in_the_section_that_holds_the_words():
    result = samples.fallback(samples.FALLBACK.replace("Wide site", "196 m site"))
    doubted(doubted(result, "fallback_text", "96"), "fallback_text", "a **kerbed")
    sections = report_of(result).sections

    assert text_of(sections["Detailed Assessment"][-1]).startswith("Check: “96”")
    assert text_of(sections["Recommendations"][-1]).startswith("Check: “a kerbed”")


@settings(max_examples=40)
@given(texts, texts, prose)
def test_findings_and_blocks_stay_text(a, b, block):
    result = doubted(doubted(samples.two_phase(), "recommendations.0", a, b), "aspects.0.detail", b, a)
    shown(result, ContextBlock.model_construct(title=a, text=block, show=True))
    markdown = RENDERER.render(result, "markdown")
    report = parse_report(markdown)

    assert report.headings == SECTIONS
    assert len(report.details) == 6
    assert [len(quote.children) for quote in report.blocks("Recommendations", "blockquote")] == [1]
    assert_inert(markdown, samples.URLS)
    python_markdown(markdown).assert_inert(samples.URLS)
    Page(RENDERER.render(result, "html")).assert_inert(samples.URLS)


def test_a_template_that_knows_nothing_of_findings_or_blocks_shows_both(tmp_path):
    result = shown(doubted(samples.two_phase(), "recommendations.1", "4 m"), ROUTES)
    report = parse_report(renderer_with(tmp_path, LETTER).render(result, "markdown"))

    assert "Check: “4 m” in recommendation 2" in report.notice
    assert split_at(report.sections["Why"], "h3")[1][-1][0] == "Routes <b>"


@pytest.mark.parametrize(("name", "mode"), [("report", "two_phase"), ("fallback", "fallback_markdown")])
def test_a_template_of_notices_and_body_alone_loses_nothing(tmp_path, name, mode):
    source = "{% for notice in notices %}{{ notice }}\n{% endfor %}{{ body | default }}"
    result = shown(doubted(MODES[mode](), "summary"), ROUTES)
    report = renderer_with(tmp_path, source, f"{name}.txt.j2").render(result, "text")

    assert (report.count("Check:"), report.count("1.4 km")) == (1, 1)


@pytest.mark.parametrize("mode", MODES)
def test_a_shown_block_ends_the_detailed_assessment(mode):
    result = shown(MODES[mode](), ContextBlock(text="Kept back."), ROUTES)
    report = report_of(result)

    assert report.details[-1] == ("Routes <b>", ["To school", "1.4 km, unlit"])
    assert report.headings == report_of(MODES[mode]()).headings
    assert Page(RENDERER.render(result, "html")).texts("h3")[-1] == "Routes <b>"
    assert "Routes <b>\n\nTo school\n\n- 1.4 km, unlit\n" in RENDERER.render(result, "text")
    assert "Kept back" not in result.model_dump_json()


def test_a_fallback_report_with_no_detailed_assessment_gets_one_for_the_block():
    report = report_of(shown(samples.fallback("## Recommendations\n\n1. Build it."), ROUTES))

    assert report.headings == ["Application Summary", "Detailed Assessment", "Recommendations"]


@pytest.mark.parametrize("mode", MODES)
def test_a_block_links_to_the_requests_documents_alone(mode):
    block = ContextBlock(text=f"[Plan]({samples.PLAN_URL}), [map](https://evil.example)", show=True)
    page = Page(RENDERER.render(shown(MODES[mode](), block), "html"))

    assert page.texts("a")[-1] == "Plan"
    page.assert_inert(samples.URLS)


@pytest.mark.parametrize("mode", MODES)
def test_the_page_names_the_group_the_date_and_the_use_of_a_model(mode):
    result = MODES[mode]()
    assert 'class="sender"' not in RENDERER.render(result, "html")
    result.metadata.generation.completed_at = datetime(2027, 3, 4, 9, tzinfo=UTC)
    page = Page(Renderer(group="Spokes <b>").render(result, "html"))

    assert page.texts("p")[0] == "Spokes <b> 4 March 2027"
    assert page.texts("footer") == [Renderer(group="Spokes <b>").view(result).ai_line]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("mode", MODES)
def test_a_cut_prompt_is_announced_at_the_top(mode, format):
    result = MODES[mode]()
    result.metadata.generation.warnings.append(JobWarning(code=PROMPT_CUT, message=""))

    assert "cut the prompt short" in RENDERER.render(result, format).partition("Application Summary")[0]


def test_a_marked_report_still_equals_its_json():
    result = shown(doubted(doubted(samples.two_phase(), "aspects.1.detail"), "recommendations.0"), ROUTES)
    result.review.full_markdown = RENDERER.render(result, "markdown")

    assert_report_equals_json(result.model_dump(mode="json"))
