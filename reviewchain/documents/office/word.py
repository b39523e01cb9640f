"""A .docx file as Word shows it, with its tracked changes accepted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lxml import etree
from PIL import ImageColor

from reviewchain.documents.appearance import BLACK, WHITE, Look, colour, symbol
from reviewchain.documents.office.structure import Package, read_office
from reviewchain.documents.pages import Reading

_OFF = ("0", "false", "off", "none")
_GONE = ("strike", "dstrike", "vanish")
_MOST_COLUMNS = 63
# In half points
_SMALLEST_TYPE = 4
_LONGEST_INHERITANCE = 20


def read_word(data: bytes) -> Reading:
    package = Package(data)
    styles = _Styles(package.parts("word/styles."))
    for part in package.parts("word/document", "word/footnotes", "word/endnotes"):
        _accept_changes(part)
        _mend_spans(part)
        _show_fields(part)
        for run in list(part.iter("{*}r")):
            _show(run, styles.look_of(run))
    reading = read_office(bytes(package), "docx")
    for page in reading.pages:
        # A ZIP file lists its members' names as they are.
        page.has_artwork = b"media/" in data
    return reading


def _value(element: Any, name: str = "val") -> str | None:
    """Strict and transitional files differ in their namespace, so it is taken from the element."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def _is_on(element: Any) -> bool:
    return element is not None and _value(element) not in _OFF


def _whole(element: Any, otherwise: int) -> int:
    with suppress(ValueError, OverflowError):
        return int(float(_value(element) or ""))
    return otherwise


def _remove(element: Any) -> None:
    element.getparent().remove(element)


def _put_text(element: Any, text: str) -> None:
    """Turns a run's child into text."""
    element.clear()
    element.tag, element.text = f"{element.getparent().tag.partition('}')[0]}}}t", text
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _accept_changes(part: Any) -> None:
    for mark in list(part.iter("{*}del", "{*}moveFrom")):
        holder = mark.getparent()
        if holder.tag.endswith("}trPr") and holder.getparent().getparent() is not None:
            _remove(holder.getparent())
        elif not holder.tag.endswith("}rPr"):
            _remove(mark)
    # A deleted paragraph mark joins its paragraph to the next, so it takes no number.
    for paragraph in list(part.iter("{*}p")):
        following = paragraph.getnext()
        is_joined = any(
            paragraph.find(f"{{*}}pPr/{{*}}rPr/{{*}}{x}") is not None for x in ("del", "moveFrom")
        )
        if is_joined and following is not None and following.tag == paragraph.tag:
            start = len(following.findall("{*}pPr"))
            following[start:start] = paragraph[1:]
            _remove(paragraph)


def _mend_spans(part: Any) -> None:
    """Other programs write spans such as "2.0", or far wider than the table."""
    for span in part.iter("{*}gridSpan", "{*}gridBefore", "{*}gridAfter"):
        table = next(span.iterancestors("{*}tbl"), part)
        columns = min(len(table.findall("{*}tblGrid/{*}gridCol")) or _MOST_COLUMNS, _MOST_COLUMNS)
        least = int(span.tag.endswith("Span"))
        width = _whole(span, least)
        span.set(f"{span.tag.partition('}')[0]}}}val", str(width if least <= width <= columns else least))


def _show_fields(part: Any) -> None:
    """Tick boxes and drop-down lists keep their state outside the text, and an empty field has a prompt."""
    for prompt in part.findall(".//{*}sdtPr/{*}showingPlcHdr"):
        for text in prompt.getparent().getparent().iter("{*}t") if _is_on(prompt) else ():
            text.text = ""
    for field in part.findall(".//{*}fldChar/{*}ffData"):
        box, choices = field.find("{*}checkBox"), field.findall("{*}ddList/{*}listEntry")
        if box is not None:
            state = box.find("{*}checked")
            shown = "☑" if _is_on(box.find("{*}default") if state is None else state) else "☐"
        elif choices:
            chosen = _whole(field.find("{*}ddList/{*}result"), _whole(field.find("{*}ddList/{*}default"), 0))
            shown = _value(choices[chosen % len(choices)]) or ""
        else:
            continue
        start = field.getparent()
        start.addprevious(etree.Element("text"))
        _put_text(start.getprevious(), shown)
        _remove(field)


def _show(run: Any, look: Look) -> None:
    for child in list(run):
        name = etree.QName(child).localname
        if name == "t":
            child.text = look.shown(child.text or "")
        elif name == "noBreakHyphen":
            _put_text(child, look.shown("-"))
        elif name == "sym" and look.is_seen:
            with suppress(ValueError):
                _put_text(child, symbol(_value(child, "font") or "", int(_value(child, "char") or "", 16)))
        # A field's marks must stay in pairs, and a text box has looks of its own.
        elif name not in ("rPr", "fldChar", "instrText") and (
            look.is_gone or (not look.is_seen and name.endswith("Reference"))
        ):
            _remove(child)


class _Styles:
    def __init__(self, parts: list[Any]) -> None:
        styles = [style for part in parts for style in part.iter("{*}style")]
        self._by_id = {_value(style, "styleId"): style for style in styles}
        self._defaults = {
            _value(style, "type"): style for style in styles if _value(style, "default") in ("1", "true")
        }

    def look_of(self, run: Any) -> Look:
        paragraph = next(run.iterancestors("{*}p"), run)
        of_paragraph = list(self._chain(paragraph.find("{*}pPr/{*}pStyle"), "paragraph"))
        holders = [run, *self._chain(run.find("{*}rPr/{*}rStyle"), "character"), *of_paragraph]
        # The nearest holder of a property decides it.
        own = {
            each.tag.partition("}")[2]: each
            for holder in reversed(holders)
            for each in holder.iterfind("{*}rPr/*")
            if each.tag.startswith(run.tag[:-1])
        }
        ink, paper = colour(_value(own.get("color"))), _fill(own.get("shd"))
        if (highlight := _value(own.get("highlight"))) and highlight.lower() in ImageColor.colormap:
            # Automatic type turns white on dark shading, but stays black under a highlighter.
            ink, paper = ink or BLACK, int.from_bytes(ImageColor.getrgb(highlight))
        if paper is None and ink is not None:
            paper = self._paper_behind(paragraph, of_paragraph)
        is_tiny = _whole(own.get("sz"), _SMALLEST_TYPE) < _SMALLEST_TYPE
        is_raised = _value(own.get("vertAlign")) == "superscript" or _whole(own.get("position"), 0) > 3
        return Look(
            is_gone=any(_is_on(own.get(name)) for name in _GONE),
            is_tiny=is_tiny,
            is_raised=is_raised,
            ink=ink,
            paper=paper,
            font=_value(own.get("rFonts"), "ascii") or "",
        )

    def _chain(self, reference: Any, kind: str) -> Iterator[Any]:
        style = self._by_id.get(_value(reference), self._defaults.get(kind))
        for _ in range(_LONGEST_INHERITANCE):
            if style is None:
                return
            yield style
            style = self._by_id.get(_value(style.find("{*}basedOn")) or "")

    def _paper_behind(self, paragraph: Any, styles: list[Any]) -> int | None:
        for holder in (paragraph, *styles):
            if (fill := _fill(holder.find("{*}pPr/{*}shd"))) is not None:
                return fill
        for holder in paragraph.iterancestors():
            for path in ("{*}tcPr/{*}shd", "{*}tblPr/{*}shd") if holder.tag.endswith(("}tc", "}tbl")) else ():
                if (fill := _fill(holder.find(path))) is not None:
                    return fill
            if holder.tag.endswith("}tbl") and self._has_dark_cells(holder):
                return None
            if holder.tag.endswith("}txbxContent"):
                return _box_fill(holder)
        page = _value(paragraph.getroottree().find("{*}background"), "color")
        return WHITE if colour(page) is None else colour(page)

    def _has_dark_cells(self, table: Any) -> bool:
        """Its style may shade the header or a column, for white type."""
        styles = self._chain(table.find("{*}tblPr/{*}tblStyle"), "table")
        return any(_fill(shade) not in (None, WHITE) for style in styles for shade in style.iter("{*}shd"))


def _fill(shade: Any) -> int | None:
    if _value(shade) == "solid":
        return colour(_value(shade, "color")) or BLACK
    return colour(_value(shade, "fill"))


def _box_fill(content: Any) -> int | None:
    """None unless the box has a plain colour of its own: one with no fill may lie over a photograph."""
    shape = content.getparent().getparent()
    if (fill := shape.find("{*}spPr/{*}solidFill/*")) is not None and not len(fill):
        return WHITE if fill.get("val") in ("bg1", "lt1", "white") else colour(fill.get("val"))
    if shape.tag.startswith("{urn:schemas-microsoft-com:vml}") and shape.get("filled") not in ("f", "false"):
        written = shape.get("fillcolor", "white").partition(" ")[0]
        return WHITE if written == "white" else colour(written.removeprefix("#"))
    return None
