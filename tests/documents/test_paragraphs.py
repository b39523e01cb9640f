from reviewchain.documents.lines import Line
from reviewchain.documents.paragraphs import paragraphs_of

FULL = "From: the highways officer | To: the case officer | 21 October | 26/0001/F"


def texts_of(*lines):
    return [each.text for each in paragraphs_of([Line(text) for text in lines])]


def test_a_chapter_heading_does_not_run_on_from_a_full_line():
    lines = [FULL, "1 Observations", "1.1 The access is narrow."]
    assert texts_of(*lines) == lines


def test_a_figure_that_begins_a_line_does():
    assert texts_of(FULL, "12 Sheffield stands", "3.1 The access.")[0] == f"{FULL} 12 Sheffield stands"
