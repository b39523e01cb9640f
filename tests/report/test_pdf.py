import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2
import pytest

from reviewchain.report.formats import pdf_file
from reviewchain.report.renderer import Renderer
from reviewchain.schemas.finding import Finding
from tests.report import samples


def words_of(pdf):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())


def test_the_pdf_is_the_report_on_a4_pages():
    result = samples.two_phase()
    result.metadata.generation.completed_at = datetime(2026, 12, 3, 12, tzinfo=UTC)
    result.review.findings = [
        Finding(kind="figure", where="recommendations.1", text="4 m", message="Unseen.")
    ]
    pdf = pypdfium2.PdfDocument(pdf_file(Renderer(group="Wexlow Cyclists").render(result, "html")))
    words = words_of(pdf)

    assert [round(side * 25.4 / 72) for side in pdf[0].get_size()] == [210, 297]
    for text in ("Wexlow Cyclists", "3 December 2026", "drafted with an AI model", f"Page 2 of {len(pdf)}"):
        assert text in words
    for text in (*result.review.recommendations, "Check: “4 m”"):
        assert text in words


@pytest.mark.parametrize("font", ["16px Liberation Sans", "italic 16px P052, Liberation Serif"])
def test_rare_hyphens_and_ligatures_are_drawn_as_the_plain_ones(font):
    def drawn(words):
        cells = "".join(f'<div style="height: 30px">{word}</div>' for word in words)
        style = f"<style>@page {{ size: 400px }} body {{ font: {font}; font-kerning: none }}</style>"
        return pypdfium2.PdfDocument(pdf_file(style + cells))[0].render().to_pil().tobytes()

    # One such character used to spoil others too, such as the U+2010 after it.
    rare = ["two\u2011way", "\uf001ve \uf002ats", "off\u2010road"]
    assert drawn(rare) == drawn(["two-way", "five flats", "off\u2010road"])


def test_a_line_does_not_break_at_a_non_breaking_hyphen():
    pdf = pypdfium2.PdfDocument(pdf_file('<p style="width: 4em">a two\u2011directional track</p>'))

    assert pdf[0].get_textpage().get_text_range().split() == ["a", "two-directional", "track"]


def test_no_heading_of_a_table_breaks():
    pdf = pypdfium2.PdfDocument(pdf_file(Renderer().render(samples.two_phase(), "html")))

    assert "REQUIREMENT POLICY SOURCE COMPLIANT? NOTES" in words_of(pdf)


def test_the_pdf_fetches_nothing(tmp_path):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    (local := tmp_path / "local.css").write_text("p::after { content: ' from a file'; }")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            image = f'<img src="http://127.0.0.1:{server.server_port}/logo.png">'
            pdf = pdf_file(f'<link rel="stylesheet" href="{local.as_uri()}">{image}<p>Text</p>')
        finally:
            server.shutdown()

    assert asked == []
    assert words_of(pypdfium2.PdfDocument(pdf)) == "Text"
