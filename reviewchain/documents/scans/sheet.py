"""Recognising one picture: it is set straight, its tables' rules are found, and its words are read."""

import math
import re
from dataclasses import dataclass

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from reviewchain.documents.layout.geometry import BROKEN, Box, Matrix, Run, then
from reviewchain.documents.layout.grids import box_of, grids_of, rules_of
from reviewchain.documents.scans.tesseract import PAGE, TABLE, Word, words_in

_SKEWS = [step / 4 for step in sorted(range(-14, 15), key=abs)]
# In points
_SHORTEST_RULE = 16
_THICKEST_RULE = 4
# Tesseract's confidence, of 100. Upside-down text gets about 40, and an ordinary letter over 90.
_SURE = 65
_NOISE = 30


@dataclass(frozen=True)
class Sheet:
    """What was recognised, in points on the straightened page."""

    words: list[Run]
    strokes: list[Box]
    # Each word's box on the page as it is shown: left, top, right and bottom, as shares of its size
    places: list[tuple[float, float, float, float]]


def sheet_of(picture: Image.Image, dpi: float, *, is_sideways: bool) -> Sheet:
    """A picture in which no way up gives words has none."""
    for turn in (270, 90, 0, 180) if is_sideways else (0, 180, 270, 90):
        turned = picture.rotate(turn, expand=True)
        skew = _skew(turned)
        straight = turned.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
        words, strokes = _read(straight, dpi)
        letters = sum(len(word.text) for word in words)
        # Tesseract reads some sideways text by itself, but then its lines stand on end.
        sure = sum(len(w.text) for w in words if w.confidence >= _SURE and w.line.width * 2 > w.line.height)
        if sure * 2 > letters:
            back = _turned_back(turn + skew, straight.size, picture.size)
            places = [word.box.moved(back) for word in words]
            shares = [(round(a, 4), round(b, 4), round(c, 4), round(d, 4)) for a, b, c, d in places]
            return Sheet([_run(word, 72 / dpi) for word in words], strokes, shares)
    return Sheet([], [], [])


def _read(picture: Image.Image, dpi: float) -> tuple[list[Word], list[Box]]:
    """Tables are read apart, without their rules: as part of a page, Tesseract drops a cell's lone digit."""
    scale = dpi / 72
    rules = _rule_pixels(picture, scale)
    strokes = _strokes(rules, scale)
    page, words = picture.copy(), []
    tables = [grid for grid in grids_of(rules_of(strokes)) if len(grid.upright) > 2 and len(grid.level) > 2]
    for grid in tables:
        left, bottom, right, top = (round(each * scale) for each in box_of(grid).grown(3))
        pixels = left, -top, right, -bottom
        wiped = ImageChops.lighter(*rules).crop(pixels).filter(ImageFilter.MaxFilter(5))
        table = ImageChops.lighter(page.crop(pixels), wiped)
        shift: Matrix = (1, 0, 0, 1, left, top)
        found = words_in(table, TABLE, dpi)
        words += [word._replace(box=word.box.moved(shift), line=word.line.moved(shift)) for word in found]
        ImageDraw.Draw(page).rectangle(pixels, fill=255)
    prose = words_in(page, PAGE, dpi)
    # Each table goes before the first line that is below it.
    for word in words:
        prose.insert(next((i for i, w in enumerate(prose) if w.line.top < word.line.top), len(prose)), word)
    kept = [w for w in prose if w.text != "|" and (w.confidence >= _NOISE or any(map(str.isalnum, w.text)))]
    return kept, strokes


def _ink(picture: Image.Image) -> Image.Image:
    """White where the picture is darker than its surroundings, so that shading and shadows are not ink."""
    darker = ImageChops.subtract(picture.filter(ImageFilter.BoxBlur(8)), picture)
    return darker.point(lambda value: 255 * (value > 20))


def _skew(picture: Image.Image) -> float:
    """The angle at which rows of ink and rows of paper differ most."""
    ink = _ink(picture.reduce(max(picture.size) // 700 or 1))
    return max(_SKEWS, key=lambda angle: ImageStat.Stat(ink.rotate(angle).reduce((ink.width, 1))).var[0])


def _rule_pixels(picture: Image.Image, scale: float) -> tuple[Image.Image, Image.Image]:
    """The ink of level lines, and of upright ones."""
    ink = _ink(picture)
    line = re.compile(b"\xff{%d,}" % (_SHORTEST_RULE * scale))

    def level(image: Image.Image) -> Image.Image:
        pixels = bytearray(image.width * image.height)
        for found in line.finditer(image.tobytes()):
            pixels[found.start() : found.end()] = found[0]
        return Image.frombytes("L", image.size, bytes(pixels))

    flip = Image.Transpose.TRANSPOSE
    return level(ink), level(ink.transpose(flip)).transpose(flip)


def _strokes(rules: tuple[Image.Image, Image.Image], scale: float) -> list[Box]:
    strokes = []
    for is_upright, image in enumerate((rules[0], rules[1].transpose(Image.Transpose.TRANSPOSE))):
        for found in re.finditer(b"\xff+", image.tobytes()):
            at, start = (each / scale for each in divmod(found.start(), image.width))
            end = start + len(found[0]) / scale
            strokes.append(Box(at, -end, at, -start) if is_upright else Box(start, -at, end, -at))
    joined = rules_of(strokes)
    return [Box(start, at, end, at) for at, start, end in joined.level] + [
        Box(at, start, at, end) for at, start, end in joined.upright
    ]


def _run(word: Word, scale: float) -> Run:
    size = word.line.height * scale
    is_broken = word.box.right >= word.line.right and word.text.endswith("-") and word.text[-2:-1].isalpha()
    text = word.text[:-1] + BROKEN if is_broken else f"{word.text} "
    return Run(
        text, word.box.left * scale, word.box.right * scale, word.line.bottom * scale + 0.2 * size, size
    )


def _turned_back(degrees: float, size: tuple[int, int], shown: tuple[int, int]) -> Matrix:
    """From pixels of the straightened picture to shares of the one that is shown, with y downwards."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    centred = then((1, 0, 0, 1, -size[0] / 2, size[1] / 2), (cos, -sin, sin, cos, 0, 0))
    return then(centred, (1 / shown[0], 0, 0, -1 / shown[1], 0.5, 0.5))
