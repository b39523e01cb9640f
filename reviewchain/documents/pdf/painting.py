"""What a page paints, and in which order: its text, fills, pictures and rules."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint, c_ulong, c_ushort
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from reviewchain.documents.layout.geometry import IDENTITY, Box, Matrix, around, then

# In points
_THICKEST_RULE = 3.5
_SLANT = 1.0
# Past this many objects the page is a drawing, and only its text and pictures are worth the time.
_MOST_SHAPES = 10_000
_MOST_SEGMENTS = 1_000
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_FAINTEST = 20
_NOWHERE = Box(0, 0, -1, -1)


class Mark(NamedTuple):
    """One piece of text, fill or picture."""

    handle: Any
    order: int
    box: Box
    # From 0 for black to 255 for white. None where it is not one flat colour, or is see-through.
    shade: float | None


@dataclass
class Painting:
    box: Box
    texts: list[Mark] = field(default_factory=list)
    # Text that is never painted, such as a scan's own text layer
    unpainted: list[Mark] = field(default_factory=list)
    # Text that is cut by the edge of the page or of a frame, or is on a layer that may be turned off
    cut: list[Mark] = field(default_factory=list)
    fills: list[Mark] = field(default_factory=list)
    pictures: list[Mark] = field(default_factory=list)
    # Level and upright lines
    strokes: list[Box] = field(default_factory=list)
    # Shapes with curves or slopes
    figures: list[Box] = field(default_factory=list)
    shape_count: int = 0


def painting_of(page: pypdfium2.PdfPage, most_shapes: int = _MOST_SHAPES) -> Painting:
    painter = _Painter(Painting(Box(*page.get_bbox())), most_shapes)
    handle = page.raw
    objects = [raw.FPDFPage_GetObject(handle, i) for i in range(raw.FPDFPage_CountObjects(handle))]
    painter.paint(objects, IDENTITY, painter.painting.box)
    return painter.painting


def show(marks: list[Mark], shown: bool) -> None:
    """What is not shown is neither rendered nor among the page's characters. The file is not changed."""
    for mark in marks:
        raw.FPDFPageObj_SetIsActive(mark.handle, shown)


class _Painter:
    def __init__(self, painting: Painting, most_shapes: int) -> None:
        self.painting = painting
        self._most_shapes = most_shapes
        self._order = 0
        self._floats = [c_float() for _ in range(4)]
        self._colour = [c_uint() for _ in range(4)]
        self._name, self._length = (c_ushort * 3)(), c_ulong()

    def paint(self, objects: list[Any], matrix: Matrix, frame: Box) -> None:
        for each in objects:
            self._order += 1
            kind = raw.FPDFPageObj_GetType(each)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._text(each, matrix, frame)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._path(each, matrix, frame)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                inner = [
                    raw.FPDFFormObj_GetObject(each, i) for i in range(raw.FPDFFormObj_CountObjects(each))
                ]
                is_clear = self._shade(raw.FPDFPageObj_GetFillColor, each)[1] < _FAINTEST
                left = _NOWHERE if is_clear else self._frame(each, matrix, frame)
                self.paint(inner, then(_matrix(each), matrix), left)
            else:
                box = self._box(each, matrix).within(self._frame(each, matrix, frame))
                marks = self.painting.pictures if kind == raw.FPDF_PAGEOBJ_IMAGE else self.painting.fills
                marks.append(Mark(each, self._order, box, None))

    def _text(self, text: Any, matrix: Matrix, frame: Box) -> None:
        box = self._box(text, matrix)
        if box.top - box.bottom < 0.01 or box.right - box.left < 0.01:
            return
        mode = raw.FPDFTextObj_GetTextRenderMode(text)
        outlined = mode == raw.FPDF_TEXTRENDERMODE_STROKE
        shade, alpha = self._shade(
            raw.FPDFPageObj_GetStrokeColor if outlined else raw.FPDFPageObj_GetFillColor, text
        )
        mark = Mark(text, self._order, box, shade)
        if mode in _UNPAINTED or alpha < _FAINTEST:
            self.painting.unpainted.append(mark)
            return
        self.painting.texts.append(mark)
        left, bottom, right, top = self._frame(text, matrix, frame)
        framed = left - 2 < box.left and box.right < right + 2 and bottom < (box.bottom + box.top) / 2 < top
        if not framed or self._is_on_layer(text):
            self.painting.cut.append(mark)

    def _path(self, path: Any, matrix: Matrix, frame: Box) -> None:
        self.painting.shape_count += 1
        if self.painting.shape_count > self._most_shapes:
            return
        filled, stroked = c_int(), c_int()
        raw.FPDFPath_GetDrawMode(path, filled, stroked)
        frame = self._frame(path, matrix, frame)
        box = self._box(path, matrix).within(frame)
        if box.width < 0 or box.height < 0:
            return
        if min(box.width, box.height) <= _THICKEST_RULE:
            self.painting.strokes.append(box)
            return
        sides = self._sides(path, then(_matrix(path), matrix))
        if sides is None:
            self.painting.figures.append(box)
        is_oblong = sides is not None and len(sides) <= 4
        # A border is sometimes filled, as one oblong with another cut out of it.
        if sides and (stroked or not is_oblong):
            self.painting.strokes += [side.within(frame) for side in sides if side.meets(frame)]
        if filled:
            shade, alpha = self._shade(raw.FPDFPageObj_GetFillColor, path)
            if alpha > 240:
                self.painting.fills.append(Mark(path, self._order, box, shade if is_oblong else None))
        elif raw.FPDFPageObj_GetStrokeWidth(path, self._floats[0]) and self._floats[0].value > 5:
            # A marker pen
            self.painting.fills.append(Mark(path, self._order, box, None))

    def _sides(self, path: Any, matrix: Matrix) -> list[Box] | None:
        """None unless all are straight, and level or upright."""
        count = raw.FPDFPath_CountSegments(path)
        if count > _MOST_SEGMENTS:
            return None
        segments = [raw.FPDFPath_GetPathSegment(path, index) for index in range(count)]
        sides = []
        for (_, start), (kind, end) in pairwise(self._points(segments, matrix)):
            side = around((start, end))
            if kind == raw.FPDF_SEGMENT_BEZIERTO and max(side.width, side.height) > 12:
                return None
            if kind == raw.FPDF_SEGMENT_LINETO and max(side.width, side.height) > _THICKEST_RULE:
                if min(side.width, side.height) > _SLANT:
                    return None
                sides.append(side)
        return sides or None

    def _points(self, segments: list[Any], matrix: Matrix) -> Iterator[tuple[int, Box]]:
        x, y = self._floats[:2]
        a, b, c, d, e, f = matrix
        for segment in segments:
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            across, up = a * x.value + c * y.value + e, b * x.value + d * y.value + f
            yield raw.FPDFPathSegment_GetType(segment), Box(across, up, across, up)

    def _frame(self, each: Any, matrix: Matrix, frame: Box) -> Box:
        """What is left of the frame by the object's own clipping."""
        clip = raw.FPDFPageObj_GetClipPath(each)
        for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
            count = raw.FPDFClipPath_CountPathSegments(clip, path)
            if 0 < count <= 20:
                segments = [raw.FPDFClipPath_GetPathSegment(clip, path, index) for index in range(count)]
                frame = frame.within(around(point for _, point in self._points(segments, matrix)))
        return frame

    def _box(self, each: Any, matrix: Matrix) -> Box:
        left, bottom, right, top = self._floats
        raw.FPDFPageObj_GetBounds(each, left, bottom, right, top)
        return Box(left.value, bottom.value, right.value, top.value).moved(matrix)

    def _shade(self, colour_of: Any, each: Any) -> tuple[float, int]:
        red, green, blue, alpha = self._colour
        if not colour_of(each, red, green, blue, alpha):
            return 0, 255
        return 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value, alpha.value

    def _is_on_layer(self, each: Any) -> bool:
        for index in range(raw.FPDFPageObj_CountMarks(each)):
            raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(each, index), self._name, 6, self._length)
            if self._length.value == 6 and bytes(self._name) == b"O\0C\0\0\0":
                return True
        return False


def _matrix(each: Any) -> Matrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(each, matrix)
    return matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
