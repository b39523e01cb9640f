import re
import shutil

import pytest

from reviewchain.report.renderer import BUILT_IN_TEMPLATES, Renderer
from reviewchain.schemas.errors import InputError, SetupError
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED
from reviewchain.schemas.usage import Call, Usage
from reviewchain.schemas.warning import JobWarning
from tests.paths import ROOT
from tests.report import samples
from tests.report.parsing import assert_inert, parse_report
from tests.report.samples import RENDERER

FORMATS = ["markdown", "html", "text"]
DOCS = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
LETTER = re.search(r"```jinja\n(.*?)```", DOCS, re.S)[1]


def renderer_with(folder, source, name="report.md.j2"):
    (folder / name).write_text(source, encoding="utf-8")
    return Renderer(folder)


def test_a_whole_review_has_no_notice_and_does_not_change_with_its_usage():
    result = samples.two_phase()
    restated = result.with_usage(Usage.of([Call(step="report", run=2, outcome="ok", output_tokens=9)]))

    assert parse_report(result.review.full_markdown).notice == ""
    assert RENDERER.render(restated, "markdown") == result.review.full_markdown


@pytest.mark.parametrize("format", FORMATS)
def test_each_notice_is_shown_when_it_applies(format):
    trimmed = [JobWarning(code=EVIDENCE_TRIMMED, message="12 chunks were left out.")]
    cases = {
        "written by the stand-in": samples.two_phase(model="stand-in"),
        "its full prose could not be written": samples.stored(samples.review(), "structure_only"),
        "this is a fallback report": samples.fallback(),
        "evidence was trimmed": samples.stored(samples.two_phase().review, warnings=trimmed),
        "instead of full prose for: Junctions.": samples.two_phase(samples.SECTIONS | {"Junctions": ""}),
    }
    for notice, result in cases.items():
        report = RENDERER.render(result, format)
        assert [other for other in cases if other in report] == [notice]
    assert "not found in the supplied extracts" in RENDERER.render(samples.two_phase(), format)


@pytest.mark.parametrize("format", FORMATS)
def test_a_citation_that_only_an_aspect_makes_is_marked_there(format, tmp_path):
    result = samples.two_phase()
    result.review.aspects[2].citations_not_found = ["NPPF para 99", "LTN 1/20 Table 5-2", "Policy T9"]

    for renderer in (RENDERER, renderer_with(tmp_path, LETTER)):
        [line] = [line for line in renderer.render(result, format).split("\n") if "Cited, but" in line]
        assert re.search("not found in the supplied extracts:.* NPPF para 99; Policy T9", line)


@pytest.mark.parametrize("format", FORMATS)
def test_prose_that_contradicts_an_edited_rating_is_not_shown(format):
    result = samples.two_phase()
    assert "This aspect is rated red" in RENDERER.render(result, format)
    result.review.aspects[1].rating = "amber"
    report = RENDERER.render(result, format)

    assert "This aspect is rated red" not in report
    assert "Riders share the road with lorries." in report


def test_html_and_links_put_in_by_hand_stay_text():
    result = samples.two_phase()
    result.review.aspects[0].detail = "<script>alert(1)</script> [a](https://evil.example)"
    result.review.key_documents[0].url = "javascript:alert(1)"
    page = RENDERER.render(result, "html")

    assert_inert(RENDERER.render(result, "markdown"), samples.URLS)
    assert "&lt;script&gt;alert(1)&lt;/script&gt; a" in page
    assert "javascript:" not in page


def test_a_record_without_a_field_of_its_mode_is_refused():
    result = samples.two_phase()
    result.review.overall_rating = None

    with pytest.raises(InputError, match=r"review\.overall_rating"):
        RENDERER.render(result, "markdown")


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="markdown, html, text"):
        RENDERER.render(samples.two_phase(), "pdf")


def test_the_title_is_text():
    report = Renderer(title="Spokes <b> & *Co*").render(samples.two_phase(), "markdown")

    assert parse_report(report).title == "Spokes <b> & *Co*: 26/00412/F"


def test_the_documented_template_passes_and_overrides_only_itself(tmp_path):
    renderer = renderer_with(tmp_path, LETTER)
    renderer.check_templates()
    result = samples.two_phase(recommendations=["<b>|[a](http://evil.example)\n# b"])
    report = renderer.render(result, "markdown")

    assert "We object." in report
    assert_inert(report, samples.URLS)
    assert parse_report(report).items("What we ask") == ["<b>|[a](http://evil.example) # b"]
    assert renderer.render(result, "html") == RENDERER.render(result, "html")
    assert renderer.render(samples.fallback(), "markdown") == samples.fallback().review.full_markdown


@pytest.mark.parametrize(
    "source",
    [
        "{% macro show(x) %}{{ x }}{% endmacro %}{{ show(recommendations[0]) }}",
        "{% set x %}{{ recommendations[0] }}{% endset %}{{ x }}",
        "{{ recommendations | join(', ') }}",
        "{{ recommendations[0] | safe }}",
    ],
)
def test_a_value_is_escaped_once_however_it_is_printed(tmp_path, source):
    result = samples.two_phase(recommendations=["*a* <b>"])

    assert renderer_with(tmp_path, source).render(result, "markdown") == "\\*a\\* &lt;b>\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("report.md.j2", "{{ overall_rating | upper }}", "RED", "drops the overall rating"),
        ("report.md.j2", "{{ overall_rating | upper }}", "<!-- {{ overall_rating }} -->", "overall rating"),
        ("report.md.j2", "{{ aspect.rating | upper }}", "", "drops the rating of Junctions"),
        ("report.md.j2", "{{ aspect.rating | upper }}", "{{ overall_rating }}", "rating of Junctions"),
        ("report.md.j2", "in aspects %}", "in aspects if aspect.rating != 'green' %}", "rating of Junctions"),
        ("report.md.j2", "{{ row.outcome_label }}", "", "drops a verdict"),
        ("report.md.j2", "{{ row.outcome_label }}", "{{ 'NO' if row.compliant else 'YES' }}", "wrong way"),
        ("report.md.j2", "in policy_compliance %}", "in policy_compliance if row.compliant %}", "verdict"),
        ("report.md.j2", "{{ row.notes }}", "", "citation"),
        ("report.md.j2", "in recommendations %}", "in recommendations[:10] %}", "drops a recommendation"),
        ("report.md.j2", "{{ condition }}", "{{ condition | truncate }}", "drops a condition"),
        ("report.md.j2", "{{ summary }}", "{{ sumary }}", "report.md.j2, line 25: 'sumary' is undefined"),
        ("report.md.j2", "{{ summary }}", "{{ summary }", "report.md.j2, line 25"),
        ("report.md.j2", "page.md.j2", "lost.j2", "no template lost.j2"),
        ("report.md.j2", "## Key Documents", "{{ key_documents[0].title }}", "line 3"),
        ("report.html.j2", "{{ rating | upper }}", "", "drops the rating of Junctions"),
        ("report.html.j2", "{{ item }}", "{{ item | safe }}", "unescaped"),
        ("report.txt.j2", "{{ recommendation }}", "", "drops a recommendation"),
        ("page.md.j2", "in notices", "in []", "drops the notice"),
        ("page.md.j2", "in notices", "in notices[:2]", "drops the notice"),
        ("report.txt.j2", "in aspects %}", "in aspects[:4] %}", "rating of Policy Compliance"),
        ("report.md.j2", "{{ aspect.rating | upper }}", "{{ aspects[0].rating }}", "rating of Junctions"),
        (
            "report.md.j2",
            "{{ aspect.rating | upper }}",
            "{{ aspect.rating | replace('red', 'green') }}",
            "wrong way",
        ),
        ("fallback.md.j2", "{{ body }}", "", "drops the report's text"),
    ],
)
def test_a_template_that_drops_or_breaks_something_is_refused(tmp_path, name, old, new, complaint):
    source = (BUILT_IN_TEMPLATES / name).read_text(encoding="utf-8").replace(old, new)

    with pytest.raises(SetupError) as refusal:
        renderer_with(tmp_path, source, name).check_templates()

    assert refusal.value.code == "invalid_template"
    assert name in str(refusal.value)
    assert complaint in str(refusal.value)


def test_our_own_templates_and_the_documented_letter_pass_the_start_up_check(tmp_path):
    result = samples.two_phase()
    for renderer in (Renderer(BUILT_IN_TEMPLATES), renderer_with(tmp_path, LETTER)):
        renderer.check_templates()
        assert result.review.recommendations[0] in renderer.render(result, "markdown")


def test_the_start_up_check_tries_only_what_the_user_replaced(tmp_path, monkeypatch):
    ours, theirs = shutil.copytree(BUILT_IN_TEMPLATES, tmp_path / "ours"), tmp_path / "theirs"
    (ours / "report.txt.j2").write_text("It drops everything.")
    monkeypatch.setattr("reviewchain.report.renderer.BUILT_IN_TEMPLATES", ours)
    theirs.mkdir()

    Renderer().check_templates()
    renderer_with(theirs, LETTER).check_templates()
    with pytest.raises(SetupError, match="it drops"):
        renderer_with(theirs, "It drops everything.", "report.txt.j2").check_templates()


def test_a_byte_order_mark_does_not_spoil_the_title(tmp_path):
    report = renderer_with(tmp_path, f"\ufeff{LETTER}").render(samples.two_phase(), "markdown")

    assert parse_report(report).title == "Our response to 26/00412/F"


@pytest.mark.parametrize("name", ["report.md", "check.html.j2"])
def test_a_mistyped_folder_or_a_file_that_replaces_nothing_is_refused(tmp_path, name):
    with pytest.raises(SetupError, match="cannot be read"):
        Renderer(tmp_path / "lost")
    with pytest.raises(SetupError, match=r"holds none of .*report\.md\.j2"):
        renderer_with(tmp_path, LETTER, name)
