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
from reviewchain.documents.scans.raised import with_marks_raised
from reviewchain.documents.scans.rules import skew_of, strokes_in
from reviewchain.documents.scans.strikes import wipe_struck
from reviewchain.documents.scans.tesseract import PAGE, SCATTERED, Word, words_in

# Tesseract's confidence, of 100. Upside-down text gets about 40, and an ordinary letter over 90.
_SURE, _SURE_ALONE = 65, 85
_NOISE = 45
_FEWEST_CELLS = 4
# In points, from a rule's middle. Word leaves no room above or below a cell's letters.
_BESIDE_RULE, _OVER_RULE = 2, 1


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
        wipe_struck(straight, dpi / 72)
        strokes = strokes_in(straight, dpi / 72)
        words = _words(straight, strokes, dpi)
        # Tesseract reads some sideways text by itself, but then its lines stand on end.
        sure = sum(len(w.text) for w in words if w.confidence >= _SURE and w.line.width * 2 > w.line.height)
        share = sure / max(sum(len(word.text) for word in words), 1)
        if share > best_share:
            words = with_marks_raised(straight, _without_noise(words), dpi)
            back = _turned_back(turn + skew, straight.size, picture.size)
            places = [(a, b, c, d) for word in words for a, b, c, d in [word.box.moved(back)]]
            best, best_share = Sheet([_run(word, 72 / dpi) for word in words], strokes, places), share
        if share > 0.6:
            break
    return best


def _words(picture: Image.Image, strokes: list[Box], dpi: float) -> list[Word]:
    rules, page = rules_of(strokes), picture.copy()
    ruled = list(_tables(page, grids_of(rules), dpi))
    words = with_missed(page, words_in(page, PAGE, dpi), dpi)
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
        cells = [_grown(cell, -1).moved(to_pixels) for cell in cell_boxes(grid)]
        if len(cells) >= _FEWEST_CELLS and (words := words_in_cells(page, cells, dpi)):
            box = _grown(box_of(grid), 1).moved(to_pixels)
            ImageDraw.Draw(page).rectangle((box.left, -box.top, box.right, -box.bottom), fill=255)
            yield box, words


def _grown(box: Box, sign: int) -> Box:
    x, y = sign * _BESIDE_RULE, sign * _OVER_RULE
    return Box(box.left - x, box.bottom - y, box.right + x, box.top + y)


def with_missed(page: Image.Image, words: list[Word], dpi: float) -> list[Word]:
    """Tesseract passes over a lone figure, or a whole column of them, in a table without rules."""
    # The page may be the wrong way up.
    if 2 * sum(word.confidence >= _SURE for word in words) <= len(words):
        return words
    rest = page.copy()
    for word in words:
        left, bottom, right, top = word.box.grown(3)
        ImageDraw.Draw(rest).rectangle((left, -top, right, -bottom), fill=255)
    words = list(words)
    for missed in words_in(rest, SCATTERED, dpi):
        y, height = missed.box.middle[1], missed.box.height
        beside = [
            (abs(word.box.left - missed.box.left), at)
            for at, word in enumerate(words)
            if word.line.bottom < y < word.line.top and 0.45 < height / word.line.height < 1.2
        ]
        if beside and missed.confidence >= _SURE_ALONE and any(map(str.isdigit, missed.text)):
            at = min(beside)[1]
            words.insert(at + 1, missed._replace(line=words[at].line))
    return words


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
