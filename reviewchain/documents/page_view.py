"""A page of a PDF or of a picture file as it is shown, and where a quotation stands on it.

Any thread may call these. Pages count from 1. Each raises `Unreadable`, or `IndexError` for no such page.
"""

import io
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2
from PIL import Image

from reviewchain.documents.layout.geometry import Box, Matrix, Run, around, then
from reviewchain.documents.layout.quotations import Letter, lines_quoted
from reviewchain.documents.pdf.annotations import flat_page
from reviewchain.documents.pdf.characters import Characters
from reviewchain.documents.pdf.opening import is_pdf, open_pdf
from reviewchain.documents.scans.cache import kept_sheet
from reviewchain.documents.scans.pictures import picture_count, picture_page
from reviewchain.documents.unread import Reason, Unreadable

# Left, top, right and bottom, as fractions of the page, from its top left corner
Rectangle = tuple[float, float, float, float]

_LONGEST_SIDE = 5_000
# By the page's turn clockwise: from a unit square with y upwards to the page as shown, with y downwards
_SHOWN: dict[int, Matrix] = {
    0: (1, 0, 0, -1, 0, 1),
    90: (0, 1, 1, 0, 0, 0),
    180: (-1, 0, 0, 1, 1, 0),
    270: (0, -1, -1, 0, 1, 1),
}


def page_count(path: Path) -> int:
    if not is_pdf(path):
        return picture_count(path)
    with open_pdf(path) as document:
        return len(document)


def page_image(path: Path, number: int, width: int) -> bytes:
    """As WebP. It is narrower than `width` only if a side would pass 5,000 pixels."""
    _check(path, number)
    if is_pdf(path):
        with open_pdf(path) as document, closing(document[number - 1]) as page:
            if not all(page.get_size()):
                raise Unreadable(Reason.DAMAGED)
            size = _fitted(page.get_size(), width)
            # PDFium rounds each side up.
            with closing(page.render((size[0] - 0.01) / page.get_width())) as bitmap:
                picture = bitmap.to_pil().convert("RGB")
    else:
        picture = picture_page(path, number, "RGB")
        picture = picture.resize(_fitted(picture.size, width), Image.Resampling.BICUBIC, reducing_gap=2)
    data = io.BytesIO()
    picture.save(data, "WEBP", quality=80, method=0)
    return data.getvalue()


def highlights(path: Path, digest: str, number: int, text: str) -> list[Rectangle]:
    """One for each line or cell of a sentence or a pipe row that is on this page.

    `digest` is the file's SHA-256, under which a scan's words were kept. A scan is never recognised here.
    """
    _check(path, number)
    layers = []
    if is_pdf(path):
        with open_pdf(path) as document, flat_page(document, number - 1) as (page, _):
            layers.append(list(_typed_letters(page)))
    if sheet := kept_sheet(digest, number):
        words = zip(sheet.words, sheet.places, strict=True)
        layers.append([Letter(each, word, Box(*place)) for word, place in words for each in word.text])
    lines = max((lines_quoted(text, each) for each in layers), key=lambda f: sum(map(len, f)), default=[])
    boxes = (around(letter.place for letter in line).within(Box(0, 0, 1, 1)) for line in lines)
    return [(box[0], box[1], box[2], box[3]) for box in boxes if box.area]


def _check(path: Path, number: int) -> None:
    if not 1 <= number <= page_count(path):
        raise IndexError(f"{path.name} has no page {number}.")


def _fitted(size: tuple[float, float], width: int) -> tuple[int, int]:
    scale = min(width / size[0], _LONGEST_SIDE / max(size))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _typed_letters(page: pypdfium2.PdfPage) -> Iterator[Letter]:
    box = Box(*page.get_bbox())
    if not box.area:
        return
    to_unit: Matrix = (1 / box.width, 0, 0, 1 / box.height, -box.left / box.width, -box.bottom / box.height)
    shown = then(to_unit, _SHOWN[page.get_rotation()])
    page.set_rotation(0)
    characters = Characters(page)
    characters.turn(characters.usual_turns())
    gap = Letter(" ", Run(" ", 0, 0, 0, 0), box)
    last_digit_by = None
    for index, text in enumerate(characters.text):
        if not text.isalnum() or not box.holds(*(ink := characters.ink(index)).middle):
            yield gap
            continue
        # A note mark or a struck-out figure may touch a number, but is a piece of text of its own.
        digit_by = characters.drawn_by(index) if text.isdigit() else None
        if digit_by != last_digit_by:
            yield gap
        last_digit_by = digit_by
        left, base = characters.origin(index)
        run = Run(text, left, characters.right(index), base, max(characters.style(index)[0], 1))
        yield Letter(text, run, ink.moved(shown))
