"""One page of a PDF: its lines, and whether it is text, a scan or a drawing."""

from dataclasses import replace

import pypdfium2
from PIL import Image

from reviewchain.documents.layout.geometry import Box, Run, around
from reviewchain.documents.layout.grids import edges_of, rules_of
from reviewchain.documents.layout.page import Layout, is_sentence, lines_of, sideways_table
from reviewchain.documents.lines import Line, Role
from reviewchain.documents.pages import Page, PageState
from reviewchain.documents.pdf.annotations import Overlay
from reviewchain.documents.pdf.characters import Characters
from reviewchain.documents.pdf.nonsense import is_nonsense
from reviewchain.documents.pdf.painting import Mark, Painting, painting_of, show
from reviewchain.documents.pdf.runs import Markings, runs_of
from reviewchain.documents.pdf.unseen import (
    MOST_RENDERED_SHAPES,
    Trial,
    shadow_characters,
    take_out_unseen,
    unseen_characters,
)
from reviewchain.documents.scans.looks import JUDGED_PIXELS, Look, look_of

# In characters. A caption, a running header and a council's stamp together have fewer than the first.
_LITTLE_TEXT = 600
_A_SENTENCE = 80
# The share of a page that pictures must cover to be worth a look: with little text, and with more
_SMALL_PICTURE, _LARGE_PICTURE = 0.04, 0.25
_FEWEST_SHAPES = 20
# Less than these, in square points of pictures or in shapes, is a logo and a header's rules.
_LEAST_ARTWORK, _FEWEST_PLAN_SHAPES = 12_000, 5
# Letters that were turned into shapes
_FEWEST_OUTLINES = 100
_LOGO_BANDS = 18
_A3_POINTS = 1_200
_WHITE = 250


def read_page(page: pypdfium2.PdfPage, overlay: Overlay, number: int) -> Page:
    page.set_rotation(0)
    painting = painting_of(page)
    read = _read(page, painting, overlay, number)
    return replace(read, has_artwork=_has_artwork(painting, read.lines))


def _has_artwork(painting: Painting, lines: list[Line]) -> bool:
    if (
        sum(mark.box.area for mark in painting.pictures) >= _LEAST_ARTWORK
        or len(painting.figures) >= _FEWEST_PLAN_SHAPES
    ):
        return True
    # Among running text, straight lines alone are a table, unless a caption says otherwise.
    return painting.shape_count >= _FEWEST_PLAN_SHAPES and (
        any(line.text.lower().startswith(("fig", "plan ")) for line in lines)
        or sum(len(line.text) for line in lines if is_sentence(line.text)) < _LITTLE_TEXT
    )


def _read(page: pypdfium2.PdfPage, painting: Painting, overlay: Overlay, number: int) -> Page:
    layer = _text_layer(page, painting)
    layout = _layout(page, painting, overlay, layer)
    if is_nonsense(" ".join([run.text for run in layout.runs])):
        return Page(number, [], PageState.NEEDS_RECOGNITION)
    # A scan is no artwork, and its words are no labels.
    lines = lines_of(replace(layout, artwork=()) if layer else layout, number)
    typed = sum(len(line.text) for line in lines)
    if layer and typed >= _A_SENTENCE:
        return Page(number, lines)
    covered = sum(mark.box.area for mark in painting.pictures) / max(painting.box.area, 1)
    look = _look(page, painting) if _may_be_scan(painting, layout, covered, typed) else None
    if look and _is_scan(look, covered, typed):
        return Page(number, lines, PageState.TEXT if layer else PageState.NEEDS_RECOGNITION)
    has_picture = covered >= 2 * _SMALL_PICTURE or (not typed and bool(painting.pictures or painting.figures))
    is_drawn = (has_picture and not (look and look.is_blank)) or painting.shape_count >= _FEWEST_SHAPES
    if is_drawn and _is_only_labelled(lines, painting):
        for line in lines:
            line.role = line.role if is_sentence(line.text) else Role.LABEL
        return Page(number, lines, PageState.PICTURE)
    return Page(number, lines, PageState.TEXT if typed else PageState.BLANK)


def picture_of(page: pypdfium2.PdfPage, scale: float) -> Image.Image:
    picture: Image.Image = page.render(scale, grayscale=True, may_draw_forms=False).to_pil().convert("L")
    return picture


def _text_layer(page: pypdfium2.PdfPage, painting: Painting) -> list[Mark]:
    """The words that a scanner recognised: unpainted on its picture, or painted beneath it."""
    if not painting.pictures:
        return []
    pictures = around(mark.box for mark in painting.pictures)
    unpainted = [mark for mark in painting.unpainted if pictures.holds(*mark.box.middle)]
    painted = [mark for mark in painting.texts if pictures.holds(*mark.box.middle)]
    covered = sum(mark.box.area for mark in painting.pictures)
    # Stamps are large, so the length of the text is compared, and not its area.
    if _length(unpainted) > _length(painted) and covered > sum(mark.box.area for mark in unpainted):
        return unpainted
    scan = max(painting.pictures, key=lambda mark: mark.box.area)
    beneath = [mark for mark in painted if mark.order < scan.order]
    if beneath and scan.box.area > 0.9 * painting.box.area and _look(page, painting).is_text:
        painting.texts = [mark for mark in painting.texts if mark.order > scan.order]
        return beneath
    return []


def _length(marks: list[Mark]) -> float:
    return sum(max(box.width, box.height) / min(box.width, box.height) for _, _, box, _ in marks)


def _layout(page: pypdfium2.PdfPage, painting: Painting, overlay: Overlay, layer: list[Mark]) -> Layout:
    show(painting.unpainted, False)
    show(layer, True)
    trials = take_out_unseen(page, painting)
    if layer:
        # No rendering shows whether a layer's words are covered, so a box on the scan is taken to hide them.
        scan = max(painting.pictures, key=lambda mark: mark.box.area)
        overlay.erased += [
            f.box
            for f in painting.fills
            if f.order > scan.order and f.shade is not None and not 60 < f.shade < _WHITE
        ]
    characters = Characters(page)
    characters.turn(characters.usual_turns())
    layout = _upright(characters, painting, overlay, trials)
    if turns := sideways_table(layout):
        characters.turn(turns)
        layout = _upright(characters, painting, overlay, trials)
    return layout


def _upright(characters: Characters, painting: Painting, overlay: Overlay, trials: list[Trial]) -> Layout:
    upright = characters.upright
    strokes = [box.moved(upright) for box in painting.strokes]
    rules = rules_of(strokes)
    shaded = (fill for fill in painting.fills if fill.shade is not None and fill.shade < _WHITE)
    shading = edges_of([fill.box.moved(upright) for fill in shaded])
    markings = Markings(
        [box for box in strokes if box.width > box.height],
        rules.upright + shading.upright,
        [box.moved(upright) for box in overlay.erased],
        unseen_characters(characters, trials) | shadow_characters(characters),
    )
    runs = runs_of(characters, markings)
    for text, place in overlay.undrawn:
        box = place.moved(upright)
        runs += [Run(text, box.left, box.right, box.top - min(box.height * 0.8, 12), 10)] * bool(text)
    artwork = painting.figures + [mark.box for mark in painting.pictures]
    artwork, added = ([box.moved(upright) for box in each] for each in (artwork, overlay.added))
    return Layout(runs, rules, artwork, added, shading if shading.level else None)


def _may_be_scan(painting: Painting, layout: Layout, covered: float, typed: int) -> bool:
    if painting.shape_count > MOST_RENDERED_SHAPES:
        return False
    if typed < _LITTLE_TEXT:
        return (
            covered >= _SMALL_PICTURE
            or len(painting.figures) >= _FEWEST_OUTLINES
            or (not typed and bool(painting.figures))
        )
    # A picture under the whole of the text is the page's background.
    pictures: list[Box] = list(layout.artwork[len(painting.figures) :])
    over = sum(len(run.text) for run in layout.runs if any(box.holds(*run.middle) for box in pictures))
    return covered >= _LARGE_PICTURE and over < _LITTLE_TEXT


def _is_scan(look: Look, covered: float, typed: int) -> bool:
    if covered >= _LARGE_PICTURE and typed < _LITTLE_TEXT:
        return look.is_text
    # A cover's logo is a picture of a few words.
    return look.is_only_text and (not typed or look.bands >= _LOGO_BANDS)


def _look(page: pypdfium2.PdfPage, painting: Painting) -> Look:
    """Without the typed text, which is read already."""
    show(painting.texts, False)
    look = look_of(picture_of(page, JUDGED_PIXELS / max(page.get_size())))
    show(painting.texts, True)
    return look


def _is_only_labelled(lines: list[Line], painting: Painting) -> bool:
    is_large = max(painting.box.width, painting.box.height) > _A3_POINTS
    text = sum(len(line.text) for line in lines if is_sentence(line.text) or line.role is Role.FOOTNOTE)
    rows = sum(len(line.text) for line in lines if line.role in (Role.HEADER, Role.ROW))
    labels = sum(len(line.text) for line in lines if line.role is Role.LABEL)
    if is_large and len(painting.figures) >= _FEWEST_SHAPES and text + rows < labels:
        return True
    has_sentence = any(line.text.endswith(".") and line.text.count(" ") > 4 for line in lines)
    return text < _A_SENTENCE and not rows and not has_sentence
