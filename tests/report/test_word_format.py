"""The Word file keeps to its format's schema, and its tables leave room for their headings."""

import pytest
from docx.oxml.ns import qn
from PIL import ImageFont

from reviewchain.report.word.package import TEXT_WIDTH, new_document
from reviewchain.report.word.writer import Span, Writer
from tests.report import samples
from tests.report.test_word import with_prose, written


def test_the_zoom_has_its_required_percent():
    zoom = written(samples.two_phase()).settings.element.find(qn("w:zoom"))

    assert zoom.get(qn("w:percent")) == "100"


@pytest.mark.parametrize(
    ("url", "target"),
    [
        ("https://example.org/100%.pdf", "https://example.org/100%25.pdf"),
        ("https://example.org/a%20b?c=5%2&d=%zz", "https://example.org/a%20b?c=5%252&d=%25zz"),
        ("https://example.org/a#b#c", "https://example.org/a#b%23c"),
        ("https://example.org:8443/[é]|^{a}", "https://example.org:8443/%5B%C3%A9%5D%7C%5E%7Ba%7D"),
        ("https://example.org:port/a", None),
        ("https://a@b@example.org/", None),
        ("https://?a", None),
    ],
)
def test_a_link_is_a_valid_uri_or_else_plain_words(url, target):
    result = samples.two_phase()
    result.review.key_documents[1].url = url
    document = written(result)
    targets = [each.target_ref for each in document.part.rels.values() if each.is_external]

    assert targets == ([target] if target else [])
    assert any(paragraph.text.startswith("Transport Assessment —") for paragraph in document.paragraphs)


def fits(words, column):
    """In DejaVu Sans Bold at 10 points: the widest font that is likely to stand in for Calibri."""
    try:
        font = ImageFont.truetype("DejaVuSans-Bold.ttf", 200)
    except OSError:
        pytest.skip("DejaVu Sans is not installed")
    return font.getlength(words) + 160 <= column.width.twips


def test_no_heading_word_is_wider_than_its_column():
    long = "a long cell " * 9
    prose = f"| Recommendation | Why | WORKMANSHIP | Notes |\n|-|-|-|-|\n| 1 | {long} | 2 | {long} |"
    tables = written(with_prose(prose)).tables[1:]

    assert {"Compliant?", "WORKMANSHIP"} <= {cell.text for table in tables for cell in table.rows[0].cells}
    for table in tables:
        assert sum(column.width.twips for column in table.columns) <= TEXT_WIDTH
        for column in table.columns:
            assert [word for word in column.cells[0].text.split() if not fits(word, column)] == []


def test_a_verdict_of_two_words_stays_on_one_line():
    document = new_document("", "")
    Writer(document).table([[["A"], ["B"]], [[Span("NOT SHOWN", style="RatingAmber")], ["c"]]], (1, 99))

    assert fits("NOT SHOWN", document.tables[0].columns[0])
