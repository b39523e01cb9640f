"""A scan's straight lines: how crooked it lies, and where its rules are."""

import re

from PIL import Image, ImageChops, ImageFilter, ImageStat

from reviewchain.documents.layout.geometry import Box
from reviewchain.documents.layout.grids import rules_of

# In degrees, the smallest first
_SKEWS = [step / 4 for step in sorted(range(-14, 15), key=abs)]
_SHORTEST_POINTS = 16
# Of a double border, blurred
_THICKEST_POINTS = 5.5
# The paper's own edge would make a table of the page.
_MARGIN_POINTS = 12


def skew_of(picture: Image.Image) -> float:
    """The turn after which rows of ink and rows of paper differ most."""
    ink = _ink(picture.reduce(max(picture.size) // 700 or 1))
    return max(_SKEWS, key=lambda angle: ImageStat.Stat(ink.rotate(angle).reduce((ink.width, 1))).var[0])


def strokes_in(picture: Image.Image, pixels_a_point: float) -> list[Box]:
    """In points, with y negative."""
    ink, flip = _ink(picture), Image.Transpose.TRANSPOSE
    line = re.compile(b"\xff{%d,}" % (_SHORTEST_POINTS * pixels_a_point))
    pieces = []
    for is_upright, (grey, marks) in enumerate(
        [(picture, ink), (picture.transpose(flip), ink.transpose(flip))]
    ):
        # A dark header has no rules but its own edges.
        steps = ImageChops.difference(ImageChops.offset(grey, 0, 2), ImageChops.offset(grey, 0, -2))
        image = ImageChops.lighter(marks, steps.point(lambda value: 255 * (value > 110)))
        for found in line.finditer(image.tobytes()):
            at, start = (each / pixels_a_point for each in divmod(found.start(), image.width))
            end = start + len(found[0]) / pixels_a_point
            if _MARGIN_POINTS < at < image.height / pixels_a_point - _MARGIN_POINTS:
                pieces.append(Box(at, -end, at, -start) if is_upright else Box(start, -at, end, -at))
    rules = rules_of(pieces, _THICKEST_POINTS)
    level = [Box(start, at, end, at) for at, start, end in rules.level]
    return level + [Box(at, start, at, end) for at, start, end in rules.upright]


def _ink(picture: Image.Image) -> Image.Image:
    """White where the picture is darker than its light surroundings: shadows and shading are not ink."""
    darker = ImageChops.subtract(picture.filter(ImageFilter.BoxBlur(4)), picture)
    around = picture.filter(ImageFilter.BoxBlur(9)).point(lambda value: 255 * (value > 115))
    return ImageChops.darker(darker.point(lambda value: 255 * (value > 14)), around)
