"""Telling a picture of text from a photograph or a plan, in a few hundredths of a second."""

import re
from functools import reduce
from typing import NamedTuple

from PIL import Image, ImageChops, ImageOps, ImageStat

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
    # Of the picture's edges, those that are in lines of text. A letter has 0.9, and a plan 0.3.
    share: float = 0
    # How many lines of text it has, counted in each strip
    bands: int = 0
    is_sideways: bool = False
    is_blank: bool = False

    @property
    def is_only_text(self) -> bool:
        return self.bands >= _FEWEST_BANDS and self.share > 0.6

    @property
    def is_text(self) -> bool:
        return self.is_only_text or (self.bands >= _PLENTY and self.share > 0.45)


def look_of(picture: Image.Image) -> Look:
    # Such as a rule in an email's signature
    if max(picture.size) > 200 * min(picture.size):
        return Look(is_blank=True)
    small = ImageOps.contain(picture.convert("L"), (JUDGED_PIXELS, JUDGED_PIXELS))
    darkest, lightest = ImageStat.Stat(small.reduce(2)).extrema[0]
    if lightest - darkest < _EDGE:
        return Look(is_blank=True)
    small = ImageOps.autocontrast(small)
    upright, sideways = _bands(small), _bands(small.transpose(Image.Transpose.ROTATE_90))
    return Look(*max(upright, sideways), is_sideways=sideways > upright)


def _bands(picture: Image.Image) -> tuple[float, int]:
    """The share of the picture's edges that are in lines of text, and how many such lines it has.

    It is judged in narrow strips, so that columns and a crooked scan do not run the lines together.
    """
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(
        lambda v: 255 * (v > _EDGE)
    )
    # A table's upright rules, or a scanner's shadow, would put edges in every row. Letters are shorter.
    wide = ImageChops.lighter(edges, ImageChops.lighter(*(ImageChops.offset(edges, x, 0) for x in (-1, 1))))
    rules = reduce(ImageChops.darker, (ImageChops.offset(wide, 0, y) for y in range(-12, 13, 3)))
    strips = ImageChops.subtract(edges, rules).reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE)
    rows = strips.tobytes()
    busy = strips.point(lambda value: 255 * (value * _STRIP >= 255 * _EDGES_IN_TEXT)).tobytes()
    bands = [sum(rows[band.start() : band.end()]) for band in _BAND.finditer(busy)]
    among_all = sum(bands) / max(sum(edges.reduce((_STRIP, 1)).tobytes()), 1)
    # Without its walls, a plan would pass for text. So rules are forgiven only if nearly all else is text.
    without_rules = sum(bands) / max(sum(rows), 1)
    return without_rules if without_rules > 0.8 else among_all, len(bands)
