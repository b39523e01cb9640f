"""Finding text that a person does not see: white, covered, clipped or off the page.

Colours and places only raise a doubt. To settle it, the page is rendered with the text and without it: if
nothing changes, the text is not seen. So a highlight hides nothing, and white on a photograph is read.
"""

import math
import re
from bisect import bisect_left, bisect_right
from ctypes import addressof
from dataclasses import dataclass

import pypdfium2
from PIL import Image, ImageChops

from reviewchain.documents.layout.geometry import Box, around
from reviewchain.documents.pdf.characters import Characters
from reviewchain.documents.pdf.painting import Mark, Painting, show

# Of 255. Shades further apart than the first are surely told apart, and closer than the second are not.
_CLEAR = 40
_FAINT = 16
_PIXELS_A_POINT = 2
_MOST_PIXELS = 6_000_000
# A drawing with more shapes takes seconds to render.
MOST_RENDERED_SHAPES = 20_000
_DOUBLED, _DOUBLED_WORD = re.compile(r"(\S)\1"), re.compile(r"(\w)\1(\w)\2")
# In ems. The narrowest letter has 0.22.
_FURTHEST_SHADOW = 0.18


@dataclass(frozen=True)
class Trial:
    """Where some doubtful text changes the page."""

    area: Box
    changes: Image.Image
    # The addresses of those text objects that are seen, at least in part
    seen: set[int]

    def shows(self, box: Box) -> bool:
        part = box.within(self.area)
        if part.width < 0 or part.height < 0:
            return False
        across, down = self.changes.width / self.area.width, self.changes.height / self.area.height
        left, right = (part.left - self.area.left) * across, (part.right - self.area.left) * across
        top, bottom = (self.area.top - part.top) * down, (self.area.top - part.bottom) * down
        pixels = math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)
        return self.changes.crop(pixels).getbbox() is not None


def take_out_unseen(page: pypdfium2.PdfPage, painting: Painting) -> list[Trial]:
    """Pieces of text that are wholly unseen leave the page, which must not be turned."""
    doubtful = _doubtful(painting)
    off_page = [mark for mark in doubtful if not mark.box.meets(painting.box)]
    show(off_page, False)
    doubtful = [mark for mark in doubtful if mark.box.meets(painting.box)]
    if not doubtful or painting.shape_count > MOST_RENDERED_SHAPES:
        return []
    # Text that was typed over other text would be taken for a sign of it, so they are tried apart.
    under = {
        mark.order
        for index, mark in enumerate(doubtful[-500:])
        if any(mark.box.grown(-1).meets(later.box) for later in doubtful[-500:][index + 1 :])
    }
    area = around(mark.box for mark in doubtful).grown(2).within(painting.box)
    whole = _rendered(page, painting.box, area)
    trials = []
    for marks in ([m for m in doubtful if m.order in under], [m for m in doubtful if m.order not in under]):
        if marks:
            show(marks, False)
            changes = ImageChops.difference(whole, _rendered(page, painting.box, area))
            trial = Trial(area, changes.point(lambda value: 255 * (value > _FAINT)), set())
            seen = [mark for mark in marks if trial.shows(mark.box)]
            show(seen, True)
            trial.seen.update(addressof(mark.handle.contents) for mark in seen)
            trials.append(trial)
    return trials


def unseen_characters(characters: Characters, trials: list[Trial]) -> set[int]:
    """Those of pieces that are seen only in part, such as a line with a black box over one figure."""
    by_object = {address: trial for trial in trials for address in trial.seen}
    text, unseen = characters.text, set()
    for index in range(len(text) if by_object else 0):
        if not text[index].isspace() and (trial := by_object.get(characters.drawn_by(index) or 0)):
            ink = characters.ink(index)
            # Its middle only: the next letter, or the tail of a comma, may stand out from under the box.
            inset = Box(
                ink.left + ink.width / 4,
                ink.bottom + ink.height / 4,
                ink.right - ink.width / 4,
                ink.top - ink.height / 8,
            )
            if not trial.shows(inset if text[index].isalnum() else ink):
                unseen.add(index)
    return {index for index in unseen if not _is_only_thin(text, index, unseen)} | {
        index + 1 for index in unseen if index + 2 in unseen and not text[index + 1].isalnum()
    }


def shadow_characters(characters: Characters) -> set[int]:
    """A text's shadow is the same letters a little to one side, so that 75 is extracted as 7755."""
    if not _DOUBLED_WORD.search(characters.text):
        return set()
    doubled = (found.start() for found in _DOUBLED.finditer(characters.text))
    return {
        index + 1
        for index in doubled
        if 0
        < math.dist(characters.origin(index), characters.origin(index + 1))
        < _FURTHEST_SHADOW * characters.style(index)[0]
    }


def _is_only_thin(text: str, index: int, unseen: set[int]) -> bool:
    """A point or an "i" that seems lost, in a word that is otherwise seen, was too thin to render."""
    beside = text[index - 1 : index] + text[index + 1 : index + 2]
    return bool(beside.strip()) and not text[index].isdigit() and unseen.isdisjoint((index - 1, index + 1))


def _doubtful(painting: Painting) -> list[Mark]:
    texts = sorted(painting.texts, key=lambda mark: mark.box.bottom + mark.box.top)
    heights = [(mark.box.bottom + mark.box.top) / 2 for mark in texts]
    doubtful = {mark.order: mark for mark in painting.cut}
    backdrops: dict[int, Mark] = {}
    for fill in sorted(painting.fills + painting.pictures, key=lambda mark: mark.order):
        for text in texts[bisect_left(heights, fill.box.bottom) : bisect_right(heights, fill.box.top)]:
            if text.box.left < fill.box.right - 1 and fill.box.left + 1 < text.box.right:
                if fill.order > text.order or (
                    fill.shade is not None and not _spans(fill, text) and _alike(text.shade, fill.shade)
                ):
                    doubtful[text.order] = text
                elif _spans(fill, text):
                    backdrops[text.order] = fill
    for text in texts:
        behind = backdrops[text.order].shade if text.order in backdrops else 255
        # On a picture, only white and black are likely to have been chosen to hide.
        if _alike(text.shade, 255 if behind is None else behind):
            doubtful[text.order] = text
    return sorted(doubtful.values(), key=lambda mark: mark.order)


def _spans(fill: Mark, text: Mark) -> bool:
    return fill.box.left - 2 < text.box.left and text.box.right < fill.box.right + 2


def _alike(shade: float | None, other: float) -> bool:
    return shade is not None and abs(shade - other) < _CLEAR


def _rendered(page: pypdfium2.PdfPage, whole: Box, area: Box) -> Image.Image:
    scale = min(_PIXELS_A_POINT, math.sqrt(_MOST_PIXELS / max(area.area, 1)))
    crop = area.left - whole.left, area.bottom - whole.bottom, whole.right - area.right, whole.top - area.top
    image: Image.Image = page.render(scale, crop=crop, may_draw_forms=False, draw_annots=False).to_pil()
    return image
