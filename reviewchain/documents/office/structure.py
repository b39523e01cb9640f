"""The pages of a Word, RTF or Excel file, once the words that nobody sees have been taken out of it.

anydoc reads the structure: headings, automatic numbers, footnotes and tables.
"""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

import anydoc
from lxml import etree
from PIL import Image, ImageStat

from reviewchain.documents.grid import Cell, cell_of, sheet_lines, table_lines
from reviewchain.documents.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from reviewchain.documents.lines import RAISED, Line, Role, clean, heads_if_bold, list_marker
from reviewchain.documents.pages import Attachment, PageState, Reading, page_of
from reviewchain.documents.unread import Reason, Unreadable

# In pixels. A picture of a page or of a table is at least this large, and a logo or a signature is not.
_LONG_SIDE, _SHORT_SIDE = 600, 300
# Out of 255
_PAPER_GREY = 170


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except anydoc.EncryptedError:
        raise Unreadable(Reason.PASSWORD) from None
    except (anydoc.ResourceLimitError, MemoryError):
        raise Unreadable(Reason.TOO_LARGE) from None
    except Exception:
        # The ZIP, zlib, OLE and XML libraries each have errors of their own for a damaged file.
        raise Unreadable(Reason.DAMAGED) from None


class Package:
    """A .docx or .xlsx file, whose XML parts can be changed in place."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._parts: dict[str, Any] = {}
        sizes = {entry.filename: entry.file_size for entry in self._archive.infolist()}
        xml_size = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if xml_size > MAX_TEXT_BYTES or sum(sizes.values()) > MAX_FILE_BYTES:
            raise Unreadable(Reason.TOO_LARGE)

    def parts(self, *beginnings: str) -> list[Any]:
        names = [n for n in self._archive.namelist() if n.startswith(beginnings) and n.endswith(".xml")]
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        for name in set(names) - self._parts.keys():
            self._parts[name] = etree.fromstring(self._archive.read(name), parser)
        return [self._parts[name] for name in names]

    def __bytes__(self) -> bytes:
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w") as target:
            for name in dict.fromkeys(self._archive.namelist()):
                part = self._parts.get(name)
                data = self._archive.read(name) if part is None else etree.tostring(part, encoding="utf-8")
                target.writestr(name, data)
        return saved.getvalue()


def read_office(data: bytes, format: anydoc.Format, stand_ins: dict[int, str] | None = None) -> Reading:
    """`stand_ins` gives the text for characters that were put in its place."""
    document = anydoc.to_document(data, format)
    reader = _Reader(format, stand_ins or {})
    lines = list(reader.lines(document.blocks))
    notes = {note.id: note for note in document.notes}
    for note_id, number in list(reader.note_numbers.items()):
        if note_id in notes and (text := cell_of(list(reader.lines(notes[note_id].blocks))).text):
            lines += [Line(f"{str(number).translate(RAISED)} {text}", Role.FOOTNOTE), Line("")]
    page = page_of(lines)
    if page.state is PageState.BLANK and document.assets:
        page.state = PageState.PICTURE
    pictures = [document.assets[index] for index in reader.pictures]
    return Reading([page], list(_pictures_of_pages(pictures, is_all=page.state is not PageState.TEXT)))


def _pictures_of_pages(assets: Iterable[anydoc.Asset], is_all: bool) -> Iterator[Attachment]:
    """Large pictures on white, as a pasted letter or table is. With `is_all`, photographs too."""
    for number, asset in enumerate(assets, start=1):
        with suppress(OSError, ValueError, Image.DecompressionBombError):
            picture = Image.open(io.BytesIO(asset.data))
            name = f"picture {number}.{str(picture.format).lower()}"
            is_large = max(picture.size) >= _LONG_SIDE and min(picture.size) >= _SHORT_SIDE
            if is_large and (is_all or _is_on_paper(picture)):
                yield Attachment(name, asset.data)


def _is_on_paper(picture: Image.Image) -> bool:
    # Pillow cannot draw a Windows metafile, which is how Word keeps a pasted table.
    if picture.format == "WMF":
        return True
    picture.thumbnail((64, 64), Image.Resampling.NEAREST)
    return picture.has_transparency_data or ImageStat.Stat(picture.convert("L")).median[0] >= _PAPER_GREY


class _Reader:
    def __init__(self, format: anydoc.Format, stand_ins: dict[int, str]) -> None:
        self._is_sheet = format == "xlsx"
        self._stand_ins = stand_ins
        # Both in the order in which the text shows them
        self.note_numbers: dict[str, int] = {}
        self.pictures: dict[int, None] = {}

    def lines(self, blocks: Sequence[anydoc.Block]) -> Iterator[Line]:
        for block, following in pairwise([*blocks, None]):
            assert block is not None
            if block.table:
                yield from self._table(block.table)
            elif block.list:
                yield from self._list(block.list)
            elif block.blocks:
                yield from self.lines(block.blocks)
            elif text := clean((block.text or self._text(block.content)).translate(self._stand_ins)):
                is_bold_heading = (
                    _is_bold(block) and following and not _is_bold(following) and heads_if_bold(text)
                )
                role = Role.HEADING if block.level or is_bold_heading else Role.PARAGRAPH
                yield Line(text, role, level=block.level or 0)

    def _list(self, items: anydoc.List) -> Iterator[Line]:
        for number, item in enumerate(items.items, start=items.start):
            lines = list(self.lines(item.blocks))
            # If the item's own words are struck out, its number is not that of the first item under it.
            has_words = item.blocks and any(self.lines(item.blocks[:1]))
            if has_words and lines[0].role in (Role.PARAGRAPH, Role.HEADING):
                marker = item.marker_label or list_marker(items.marker, number)
                lines[0] = replace(lines[0], text=clean(f"{marker} {lines[0].text}"))
            yield from lines

    def _table(self, table: anydoc.Table) -> list[Line]:
        grid: list[list[Cell | None]] = []
        for slots in table.grid:
            grid.append([])
            for slot in slots:
                if slot.cell:
                    grid[-1].append(cell_of(list(self.lines(slot.cell.blocks))))
                else:
                    grid[-1].append(grid[slot.origin_row or 0][slot.origin_col or 0])
        if self._is_sheet:
            return sheet_lines(grid)
        return table_lines(grid, table.header_rows if table.header_rows > 1 else None)

    def _text(self, inlines: Sequence[anydoc.Inline] | None) -> str:
        text = ""
        for inline in inlines or ():
            if inline.note_id is not None:
                number = self.note_numbers.setdefault(inline.note_id, len(self.note_numbers) + 1)
                text += str(number).translate(RAISED)
            elif inline.kind == "line_break":
                text += " "
            elif inline.kind == "checkbox":
                text += "☑" if inline.checked else "☐"
            elif inline.source and inline.source.asset_id is not None:
                self.pictures[inline.source.asset_id] = None
            elif not (inline.style and inline.style.strike):
                text += inline.text or self._text(inline.content)
        return text


def _is_bold(block: anydoc.Block) -> bool:
    words = [inline for inline in block.content or () if inline.text and inline.text.strip()]
    return bool(words) and all(inline.style and inline.style.bold for inline in words)
