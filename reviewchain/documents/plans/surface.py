"""A PDF's page set upright: where its words and its artwork stand, and any part of it as a picture."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
from PIL import Image, ImageDraw

from reviewchain.documents.layout.geometry import Box, around
from reviewchain.documents.masking import masked
from reviewchain.documents.pdf.characters import Characters

# A drawing's labels lie at every angle, so the page is turned only if most of them agree.
_AGREEING = 0.7
_FEWEST_SAMPLED, _MOST_SAMPLED = 20, 300
# Of the type's size: a wider space than this parts two columns or labels.
_WIDEST_SPACE = 1.5


class Phrase(NamedTuple):
    """Words that stand together on one line."""

    text: str
    box: Box
    # Of its type, in points
    size: float


class Surface:
    def __init__(self, page: pypdfium2.PdfPage, turns: int | None = None) -> None:
        self._page = page
        shown = page.get_rotation() // 90
        page.set_rotation(0)
        characters = Characters(page)
        self.turns = _turns(characters, shown) if turns is None else turns
        characters.turn(self.turns)
        self.upright = characters.upright
        self.box = Box(*page.get_bbox()).moved(self.upright)
        self.phrases = [each for each in _phrases(characters) if self.box.holds(*each.box.middle)]

    def picture(self, box: Box, scale: float) -> Image.Image:
        """Typed email addresses and telephone numbers are painted out, as they are masked in text."""
        page = self.box
        margins = box.left - page.left, box.bottom - page.bottom, page.right - box.right, page.top - box.top
        bitmap = self._page.render(scale, crop=[max(each, 0) for each in margins])
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        for phrase in self.phrases:
            if masked(phrase.text) != phrase.text:
                left, bottom, right, top = phrase.box.grown(phrase.size / 3)
                corners = left - box.left, box.top - top, right - box.left, box.top - bottom
                ImageDraw.Draw(picture).rectangle([each * scale for each in corners], "white")
        return picture


def _turns(characters: Characters, shown: int) -> int:
    text = characters.text
    sample = [
        at for at in range(0, len(text), math.ceil(len(text) / _MOST_SAMPLED) or 1) if text[at].isalnum()
    ]
    turns = Counter(round(characters.style(at)[1] / 90) % 4 for at in sample)
    if len(sample) < _FEWEST_SAMPLED:
        return shown
    return next((each for each, count in turns.items() if count > _AGREEING * len(sample)), shown)


def _phrases(characters: Characters) -> Iterator[Phrase]:
    for line in re.finditer(r"[^\r\n\ufffe]+", characters.text):
        groups: list[list[re.Match[str]]] = []
        for word in re.compile(r"\S+").finditer(characters.text, *line.span()):
            space = characters.gap(groups[-1][-1].end() - 1, word.start()) if groups else math.inf
            if space > _WIDEST_SPACE * characters.style(word.start())[0]:
                groups.append([])
            groups[-1].append(word)
        for words in groups:
            box = around(characters.ink(at) for word in words for at in (word.start(), word.end() - 1))
            text = " ".join(word[0] for word in words)
            yield Phrase(text, box.moved(characters.upright), characters.style(words[0].start())[0])
