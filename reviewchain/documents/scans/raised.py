"""Parting a raised mark from its figure, which Tesseract would join: 8² comes as 87, and 4ᵃ as 44."""

import re
from statistics import median

from PIL import Image

from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.layout.rows import as_raised
from reviewchain.documents.scans.cells import words_in_cells
from reviewchain.documents.scans.tesseract import Word

_FIGURE = re.compile(r".*\d.*|k?m")
# How a figure with a mark may have been read. "8²" may be "g?".
_DOUBTFUL = re.compile(r"[^%]*\d[^%]*|k?\w[^\w.,]\W?")
_INK = 150
_MARGIN_PIXELS = 3
# Of a digit's height. A mark starts higher up than the first, and is taller than a quotation mark.
_RISE, _SMALLEST = 0.27, 0.4


def with_marks_raised(picture: Image.Image, words: list[Word], dpi: float) -> list[Word]:
    """The figure and its mark are each read again by themselves."""
    parts = {
        word: found
        for word in words
        if _DOUBTFUL.fullmatch(word.text) and (found := _parts(picture, word.box))
    }
    read = words_in_cells(picture, [box for boxes in parts.values() for box in boxes], dpi)
    mended = {}
    for word, boxes in parts.items():
        figure, mark = ("".join(each.text for each in read if box.holds(*each.box.middle)) for box in boxes)
        figure = figure.rstrip(".,")
        # Several digits are read better in their line than cut out of it.
        if (as_first_read := word.text[: len(figure)]).isdigit() and len(figure) > 1:
            figure = as_first_read
        # Anything but a letter or a digit is a quotation mark, unless Tesseract took it for a digit.
        is_mark = mark.isalnum() or word.text[len(figure) :].isdigit()
        is_degrees = "°" in word.text and mark in "oO0"
        if _FIGURE.fullmatch(figure) and is_mark and not is_degrees:
            stop = word.text[len(word.text.rstrip(".,;:)")) :]
            mended[word] = word._replace(
                text=figure + as_raised(mark if mark.isalnum() else "*", figure) + stop
            )
    return [mended.get(word, word) for word in words]


def _parts(picture: Image.Image, word: Box) -> tuple[Box, Box] | None:
    """Around the figure and around its mark, if it has one."""
    left, top = round(word.left), round(-word.top)
    ink = picture.crop((left, top, round(word.right), round(-word.bottom))).point(lambda value: value < _INK)
    letters = []
    for found in re.finditer(b"\1+", bytes(ink.getprojection()[0])):
        if box := ink.crop((found.start(), 0, found.end(), ink.height)).getbbox():
            letters.append(Box(found.start(), -box[3], found.end(), -box[1]))
    for count in range(1, len(letters)):
        height = -median(letter.bottom for letter in letters[:count])
        raised = [
            each
            for each in letters[count:]
            if each.bottom > (_RISE - 1) * height and each.height > _SMALLEST * height
        ]
        is_last = all(each in raised or each.height < 0.6 * height for each in letters[count:])
        if raised and raised[0] is letters[count] and is_last:
            gap = left + (letters[count - 1].right + raised[0].left) / 2
            # With a margin, or the foot of a 2 would be taken for a cell's border
            around = word.grown(_MARGIN_PIXELS)._replace(left=word.left - 2 * _MARGIN_PIXELS)
            return around._replace(right=gap), around._replace(left=gap, right=left + raised[-1].right + 1)
    return None
