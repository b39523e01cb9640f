import pytest
from PIL import Image, ImageDraw

from reviewchain.documents.page_view import highlights
from reviewchain.documents.pages import PageState
from reviewchain.documents.reading import read_document
from reviewchain.documents.scans import recognition
from reviewchain.documents.scans.pictures import picture_page
from reviewchain.documents.scans.recognition import recognise_page
from reviewchain.documents.scans.rules import strokes_in
from reviewchain.documents.scans.sheet import with_missed
from reviewchain.documents.scans.tesseract import LIST, TesseractMissing, install_command, words_in
from tests.documents.pdf.drawing import box, digest_of, lines, placed, rule, scan_of, table, text

LETTER = [
    "The highway authority objects to the access from Quay Street.",
    "The shared path is 2.4 metres wide, and should be 3.5 metres.",
    "A contribution of 86,250 pounds is sought for a new crossing.",
    "The applicant should send a revised drawing before committee.",
]
PROSE = lines(*LETTER, size=11)


def recognised(path):
    [page] = read_document(path).pages
    assert page.state is PageState.NEEDS_RECOGNITION
    return recognise_page(path, digest_of(path), page)


def test_a_scan_under_a_stamp_is_recognised_once_with_its_table(saved, monkeypatch):
    rows = [["Use", "Staff", "Visitors"], ["Clinic", "", "7"], ["Depot", "22", "1"]]
    path = saved(placed() + text("Received 4 May", y=800), picture=scan_of(PROSE + table(rows)))

    page = recognised(path)

    pipes = ["| Use | Staff | Visitors |", "| Clinic | | 7 |", "| Depot | 22 | 1 |"]
    assert [line.text for line in page.lines if line.text and line.recognised] == LETTER + pipes
    assert [line.text for line in page.lines if line.text and not line.recognised] == ["Received 4 May"]
    monkeypatch.setattr(recognition, "find_tesseract", lambda: None)
    assert recognised(path) == page


def test_cells_of_several_lines_keep_their_words_in_order(saved):
    cells = [("Zone one", "near the river"), ("Two stands for", "each dwelling")] * 2
    places = [(50 + 150 * (index % 2), 560 - 40 * (index // 2)) for index in range(4)]
    content = "".join(
        f"{x} {y} 150 40 re S\n" + lines(*cell, x=x + 6, y=y + 24)
        for cell, (x, y) in zip(cells, places, strict=True)
    )

    page = recognised(saved(placed(), picture=scan_of(PROSE + content)))

    rows = [line.text for line in page.lines if line.text.startswith("|")]
    assert rows == ["| Zone one near the river | Two stands for each dwelling |"] * 2


def test_a_crooked_sideways_photograph_is_read_and_its_words_keep_their_places(tmp_path):
    path = tmp_path / "letter.jpg"
    scan_of(PROSE).rotate(1, Image.Resampling.BICUBIC, fillcolor=255).rotate(90, expand=True).save(path)

    assert [line.text for line in recognised(path).lines] == LETTER
    [place] = highlights(path, digest_of(path), 1, LETTER[1])
    assert place == pytest.approx((0.175, 0.41, 0.195, 0.91), abs=0.02)


def test_without_tesseract_the_command_that_installs_it_is_given(saved, monkeypatch):
    monkeypatch.setattr(recognition, "find_tesseract", lambda: None)

    with pytest.raises(TesseractMissing, match=install_command()):
        recognised(saved(placed(), picture=scan_of(PROSE)))


@pytest.mark.parametrize("content", [placed() + lines(*LETTER, style="3 Tr"), lines(*LETTER) + placed()])
def test_a_scans_own_text_layer_is_used(saved, content):
    [page] = read_document(saved(content, picture=scan_of(PROSE))).pages

    assert (page.state, [line.text for line in page.lines]) == (PageState.TEXT, LETTER)


def test_scans_among_typed_pages_are_told_apart(saved):
    pages = read_document(saved(PROSE, placed(), "", picture=scan_of(PROSE))).pages

    assert [page.state for page in pages] == [PageState.TEXT, PageState.NEEDS_RECOGNITION, PageState.BLANK]


def test_a_tiff_has_pages_and_a_plan_is_not_taken_for_text(tmp_path):
    blank, plan = (Image.new("1", (1190, 1684), 1) for _ in range(2))
    for step in range(0, 500, 60):
        ImageDraw.Draw(plan).ellipse((step, 2 * step, 600 + step, 700 + step), outline=0, width=3)
    letter = scan_of(PROSE).convert("1", dither=Image.Dither.NONE)
    letter.save(
        tmp_path / "a.tif", save_all=True, append_images=[blank, plan], compression="group4", dpi=(144, 144)
    )

    states = [page.state for page in read_document(tmp_path / "a.tif").pages]

    assert states == [PageState.NEEDS_RECOGNITION, PageState.BLANK, PageState.PICTURE]


def test_black_letters_on_a_clear_png_are_seen(tmp_path):
    ink = scan_of(PROSE).point(lambda value: 255 - value)
    Image.merge("LA", [Image.new("L", ink.size), ink]).save(tmp_path / "a.png", compress_level=1)

    assert read_document(tmp_path / "a.png").pages[0].state is PageState.NEEDS_RECOGNITION


def test_a_fax_is_stretched_to_its_true_height(tmp_path):
    Image.new("1", (400, 100)).save(tmp_path / "a.tif", dpi=(200, 100))

    assert picture_page(tmp_path / "a.tif", 1).size == (400, 200)


def test_a_picture_of_a_rule_is_blank(tmp_path):
    Image.new("L", (9000, 2)).save(tmp_path / "a.png")

    assert read_document(tmp_path / "a.png").pages[0].state is PageState.BLANK


def test_struck_blacked_out_and_raised_figures_do_not_join_their_neighbours(saved):
    struck = (
        text("The store holds", y=620, size=11)
        + text("9635 cycles.", 130, 620, size=11)
        + rule(130, 623.5, 142, 623.5)
    )
    raised = (
        text("The yard has", y=600, size=11) + text("16", 120, 600, size=11) + text("2", 133, 604, size=7)
    )
    raised += text("stands for staff.", 141, 600, size=11)
    covered = text("The sum is", y=580, size=11) + box(108, 577, 30, 12) + text("in all.", 142, 580, size=11)

    page = recognised(saved(placed(), picture=scan_of(PROSE + struck + raised + covered)))

    read = ["The store holds 35 cycles.", "The yard has 16² stands for staff.", "The sum is in all."]
    assert [line.text for line in page.lines] == LETTER + read


def test_the_papers_edge_is_no_tables_rule():
    picture = scan_of("2 2 591 838 re S\n" + rule(50, 700, 500, 700))

    assert [round(stroke.width, -1) for stroke in strokes_in(picture, 2)] == [450]


def test_a_figure_that_the_first_reading_missed_is_put_in_its_line():
    picture = scan_of(text("Clinic", size=11) + text("340", 250, size=11) + text("312", 400, size=11))
    label, _, last = words_in(picture, LIST, 144)

    words = with_missed(picture, [label, last], 144)

    assert sorted((word.text, word.line) for word in words) == [
        (each, label.line) for each in ("312", "340", "Clinic")
    ]
