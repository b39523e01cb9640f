"""Telling a picture of text from a photograph or a plan, in a few hundredths of a second."""

import re
from typing import NamedTuple

from PIL import Image, ImageChops, ImageOps

# The longer side of the picture that is judged, in pixels: A4 at 100 dpi
JUDGED_PIXELS = 1170
_STRIP = 80
_EDGE = 36
# A row of pixels through a line of text crosses at least this many edges in one strip.
_EDGES_IN_TEXT = 7
# A line of text: a band of such rows, with clear rows above and below it
_BAND = re.compile(b"(?<!\xff)\xff{4,30}(?!\xff)")
_FEWEST_BANDS = 4
# So many bands are about ten lines of a letter, whatever else the picture shows.
_PLENTY = 60


class Look(NamedTuple):
    is_text: bool
    is_sideways: bool
    is_blank: bool


def look_of(picture: Image.Image) -> Look:
    small = ImageOps.contain(picture.convert("L"), (JUDGED_PIXELS, JUDGED_PIXELS))
    darkest, lightest = small.reduce(2).getextrema()
    if lightest - darkest < _EDGE:  # type: ignore[operator]
        return Look(is_text=False, is_sideways=False, is_blank=True)
    small = ImageOps.autocontrast(small)
    upright, sideways = _bands(small), _bands(small.transpose(Image.Transpose.ROTATE_90))
    share, count = max(upright, sideways)
    is_text = (count >= _FEWEST_BANDS and share > 0.6) or (count >= _PLENTY and share > 0.35)
    return Look(is_text, is_sideways=sideways > upright, is_blank=False)


def _bands(picture: Image.Image) -> tuple[float, int]:
    """The share of the picture's edges that are in lines of text, and how many such lines it has.

    It is judged in narrow strips, so that columns and a crooked scan do not run the lines together.
    """
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(
        lambda v: 255 * (v > _EDGE)
    )
    strips = edges.reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE)
    rows = strips.tobytes()
    busy = strips.point(lambda value: 255 * (value * _STRIP >= 255 * _EDGES_IN_TEXT)).tobytes()
    bands = [sum(rows[band.start() : band.end()]) for band in _BAND.finditer(busy)]
    return sum(bands) / max(sum(rows), 1), len(bands)
