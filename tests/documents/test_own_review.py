import docx
import pytest

from reviewchain.documents.reading import read_document
from tests.documents.reading_helpers import SAMPLES


@pytest.mark.parametrize("title", ["Cycle Advocacy Review: 26/001", "Our objection"])
def test_a_review_is_known_after_it_is_edited_and_renamed(tmp_path, title):
    document = docx.Document(SAMPLES / "review-0.2.docx")
    next(each for each in document.paragraphs if "Cycle Advocacy Review" in each.text).text = title
    document.save(tmp_path / "Transport Statement.docx")

    assert read_document(tmp_path / "Transport Statement.docx").is_ours


def test_a_report_that_appends_a_review_is_evidence(tmp_path):
    document = docx.Document(SAMPLES / "review-0.2.docx")
    first = document.paragraphs[0]
    for text in ("Committee Report", "Application Summary", *["The officer recommends refusal."] * 5):
        first.insert_paragraph_before(text)
    document.save(tmp_path / "a.docx")

    assert not read_document(tmp_path / "a.docx").is_ours
