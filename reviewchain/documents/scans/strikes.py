"""Wiping struck-out and blacked-out words from a scan, which Tesseract would still try to read."""

import re
from itertools import pairwise

from PIL import Image, ImageOps

_INK = 150
# In points: a strike through two small digits, and the heights of a line of type
_SHORTEST = 9
_LOWEST_TYPE, _LOWEST_DIGIT, _HIGHEST_TYPE = 4, 6.7, 16
# Of the letters' height, from the foot. An underline, a serif and the bar of a 4 are lower.
_LOW, _HIGH = 0.405, 0.62


def wipe_struck(picture: Image.Image, pixels_a_point: float) -> None:
    """The picture must be straight. A strike through one character is not told from the bar of an H."""
    ink = picture.point(lambda value: 255 * (value < _INK))
    reach = round(_HIGHEST_TYPE * pixels_a_point)
    for found in re.finditer(b"\xff{%d,}" % (_SHORTEST * pixels_a_point), ink.tobytes()):
        y, left = divmod(found.start(), ink.width)
        right = left + len(found[0])
        rows = bytes(ink.crop((left, y - reach, right, y + reach)).getprojection()[1])
        top, bottom = y - reach + rows.rfind(0, 0, reach) + 1, y - reach + rows.find(0, reach)
        is_type = _LOWEST_TYPE * pixels_a_point < bottom - top < reach
        letters = ink.crop((left, top, right, bottom)) if is_type else None
        if letters and (
            _is_struck(letters, y - top, pixels_a_point) or (y == top + 2 and _is_solid(letters))
        ):
            picture.paste(255, (left - 1, top - 1, right + 1, bottom + 1))


def _is_solid(box: Image.Image) -> bool:
    """A black box, which Tesseract would take for letters. A dark header has light letters in it."""
    return not ImageOps.crop(box, 3).histogram()[0]


def _is_struck(letters: Image.Image, y: int, pixels_a_point: float) -> bool:
    """A thin line runs through their middle at `y`, and letters stand above and below it all the way."""
    width, height = letters.size
    line = [row for row, share in enumerate(letters.reduce((width, 1)).tobytes()) if share > 245]
    first, last = line[0], line[-1] + 1
    if width < 1.3 * height or last - first > height / 5 or not _LOW < 1 - y / height < _HIGH:
        return False
    # The bars of "ee" may touch, so a short strike counts only through letters as tall as digits.
    if width < 4 * height and height < _LOWEST_DIGIT * pixels_a_point:
        return False
    count = max(width // height, 2)
    crossed = sum(
        bool(letters.crop((left, 0, right, first - height // 8)).getbbox())
        and bool(letters.crop((left, last + height // 8, right, height)).getbbox())
        for left, right in pairwise(width * each // count for each in range(count + 1))
    )
    return crossed > 0.8 * count
