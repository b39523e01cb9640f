import io
import zipfile

import docx
import pypdfium2
import pytest

from examples.downloads import write_pdf
from reviewchain import InputError
from reviewchain.documents.children import Children
from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions
from reviewchain.documents.originals import original_of, paragraphs_in
from reviewchain.documents.reading import read_document

TYPED = "The site will have 24 cycle spaces in a covered store by the main entrance."
RESPONSE = [
    "The highway authority has read the statement and visited the site.",
    "The cycle track beside Kiln Road must be widened to 3.5 metres.",
    "The crossing at the school gate should give riders priority.",
    "Until then the authority recommends that the decision is deferred.",
    "Each home should also have a secure store for two cycles.",
]
LETTER = [
    "Dear Sir or Madam,",
    "We have lived opposite the site for thirty years, and know the road.",
    "Cyclists are regularly forced off it by lorries going to the quarry.",
    "More homes will only make the traffic at the junction much worse.",
    "Please think again before you allow this scheme to go ahead.",
    "Yours faithfully, A Placeholder",
]


def picture(folder, lines):
    write_pdf(folder / "typed.pdf", [lines * 2])
    with pypdfium2.PdfDocument(folder / "typed.pdf") as document:
        return document[0].render(scale=2).to_pil().convert("L")


def scanned(folder, lines, *, after=None):
    """A PDF with one scanned page, after a typed one if that is given."""
    scan = io.BytesIO()
    picture(folder, lines).save(scan, "PDF", resolution=144)
    write_pdf(folder / "typed.pdf", [[after]] if after else [[]])
    with pypdfium2.PdfDocument(folder / "typed.pdf") as document:
        document.import_pages(pypdfium2.PdfDocument(scan.getvalue()))
        if not after:
            document.del_page(0)
        document.save(whole := io.BytesIO())
    return whole.getvalue()


@pytest.fixture
def archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("Acoustic Assessment.pdf", scanned(tmp_path, RESPONSE[::-1]))
        archive.writestr("Transport Statement.pdf", scanned(tmp_path, RESPONSE, after=TYPED))
    return tmp_path / "all.zip"


def test_transport_goes_first_the_rest_is_named_and_no_page_is_recognised_twice(archive, monkeypatch):
    options, progress = GatherOptions("R/1", max_scanned_pages=1), []

    gathered = gather_files([archive], options, progress.append)

    noise, transport = gathered.account.files
    scan = gathered.request.evidence[-1]
    assert scan.metadata.read_by == "ocr"
    assert RESPONSE[1] in scan.text
    assert scan.metadata.source_sha256 == transport.sha256
    assert transport.summary == "read pages 1-2; recognised page 2; sent from pages 1-2."
    assert noise.summary == "a scan that was not recognised. Raise --max-scanned-pages."
    assert gathered.request.context[0].text.endswith("the following: Acoustic Assessment.")
    assert "--max" not in gathered.request.model_dump_json()
    assert [each for each in progress if each.stage == "Recognising"][-1] == (
        "Recognising",
        "all.zip/Transport Statement.pdf",
        1,
        1,
    )

    monkeypatch.setenv("PATH", "")
    assert gather_files([archive], options) == gathered
    with Children() as children:
        text = " ".join(each.text for each in paragraphs_in(transport, children))
    assert text.startswith(f"{TYPED} {RESPONSE[0]} {RESPONSE[1]}")


def test_without_tesseract_the_pages_are_named_with_the_command_that_installs_it(archive, monkeypatch):
    monkeypatch.setenv("PATH", "")

    gathered = gather_files([archive], GatherOptions("R/1"))

    summary = gathered.account.files[1].summary
    assert "not read: page 2" in summary
    assert "install tesseract" in summary
    assert "page 2 of Transport Statement" in gathered.request.context[0].text
    assert "Transport Statement: page 2 not read" in gathered.request.context[1].text
    assert "install" not in gathered.request.model_dump_json()


@pytest.mark.parametrize("most", [0, 1])
def test_a_scanned_letter_is_neither_sent_nor_named(tmp_path, most):
    write_pdf(tmp_path / "in" / "Travel Plan.pdf", [[TYPED]])
    picture(tmp_path, LETTER).save(tmp_path / "in" / "Placeholder cycling.png")

    gathered = gather_files([tmp_path / "in"], GatherOptions("R/1", max_scanned_pages=most))

    assert gathered.account.files[0].fate == ("private" if most else "unread")
    assert "Placeholder" not in gathered.request.model_dump_json()


def test_a_scan_that_is_pasted_into_a_persons_word_file_does_not_give_their_name_away(tmp_path):
    picture(tmp_path, RESPONSE).save(scan := io.BytesIO(), "PNG")
    document = docx.Document()
    document.add_picture(scan)
    document.save(tmp_path / "Objection - J Placeholder.docx")
    write_pdf(tmp_path / "typed.pdf", [[TYPED]])

    gathered = gather_files([tmp_path], GatherOptions("R/1"))

    assert "Placeholder" not in gathered.request.model_dump_json()


def test_a_tiff_reports_each_page_so_that_a_long_one_is_not_given_up(tmp_path):
    page, reported = picture(tmp_path, RESPONSE), []
    page.save(tmp_path / "Report.tif", save_all=True, append_images=[page])

    read_document(tmp_path / "Report.tif", lambda *page: reported.append(page))

    assert reported == [(1, 2), (2, 2)]


def test_an_original_comes_out_of_its_archive_unless_it_has_changed_or_moved(archive):
    entry = gather_files([archive], GatherOptions("R/1", max_scanned_pages=0)).account.files[1]
    with zipfile.ZipFile(archive) as opened:
        assert original_of(entry) == opened.read("Transport Statement.pdf")

    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr("Transport Statement.pdf", scanned(archive.parent, LETTER))
    with pytest.raises(InputError, match="has changed"):
        original_of(entry)
    with Children() as children, pytest.raises(InputError, match="has changed"):
        paragraphs_in(entry, children)
    archive.unlink()
    with pytest.raises(InputError, match="has moved"):
        original_of(entry)
