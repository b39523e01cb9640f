"""A Word 97 to 2003 file as Word shows it, with its tracked changes accepted.

anydoc keeps deleted and hidden words, so they are overwritten first. The offsets and the codes of
properties are those of Microsoft's specification [MS-DOC].
"""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import olefile

from reviewchain.documents.appearance import BLACK, WHITE, Look, symbol
from reviewchain.documents.office.structure import read_office
from reviewchain.documents.pages import Reading
from reviewchain.documents.unread import Reason, Unreadable

# By its code, each property's value
_Properties = dict[int, bytes]

_WORD_97, _ENCRYPTED, _SECOND_TABLE, _EIGHT_BIT = 0xC0, 0x100, 0x200, 1 << 30
# Where the header gives the place and the size of each table
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
# Deleted, struck out, hidden, and struck out twice
_GONE = (0x0800, 0x0837, 0x083C, 0x2A53)
_STYLE, _RAISED, _FONT, _SYMBOL = 0x4A30, 0x2A48, 0x4A4F, 0x6A09
_INK, _OLD_INK, _HIGHLIGHT, _SHADE, _PARAGRAPH_SHADE = 0x6870, 0x2A42, 0x2A0C, 0xCA71, 0xC64D
_IN_TABLE, _TABLE_DEFINITION = 0x2416, 0xD608
_OLD_COLOURS = {b"\x01": BLACK, b"\x08": WHITE}
_PAGE = 512
_LONGEST_INHERITANCE = 20


class _Run(NamedTuple):
    # Offsets in the document's stream
    start: int
    end: int
    stored: bytes


def read_old_word(data: bytes) -> Reading:
    file = io.BytesIO(data)
    with olefile.OleFileIO(file, write_mode=True) as ole:
        stream = ole.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", stream)
        if flags & _ENCRYPTED:
            raise Unreadable(Reason.PASSWORD)
        if version < _WORD_97:
            raise Unreadable(Reason.OLD_WORD)
        document = _Document(stream, ole.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read())
        shown, stand_ins = document.as_shown()
        ole.write_stream("WordDocument", shown)
        data = file.getvalue()
    return read_office(data, "doc", stand_ins)


class _Document:
    def __init__(self, stream: bytes, tables: bytes) -> None:
        self._stream, self._tables = stream, tables
        self._paragraphs = sorted(self._runs(_PARAGRAPH_PAGES))
        self._styles = list(_styles(self._table(_STYLES)))
        self._fonts = list(_fonts(self._table(_FONTS)))

    def as_shown(self) -> tuple[bytes, dict[int, str]]:
        """The stream must keep its length, and "≥" does not fit in a byte. So each character that changes
        becomes a letter which the document does not use, such as "Þ", and stands in for the true text."""
        pieces = list(self._pieces())
        used = {code for start, end, width in pieces for _, code in self._codes(start, end, width)}
        spare = [code for code in range(0xC0, 0x100) if code not in used]
        stream, stand_ins = bytearray(self._stream), dict[str, int]()
        runs = sorted(self._runs(_CHARACTER_PAGES))
        for start, end, width in pieces:
            for run in runs[bisect_right(runs, start, key=lambda run: run.end) :]:
                if run.start >= end:
                    break
                for offset, text in self._changes(run, max(start, run.start), min(end, run.end), width):
                    if text not in stand_ins and not spare:
                        raise Unreadable(Reason.OLD_WORD)
                    stand_ins[text] = stand_ins.get(text) or spare.pop()
                    stream[offset : offset + width] = stand_ins[text].to_bytes(width, "little")
        return bytes(stream), {code: text for text, code in stand_ins.items()}

    def _changes(self, run: _Run, start: int, end: int, width: int) -> Iterator[tuple[int, str]]:
        own, look = _properties(run.stored), None
        for offset, code in self._codes(start, end, width):
            # The marks of paragraphs, cells and fields stay.
            if code < ord(" "):
                look = None
                continue
            look = look or self._look(own, offset)
            if _SYMBOL in own and look.is_seen:
                font, sign = struct.unpack("<HH", own[_SYMBOL])
                yield offset, symbol(self._font(font), sign)
            elif (text := look.shown(chr(code))) != chr(code):
                yield offset, text

    def _look(self, own: _Properties, offset: int) -> Look:
        at = bisect_right(self._paragraphs, offset, key=lambda run: run.end)
        stored = self._paragraphs[at].stored
        styled = self._style(_number(stored[:2])) | _properties(stored[2:])
        if _STYLE in own:
            styled |= self._style(_number(own[_STYLE]))
        every = styled | own
        ink = _colour(every[_INK]) if _INK in every else _OLD_COLOURS.get(every.get(_OLD_INK, b""))
        fills = (_colour(every.get(shade, b"")[4:8]) for shade in (_SHADE, _PARAGRAPH_SHADE))
        # A cell's shading is stored apart from its text, so white words in a table count as seen.
        paper = next((fill for fill in fills if fill is not None), None if _IN_TABLE in every else WHITE)
        if _number(every.get(_HIGHLIGHT, b"")):
            ink, paper = ink or BLACK, _OLD_COLOURS.get(every[_HIGHLIGHT])
        return Look(
            is_gone=any(_is_on(own.get(code), styled.get(code)) for code in _GONE),
            is_raised=every.get(_RAISED) == b"\x01",
            ink=ink,
            paper=paper,
            font=self._font(_number(every[_FONT])) if _FONT in every else "",
        )

    def _style(self, index: int) -> _Properties:
        properties: _Properties = {}
        for _ in range(_LONGEST_INHERITANCE):
            if index < len(self._styles):
                index, own = self._styles[index]
                properties = own | properties
        return properties

    def _font(self, index: int) -> str:
        return self._fonts[index] if index < len(self._fonts) else ""

    def _table(self, field: int) -> bytes:
        start, size = struct.unpack_from("<II", self._stream, field)
        return self._tables[start : start + size]

    def _codes(self, start: int, end: int, width: int) -> Iterator[tuple[int, int]]:
        offsets = range(start, min(end, len(self._stream)), width)
        return ((offset, _number(self._stream[offset : offset + width])) for offset in offsets)

    def _pieces(self) -> Iterator[tuple[int, int, int]]:
        """Where the text is: each piece's start and end, and the bytes that one character takes."""
        table = self._table(_PIECES)
        if table[0] != 2:
            # A "fast save" keeps later changes of format here, and they may strike words out.
            raise Unreadable(Reason.OLD_WORD)
        count = (_number(table[1:5]) - 4) // 12
        for index, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", table, 5))):
            place, later_change = struct.unpack_from("<2xIH", table, 9 + 4 * count + 8 * index)
            if later_change:
                raise Unreadable(Reason.OLD_WORD)
            start, width = ((place - _EIGHT_BIT) // 2, 1) if place & _EIGHT_BIT else (place, 2)
            yield start, start + (last - first) * width, width

    def _runs(self, field: int) -> Iterator[_Run]:
        """Stretches of characters, or paragraphs, each with its stored properties."""
        table = self._table(field)
        for (number,) in struct.iter_unpack("<I", table[len(table) // 8 * 4 + 4 :]):
            page = self._stream[number * _PAGE : (number + 1) * _PAGE]
            count = page[-1]
            for index, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", page))):
                at = 2 * page[4 * (count + 1) + index * (1 if field == _CHARACTER_PAGES else 13)]
                if not at or field == _CHARACTER_PAGES:
                    stored = page[at + 1 : at + 1 + page[at]] if at else b""
                elif page[at]:
                    stored = page[at + 1 : at + 2 * page[at]]
                else:
                    stored = page[at + 2 : at + 2 + 2 * page[at + 1]]
                yield _Run(start, end, stored)


def _number(stored: bytes) -> int:
    return int.from_bytes(stored, "little")


def _colour(stored: bytes) -> int | None:
    return int.from_bytes(stored[:3]) if stored[3:] == b"\0" else None


def _is_on(own: bytes | None, styled: bytes | None) -> bool:
    """0x80 means "as the style has it", and 0x81 the opposite."""
    in_style = styled in (b"\x01", b"\x81")
    return {b"\x00": False, b"\x01": True, b"\x81": not in_style}.get(own or b"", in_style)


def _properties(stored: bytes) -> _Properties:
    properties, at = {}, 0
    while at + 2 < len(stored):
        code, at = _number(stored[at : at + 2]), at + 2
        size = (1, 1, 2, 4, 2, 2, 0, 3)[code >> 13]
        if code == _TABLE_DEFINITION:
            size = _number(stored[at : at + 2]) + 1
        elif not size:
            size, at = stored[at], at + 1
        properties[code], at = stored[at : at + size], at + size
    return properties


def _styles(table: bytes) -> Iterator[tuple[int, _Properties]]:
    """Each style's base, and its own properties."""
    header, count, fixed = struct.unpack_from("<3H", table)
    at = header + 2
    for _ in range(count):
        size = _number(table[at : at + 2])
        style, at = table[at + 2 : at + 2 + size], at + 2 + size
        base, kind = divmod(_number(style[2:4]), 16)
        rest = style[fixed + 4 + 2 * _number(style[fixed : fixed + 2]) :]
        properties: _Properties = {}
        if kind == 1:
            # A paragraph's style has the paragraph's properties first.
            length = _number(rest[:2])
            properties, rest = _properties(rest[4 : 2 + length]), rest[2 + length + length % 2 :]
        yield base if size else count, properties | _properties(rest[2 : 2 + _number(rest[:2])])


def _fonts(table: bytes) -> Iterator[str]:
    at = 4
    while at < len(table):
        yield table[at + 40 : at + 1 + table[at]].decode("utf-16-le", "ignore").partition("\0")[0]
        at += 1 + table[at]
