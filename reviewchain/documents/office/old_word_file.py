"""Where a Word 97 to 2003 file keeps its characters, and the properties of each.

The offsets and the codes are those of Microsoft's specification [MS-DOC].
"""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from reviewchain.documents.unread import Reason, Unreadable

# By its code, each property's value
Properties = dict[int, bytes]

# Where the header gives the place and the size of each table
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
# Where it gives the lengths of the body, footnotes, headers and so on, of which text boxes are the seventh
_LENGTHS = 0x4C
_EIGHT_BIT = 1 << 30
_TABLE_DEFINITION, _ENDS_ROW = 0xD608, 0x2417
_PAGE = 512
# About 1,000 pages
_MOST_CHARACTERS = 3_000_000
_LONGEST_INHERITANCE = 20


class _Run(NamedTuple):
    # Its offset in the document's stream
    end: int
    style: int
    properties: Properties


class OldWordFile:
    def __init__(self, stream: bytes, tables: bytes) -> None:
        self._stream, self._tables = stream, tables
        self._runs, self._paragraphs = (
            sorted(self._runs_in(field), key=_end) for field in (_CHARACTER_PAGES, _PARAGRAPH_PAGES)
        )
        self._row_ends = [run for run in self._paragraphs if _ENDS_ROW in run.properties]
        self._styles = list(_styles(self._table(_STYLES)))
        self._fonts = list(_fonts(self._table(_FONTS)))
        # The offset and the width in bytes of each character of `text`
        self.places = [(at, width) for offsets, width in self._pieces() for at in offsets]
        self.text = "".join(chr(number(stream[at : at + width])) for at, width in self.places)
        *before, length = struct.unpack_from("<7I", stream, _LENGTHS)
        self.text_boxes = range(sum(before), min(sum(before) + length, len(self.text)))

    def own(self, index: int) -> Properties:
        """Of the character at this index of `text`."""
        return self._holder(self._runs, index).properties

    def of_paragraph(self, index: int) -> Properties:
        paragraph = self._holder(self._paragraphs, index)
        return self.style(paragraph.style) | paragraph.properties

    def of_row(self, index: int) -> Properties:
        return self._holder(self._row_ends, index).properties

    def _holder(self, runs: list[_Run], index: int) -> _Run:
        at = bisect_right(runs, self.places[index][0], key=_end)
        return runs[at] if at < len(runs) else _Run(0, 0, {})

    def style(self, index: int) -> Properties:
        properties: Properties = {}
        for _ in range(_LONGEST_INHERITANCE):
            if index < len(self._styles):
                index, own = self._styles[index]
                properties = own | properties
        return properties

    def font(self, index: int) -> str:
        return self._fonts[index] if index < len(self._fonts) else ""

    def _table(self, field: int) -> bytes:
        start, size = struct.unpack_from("<II", self._stream, field)
        return self._tables[start : start + size]

    def _pieces(self) -> Iterator[tuple[range, int]]:
        table = self._table(_PIECES)
        if table[0] != 2:
            # A "fast save" keeps later changes of format here, and they may strike words out.
            raise Unreadable(Reason.OLD_WORD)
        count = (number(table[1:5]) - 4) // 12
        positions = struct.unpack_from(f"<{count + 1}I", table, 5)
        if positions[-1] > len(self._stream) or list(positions) != sorted(positions):
            raise Unreadable(Reason.DAMAGED)
        if positions[-1] > _MOST_CHARACTERS:
            raise Unreadable(Reason.TOO_LARGE)
        for index, (first, last) in enumerate(pairwise(positions)):
            place, later_change = struct.unpack_from("<2xIH", table, 9 + 4 * count + 8 * index)
            if later_change:
                raise Unreadable(Reason.OLD_WORD)
            start, width = ((place - _EIGHT_BIT) // 2, 1) if place & _EIGHT_BIT else (place, 2)
            yield range(start, start + (last - first) * width, width), width

    def _runs_in(self, field: int) -> Iterator[_Run]:
        """Stretches of characters, or paragraphs."""
        table = self._table(field)
        for (page_number,) in struct.iter_unpack("<I", table[len(table) // 8 * 4 + 4 :]):
            page = self._stream[page_number * _PAGE : (page_number + 1) * _PAGE]
            count = page[-1]
            for index, end in enumerate(struct.unpack_from(f"<{count}I", page, 4)):
                at = 2 * page[4 * (count + 1) + index * (1 if field == _CHARACTER_PAGES else 13)]
                if not at or field == _CHARACTER_PAGES:
                    yield _Run(end, 0, _properties(page[at + 1 : at + 1 + page[at]]) if at else {})
                else:
                    start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                    yield _Run(
                        end, number(page[start : start + 2]), _properties(page[start + 2 : start + size])
                    )


def _end(run: _Run) -> int:
    return run.end


def number(stored: bytes) -> int:
    return int.from_bytes(stored, "little")


def _properties(stored: bytes) -> Properties:
    properties, at = {}, 0
    while at + 2 < len(stored):
        code, at = number(stored[at : at + 2]), at + 2
        size = (1, 1, 2, 4, 2, 2, 0, 3)[code >> 13]
        if code == _TABLE_DEFINITION:
            size = number(stored[at : at + 2]) + 1
        elif not size:
            size, at = stored[at], at + 1
        properties[code], at = stored[at : at + size], at + size
    return properties


def _styles(table: bytes) -> Iterator[tuple[int, Properties]]:
    """Each style's base, and its own properties."""
    header, count, fixed = struct.unpack_from("<3H", table)
    at = header + 2
    for _ in range(count):
        size = number(table[at : at + 2])
        style, at = table[at + 2 : at + 2 + size], at + 2 + size
        base, kind = divmod(number(style[2:4]), 16)
        rest = style[fixed + 4 + 2 * number(style[fixed : fixed + 2]) :]
        properties: Properties = {}
        if kind == 1:
            # A paragraph's style has the paragraph's properties first.
            length = number(rest[:2])
            properties, rest = _properties(rest[4 : 2 + length]), rest[2 + length + length % 2 :]
        yield base if size else count, properties | _properties(rest[2 : 2 + number(rest[:2])])


def _fonts(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        yield table[at + 40 : at + 1 + table[at]].decode("utf-16-le", "ignore").partition("\0")[0]
        at += 1 + table[at]
