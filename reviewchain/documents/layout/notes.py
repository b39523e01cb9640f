"""Telling footnotes from the text, so that they do not part a sentence that runs over the page."""

import re
from collections.abc import Sequence

from reviewchain.documents.lines import RAISED

_DIGITS = "0123456789".translate(RAISED)
_LOWERED = str.maketrans(_DIGITS, "0123456789")
_RAISED_DIGIT = re.compile(f"[{_DIGITS}]")
# Not the power in "25 m²". The comma is that of "guidance⁵,⁶".
_MARK = re.compile(rf"(?<=[^{_DIGITS}])(?<![\d\s/]m)(?<![\d\s/]km)([{_DIGITS}]+)(?:, ?(?=[{_DIGITS}]))?")
_NOTE = re.compile(rf"([{_DIGITS}]{{1,3}}) ?(?=\S)|(\d{{1,3}})(\.)? ?(?=[A-Z‘“(]|http|www)")
_FOOT_LINES = 5


def with_footnotes(texts: Sequence[str], sizes: Sequence[float]) -> list[tuple[str, bool]]:
    """Each line, and whether it is a footnote's. A mark goes if its note is on the page."""
    lines = list(texts)
    is_note = [False] * len(lines)
    # By its number, the line that a mark is on
    marks: dict[str, int] = {}
    note_size = 0.0
    for index, (text, size) in enumerate(zip(texts, sizes, strict=True)):
        note = _NOTE.match(text) if marks else None
        number = (note[1] or note[2]).translate(_LOWERED) if note else ""
        # "20. The" opens a note only in smaller type. So does "3 Sheffield stands", above the page's foot.
        is_foot = note_size or index >= len(lines) - _FOOT_LINES
        is_likely = note and (note[1] or (is_foot and not note[3]))
        if note and number in marks and size < sizes[marks[number]] + (0.4 if is_likely else -0.4):
            at = marks.pop(number)
            lines[at] = _without_mark(lines[at], number.translate(RAISED))
            lines[index] = f"{number}{note[3] or ''} {text[note.end() :]}"
            note_size = size
        elif size > note_size + 0.4:
            note_size = 0
        is_note[index] = bool(note_size)
        if not text.isascii() and _RAISED_DIGIT.search(text):
            marks |= {mark.translate(_LOWERED): index for mark in _MARK.findall(text)}
    return list(zip(lines, is_note, strict=True))


def _without_mark(line: str, mark: str) -> str:
    return " ".join(_MARK.sub(lambda found: "" if found[1] == mark else found[0], line).split())
