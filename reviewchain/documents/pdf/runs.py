"""A page's characters as runs, without those that are struck out or unseen.

To ask PDFium about each character costs ten times as much as to extract the text. So a plain line is one
run, a line with gaps or rules is cut into words, and only a doubtful word is cut into characters.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from reviewchain.documents.layout.geometry import BROKEN, Box, Run, around
from reviewchain.documents.layout.grids import Rule
from reviewchain.documents.layout.rows import RISE, WIDE_GAP
from reviewchain.documents.pdf.characters import Characters

_LINE = re.compile(rf"[^\s{BROKEN}](?:[^\r\n{BROKEN}]*[^\s{BROKEN}])?(?: *{BROKEN})?")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"\w{1,3}[.)] (?=[A-Za-z])")
_HALF_OF_PAIR = re.compile("[\ud800-\udfff]")
_SMALLEST_POINTS = 1.2
_STEEPEST_DEGREES = 10
# In ems above the baseline, where a line strikes text out. An underline is below, and a table's rule above.
_STRIKE_LOW, _STRIKE_HIGH = 0.13, 0.55
# In ems. Distiller sets the figures of two cells as one word, "31", with its letters spaced far apart.
_WIDEST_LETTERS = 0.68
_SAMPLED_LINES = 4


class Markings(NamedTuple):
    """What lies on the text, in upright places."""

    level_strokes: Sequence[Box]
    upright_rules: Sequence[Rule]
    # Any character whose middle is in one of these is gone.
    erased: Sequence[Box]
    unseen: set[int]


class _Doubts(NamedTuple):
    """What lies on one line."""

    strikes: list[Box]
    erased: list[Box]
    # The x of each upright rule
    rules: list[float]
    # Pieces of text that are off its baseline
    shifted: list[Box]
    unseen: set[int]


def runs_of(characters: Characters, markings: Markings) -> list[Run]:
    lines = [line.span() for line in _LINE.finditer(characters.text)]
    # A gap inside one piece of text shows only in its words' places, so a few lines are tried.
    sample = lines[1 :: len(lines) // _SAMPLED_LINES + 1 if len(lines) > 4 * _SAMPLED_LINES else 2]
    gapped = any(_hides_gap(characters, *line) for line in sample)
    runs: list[Run] = []
    for start, end, pieces in _at_one_angle(characters, lines):
        size, angle = characters.style(start)
        if abs(angle) > _STEEPEST_DEGREES:
            _add_turned(runs, characters, start, end, markings)
        else:
            runs += _line(characters, start, end, pieces, size, markings, gapped)
    if _HALF_OF_PAIR.search(characters.text):
        for run in runs:
            run.text = run.text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return [run for run in runs if run.text.strip() and run.size >= _SMALLEST_POINTS]


def _at_one_angle(
    characters: Characters, lines: list[tuple[int, int]]
) -> Iterator[tuple[int, int, list[Box]]]:
    """Each line with its pieces. PDFium may run an upright page number into the turned title above it."""
    for start, end in lines:
        pieces = characters.boxes(start, end)
        if (
            len(pieces) > 1
            and abs(characters.style(start)[1] - characters.style(end - 1)[1]) > _STEEPEST_DEGREES
        ):
            printed = (index for index in range(start, end) if not characters.text[index].isspace())
            for _, group in groupby(printed, key=lambda index: round(characters.style(index)[1])):
                first, *rest = group
                last = max([first, *rest]) + 1
                if pieces := characters.boxes(first, last):
                    yield first, last, pieces
        elif pieces:
            yield start, end, pieces


def _hides_gap(characters: Characters, start: int, end: int) -> bool:
    wide = WIDE_GAP * characters.style(start)[0]
    # The gap after a paragraph's number says nothing about the rest of the page.
    start = number.end() if (number := _NUMBER.match(characters.text, start, end)) else start
    words = [word.span() for word in _WORD.finditer(characters.text, start, end)]
    return any(
        characters.origin(after)[0] - characters.right(before - 1) > wide
        and characters.drawn_by(after) == characters.drawn_by(before - 1)
        for (_, before), (after, _) in pairwise(words)
    )


def _add_turned(runs: list[Run], characters: Characters, start: int, end: int, markings: Markings) -> None:
    """PDFium may give each letter of turned text a line of its own."""
    text = "".join(characters.text[i] for i in range(start, end) if i not in markings.unseen)
    size, angle = characters.style(start)
    box = around(characters.boxes(start, end))
    before = len(characters.text[max(start - 6, 0) : start].rstrip()) + max(start - 6, 0) - 1
    if runs and runs[-1].angle == round(angle) and (gap := characters.gap(before, start)) < WIDE_GAP * size:
        runs[-1].text += " " * (gap > 0.2 * size or " " in characters.text[before:start]) + text
    else:
        runs.append(Run(text, box.left, box.right, box.middle[1] - 0.3 * size, size, round(angle)))


def _line(
    characters: Characters,
    start: int,
    end: int,
    pieces: list[Box],
    stated_size: float,
    markings: Markings,
    gapped: bool,
) -> Iterable[Run]:
    box = pieces[0] if len(pieces) == 1 else around(pieces)
    # A Type 3 font may state any size.
    size = stated_size if pieces[0].height < 3 * stated_size else pieces[0].height
    left, base = characters.origin(start)
    line = Run(characters.text[start:end], left, characters.right(end - 1), base, size)
    is_close_set = box.width < _WIDEST_LETTERS * size * (end - start + 1) and (
        len(pieces) == 1 or all(-size < b.left - a.right < WIDE_GAP * size for a, b in pairwise(pieces))
    )
    shifted = [each for each in pieces if _is_shifted(each, line)]
    if is_close_set and not (gapped or shifted or any(markings)):
        return [line]
    # An underline is no doubt, unless lowered type may be behind it.
    struck = box if shifted else box._replace(bottom=base + _STRIKE_LOW * size / 2)
    doubts = _Doubts(
        [each for each in markings.level_strokes if each.meets(struck) and _may_strike(each, box, size)],
        [each for each in markings.erased if each.meets(box)],
        [rule.at for rule in markings.upright_rules if box.left < rule.at < box.right and rule.spans(base)],
        shifted,
        markings.unseen and markings.unseen.intersection(range(start, end)),
    )
    if is_close_set and not gapped and not any(doubts):
        return [line]
    scale = size / max(stated_size, 0.001)
    words = (word.span() for word in _WORD.finditer(characters.text, start, end))
    return _joined((run for word in words for run in _word(characters, *word, line, scale, doubts)), doubts)


def _may_strike(stroke: Box, line: Box, size: float) -> bool:
    """A stroke that runs on far past the text belongs to a table or a drawing."""
    return line.left - 2 * size < stroke.left < stroke.right - 0.2 * size < line.right + 2 * size


def _is_shifted(piece: Box, line: Run) -> bool:
    """A hyphen or a quotation mark is above the baseline too, but is not as high as a raised digit."""
    rise = (piece.bottom - line.base) / line.size
    return not -0.6 < rise < 1 or (piece.height > 0.3 * line.size and not -0.3 < rise < RISE)


def _word(
    characters: Characters, start: int, end: int, line: Run, scale: float, doubts: _Doubts
) -> list[Run]:
    def run_of(first: int, last: int) -> Run:
        left, base = characters.origin(first)
        size = characters.style(first)[0] * scale if doubts.shifted else line.size
        return Run(characters.text[first:last], left, characters.right(last - 1), base, size)

    word = run_of(start, end)
    runs, box = [word], word.box
    if (
        word.right - word.left > _WIDEST_LETTERS * word.size * (end - start)
        or doubts.unseen
        # PDFium may join a lone figure to the one in the cell above it.
        or (doubts.shifted and abs(characters.origin(end - 1)[1] - word.base) > RISE * word.size)
        or any(word.left < x < word.right for x in doubts.rules)
        or any(map(box.meets, doubts.strikes + doubts.erased))
        or any(box.meets(each) and not _covers(each, word) for each in doubts.shifted)
    ):
        # The letters of a ligature share one place, as do the two halves of 𝑥.
        firsts = [
            i for i in range(start, end) if i == start or characters.origin(i) != characters.origin(i - 1)
        ]
        letters = [run_of(*each) for each in pairwise([*firsts, end]) if each[0] not in doubts.unseen]
        for letter in letters:
            letter.text = "" if _is_struck(letter, doubts) else letter.text
        runs = [run for run in _joined(letters, doubts, widest=0.45) if run.text]
    if runs and characters.text[end : end + 1] == " " and not runs[-1].text.endswith(BROKEN):
        runs[-1].text += " "
    return runs


def _covers(piece: Box, word: Run) -> bool:
    """After a footnote's raised number, the whole line is off that number's baseline."""
    return piece.left < word.left + RISE * word.size and word.right - RISE * word.size < piece.right


def _is_struck(letter: Run, doubts: _Doubts) -> bool:
    x, y = letter.middle
    return any(box.holds(x, y) for box in doubts.erased) or any(
        box.left <= x <= box.right
        and _STRIKE_LOW < (box.middle[1] - letter.base) / letter.size < _STRIKE_HIGH
        for box in doubts.strikes
    )


def _joined(runs: Iterable[Run], doubts: _Doubts, widest: float | None = None) -> Iterator[Run]:
    """Letters within `widest` ems become words again. Without it, words become phrases."""
    last = None
    for run in runs:
        if (
            last
            and (widest or last.text.endswith(" "))
            and -run.size < run.left - last.right < (widest or WIDE_GAP) * run.size
            and abs(run.base - last.base) < RISE * run.size
            and not any(last.right - run.size / 4 < x < run.left + run.size / 4 for x in doubts.rules)
        ):
            last.text, last.right = last.text + run.text, run.right
        else:
            if last:
                yield last
            last = run
    if last:
        yield last
