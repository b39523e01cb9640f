"""Finding the plan on each page of a PDF: the whole sheet, or the figures among a report's text."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from ctypes import c_uint
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from reviewchain.documents.layout.geometry import Box, around
from reviewchain.documents.layout.page import is_sentence
from reviewchain.documents.pdf.opening import open_pdf
from reviewchain.documents.pdf.painting import Mark, painting_of
from reviewchain.documents.plans.judging import judge, likeness_of
from reviewchain.documents.plans.plan import PageToSearch, Plan, Words
from reviewchain.documents.plans.regions import (
    is_title,
    only_seen,
    regions_of,
    sheet_title,
    text_in,
    words_for,
)
from reviewchain.documents.plans.signs import (
    BLANK,
    CAPTION,
    SUPERSEDED,
    Verdict,
    has_title_block,
    judge_title,
    names_drawing,
)
from reviewchain.documents.plans.sizing import A3_POINTS
from reviewchain.documents.plans.surface import Phrase, Surface
from reviewchain.documents.scans.looks import JUDGED_PIXELS
from reviewchain.documents.vocabulary import TITLES, words_of

# Characters of sentences: a page with fewer has no text of its own, beside its picture.
_LITTLE_PROSE = 300
# Placing more shapes than this takes too long, so such a page is not cropped.
_PLACED_SHAPES = 60_000
_PLACED_ON_A_SHEET = 2_000
# Type covers more than this share of a table, and less of a plan.
_TABLE_INK = 0.07
_FEWEST_CURVES = 6
_MARGIN = 8
# In square points. A smaller figure that is not called a plan is an icon or a thumbnail.
_LEAST_UNCAPTIONED = 30_000
# Lettering is legible at this height in pixels. Scales are in pixels for each point.
_LEGIBLE = 15
_LEAST_SCALE, _MOST_SCALE = 2.5, 6
_FEWEST_TYPED, _FEWEST_OUTLINES = 10, 100
_WHITE = 250


def plans_in_pdf(
    path: Path, pages: Sequence[PageToSearch], on_page: Callable[[int, int], None]
) -> Iterator[Plan]:
    with open_pdf(path) as document:
        for done, wanted in enumerate(pages):
            on_page(done, len(pages))
            with suppress(pypdfium2.PdfiumError), closing(document[(wanted.number or 1) - 1]) as page:
                if plan := _Page.of(page, wanted).plan():
                    yield plan


@dataclass
class _Page:
    wanted: PageToSearch
    surface: Surface
    # Without any words that the reader found to be hidden
    phrases: list[Phrase]
    # Each pasted picture, with its pixels for each point
    pasted: list[tuple[Box, float]]
    curves: list[Box]
    straight: list[Box]
    is_dense: bool

    @classmethod
    def of(cls, page: pypdfium2.PdfPage, wanted: PageToSearch) -> "_Page":
        most_shapes = _PLACED_ON_A_SHEET if max(page.get_size()) > A3_POINTS else _PLACED_SHAPES
        painting, surface = painting_of(page, most_shapes), Surface(page)
        seen = set(words_of(wanted.text))
        phrases = [
            each._replace(text=text) for each in surface.phrases if (text := only_seen(each.text, seen))
        ]
        fills = [each.box for each in painting.fills if each.shade is None or each.shade < _WHITE]
        shown = [each for each in painting.pictures if each.box.area]
        return cls(
            wanted,
            surface,
            phrases,
            [(each.box.moved(surface.upright), _resolution(each)) for each in shown],
            [box.moved(surface.upright) for box in painting.figures],
            [box.moved(surface.upright) for box in (*painting.strokes, *fills)],
            painting.shape_count > most_shapes,
        )

    def plan(self) -> Plan | None:
        plan = self._sheet() if self._is_sheet() else self._figures()
        if plan is None and self.wanted.is_asked_for:
            return self._sheet()
        if plan and any(
            TITLES["stamps"].is_all_of(each.text) and each.text.isupper() for each in self.phrases
        ):
            return replace(plan, verdict=Verdict(refusal=SUPERSEDED))
        return plan

    def _is_sheet(self) -> bool:
        page = self.surface.box
        prose = sum(len(each.text) for each in self.phrases if is_sentence(each.text))
        has_captions = any(each.text.lower().startswith("fig") for each in self.phrases)
        has_block = has_title_block(self.wanted.text) and not has_captions
        if max(page.width, page.height) > A3_POINTS:
            return (has_block or prose < 5 * _LITTLE_PROSE) and not self._is_table(page)
        if self.wanted.drawing_title:
            return prose < _LITTLE_PROSE or (has_block and page.width > page.height)
        # A report's list of approved drawings has a title block's words too.
        return has_block and self._is_drawn(page) and (page.width > page.height or prose < _LITTLE_PROSE)

    def _sheet(self) -> Plan:
        own, named = sheet_title(self.phrases), self.wanted.drawing_title
        # One file may hold many sheets, and then its name may fit only the first.
        titles = (named, own) if self.wanted.is_only_page else (own, named)
        title = next((each for each in titles if judge_title(each).is_clear), own or named)
        words = Words(
            title, self.wanted.text, self.wanted.before if is_title(self.wanted.before or " ") else ""
        )
        return replace(self._judged(words, self.surface.box, self.surface.box), is_sheet=True)

    def _figures(self) -> Plan | None:
        page = self.surface.box
        # A page's border would join all that it holds.
        lines = [
            box for box in self.straight if box.width < 0.88 * page.width and box.height < 0.8 * page.height
        ]
        marks = [*(box for box, _ in self.pasted), *self.curves, *lines]
        regions = [page] if self.is_dense else regions_of(marks, self.phrases)
        plans = []
        for region in regions:
            words, box = words_for(region, regions, self.phrases)
            is_captioned = CAPTION.match(words.caption) or names_drawing(words.caption)
            is_large = region.area >= _LEAST_UNCAPTIONED and self._is_drawn(region)
            if (is_captioned or is_large) and not self._is_table(region):
                plans.append(self._judged(self._across_pages(words, region), region, box))
        if not plans:
            return None
        best = max(plans, key=lambda plan: plan.verdict.worth)
        # A series of small diagrams has one title between them.
        kept = [
            plan
            for plan in plans
            if plan is best or plan.verdict.worth > (best.verdict.worth / 2 if plan.words.caption else 0)
        ]
        captions = dict.fromkeys(plan.words.caption for plan in (best, *kept) if plan.words.caption)
        return replace(
            best,
            words=replace(best.words, caption="; ".join(captions)),
            box=around(plan.box for plan in kept).grown(_MARGIN).within(page),
            scale=max(plan.scale for plan in kept),
        )

    def _across_pages(self, words: Words, region: Box) -> Words:
        """A page break may part a figure from its caption, or from the words that introduce it."""
        prose = [each.box for each in self.phrases if is_sentence(each.text)]
        is_first = not words.heading and not any(box.top > region.bottom for box in prose)
        if is_first:
            words = replace(words, nearby=f"{self.wanted.before} {words.nearby}")
            if is_title(self.wanted.before or " "):
                words = replace(words, heading=self.wanted.before)
        if not words.caption and not any(box.top < region.bottom for box in prose):
            words = replace(words, caption=self.wanted.caption_after)
        return words

    def _pasted_share(self, region: Box) -> float:
        return sum(box.within(region).area for box, _ in self.pasted) / region.area

    def _is_drawn(self, region: Box) -> bool:
        """Whether it has more than the straight lines of a table."""
        curves = sum(region.holds(*box.middle) for box in self.curves)
        return self._pasted_share(region) > 0.2 or curves >= _FEWEST_CURVES

    def _is_table(self, region: Box) -> bool:
        ink = sum(each.box.area for each in self.phrases if region.holds(*each.box.middle))
        return ink > _TABLE_INK * region.area and not self._is_drawn(region)

    def _judged(self, words: Words, region: Box, box: Box) -> Plan:
        @cache
        def picture() -> Image.Image:
            return self.surface.picture(region, JUDGED_PIXELS / max(region.width, region.height))

        is_pasted = self._pasted_share(region) > 0.5
        is_drawn = is_pasted or self.curves or self.straight or self.pasted
        verdict = judge(words, picture, is_pasted=is_pasted) if is_drawn else Verdict(refusal=BLANK)
        sizes = sorted(each.size for each in self.phrases if each.size and text_in(region, [each]))
        needs = [
            resolution for each, resolution in self.pasted if each.within(region).area > region.area / 10
        ]
        # Lettering that was turned into shapes may be of any size.
        is_outlined = (
            len(sizes) < _FEWEST_TYPED
            and sum(region.holds(*each.middle) for each in self.curves) > _FEWEST_OUTLINES
        )
        needs += [
            _MOST_SCALE if is_outlined else _LEAST_SCALE,
            *(_LEGIBLE / size for size in sizes[len(sizes) // 10 :][:1]),
        ]
        return Plan(
            self.wanted.number,
            words,
            verdict,
            box,
            is_sheet=False,
            scale=min(max(needs), _MOST_SCALE),
            turns=self.surface.turns,
            likeness=likeness_of(picture()) if is_pasted and verdict.subject else "",
        )


def _resolution(picture: Mark) -> float:
    width, height = c_uint(), c_uint()
    raw.FPDFImageObj_GetImagePixelSize(picture.handle, width, height)
    return float((width.value * height.value / picture.box.area) ** 0.5)
