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


def write_pdf(path: Path, pages: Sequence[Sequence[str]]) -> None:
    """Each page is a list of lines, set in Helvetica."""
    path.parent.mkdir(parents=True, exist_ok=True)
    document = pypdfium2.PdfDocument.new()
    for lines in pages:
        page = document.new_page(*_A4)
        for row, line in enumerate(lines):
            if line:
                text = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
                characters = create_string_buffer(f"{line}\0".encode("utf-16-le"))
                raw.FPDFText_SetText(text, cast(characters, POINTER(c_ushort)))
                raw.FPDFPageObj_Transform(text, 1, 0, 0, 1, 50, 800 - 15 * row)
                raw.FPDFPage_InsertObject(page, text)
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
        else:
            # A drawing
            write_pdf(path, [[title, "Scale 1:500"]])
    for title, policies in texts_by_title(request, "policy").items():
        write_report(folder / "policies" / f"{title}.pdf", f"{title} (invented)", policies)
    (folder / "positions.md").write_text(_POSITIONS)


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
