"""Writes the amber example as a volunteer would have it: a folder of PDFs from a council's portal.

    python examples/downloads.py FOLDER

All of it is invented and model-written. It needs the `documents` extra.
"""

import json
import sys
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from itertools import product
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2 import raw

EXAMPLE = Path(__file__).parent / "reviews" / "amber.json"

_A4 = (595, 842)
_LINE_CHARACTERS = 100
_PAGE_LINES = 46
_POSITIONS = """\
- We ask for a parallel or signal-controlled crossing wherever a route to school crosses a busy road.
- We oppose barriers on any path, since they shut out disabled riders and cargo cycles.
"""
_COMMENT = (
    "Comments for Planning Application 26/01873/F\nCustomer Details\nName: (a neighbour's name and address)\n"
    "Commenter Type: Neighbour\nComment: There is already too much traffic on Pippin Lane in the morning."
)
_OTHER_TEXT = {
    "Application Form": "Applicant name and address: (private details). The site is a former orchard.",
    "Flood Risk Assessment": "2.1 The site is at low risk of flooding. Rain will drain to a basin.",
    "Noise Assessment": "4.1 Ordinary double glazing will keep every bedroom quiet at night.",
}


Colour = tuple[int, int, int]
Point = tuple[float, float]

_A3 = (1191, 842)
_BLACK, _RED, _ROAD, _CYCLE = (0, 0, 0), (210, 30, 30), (175, 175, 175), (240, 140, 20)
_GRASS, _GARDEN, _HOME, _FLATS = (190, 222, 170), (228, 240, 215), (170, 105, 85), (115, 125, 165)

_ROADS = [
    [(30, 150), (1160, 150)],
    [(640, 150), (640, 300)],
    [(640, 300), (880, 300), (880, 600), (400, 600), (400, 300), (640, 300)],
    [(1040, 450), (1160, 450)],
]
_CYCLE_ROUTES = [
    [(90, 178), (626, 178)],
    [(654, 178), (1000, 178)],
    [(90, 136), (90, 40)],
    [(892, 450), (1040, 450)],
    [(640, 612), (640, 712)],
]
_LABELS = [
    ("Pippin Lane", 760, 146),
    ("3.0 m cycle track", 150, 190),
    ("Osier Greenway", 100, 70),
    ("Uncontrolled crossing", 100, 120),
    ("Site access", 660, 212),
    ("Russet Close", 1070, 446),
    ("Russet Close link", 905, 460),
    ("Barriers", 1010, 418),
    ("Northern path", 650, 704),
    ("Long Acre allocation", 590, 750),
    ("Allotments", 180, 460),
    ("Open space", 610, 446),
    ("Flats", 500, 268),
    ("Key: orange, cycle routes; red, site boundary; brown, houses; pale green, gardens", 300, 90),
    ("Land north of Pippin Lane (invented)", 900, 74),
    ("Drawing no PL-100, revision D. Do not scale", 900, 58),
]


def write_pdf(path: Path, pages: Sequence[Sequence[str]]) -> None:
    """Each page is a list of lines, set in Helvetica."""
    path.parent.mkdir(parents=True, exist_ok=True)
    document = pypdfium2.PdfDocument.new()
    for lines in pages:
        page = document.new_page(*_A4)
        for row, line in enumerate(lines):
            if line:
                _text(page, line, (50, 800 - 15 * row), 10)
        page.gen_content()
        page.close()
    document.save(path)
    document.close()


def write_report(path: Path, title: str, texts: Sequence[str]) -> None:
    """The texts run on from page to page, between a running header and a page number."""
    paragraphs = (paragraph for text in texts for paragraph in text.splitlines())
    lines = [
        line for each in paragraphs for line in textwrap.wrap(each, _LINE_CHARACTERS, break_on_hyphens=False)
    ]
    bodies = [lines[start : start + _PAGE_LINES] for start in range(0, len(lines), _PAGE_LINES)]
    pages = [[title, "", *body, "", f"Page {number}"] for number, body in enumerate(bodies, start=1)]
    write_pdf(path, pages)


def write_site_plan(path: Path) -> None:
    """The site layout, as an A3 sheet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    document = pypdfium2.PdfDocument.new()
    page = document.new_page(*_A3)
    _block(page, (500, 400), 280, 100, _GRASS)
    _block(page, (430, 225), 170, 36, _FLATS)
    for road in _ROADS:
        _line(page, road, _ROAD, 24)
    for x, (y, garden) in product(range(430, 850, 30), ((322, 342), (558, 522), (622, 642))):
        if abs(x + 12 - 640) > 20 or y < 600:
            _block(page, (x, garden), 26, 36, _GARDEN)
            _block(page, (x, y), 26, 20, _HOME)
    for y in range(300, 600, 30):
        _block(page, (322, y), 36, 26, _GARDEN)
        _block(page, (358, y), 20, 26, _HOME)
    # These homes turn their backs on the link, which only the drawing shows.
    for x, (y, garden) in product(range(900, 990, 32), ((382, 402), (512, 476))):
        _block(page, (x, garden), 28, 36, _GARDEN)
        _block(page, (x, y), 28, 20, _HOME)
    for y in (370, 544):
        _line(page, [(880, y), (992, y)], _ROAD, 14)
    for route in _CYCLE_ROUTES:
        _line(page, route, _CYCLE, 7)
    for x, y in ((1016, 441), (1026, 448)):
        _line(page, [(x, y), (x, y + 11)], _BLACK, 2)
    _line(page, [(300, 200), (1000, 200), (1000, 722), (300, 722), (300, 200)], _RED, 2)
    _line(page, [(890, 45), (1160, 45), (1160, 115), (890, 115), (890, 45)], _BLACK, 1)
    for words, x, y in _LABELS:
        _text(page, words, (x, y), 11)
    _text(page, "Proposed Site Layout", (900, 92), 16)
    page.gen_content()
    page.close()
    document.save(path)
    document.close()


def _text(page: pypdfium2.PdfPage, words: str, at: Point, size: float) -> None:
    text = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica", size)
    characters = create_string_buffer(f"{words}\0".encode("utf-16-le"))
    raw.FPDFText_SetText(text, cast(characters, POINTER(c_ushort)))
    raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, *at)
    raw.FPDFPage_InsertObject(page, text)


def _line(page: pypdfium2.PdfPage, points: Sequence[Point], colour: Colour, width: float) -> None:
    line = raw.FPDFPageObj_CreateNewPath(*points[0])
    for point in points[1:]:
        raw.FPDFPath_LineTo(line, *point)
    raw.FPDFPageObj_SetStrokeColor(line, *colour, 255)
    raw.FPDFPageObj_SetStrokeWidth(line, width)
    raw.FPDFPath_SetDrawMode(line, raw.FPDF_FILLMODE_NONE, True)
    raw.FPDFPage_InsertObject(page, line)


def _block(page: pypdfium2.PdfPage, corner: Point, width: float, height: float, colour: Colour) -> None:
    block = raw.FPDFPageObj_CreateNewRect(*corner, width, height)
    raw.FPDFPageObj_SetFillColor(block, *colour, 255)
    raw.FPDFPath_SetDrawMode(block, raw.FPDF_FILLMODE_WINDING, False)
    raw.FPDFPage_InsertObject(page, block)


def texts_by_title(request: dict[str, Any], source: str) -> dict[str, list[str]]:
    """An example's evidence from the application or from policy, in the order of its documents' pages."""
    titles = {Path(path).name: document["description"] for path, document in request["documents"].items()}
    texts: dict[str, dict[str, int]] = defaultdict(dict)
    for chunk in request["evidence"]:
        about = chunk["metadata"]
        if chunk["source"] == source == "policy":
            title = about.get("source_title") or chunk["text"].partition(":")[0]
            texts[title][chunk["text"]] = 0
        elif chunk["source"] == source:
            texts[titles[about["source_file"]]][chunk["text"]] = int(about["page_numbers"].split(",")[0])
    return {title: sorted(pages, key=pages.__getitem__) for title, pages in texts.items()}


def portal_name(reference: str, title: str, number: int) -> str:
    return f"{reference.replace('/', '_')}-{title.upper().replace(' ', '_')}-{4_100_200 + number}.pdf"


def write_example(folder: Path) -> None:
    """Makes `downloads/`, `policies/` and `positions.md` in the folder."""
    request = json.loads(EXAMPLE.read_bytes())
    reference = request["application"]["reference"]
    texts = texts_by_title(request, "application") | {title: [text] for title, text in _OTHER_TEXT.items()}
    texts["Public Comment"] = [_COMMENT]
    titles = [document["description"] for document in request["documents"].values()]
    for number, title in enumerate([*titles, "Public Comment"]):
        path = folder / "downloads" / portal_name(reference, title, number)
        if title in texts:
            write_report(path, f"Land north of Pippin Lane (invented): {title}", texts[title])
        elif title.startswith("Proposed Site Layout"):
            write_site_plan(path)
        else:
            # A drawing with nothing to show
            write_pdf(path, [[title, "Scale 1:500"]])
    for title, policies in texts_by_title(request, "policy").items():
        write_report(folder / "policies" / f"{title}.pdf", f"{title} (invented)", policies)
    (folder / "positions.md").write_text(_POSITIONS)


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
