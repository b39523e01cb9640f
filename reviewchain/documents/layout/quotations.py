"""Finding a sentence or a pipe row, as we read it, among a page's letters.

Only letters and digits are compared, so spaces and hyphens make no difference. The longest stretch that is
on the page is placed first, and the rest outwards from it. Words are passed over where a note mark was
dropped, an address was masked, or the sentence goes on to another page.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from reviewchain.documents.layout.geometry import Box, Run
from reviewchain.documents.layout.rows import level

_WORD = re.compile(r"[⁰¹²³⁴-⁹]+|[^\W_⁰¹²³⁴-⁹]+")
# In letters. So long a stretch is no accident, wherever it stands.
_SURE = 24
# In letters: what may have been dropped between two words, and what may have been masked
_DROPPED, _MASKED = 12, 60
_MASK_WORDS = 4
_MOST_TRIED = 20
# In lines. A cell that is merged down a table is said in each of its rows.
_FURTHEST_CELL = 12


class Letter(NamedTuple):
    text: str
    # The letter or its word, on the upright page
    run: Run
    # On the page as it is shown
    place: Box


def lines_quoted(text: str, letters: Sequence[Letter]) -> list[list[Letter]]:
    """The letters of each line or cell. None, unless a long stretch or most of the text is there."""
    page = _Page(letters, is_row=text.lstrip().startswith("|"))
    words = [_plain(word) for word in _WORD.findall(text)]
    start, end = page.longest(words)
    tries = []
    # A row's first cell may be merged over several rows, so it is also placed from its last.
    for first, stop in [(start, end), *[(len(words) - 1, len(words))] * page.is_row]:
        for anchor in islice(page.find(words[first:stop]), _MOST_TRIED):
            found = [*page.follow(words[:first], anchor, -1), *page.follow(words[stop:], anchor, 1)]
            held = {index for span in (anchor, *(span for span, _ in found)) for index in span}
            tries.append((-len(held), round(sum(cost for _, cost in found)), -stop, sorted(held)))
    if not tries:
        return []
    indexes = min(tries)[-1]
    at_an_end = not page.is_row and (start == 0 or end == len(words)) and end - start > 1
    is_most = len(indexes) >= 0.7 * len("".join(words))
    if not (is_most or len("".join(words[start:end])) >= (_SURE // 2 if at_an_end else _SURE)):
        return []
    lines: list[list[Letter]] = []
    for letter in (page.letters[index] for index in indexes):
        last = lines[-1][-1].run if lines else None
        if not (
            last and level(last, letter.run) and last.left <= letter.run.right < _reach(last, letter.run)
        ):
            lines.append([])
        lines[-1].append(letter)
    return lines


def _reach(last: Run, run: Run) -> float:
    return last.right + 1.5 * last.size + run.right - run.left


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


class _Page:
    def __init__(self, letters: Sequence[Letter], *, is_row: bool) -> None:
        self.is_row = is_row
        self.letters: list[Letter] = []
        self._text = ""
        # Where a word may begin or end
        self._edges = set[int]()
        for letter in letters:
            plain = _plain(letter.text)
            if not plain or plain.isdigit() != self._text[-1:].isdigit():
                self._edges.add(len(self._text))
            self._text += plain
            self.letters += [letter] * len(plain)
        self._edges |= {0, len(self._text)}

    def find(self, words: list[str]) -> Iterator[range]:
        wanted = "".join(words)
        for found in re.finditer(f"(?={wanted})", self._text) if wanted and wanted in self._text else ():
            span = range(found.start(), found.start() + len(wanted))
            if len(span) >= _SURE or {span.start, span.stop} <= self._edges:
                yield span

    def longest(self, words: list[str]) -> tuple[int, int]:
        best, most, end = (0, 0), 0, 0
        for start in range(len(words)):
            end = max(end, start)
            while end < len(words) and "".join(words[start : end + 1]) in self._text:
                end += 1
            last = next((at for at in range(end, start, -1) if any(self.find(words[start:at]))), start)
            if (length := len("".join(words[start:last]))) > most:
                best, most = (start, last), length
        return best

    def follow(self, words: list[str], last: range, step: int) -> Iterator[tuple[range, float]]:
        """Each further stretch with its distance, going forwards if `step` is 1 and backwards if it is -1."""
        words, missed = words[::step], 0
        while words:
            count = 0
            while count < len(words) and "".join(words[: count + 1][::step]) in self._text:
                count += 1
            near = [
                (distance, taken, span)
                for taken in range(count, 0, -1)
                for span in self.find(words[:taken][::step])
                if (distance := self._distance(last, span, step, missed)) is not None
            ]
            if near:
                distance, taken, last = min(near, key=lambda each: each[0])
                yield last, distance
                words, missed = words[taken:], 0
            else:
                words, missed = words[1:], missed + 1

    def _distance(self, last: range, span: range, step: int, missed: int) -> float | None:
        """Roughly in lines. None if it is too far away to be the next stretch."""
        first, second = (last, span)[::step]
        before, after = self.letters[first[-1]].run, self.letters[second[0]].run
        down, across = (before.base - after.base) / before.size, (after.left - before.left) / before.size
        between = second.start - first.stop
        if span.start in last or last.start in span:
            return None
        if missed <= _MASK_WORDS and 0 <= between <= (_MASKED if missed else _DROPPED):
            return between / 100 if abs(down) < 3 or not self.is_row else abs(down)
        if self.is_row and abs(down) < _FURTHEST_CELL and (across > 0 or 0 < down < 2):
            return abs(down) + abs(across) / 100
        # Columns may be drawn row by row.
        is_next_line = not missed and 0.5 < down < 2 and across < 0
        return abs(down) + abs(across) / 100 if is_next_line or len(span) >= _SURE else None
