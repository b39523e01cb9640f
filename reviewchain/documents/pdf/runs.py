"""A page's characters as runs, without those that are struck out or unseen.

To ask PDFium about each character costs ten times as much as to extract the text. So a plain line is one
run, a line with gaps or rules is cut into words, and only a doubtful word is cut into characters.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from reviewchain.documents.layout.geometry import BROKEN, Box, Run, around
from reviewchain.documents.layout.grids import Rule
from reviewchain.documents.layout.rows import RISE, WIDE_GAP
from reviewchain.documents.pdf.characters import Characters

_LINE = re.compile(rf"[^\s{BROKEN}](?:[^\r\n{BROKEN}]*[^\s{BROKEN}])?(?: *{BROKEN})?")
_WORD = re.compile(r"\S+")
_SMALLEST_POINTS = 1.2
_STEEPEST_DEGREES = 10
# In ems above the baseline, where a line strikes text out. An underline is below, and a table's rule above.
_STRIKE_LOW, _STRIKE_HIGH = 0.13, 0.55
_EVERY_NTH_LINE = 6


@dataclass(frozen=True)
class Markings:
    """What lies on the text, in upright places."""

    level_strokes: Sequence[Box]
    upright_rules: Sequence[Rule]
    # Any character whose middle is in one of these is gone.
    erased: Sequence[Box]
    unseen: set[int]


def runs_of(characters: Characters, markings: Markings) -> list[Run]:
    lines = [line.span() for line in _LINE.finditer(characters.text)]
    # A gap inside one piece of text shows only in its words' places, so a few lines are tried.
    sample = lines[1 :: _EVERY_NTH_LINE if len(lines) > 2 * _EVERY_NTH_LINE else 2]
    gapped = any(_hides_gap(characters, *line) for line in sample)
    runs = [run for start, end in lines for run in _line(characters, start, end, markings, gapped)]
    if not characters.text.isascii():
        for run in runs:
            run.text = run.text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return [run for run in runs if run.text.strip() and run.size >= _SMALLEST_POINTS]


def _hides_gap(characters: Characters, start: int, end: int) -> bool:
    wide = WIDE_GAP * characters.style(start)[0]
    words = [word.span() for word in _WORD.finditer(characters.text, start, end)]
    return any(
        characters.origin(after)[0] - characters.right(before - 1) > wide
        and characters.drawn_by(after) == characters.drawn_by(before - 1)
        for (_, before), (after, _) in pairwise(words)
    )


def _line(characters: Characters, start: int, end: int, markings: Markings, gapped: bool) -> Iterator[Run]:
    text = characters.text
    pieces = characters.boxes(start, end)
    if not pieces:
        return
    box = pieces[0] if len(pieces) == 1 else around(pieces)
    size, angle = characters.style(start)
    unseen = bool(markings.unseen) and not markings.unseen.isdisjoint(range(start, end))
    if abs(angle) > _STEEPEST_DEGREES:
        seen = "".join(text[index] for index in range(start, end) if index not in markings.unseen)
        yield Run(seen, box.left, box.right, box.middle[1] - 0.3 * size, size, turned=True)
        return
    # A Type 3 font may state any size.
    scale = 1.0 if pieces[0].height < 3 * size else pieces[0].height / max(size, 0.001)
    size *= scale
    left, base = characters.origin(start)
    strikes = [
        stroke
        for stroke in markings.level_strokes
        # A line that runs on far past the text belongs to a table or a drawing.
        if box.bottom < stroke.top and stroke.bottom < box.top
        and box.left - 2 * size < stroke.left and stroke.right < box.right + 2 * size
        and stroke.width > 0.2 * size
    ]  # fmt: skip
    erased = [each for each in markings.erased if each.meets(box)]
    ruled = [
        rule.at for rule in markings.upright_rules if box.left < rule.at < box.right and rule.spans(base)
    ]
    shifted = [each for each in pieces if each.bottom > base + RISE * size or each.top < base]
    plain = (
        box.height < 1.35 * size
        and all(-size < b.left - a.right < WIDE_GAP * size for a, b in pairwise(pieces))
        and (len(pieces) == 1 or characters.style(end - 1)[0] * scale < 1.1 * size)
    )
    if plain and not (gapped or unseen or strikes or erased or ruled or shifted):
        yield Run(text[start:end], left, characters.right(end - 1), base, size)
        return
    doubtful = strikes + erased + shifted + [Box(x, box.bottom, x, box.top) for x in ruled]
    for word in _WORD.finditer(text, start, end):
        run = _run(characters, *word.span(), scale)
        is_whole = abs(characters.origin(word.end() - 1)[1] - run.base) < RISE * run.size
        if is_whole and not unseen and not any(each.meets(run.box) for each in doubtful):
            kept = [run]
        else:
            letters = [_run(characters, *each, scale) for each in _glyphs(characters, *word.span(), markings)]
            kept = [letter for letter in letters if not _is_gone(letter, strikes, erased)]
        # Tight type leaves too little room between words to tell by.
        if kept and not kept[-1].text.endswith(BROKEN) and word.end() < end:
            kept[-1].text += " "
        yield from kept


def _glyphs(characters: Characters, start: int, end: int, markings: Markings) -> Iterator[tuple[int, int]]:
    """The letters of a ligature share one place, as do the two halves of 𝑥."""
    first = start
    for index in range(start + 1, end + 1):
        if index == end or characters.origin(index) != characters.origin(first):
            if first not in markings.unseen:
                yield first, index
            first = index


def _run(characters: Characters, start: int, end: int, scale: float) -> Run:
    left, base = characters.origin(start)
    size = characters.style(start)[0] * scale
    return Run(characters.text[start:end], left, characters.right(end - 1), base, size)


def _is_gone(letter: Run, strikes: list[Box], erased: list[Box]) -> bool:
    x, y = letter.middle
    return any(box.holds(x, y) for box in erased) or any(
        box.left <= x <= box.right
        and _STRIKE_LOW < (box.middle[1] - letter.base) / letter.size < _STRIKE_HIGH
        for box in strikes
    )
