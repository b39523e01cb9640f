"""Recognising a table cell by cell.

Among a table's rules, Tesseract drops a lone digit or reads a 1 as a 4. So the cells are cut out and listed
one under another, each after a printed word that shows Tesseract the line and the size of its type.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from PIL import Image, ImageDraw, ImageFont, ImageOps, ImageStat

from reviewchain.documents.layout.geometry import Box, Matrix
from reviewchain.documents.scans.tesseract import LIST, Word, words_in

_LEAD = "Total"
_INK = 160
# In pixels
_GAP = 24
_BORDER = 5
_TALLEST_LIST = 20_000


def words_in_cells(picture: Image.Image, cells: Sequence[Box], dpi: float) -> list[Word]:
    """`cells` are inside their rules, in pixels with y negative."""
    cuttings = [cutting for cell in cells if (cutting := _cut(picture, cell))]
    words: list[Word] = []
    step = _TALLEST_LIST // max([image.height + _GAP for image, _ in cuttings], default=1)
    for start in range(0, len(cuttings), step):
        words += _listed(cuttings[start : start + step], dpi)
    return words


def _cut(picture: Image.Image, cell: Box) -> tuple[Image.Image, tuple[int, int]] | None:
    """The cell's ink as black on white, and where its top left corner was."""
    left, top, right, bottom = (round(each) for each in (cell.left, -cell.top, cell.right, -cell.bottom))
    if right <= left or bottom <= top:
        return None
    image = picture.crop((left, top, right, bottom))
    if ImageStat.Stat(image).median[0] < 128:
        image = ImageOps.invert(image)
    paper = ImageStat.Stat(image).median[0]
    image = image.point(lambda value: min(255, round(value * 255 / max(paper, 1))))
    ink = _without_borders(image.point(lambda value: 255 * (value < _INK))).getbbox()
    if not ink or max(ink[2] - ink[0], ink[3] - ink[1]) < 6:
        return None
    return image.crop(ink), (left + ink[0], top + ink[1])


def _without_borders(ink: Image.Image) -> Image.Image:
    """A thick or crooked rule reaches into its cell, and would be read as a 1 or spoil a lone digit."""
    width, height = ink.size
    draw = ImageDraw.Draw(ink)
    columns, rows = ink.reduce((1, height)).tobytes(), ink.reduce((width, 1)).tobytes()
    for x, share in enumerate(columns):
        if share > 240 and not _BORDER <= x < width - _BORDER:
            draw.rectangle((x - 1, 0, x + 1, height), 0)
    for y, share in enumerate(rows):
        if share > 215 and not _BORDER <= y < height - _BORDER:
            draw.rectangle((0, y - 1, width, y + 1), 0)
    return ink


def _line_heights(image: Image.Image) -> list[int]:
    _, rows = image.point(lambda value: value < _INK).getprojection()
    return [height for is_inked, band in groupby(rows) if is_inked and (height := len(list(band))) > _BORDER]


def _listed(cuttings: list[tuple[Image.Image, tuple[int, int]]], dpi: float) -> Iterator[Word]:
    heights = [image.height for image, _ in cuttings]
    lines = sorted(height for image, _ in cuttings for height in _line_heights(image))
    capital = min(max(median(lines[: len(lines) // 2 + 1] or [0]), 10), 60)
    font = ImageFont.load_default(capital * 1.4)
    margin = round(_GAP + font.getlength(_LEAD) + 0.6 * capital)
    size = margin + max(image.width for image, _ in cuttings) + _GAP, sum(heights) + _GAP * (len(heights) + 1)
    sheet = Image.new("L", size, 255)
    places: list[tuple[Box, Matrix]] = []
    y = _GAP
    for image, (left, top) in cuttings:
        sheet.paste(image, (margin, y))
        if image.height < 1.6 * capital:
            base = y + (capital + image.height) / 2 if image.height < capital else y + capital
            ImageDraw.Draw(sheet).text((_GAP, base), _LEAD, 0, font, anchor="ls")
        place = Box(margin, -y - image.height, margin + image.width, -y)
        places.append((place, (1, 0, 0, 1, left - margin, y - top)))
        y += image.height + _GAP
    for word in words_in(sheet, LIST, dpi):
        for place, back in places:
            if place.grown(capital / 4).holds(*word.box.middle):
                box, line = (each.within(place.grown(2)).moved(back) for each in (word.box, word.line))
                yield word._replace(
                    text=word.text.removeprefix(_LEAD) if word.box.left < margin / 2 else word.text,
                    box=box,
                    line=line,
                )
