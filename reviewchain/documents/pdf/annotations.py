"""What is laid over a page: filled fields, typed notes, stamps, boxes and strike-outs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from ctypes import c_ushort
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from pypdfium2 import raw

from reviewchain.documents.layout.geometry import Box, around

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
# They neither hold words that are shown, nor hide any.
_HARMLESS = {
    raw.FPDF_ANNOT_LINK,
    raw.FPDF_ANNOT_POPUP,
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_UNDERLINE,
    raw.FPDF_ANNOT_SQUIGGLY,
}
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


@dataclass
class Overlay:
    # Where words were added to the page
    added: list[Box] = field(default_factory=list)
    # Where words are struck out
    erased: list[Box] = field(default_factory=list)
    # Words that the file leaves the viewer to draw, and tick boxes
    undrawn: list[tuple[str, Box]] = field(default_factory=list)


@contextmanager
def flat_page(document: pypdfium2.PdfDocument, index: int) -> Iterator[tuple[pypdfium2.PdfPage, Overlay]]:
    """The page with its annotations made part of its content. The file is not changed."""
    overlay = Overlay()
    with closing(document[index]) as page:
        drawn = [_note(document, page, each, overlay) for each in range(raw.FPDFPage_GetAnnotCount(page))]
        if not any(drawn):
            yield page, overlay
            return
        # To render has PDFium draw those that came with no appearance.
        page.render(8 / max(page.get_size()), may_draw_forms=False).close()
        # Flattening forgets a size that the page only inherits.
        box = page.get_bbox()
        page.set_mediabox(*box)
        page.set_cropbox(*box)
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(document[index]) as page:
        yield page, overlay


def _note(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, index: int, overlay: Overlay) -> bool:
    """Adds one annotation to the overlay, and says whether it is to be drawn."""
    annotation = raw.FPDFPage_GetAnnot(page, index)
    try:
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        wanted = kind not in _HARMLESS and not raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN
        if wanted and _is_drawn(document, annotation, kind, overlay):
            return True
        raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        return False
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _is_drawn(document: pypdfium2.PdfDocument, annotation: Any, kind: int, overlay: Overlay) -> bool:
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    box = Box(
        min(rect.left, rect.right),
        min(rect.bottom, rect.top),
        max(rect.left, rect.right),
        max(rect.bottom, rect.top),
    )
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        overlay.erased += list(_quadrilaterals(annotation)) or [box]
        return False
    if kind not in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        return True
    overlay.added.append(box)
    form = document.formenv
    # A tick is a letter of a symbol font, which would be read as "4".
    if form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED:
        overlay.undrawn.append(("☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐", box))
        return False
    if raw.FPDFAnnot_HasKey(annotation, b"AP"):
        return True
    overlay.undrawn.append((_string(annotation, b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"), box))
    return False


def _quadrilaterals(annotation: Any) -> Iterator[Box]:
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        corners = (quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)
        yield around(Box(x, y, x, y) for x, y in corners)


def _string(annotation: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
