import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from examples.downloads import write_pdf
from reviewchain import SetupError
from reviewchain.documents.reading import read_document
from reviewchain.documents.unread import Reason, Unreadable

SENTENCE = "The café’s store has 24 cycle spaces, and £5,000 is offered for a crossing."


def texts(path):
    return [line.text for line in read_document(path).lines if line.text]


def raw_pdf(content, trailer=b""):
    """For what `write_pdf` cannot do. PDFium rebuilds the missing index."""
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R%s>>\n%%%%EOF"
    ) % (len(content), content, trailer)


LOCKED = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "form"), [("a.TXT", "{}\r\n"), ("a.md", "**{}**\n\n![](x.png)"), ("a.htm", "<p>{}</p>")]
)
def test_text_is_the_same_however_it_was_saved(tmp_path, name, form, encoding):
    (tmp_path / name).write_bytes(form.format(SENTENCE).encode(encoding))

    assert texts(tmp_path / name) == [SENTENCE]


def test_a_converters_stray_nul_does_not_lose_the_document(tmp_path):
    (tmp_path / "a.txt").write_text(f"{SENTENCE}\0\n{SENTENCE}")

    assert texts(tmp_path / "a.txt") == [SENTENCE] * 2


def test_a_pdf_is_known_by_its_content_and_keeps_its_own_page_numbers(tmp_path):
    write_pdf(tmp_path / "ViewDocument.aspx", [["Cover"], [], [SENTENCE]])

    lines = read_document(tmp_path / "ViewDocument.aspx").lines

    assert [(line.page, line.text) for line in lines] == [(1, "Cover"), (3, SENTENCE)]


def test_pdfs_can_be_read_from_several_threads(tmp_path):
    write_pdf(tmp_path / "a.pdf", [[SENTENCE]] * 10)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(texts, [tmp_path / "a.pdf"] * 12)) == [[SENTENCE] * 10] * 12


def test_a_footnotes_mark_does_not_join_a_figure(tmp_path):
    content = (
        b"BT /F 12 Tf 50 700 Td (Of 13 stands, the number in use is 24) Tj /F 8 Tf 4 Ts (3) Tj /F 12 Tf 0 Ts "
        b"(.) Tj 0 -600 Td (3 Counted in June.) Tj ET"
    )
    (tmp_path / "a.pdf").write_bytes(raw_pdf(content))

    assert texts(tmp_path / "a.pdf") == ["Of 13 stands, the number in use is 24.", "3 Counted in June."]


PAGE = (
    "<html><head><title>Tab</title></head><body><nav>Home</nav><script>var cycle</script><form>"
    "<h2>Standards</h2>Loose <b>te</b>xt<aside><p>An aside</aside>"
    "<table><tr><th>Use<th>Staff<th>Visitors"
    "<tr><td>Offices<td><td><p>1</p><p>per 500 m<sup>2</sup></table></form>"
)
ONE_FILE = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n\n'
)


@pytest.mark.parametrize(("name", "content"), [("a.html", PAGE), ("a.mhtml", f"{ONE_FILE}{PAGE}\n--b--\n")])
def test_a_saved_page_keeps_tables_and_asides(tmp_path, name, content):
    (tmp_path / name).write_text(content)

    rows = ["| Use | Staff | Visitors |", "| Offices | | 1 per 500 m² |"]
    assert texts(tmp_path / name) == ["Standards", "Loose text", "An aside", *rows]


def test_a_converters_labels_and_repeated_headings_are_dropped(tmp_path):
    (tmp_path / "a.md").write_text(
        "Text: Site Access Site Access\n\nText: Site Access The road is lit.\n\n"
        "Header: Site Access J4417\n\nImage: Site Access"
    )

    assert texts(tmp_path / "a.md") == ["Site Access", "The road is lit."]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"%PDF-1.7\n1 0 obj<</Ty", Reason.DAMAGED),
        ("a.pdf", b"", Reason.EMPTY),
        ("a.pdf", b"<!DOCTYPE html><p>Your session has expired", Reason.WEB_PAGE),
        ("a.pdf", raw_pdf(b"", LOCKED), Reason.PASSWORD),
        ("a.pdf.crdownload", b"\0\0", Reason.DAMAGED),
        ("a.docx", b"PK\x03\x04cut", Reason.DAMAGED),
        ("a.doc", b"\xd0\xcf\x11\xe0", Reason.DAMAGED),
        ("a.txt", bytes(range(32)) * 9, Reason.NOT_TEXT),
        ("a.zip", b"PK\x03\x04cut", Reason.DAMAGED),
        ("a.zip", b"<html>Your session has expired", Reason.WEB_PAGE),
        ("a.7z", b"7z", Reason.ARCHIVE),
        ("a.rtf", rb"{\rtf1 The track is {\b cut", Reason.DAMAGED),
        ("a.eml", b"No headers", Reason.DAMAGED),
        ("a.dwg", b"AC1032", Reason.UNKNOWN_TYPE),
        ("a.tif", b"II*", Reason.NO_TEXT),
    ],
    ids=lambda value: value.name if isinstance(value, Reason) else "",
)
def test_a_file_that_cannot_be_read_gives_its_reason(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(Unreadable) as raised:
        read_document(tmp_path / name)

    assert raised.value.reason is reason


def test_a_missing_extra_gives_the_command_that_installs_it(tmp_path, monkeypatch):
    write_pdf(tmp_path / "a.pdf", [[SENTENCE]])
    monkeypatch.delitem(sys.modules, "reviewchain.documents.pdf.reader", raising=False)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)

    with pytest.raises(SetupError, match=r"pip install .*/.*\[documents\]'"):
        read_document(tmp_path / "a.pdf")


@pytest.mark.parametrize(("size", "count"), [(8, "24"), (12, "24³")])
def test_a_number_with_a_full_stop_opens_a_footnote_only_in_small_type(tmp_path, size, count):
    content = (
        b"BT /F 12 Tf 50 700 Td (Of 13 stands, the number in use is 24) Tj /F 8 Tf 4 Ts (3) Tj /F 12 Tf 0 Ts "
        b"(.) Tj /F %d Tf 0 -600 Td (3. Counted in June.) Tj ET" % size
    )
    (tmp_path / "a.pdf").write_bytes(raw_pdf(content))

    assert texts(tmp_path / "a.pdf")[0] == f"Of 13 stands, the number in use is {count}."


def test_paragraph_numbers_that_were_drawn_apart_go_back_to_their_lines(tmp_path):
    placed = [(50, 700, "116."), (50, 660, "117."), (300, 620, "2.5")]
    placed += [
        (90, 700, "Streets must be safe."),
        (90, 660, "Cycling is put first."),
        (90, 620, "Width of the path"),
    ]
    content = " ".join(f"BT /F 12 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed)
    (tmp_path / "a.pdf").write_bytes(raw_pdf(content.encode()))

    assert texts(tmp_path / "a.pdf") == [
        "2.5",
        "116. Streets must be safe.",
        "117. Cycling is put first.",
        "Width of the path",
    ]
