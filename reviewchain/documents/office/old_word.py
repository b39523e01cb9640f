"""A Word 97 to 2003 file as Word shows it, with its tracked changes accepted.

anydoc keeps deleted and hidden words, so they are overwritten first. It omits text boxes, so they are added.
"""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from reviewchain.documents.appearance import BLACK, WHITE, Look, symbol
from reviewchain.documents.lines import Line, Role, clean
from reviewchain.documents.office.old_word_file import OldWordFile, Properties, number
from reviewchain.documents.office.structure import read_office
from reviewchain.documents.pages import Reading, page_of
from reviewchain.documents.unread import Reason, Unreadable

_WORD_97, _ENCRYPTED, _SECOND_TABLE = 0xC0, 0x100, 0x200
# The codes of properties. These are deleted, struck out, hidden, and struck out twice.
_GONE = (0x0800, 0x0837, 0x083C, 0x2A53)
_STYLE, _RAISED, _FONT, _SYMBOL, _FIELD_DATA = 0x4A30, 0x2A48, 0x4A4F, 0x6A09, 0x6A03
_INK, _OLD_INK, _HIGHLIGHT, _SHADE, _PARAGRAPH_SHADE = 0x6870, 0x2A42, 0x2A0C, 0xCA71, 0xC64D
_IN_TABLE, _CELL_SHADES, _OLD_CELL_SHADES, _KEPT_ELSEWHERE = 0x2416, 0xD612, 0xD609, 0x6646
_OLD_COLOURS = {b"\x01": BLACK, b"\x08": WHITE}
_CHOICE = re.compile("\x13 *FORM(CHECKBOX|DROPDOWN) *(\x01)\x14?\x15")
_FIELD_CODE = re.compile("\x13[^\x14\x15]*")
_AS_BY_DEFAULT = 25


def read_old_word(data: bytes) -> Reading:
    saved = io.BytesIO(data)
    with olefile.OleFileIO(saved, write_mode=True) as ole:
        stream = ole.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", stream)
        if flags & _ENCRYPTED:
            raise Unreadable(Reason.PASSWORD)
        if version < _WORD_97:
            raise Unreadable(Reason.OLD_WORD)
        file = OldWordFile(stream, ole.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read())
        changes = dict(_changes(file))
        if ole.exists("Data"):
            changes |= _choices(file, ole.openstream("Data").read())
        shown, stand_ins = _overwritten(stream, file, changes)
        ole.write_stream("WordDocument", shown)
        reading = read_office(saved.getvalue(), "doc", stand_ins)
    if boxed := list(_text_boxes(file, changes)):
        reading.pages = [page_of(reading.lines + boxed)]
    return reading


def _overwritten(stream: bytes, file: OldWordFile, changes: dict[int, str]) -> tuple[bytes, dict[int, str]]:
    """The stream must keep its length, and "≥" does not fit in a byte. So each character that changes
    becomes a letter which the document does not use, such as "Þ", and stands in for the true text."""
    spare = [code for code in range(0xC0, 0x100) if chr(code) not in file.text]
    stand_ins = dict(zip(set(changes.values()), spare, strict=False))
    shown = bytearray(stream)
    for index, text in changes.items():
        if text not in stand_ins:
            raise Unreadable(Reason.OLD_WORD)
        at, width = file.places[index]
        shown[at : at + width] = stand_ins[text].to_bytes(width, "little")
    return bytes(shown), {code: text for text, code in stand_ins.items()}


def _changes(file: OldWordFile) -> Iterator[tuple[int, str]]:
    """What is shown for each character that is not shown as it is stored."""
    last, look = None, Look()
    for index, character in enumerate(file.text):
        # The marks of paragraphs, cells and fields stay.
        if character < " ":
            last = None
            continue
        if (own := file.own(index)) is not last:
            last, look = own, _look(file, index)
        if _SYMBOL in own and look.is_seen:
            font, sign = struct.unpack("<HH", own[_SYMBOL])
            yield index, symbol(file.font(font), sign)
        elif (text := look.shown(character)) != character:
            yield index, text


def _look(file: OldWordFile, index: int) -> Look:
    own, styled = file.own(index), file.of_paragraph(index)
    if _STYLE in own:
        styled |= file.style(number(own[_STYLE]))
    every = styled | own
    ink = _colour(every[_INK]) if _INK in every else _OLD_COLOURS.get(every.get(_OLD_INK, b""))
    may_be_filled = index in file.text_boxes or (_IN_TABLE in every and _is_shaded(file.of_row(index)))
    fills = (_colour(every.get(shade, b"")[4:8]) for shade in (_SHADE, _PARAGRAPH_SHADE))
    paper = next((fill for fill in fills if fill is not None), None if may_be_filled else WHITE)
    if number(every.get(_HIGHLIGHT, b"")):
        ink, paper = ink or BLACK, _OLD_COLOURS.get(every[_HIGHLIGHT])
    return Look(
        is_gone=any(_is_on(own.get(code), styled.get(code)) for code in _GONE),
        is_raised=every.get(_RAISED) == b"\x01",
        ink=ink,
        paper=paper,
        font=file.font(number(every[_FONT])) if _FONT in every else "",
    )


def _is_shaded(row: Properties) -> bool:
    if _CELL_SHADES not in row:
        return _KEPT_ELSEWHERE in row or any(row.get(_OLD_CELL_SHADES, b""))
    shades = struct.iter_unpack("<4x4sH", row[_CELL_SHADES])
    return any(_colour(fill) not in (None, WHITE) or pattern == 1 for fill, pattern in shades)


def _colour(stored: bytes) -> int | None:
    return int.from_bytes(stored[:3]) if stored[3:] == b"\0" else None


def _is_on(own: bytes | None, styled: bytes | None) -> bool:
    """0x80 means "as the style has it", and 0x81 the opposite."""
    in_style = styled in (b"\x01", b"\x81")
    return {b"\x00": False, b"\x01": True, b"\x81": not in_style}.get(own or b"", in_style)


def _choices(file: OldWordFile, data: bytes) -> Iterator[tuple[int, str]]:
    """Each tick box and drop-down list of a form, replaced with what it shows."""
    for field in _CHOICE.finditer(file.text):
        record = io.BytesIO(data)
        record.seek(number(file.own(field.start(2))[_FIELD_DATA]) + 72)
        state = number(record.read(6)[:2]) >> 2 & 0x1F
        _string(record, 2)
        default = number(record.read(2))
        state = default if state == _AS_BY_DEFAULT else state
        shown = "☑" if state else "☐"
        if field[1] == "DROPDOWN":
            # Its format, two help texts and two macros come before its entries.
            for _ in range(5):
                _string(record, 2)
            entries = [_string(record, 0) for _ in range(number(record.read(6)[2:4]))]
            shown = "".join(entries[state : state + 1])
        yield from dict.fromkeys(range(*field.span()), "").items()
        yield field.start(), shown if _look(file, field.start()).is_seen else ""


def _string(record: io.BytesIO, padding: int) -> str:
    return record.read(2 * number(record.read(2)) + padding).decode("utf-16-le", "ignore")


def _text_boxes(file: OldWordFile, changes: dict[int, str]) -> Iterator[Line]:
    text = ""
    for index in file.text_boxes:
        width = file.places[index][1]
        character = file.text[index]
        stored = character.encode("latin-1").decode("cp1252", "ignore") if width == 1 else character
        text += changes.get(index, stored)
    # A character outside the first 65,536 is stored as two.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    for paragraph in _FIELD_CODE.sub("", text).replace("\a", " | ").replace("\x1e", "-").split("\r"):
        if line := clean(paragraph):
            yield Line(line, Role.PARAGRAPH)
