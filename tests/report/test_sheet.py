import base64
import hashlib
import html
import re

import pytest

from reviewchain.report.sheet import check_sheet
from reviewchain.review.checks import findings_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import Quote, ShownBlock
from tests.report import samples

STANDS = "The scheme provides 96 covered cycle spaces."
LANE = "An advisory lane of 1.2 m is proposed."
REQUEST = {
    "application": {"reference": samples.APPLICATION.reference},
    "evidence": [{"text": f"{STANDS} {LANE}", "metadata": {"source_file": "ta.pdf", "page_numbers": "7"}}],
    "documents": [
        {"title": "Transport Assessment", "file_path": "ta.pdf"},
        {"title": "Site Plan <b>", "file_path": "plan.pdf"},
    ],
}
EVIDENCE = prepare_evidence(parse_request(REQUEST), 10_000)


@pytest.fixture
def result():
    result = samples.two_phase(
        summary="It has 96 covered cycle spaces. It needs <script> and 731 lockers.",
        policy_compliance=[],
        recommendations=["Widen the lane."],
    )
    for aspect in result.review.aspects:
        aspect.detail, aspect.analysis = "It is as described.", "There are 96 covered cycle spaces."
        aspect.key_issue = "As described"
    result.review.shown_context = [ShownBlock(title="Unread", text="- A scan")]
    result.review.findings = findings_of(result.review, EVIDENCE)
    return result


def sheet(result, evidence=EVIDENCE):
    """The HTML under each heading."""
    page = check_sheet(result, samples.RENDERER.view(result), evidence)
    return dict(re.findall(r"<h2>([^<]*?) ?<(.*?)(?=<h2>|\Z)", page, re.DOTALL))


def rows(part):
    """The words of each row that has a tick box."""
    found = re.findall(r'<tr>\s*<td><input type="checkbox"[^>]*>(.*?)</tr>', part, re.DOTALL)
    return [" ".join(html.unescape(re.sub("<[^>]*>", "", row)).split()) for row in found]


def test_doubts_come_first_and_each_printed_claim_stands_beside_its_source(result):
    parts = sheet(result)

    assert list(parts) == ["Doubts", "Figures", "Quotations", "What was not read", "What is never checked"]
    [doubt] = rows(parts["Doubts"])
    assert doubt.startswith("Finding 1 · figure · Summary It needs <script> and 731 lockers")
    assert result.review.findings[0].message in doubt
    [figure] = rows(parts["Figures"])
    assert figure.startswith("Summary It has 96 covered cycle spaces Found in the evidence.")
    assert STANDS not in figure
    [quote] = rows(parts["Quotations"])
    assert quote.startswith(f"Cycle Routes, quote {LANE} Transport Assessment")
    assert re.findall("<li>(.*)</li>", parts["What was not read"])[:2] == ["Site Plan &lt;b&gt;", "A scan"]


def test_a_statement_stands_beside_each_source_that_it_names(result):
    review = result.review
    review.aspects[1].detail = "Riders get paint, and no kerb."
    table = {"heading": "Table 2", "table_header": "| Road | Lane |", "read_by": "ocr"}
    samples.name_source(
        review, "aspects.1.detail", "Riders get paint", "Audit", "3", "| A | Paint |", **table
    )
    samples.name_source(review, "aspects.1.detail", "Riders get paint", "Transport Assessment", "7", LANE)
    samples.name_source(
        review, "summary", "It has 96 covered cycle spaces", "Transport Assessment", "7", STANDS
    )
    samples.name_source(review, "aspects.1.analysis", "There are 96", "Not printed", "1")

    parts = sheet(result)

    assert rows(parts["Statements"]) == [
        f"Summary It has 96 covered cycle spaces Transport Assessment, page 7 {STANDS}",
        "Cycle Routes Riders get paint, and no kerb Audit, page 3 (recognised text) "
        f"Table 2| Road | Lane || A | Paint | Transport Assessment, page 7 {LANE}",
    ]
    assert "Figures" not in parts
    assert rows(sheet(result, None)["Statements"]) == rows(parts["Statements"])


def test_a_doubt_is_shown_in_its_own_sentence_beside_the_source_that_it_names(result):
    result.review.summary = "It has 731 lockers. It needs 731 lockers more."
    samples.name_source(result.review, "summary", "It needs 731 lockers more", "Audit", "3", "It needs 7.")
    result.review.findings = [
        Finding(kind="figure", where="summary", text="731", message="Doubted.", start=29, end=32)
    ]

    assert rows(sheet(result, None)["Doubts"]) == [
        "Finding 1 · figure · Summary It needs 731 lockers more Doubted. Audit, page 3 It needs 7."
    ]


def test_notes_are_listed_where_the_report_prints_them(result):
    result.review.aspects[0].detail = None

    assert rows(sheet(result)["Figures"])[1].startswith("Cycle Parking, analysis notes There are 96")


def test_an_accepted_finding_is_set_apart(result):
    result.review.findings[0].accepted = True
    parts = sheet(result)

    assert (len(rows(parts["Doubts"])), len(rows(parts["Accepted"]))) == (0, 1)


def test_a_doubt_is_shown_even_if_the_record_has_no_finding_for_it(result):
    result.review.findings = []
    result.review.aspects[1].quotes = [Quote(text="No cycle lane of any kind is proposed.")]
    parts = sheet(result)

    assert [row.split(" · ")[0] for row in rows(parts["Doubts"])] == ["figure", "quotation"]
    assert "Quotations" not in parts


def test_without_the_request_it_vouches_for_nothing(result):
    parts = sheet(result, None)

    assert list(parts) == ["Doubts", "What was not read", "What is never checked"]
    assert len(rows(parts["Doubts"])) == 1


def test_the_only_script_that_may_run_is_the_one_that_keeps_ticks(result):
    page = check_sheet(result, samples.RENDERER.view(result), EVIDENCE)
    [script] = re.findall("<script>(.*?)</script>", page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()

    assert f"script-src 'sha256-{digest}'\"" in page
