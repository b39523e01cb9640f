"""Recognising one picture: it is set straight, its tables are found, and its words are read."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from PIL import Image, ImageDraw

from reviewchain.documents.layout.geometry import BROKEN, Box, Matrix, Run, then
from reviewchain.documents.layout.grids import Rules, box_of, grids_of, rules_of, unruled_columns
from reviewchain.documents.layout.tables import cell_boxes
from reviewchain.documents.scans.cells import words_in_cells
from reviewchain.documents.scans.rules import skew_of, strokes_in
from reviewchain.documents.scans.tesseract import PAGE, Word, words_in

# Tesseract's confidence, of 100. Upside-down text gets about 40, and an ordinary letter over 90.
_SURE = 65
_NOISE = 45
_FEWEST_CELLS = 4
_INSIDE_RULE_POINTS = 2


@dataclass(frozen=True)
class Sheet:
    """What was recognised, in points on the straightened page."""

    words: list[Run]
    strokes: list[Box]
    # Each word's box on the page as it is shown: left, top, right and bottom, as shares of its size
    places: list[tuple[float, float, float, float]]


def sheet_of(picture: Image.Image, dpi: float, *, is_sideways: bool) -> Sheet:
    """Each way up is tried until one reads well. A poor copy keeps its best, if a fair part is sure."""
    best, best_share = Sheet([], [], []), 0.3
    for turn in (270, 90, 0, 180) if is_sideways else (0, 180, 270, 90):
        turned = picture.rotate(turn, expand=True)
        skew = skew_of(turned)
        straight = turned.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
        strokes = strokes_in(straight, dpi / 72)
        words = _words(straight, strokes, dpi)
        # Tesseract reads some sideways text by itself, but then its lines stand on end.
        sure = sum(len(w.text) for w in words if w.confidence >= _SURE and w.line.width * 2 > w.line.height)
        share = sure / max(sum(len(word.text) for word in words), 1)
        if share > best_share:
            words = _without_noise(words)
            back = _turned_back(turn + skew, straight.size, picture.size)
            places = [(a, b, c, d) for word in words for a, b, c, d in [word.box.moved(back)]]
            best, best_share = Sheet([_run(word, 72 / dpi) for word in words], strokes, places), share
        if share > 0.6:
            break
    return best


def _words(picture: Image.Image, strokes: list[Box], dpi: float) -> list[Word]:
    rules, page = rules_of(strokes), picture.copy()
    ruled = list(_tables(page, grids_of(rules), dpi))
    words = words_in(page, PAGE, dpi)
    # Where only the rows are ruled, the words must first show where the columns are.
    grids = unruled_columns(rules, [_run(word, 72 / dpi) for word in words])
    for box, cells in ruled + list(_tables(page, grids, dpi)):
        words = [word for word in words if not box.holds(*word.box.middle)]
        # A table follows the last line that stands over it.
        over = [at for at, word in enumerate(words) if word.line.meets(box._replace(bottom=box.top, top=0))]
        at = over[-1] + 1 if over else 0
        words[at:at] = cells
    return words


def _tables(page: Image.Image, grids: Iterable[Rules], dpi: float) -> Iterator[tuple[Box, list[Word]]]:
    """Each is wiped from the page once it is read."""
    to_pixels: Matrix = (dpi / 72, 0, 0, dpi / 72, 0, 0)
    for grid in grids:
        cells = [cell.grown(-_INSIDE_RULE_POINTS).moved(to_pixels) for cell in cell_boxes(grid)]
        if len(cells) >= _FEWEST_CELLS and (words := words_in_cells(page, cells, dpi)):
            box = box_of(grid).grown(_INSIDE_RULE_POINTS).moved(to_pixels)
            ImageDraw.Draw(page).rectangle((box.left, -box.top, box.right, -box.bottom), fill=255)
            yield box, words


def _without_noise(words: list[Word]) -> list[Word]:
    """What Tesseract makes of a signature, a logo or a rule."""
    kept = []
    for _, group in groupby(words, key=lambda word: word.line):
        line = list(group)
        if any(word.confidence >= _NOISE or any(map(str.isdigit, word.text)) for word in line):
            kept += [word for word in line if word.text.strip("|_")]
    return kept


def _run(word: Word, scale: float) -> Run:
    size = max(word.line.height * scale, 1)
    is_broken = word.box.right >= word.line.right and word.text.endswith("-") and word.text[-2:-1].isalpha()
    text = word.text[:-1] + BROKEN if is_broken else f"{word.text} "
    base = word.line.bottom * scale + 0.2 * size
    return Run(text, word.box.left * scale, word.box.right * scale, base, size)


def _turned_back(degrees: float, size: tuple[int, int], shown: tuple[int, int]) -> Matrix:
    """From pixels of the straightened picture to shares of the one that is shown, with y downwards."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    centred = then((1, 0, 0, 1, -size[0] / 2, size[1] / 2), (cos, -sin, sin, cos, 0, 0))
    return then(centred, (1 / shown[0], 0, 0, -1 / shown[1], 0.5, 0.5))
