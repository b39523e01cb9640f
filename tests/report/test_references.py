"""Page references in prose, the matrix's outcomes, and comments on the exact words."""

import html
import re

import pytest
from docx.oxml.ns import qn

from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer
from reviewchain.review.where import Where
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import ShownBlock
from tests.report import reading, samples
from tests.report.samples import RENDERER, name_source

DETAIL = "aspects.0.detail"
TA, DAS = "Transport Assessment", "Design Statement"


def with_prose(prose, *named):
    result = samples.two_phase()
    result.review.aspects[0].detail = prose
    for statement, document, pages in named:
        name_source(result.review, DETAIL, statement, document, pages)
    return result


def words_in(result, format, renderer=RENDERER):
    made = in_format(renderer, result, format)
    if format == "docx":
        return "\n".join(each.text for each in reading.opened(made).element.body.iter(qn("w:p")))
    return html.unescape(re.sub("<[^>]*>", "", made)) if format == "html" else made


@pytest.mark.parametrize(
    ("printed", "named"),
    [
        ("It is lit{ (Transport Assessment, p. 21)}, which is good.", [("It is lit", TA, "21")]),
        ("It is lit{ (Transport Assessment)}.", [("It is lit", TA, None)]),
        ("It is lit{ (Transport Assessment, pp. 4–6, 9, iv)}.", [("It is lit", TA, "9,4,5,6,iv")]),
        ("The Transport Assessment says so{ (p. 2)}.", [("says so", TA, "2")]),
        ("The Transport Assessment says so.", [("says so", TA, None)]),
        ("Page 2 of the Transport Assessment says so.", [("says so", TA, "2")]),
        ("It is lit and level{ (Transport Assessment, pp. 2, 7)}.", [("lit", TA, "2"), ("level", TA, "7")]),
        (
            "It is lit{ (Transport Assessment, p. 2)} and level{ (Design Statement, p. 7)}. It is wide.",
            [("lit", TA, "2"), ("level", DAS, "7"), ("wide", TA, "2")],
        ),
        (
            "It is lit{ (Transport Assessment, p. 2; Design Statement, p. 7)}.",
            [("lit", TA, "2"), ("lit", DAS, "7"), ("lit", TA, "2")],
        ),
        (
            "It is lit{ (Transport Assessment, p. 2)}.\n\nIt is wide{ (Transport Assessment, p. 2)}.",
            [("lit", TA, "2"), ("wide", TA, "2")],
        ),
        ("It is “lit all night”{ (Design Statement, p. 7)}.", [("lit", DAS, "7")]),
        ("It is **well lit**{ (Design Statement, p. 7)}.", [("lit", DAS, "7")]),
        ("- It is lit{ (Design Statement, p. 7)}\n- It is wide", [("lit", DAS, "7")]),
        ("| A | B |\n|---|---|\n| lit | 2 |", [("lit", DAS, "7")]),
        ("It is lit.", [("lit", None, "7")]),
    ],
)
def test_prose_gives_its_sources_without_repeating_itself(printed, named):
    result = with_prose(re.sub(r"\{.*?\}", "", printed), *named)

    assert RENDERER.view(result).aspects[0].prose.markdown == re.sub("[{}]", "", printed)


@pytest.mark.parametrize("format", ["markdown", "html", "text", "docx"])
@pytest.mark.parametrize("mode", ["two_phase", "structure_only", "fallback"])
def test_every_format_has_references_in_its_prose_and_nowhere_else(format, mode):
    if mode == "fallback":
        result, places = samples.fallback(), ["fallback_text"] * 3
    else:
        result = samples.stored(samples.review(), "structure_only")
        result.review.aspects[0].detail = "All 96 spaces are covered." if mode == "two_phase" else None
        prose = DETAIL if mode == "two_phase" else "aspects.0.analysis"
        places = [prose, "aspects.0.key_issue", "recommendations.1"]
    for where, statement, page in zip(places, ["96 spaces", "covered stands", "Tighten"], "123", strict=True):
        name_source(result.review, where, statement, TA, page)

    shown = words_in(result, format)

    assert re.findall(r"\w+ \(Transport Assessment, p+\. \d\)", shown) == [f"spaces ({TA}, p. 1)"]
    assert "Corrected since" not in shown


def test_a_title_stays_text_and_cannot_contradict_a_rating():
    title = "<b>Rating: RED</b> [a](https://example.org) *rev* B"
    result = with_prose("It is lit.", ("It is lit", title, "2"))

    assert f"It is lit ({title}, p. 2)." in words_in(result, "text")
    assert "<b>" not in RENDERER.render(result, "markdown") + RENDERER.render(result, "html")


def test_a_reworded_clause_loses_its_reference():
    result = with_prose("It is lit. It is wide.", ("It is lit", TA, "2"), ("It is wide", DAS, "7"))
    result.review.aspects[0].detail = "It is dark. It is wide."

    assert f"It is dark. It is wide ({DAS}, p. 7)." in words_in(result, "text")


@pytest.mark.parametrize("format", ["markdown", "html", "text", "docx"])
@pytest.mark.parametrize(
    ("outcome", "label"),
    [("not_shown", "NOT SHOWN"), ("justified", "JUSTIFIED"), ("not_met", "NO"), (None, "NO")],
)
def test_an_unknown_is_not_printed_as_a_breach(format, outcome, label):
    result = samples.two_phase()
    result.review.policy_compliance[1].outcome = outcome

    assert re.findall("YES|NOT SHOWN|JUSTIFIED|NO(?!T)", words_in(result, format)) == ["YES", label]


def test_a_users_template_keeps_its_two_verdicts_and_gains_references(tmp_path):
    rows = '{% for row in policy_compliance %}{{ {"YES": "+", "NO": "-"}[row.verdict] }}{% endfor %}'
    (tmp_path / "report.txt.j2").write_text("{{ aspects[0].prose }}" + rows)
    result = with_prose("It is lit.", ("It is lit", TA, "2"))
    result.review.policy_compliance[1].outcome = "not_shown"

    assert Renderer(tmp_path).render(result, "text") == f"It is lit ({TA}, p. 2).+-\n"


def doubt(result, where, words, after):
    start = Where.parse(where).get(result.review).index(after + words) + len(after)
    span = {"start": start, "end": start + len(words)}
    result.review.findings.append(Finding(kind="figure", where=where, text=words, message="Doubted.", **span))


def before_each_comment(result):
    """The words of its paragraph up to the end of each comment's own."""
    body = reading.opened(in_format(RENDERER, result, "docx")).element.body
    return [
        "".join(each.text or "" for each in end.xpath("preceding-sibling::*//*[local-name()='t']"))
        for end in body.iter(qn("w:commentRangeEnd"))
    ]


def test_a_comment_lands_on_its_own_repeat_through_cleaning_and_references():
    prose = (
        "# 3.0 m\n\nA [13.0 m](https://x.example/3.0 m) road. A **3.0 m** lane. A path of 3.0 m. Or 3.0 m."
    )
    result = with_prose(prose, ("lane", "Plan of the 3.0 m lane", "2"))
    result.review.recommendations[0] = "Make 3.0 m into 3.0 m or 3.0 m."
    result.review.key_documents[0].title, result.review.key_documents[0].summary = (
        "3.0 m",
        "3.0 m, not 3.0 m.",
    )
    doubt(result, DETAIL, "3.0 m", "path of ")
    doubt(result, "recommendations.0", "3.0 m", "into ")
    doubt(result, "key_documents.0.summary", "3.0 m", "not ")

    assert before_each_comment(result) == [
        "3.0 m — 3.0 m, not 3.0 m",
        "A 13.0 m road. A 3.0 m lane (Plan of the 3.0 m lane, p. 2). A path of 3.0 m",
        "Make 3.0 m into 3.0 m",
    ]


def test_a_fallback_marks_the_repeat_that_is_doubted():
    result = samples.fallback(samples.FALLBACK.replace("the corners.", "the corners by 96 spaces."))
    result.review.shown_context = [ShownBlock(title="Ours", text="We saw 96 spaces.")]
    name_source(result.review, "fallback_text", "All 96 spaces", "96 spaces", "2")
    doubt(result, "fallback_text", "96 spaces", "by ")

    assert before_each_comment(result) == ["Tighten the corners by 96 spaces"]
    assert "by 96 spaces.\n\n> Check: “96 spaces”" in RENDERER.render(result, "markdown")


def test_a_bare_page_never_follows_the_name_of_another_document():
    first, second = "The Local Plan requires the quantities in the Standards", "where Table 2 sets one"
    result = samples.two_phase(samples.SECTIONS | {"Junctions": f"{first}, {second}."})
    samples.name_source(result.review, "aspects.2.detail", first, "Local Plan", "7")
    samples.name_source(result.review, "aspects.2.detail", second, "Standards", "3")
    assert f"{first} (Local Plan, p. 7), {second} (Standards, p. 3)." in samples.RENDERER.render(
        result, "text"
    )


def test_a_policy_document_with_no_pages_is_named_once():
    result = samples.two_phase(samples.SECTIONS | {"Junctions": "It meets Policy T1.\n\nIt fails Policy T2."})
    for statement in ("It meets Policy T1", "It fails Policy T2"):
        samples.name_source(result.review, "aspects.2.detail", statement, "Local Plan", None, kind="policy")
    assert "T1 (Local Plan).\n\nIt fails Policy T2." in samples.RENDERER.render(result, "text")


def test_background_that_the_reader_does_not_have_is_not_cited():
    result = with_prose("The standards could not be read.")
    name_source(result.review, DETAIL, "could not be read", "What was not read or sent", None, kind="context")

    assert "The standards could not be read.\n" in words_in(result, "markdown")
