"""The Word file says what the JSON says."""

import io
import zipfile
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewchain.report.formats import word_file
from reviewchain.report.renderer import Renderer
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import ShownBlock
from tests.report import samples
from tests.report.reading import comments, marks, opened, rows, sections, texts

RENDERER = Renderer(group="Wexlow Cycling Campaign")
MODES = {
    "two_phase": samples.two_phase,
    "structure_only": lambda: samples.stored(samples.review(), "structure_only"),
    "fallback_markdown": samples.fallback,
}


def written(result):
    return opened(word_file(RENDERER.view(result)))


def doubting(result, *doubts):
    result.review.findings = [
        Finding(kind="figure", where=where, text=text, message="Not in the evidence.")
        for where, text in doubts
    ]
    return result


def with_prose(prose):
    result = samples.two_phase()
    result.review.aspects[2].detail = prose
    return result


@pytest.mark.parametrize("mode", ["two_phase", "structure_only"])
def test_it_reads_back_as_the_json(mode):
    result = MODES[mode]()
    review, document = result.review, written(result)
    parts = sections(document)

    assert list(parts) == [line[3:] for line in review.full_markdown.splitlines() if line.startswith("## ")]
    assert dict(rows(parts["Application Summary"]))["Proposal"] == result.application.proposal
    assert texts(parts["Assessment Summary"]) == ["Overall Rating: RED", review.summary]
    assert rows(parts["Assessment Summary"])[1:] == [
        [aspect.name, aspect.rating.upper(), aspect.key_issue] for aspect in review.aspects
    ]
    assert rows(parts["Policy Compliance Matrix"])[1:] == [
        ["Secure cycle parking", "Wexlow Plan T2", "YES", ""],
        [
            "Protected cycle access",
            "LTN 1/20 Table 5-2",
            "NO",
            "Paint only. (Citation not found in the supplied extracts.)",
        ],
    ]
    assert texts(parts["Recommendations"]) == review.recommendations
    assert texts(parts["Suggested Conditions"])[:-1] == review.suggested_conditions
    assert marks(document, parts["Recommendations"] + parts["Suggested Conditions"]) == ["1.", "2.", "1.", ""]
    for each in review.key_documents:
        assert f"{each.title} — {each.summary}" in texts(parts["Key Documents"])
    links = [(link.text, link.url) for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    address = "https://planning.example.org/docs/Transport%20Assessment%20%28rev%20B%29.pdf"
    assert links == [("Transport Assessment", address)]

    details = {name: texts(blocks) for name, blocks in sections(document, 3).items()}
    for number, aspect in enumerate(review.aspects, 1):
        assert details[f"{number}. {aspect.name}"][0] == f"Rating: {aspect.rating.upper()}"
    assert details["3. Junctions"][-1] == (review.aspects[2].detail or review.aspects[2].analysis)
    assert details["2. Cycle Routes"][-1].startswith(
        f"“{review.aspects[1].quotes[0].text}”\nTransport Assess"
    )


def test_a_fallback_report_reads_back_too():
    result = samples.fallback()
    document = written(result)
    parts = sections(document)

    assert rows(parts["Assessment Summary"])[1:] == [
        [aspect.name, aspect.rating.upper(), aspect.key_issue] for aspect in result.review.aspects
    ]
    assert texts(parts["Recommendations"]) == ["Build a kerbed track.", "Tighten the corners."]
    assert marks(document, parts["Recommendations"] + parts["Suggested Conditions"]) == ["1.", "2.", "1.", ""]
    assert any(text.startswith("Notice: This review is degraded") for text in texts(document.paragraphs))


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_has_the_sender_the_date_their_block_and_the_ai_line(mode):
    result = MODES[mode]()
    result.metadata.generation.completed_at = datetime(2026, 12, 3, 12, tzinfo=UTC)
    result.review.shown_context = [ShownBlock(title="Route to school", text="It is **1.4 km** long.")]
    document = written(result)

    assert document.paragraphs[0].text == "Wexlow Cycling Campaign\t3 December 2026"
    assert texts(sections(document)["Detailed Assessment"])[-2:] == ["Route to school", "It is 1.4 km long."]
    assert "Route to school" in sections(document, 3)
    assert document.paragraphs[-1].text.startswith("This review was drafted with an AI model (")


def test_it_is_a_british_document_with_page_numbers_and_repeated_headers():
    data = word_file(RENDERER.view(samples.two_phase()))
    document = opened(data)
    page = document.sections[0]

    assert (round(page.page_width.mm), round(page.page_height.mm)) == (210, 297)
    assert document.styles.element.xpath("//w:lang/@w:val") == ["en-GB"]
    assert page.footer._element.xpath("//w:fldSimple/@w:instr") == ["PAGE", "NUMPAGES"]
    headers = [
        row.cells[0].text for t in document.tables for row in t.rows if row._tr.xpath(".//w:tblHeader")
    ]
    assert headers == ["Aspect", "Dwelling", "Requirement"]
    assert document.core_properties.author == "Wexlow Cycling Campaign"
    used = document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in document.styles}
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        assert not any(b"python-docx" in parts.read(name) for name in parts.namelist())


def test_one_review_always_gives_the_same_bytes():
    result = doubting(samples.two_phase(), ("recommendations.1", "4 m"))
    data = word_file(RENDERER.view(result))

    assert data == word_file(RENDERER.view(result))
    assert [comment.timestamp for comment in opened(data).comments] == [None]
    assert {part.date_time[0] for part in zipfile.ZipFile(io.BytesIO(data)).infolist()} == {1980}


def test_lists_in_prose_keep_their_numbers_and_depth():
    document = written(
        with_prose("1. First\n   - *Inner*\n\n   More\n2. Second\n\nThen\n\n1. Anew\n\n> Quoted")
    )
    paragraphs = sections(document, 3)["3. Junctions"][1:]

    assert list(zip(marks(document, paragraphs), texts(paragraphs), strict=True)) == [
        ("1.", "First"),
        (" •", "Inner"),
        ("", "More"),
        ("2.", "Second"),
        ("", "Then"),
        ("1.", "Anew"),
        ("", "Quoted"),
    ]
    assert paragraphs[1].runs[0].italic
    assert paragraphs[-1].style.name == "Quote"


@pytest.mark.parametrize(
    ("where", "text", "anchor", "paragraph"),
    [
        ("recommendations.1", "4 m", "4 m", "Tighten the entrance"),
        ("summary", "no safe way", "no safe way", "The scheme parks"),
        (
            "aspects.0.detail",
            "**96 covered spaces** for 48",
            "96 covered spaces for 48",
            "The scheme provides",
        ),
        ("aspects.0.detail", "72", "72", "72"),
        ("aspects.1.key_issue", "Tansy Road", "Tansy Road", "No protected route"),
        ("policy_compliance.1.policy_source", "Table 5-2", "Table 5-2", "LTN 1/20"),
        ("key_documents.0.summary", "policy", "policy", "Planning Statement"),
        ("key_documents.1.summary", "Assessment — Trip", "Assessment — Trip", "Transport Assessment"),
        ("aspects.1.quotes.0.text", "lane of 1.2 m", "lane of 1.2 m", "“An advisory"),
        ("overall_rating", "red", "Overall Rating: RED", "Overall"),
        ("aspects.2.rating", "amber", "AMBER", "AMBER"),
        ("policy_compliance.0.notes", "", "Secure cycle parking", "Secure"),
        ("aspects.2.analysis", "not in the prose", "3. Junctions", "3."),
        ("recommendations.9", "gone", "Recommendations", "Recommendations"),
        ("nowhere", "gone", "Assessment Summary", "Assessment"),
    ],
)
def test_a_finding_is_a_comment_on_its_words(where, text, anchor, paragraph):
    [(words, around, comment)] = comments(written(doubting(samples.two_phase(), (where, text))))

    assert words == anchor
    assert around.startswith(paragraph)
    assert "Not in the evidence. (Finding 1)" in comment


def test_comments_may_overlap_and_change_no_text():
    result = with_prose("Corners of 15 m, 1.5 m or 5 metres.\n\nA kerb of 5 m is shown.")
    clean = texts(written(result).paragraphs)
    doubts = [("aspects.2.detail", words) for words in ("5 m", "kerb of 5 m is", "15 m", "of 5")]
    doubting(result, *doubts).review.findings[2].accepted = True
    document = written(result)

    assert [(words, around[:6]) for words, around, _ in comments(document)] == [
        ("5 m", "A kerb"),
        ("kerb of 5 m is", "A kerb"),
        ("of 5", "A kerb"),
    ]
    assert comments(document)[-1][2].endswith("(Finding 4)")
    (notice,) = (text for text in texts(document.paragraphs) if text not in clean)
    assert notice.startswith("Notice: 3 findings")


def test_a_fallback_report_has_comments_too():
    document = written(doubting(samples.fallback(), ("fallback_text", "96 spaces")))

    assert [each[:2] for each in comments(document)] == [("96 spaces", "All 96 spaces are covered.")]
    assert not any("Check:" in text for text in texts(document.paragraphs))


def test_values_stay_text():
    value = "From 2.4*43 m to 2.4*59 m, <w:br/> & [a](http://evil.example) \x00\ufffe\ud800"
    result = samples.two_phase()
    result.review.recommendations = [value]

    assert texts(sections(written(result))["Recommendations"]) == [value[:-3] + "\ufffd" * 3]


PIECES = [
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "> ",
    "    ",
    "**",
    "*",
    "|",
    "a|b\n-|-\n",
    "# ",
    "a",
    "\x0b",
    "\uffff",
    "&#1;",
]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=30).map("".join))
def test_any_prose_can_be_written_and_doubted(prose):
    result = doubting(with_prose(prose), ("aspects.2.detail", prose[2:9]))
    result.application.reference = prose * 20

    assert len(comments(written(result))) == 1
