"""All the drawings and words here are invented and model-written."""

import io
import random
import zipfile

import docx
import pytest
from docx.shared import Cm
from PIL import Image, ImageStat

from reviewchain.documents.gathering import gather_files
from reviewchain.documents.options import GatherOptions
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.image_files import SEEN_SIDE, SEEN_TOKENS
from tests.documents.pdf.drawing import box, lines, pdf, rule, scan_of, sideways, table, text

PROSE = [
    f"The council has read the transport statement, and notes point {n} about the site." for n in range(8)
]
A1 = "/MediaBox[0 0 2384 1684]"


def streets(x=100, y=300):
    return box(x, y, 300, 200, "0.8 g") + "".join(
        rule(x, y + 8 * n, x + 300, y + 200 - 8 * n) for n in range(25)
    )


def sheet(title, *more):
    block = lines(title, "Scale 1:500", "Drawing no 12, drawn by AB for the planning application", y=120)
    return streets() + text("3.0 m cycle track", 120, 510, size=7) + block + "".join(more)


def figure(caption, art=None):
    return lines(*PROSE, y=780) + (art or streets()) + text(caption, 100, 280) + lines(*PROSE, y=200)


def photograph():
    noise = Image.frombytes("L", (12, 9), random.Random(1).randbytes(108))
    return noise.resize((400, 300), Image.Resampling.BICUBIC)


def gathered(folder, files, **options):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "Planning Statement.txt").write_text("\n".join(PROSE))
    return gather_files([folder], GatherOptions("26/1", max_scanned_pages=0, **options))


def places(result):
    return [(each.source_file, each.page) for each in result.request.pictures]


def opened(picture):
    return Image.open(io.BytesIO(picture.content)).convert("L")


PASTED = "q 300 0 0 200 100 300 cm /I Do Q\n"
FOLDER = {
    "Officer report.pdf": pdf(
        figure("Figure 1: Site access", PASTED),
        figure("Figure 2: Habitat plan"),
        figure("Figure 3: Access and movement"),
        figure("Figure 4: North elevation"),
        picture=photograph(),
    ),
    "Plans.pdf": pdf(
        sheet("SOUTH ELEVATION"),
        sheet("GROUND FLOOR PLAN"),
        sheet("SITE ACCESS PLAN", text("SUPERSEDED", 300, 700)),
    ),
    "Site layout rev A.pdf": pdf(sheet("First layout")),
    "Site layout rev B.pdf": pdf(sheet("Second layout")),
    "Neighbour comment.pdf": pdf(figure("Figure 1: Cycle access plan")),
    "Elevations.pdf": pdf(sheet("East side")),
}


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return gathered(tmp_path_factory.mktemp("usual"), FOLDER)


def test_only_plans_are_sent_and_the_most_important_first(usual):
    assert places(usual) == [("Site layout rev B.pdf", 1), ("Officer report.pdf", 3), ("Plans.pdf", 2)]
    refusals = {(each.name, each.page): each.why for each in usual.account.pictures}
    assert refusals["Officer report.pdf", 1] == "a photograph or a view"
    assert refusals["Plans.pdf", 3] == "marked as superseded"
    assert [each.numbers for each in usual.account.pictures[:4]] == [[1], [2], [3], []]


def test_a_plan_in_a_report_is_cropped_with_its_caption(usual):
    picture = usual.request.pictures[1]
    assert picture.title == "Officer report: Figure 3: Access and movement"
    assert picture.size.width / picture.size.height == pytest.approx(316 / 238, abs=0.03)


def test_a_pictured_page_is_not_called_unread(usual):
    entry = next(each for each in usual.account.files if each.name == "Site layout rev B.pdf")
    assert (entry.pictured, entry.unread) == ([1], [])
    assert "sent a picture of page 1" in entry.summary
    assert "Site layout" not in " ".join(block.text for block in usual.request.context)


def test_the_same_folder_gives_the_same_request(usual, tmp_path):
    assert gathered(tmp_path, FOLDER).request == usual.request


def test_the_user_adds_and_leaves_out_pictures(tmp_path):
    result = gathered(
        tmp_path,
        FOLDER,
        max_pictures=3,
        include=("Elevations.pdf", "Officer report.pdf#2"),
        exclude_pictures=(("Site layout rev B.pdf", 1),),
    )
    assert set(places(result)[:2]) == {("Elevations.pdf", 1), ("Officer report.pdf", 2)}
    assert places(result)[2:] == [("Officer report.pdf", 3)]
    assert "GROUND FLOOR PLAN, page 2: a plan that you are not shown" in result.request.context[-1].text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_pictures": 21}, "from 0 to 20"),
        ({"include": ("Plans.pdf#9",)}, "has no page 9"),
        ({"include": ("Neighbour comment.pdf#1",)}, "is left out"),
        ({"include": ("Plans.pdf#1",), "max_pictures": 0}, "More pictures"),
        ({"exclude_pictures": (("Other.pdf", 1),)}, "none of the documents"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        gathered(tmp_path, {name: FOLDER[name] for name in ("Plans.pdf", "Neighbour comment.pdf")}, **options)


def test_a_reports_cover_and_its_list_of_drawings_are_no_plans(tmp_path):
    rows = [("Drawing no", "Title", "Rev"), *[(f"PL-{n}", "Site access plan", "A") for n in range(8)]]
    pages = PASTED + text("Access Strategy"), lines(*PROSE), lines(*PROSE), table(rows)
    assert not places(gathered(tmp_path, {"Access Strategy.pdf": pdf(*pages, picture=photograph())}))


def test_a_dense_plan_is_cropped_apart_from_its_neighbour_and_a_bare_table_is_not_sent(tmp_path):
    beside = "q 150 0 0 200 403 300 cm /I Do Q\n" + text("Figure 2: The gate", 410, 280)
    crowded = figure("Figure 1: Site layout", streets() * 400 + beside)
    parking = lines("Cycle parking and access are shown below.", y=620) + table([("A", "4", "")] * 9)
    result = gathered(tmp_path, {"Officer report.pdf": pdf(crowded, parking, picture=photograph())})
    [picture] = result.request.pictures
    assert picture.size.width / picture.size.height == pytest.approx(316 / 238, abs=0.03)


def test_a_large_sheet_goes_in_parts_with_its_words(tmp_path):
    words = random.Random(2)
    filler = "\n\n".join(
        f"The cycle route has {words.random()} m of track by the junction." for _ in range(400)
    )
    files = {
        "Site plan.pdf": pdf(sheet("Whole site", text("Plots 1 to 9 Bramble Mews", 900, 900)), page=A1),
        "Transport Assessment.txt": filler.encode(),
    }
    request = gathered(tmp_path, files, max_pictures=3, max_characters=3_000).request
    assert [each.title for each in request.pictures] == [
        "Site plan",
        "Site plan (left half, enlarged)",
        "Site plan (right half, enlarged)",
    ]
    for width, height in (each.size for each in request.pictures):
        assert max(width, height) <= SEEN_SIDE
        assert 0.95 * SEEN_TOKENS < -(-width // 28) * -(-height // 28) <= SEEN_TOKENS
    assert any("Bramble Mews" in chunk.text for chunk in request.evidence)


def test_a_sideways_sheet_is_set_upright_and_a_telephone_number_is_painted_out(tmp_path):
    files = {
        "Site plan.pdf": pdf(sideways(sheet("Whole site", text("Tel 01632 960123", 450, 600)))),
        "Masterplan.pdf": pdf(sideways(sheet("Whole site"))),
    }
    with_number, without = map(opened, gathered(tmp_path, files).request.pictures)
    assert without.width > without.height
    assert with_number.tobytes() == without.tobytes()


def test_a_scanned_letter_is_not_sent_but_a_picture_file_of_a_plan_is(tmp_path):
    scan = io.BytesIO()
    scan_of(streets()).save(scan, "PNG")
    letter = pdf(figure("About the site access", PASTED), picture=scan_of(lines(*PROSE * 5, y=780)))
    result = gathered(tmp_path, {"Site layout.png": scan.getvalue(), "Transport note.pdf": letter})
    assert places(result) == [("Site layout.png", 1)]
    assert not [block for block in result.request.context if "Site layout" in block.text]


def test_a_plan_in_a_word_file_in_an_archive_is_sent_as_word_crops_it(tmp_path):
    scan, word, archive = io.BytesIO(), io.BytesIO(), io.BytesIO()
    scan_of(streets() + box(0, 0, 595, 200)).save(scan, "PNG")
    document = docx.Document()
    document.add_paragraph(" ".join(PROSE))
    fill = document.add_picture(scan, Cm(15))._inline.graphic.graphicData.pic.blipFill
    fill.insert(1, fill.makeelement(fill.blip.tag.replace("blip", "srcRect"), b="30000"))
    document.add_paragraph("Figure 1: Cycle routes")
    document.save(word)
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("Transport Statement.docx", word.getvalue())
    result = gathered(tmp_path, {"all.zip": archive.getvalue()})
    [picture] = result.request.pictures
    assert (picture.title, picture.page) == ("Transport Statement: Figure 1: Cycle routes", None)
    assert ImageStat.Stat(opened(picture)).mean[0] > 230
    assert not result.request.context


def test_a_plan_with_no_caption_is_known_by_its_lettering(tmp_path):
    plan = scan_of(streets() + text("PROPOSED SITE LAYOUT", 100, 250, size=18))
    (tmp_path / "Officer report.pdf").write_bytes(
        pdf(lines(*PROSE), "q 595 0 0 842 0 0 cm /I Do Q", picture=plan)
    )
    [picture] = gather_files([tmp_path], GatherOptions("26/1")).request.pictures
    assert (picture.title, picture.page) == ("Officer report: PROPOSED SITE LAYOUT", 2)


def test_drawings_with_no_text_are_reviewed_alone_each_once_and_in_its_latest_revision(tmp_path):
    layout = pdf(streets() + text("SITE LAYOUT", 100, 250))
    files = {
        "2281-SK04 A.pdf": pdf(streets(90) + text("SITE ACCESS PLAN", 100, 250), page=A1),
        "2281-SK04 B.pdf": pdf(streets(95) + text("SITE ACCESS PLAN", 100, 250), page=A1),
        "Site layout.pdf": layout,
        "Proposed site plan.pdf": layout,
        # Of the same title and size, but another drawing
        "Site layout (1).pdf": pdf(streets(110) + text("SITE LAYOUT", 100, 250)),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    result = gather_files([tmp_path], GatherOptions("26/1", max_scanned_pages=0))

    sent = {name for name, _ in places(result)}
    assert sent == {"2281-SK04 B.pdf", "Site layout.pdf", "Site layout (1).pdf"}
    assert "2281-SK04 B: SITE ACCESS PLAN" in [each.text for each in result.request.evidence]


def test_a_large_sheet_with_no_typed_words_is_named_as_not_read(tmp_path):
    result = gathered(tmp_path, {"Travel Plan.pdf": pdf(lines(*PROSE), streets(), page=A1)}, max_pictures=0)
    assert "Travel Plan: page 2 not read (a drawing" in result.request.context[1].text
