"""The paragraphs and tables that a saved page shows. An article finder would drop tables and asides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import lxml.html
from lxml.etree import ParserError

from reviewchain.documents.grid import Cell, cell_of, table_lines
from reviewchain.documents.limits import MAX_TABLE_CELLS
from reviewchain.documents.lines import LAYOUT, Line, Role, clean, heads_if_bold, list_marker
from reviewchain.documents.page_styles import looks_of
from reviewchain.documents.plain_text import read_plain_text
from reviewchain.documents.unread import Reason, Unreadable

_NOT_CONTENT = (
    "//head | //script | //style | //noscript | //template | //svg | //nav | //select | //button"
    " | //body/header | //body/footer | //*[@role='navigation' or @role='contentinfo']"
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = LAYOUT["html_blocks"].split()
_LIST_TYPES = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
_TAGS_OF_ROLES = {"table": "table", "row": "tr", "cell": "td", "columnheader": "th", "rowheader": "th"}
_WIDEST_SPAN = 63


def read_web_page(html: str, saved_styles: Sequence[str] = ()) -> list[Line]:
    # Without `huge_tree`, it silently stops at a depth that an old page's unclosed tags can reach.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        # As bytes, since lxml refuses text that declares an encoding. It refuses control characters too.
        page = lxml.html.document_fromstring(html.encode(), parser)
        _show(page, saved_styles)
        # A figure's caption may stand below its table.
        for caption in page.xpath("//figure[count(.//table) = 1]/figcaption[not(.//table)]"):
            caption.tag = "caption"
            caption.getparent().find(".//table").insert(0, caption)
        return list(_lines(page))
    except ParserError:
        return []
    except RecursionError:
        raise Unreadable(Reason.DAMAGED) from None


def _show(page: Any, saved_styles: Sequence[str]) -> None:
    """Leaves in the tree only the text that a browser would show."""
    looks = looks_of(page, saved_styles)
    for element in list(page.iter()):
        if (look := looks.get(element)) is None:
            if element.getparent() in looks:
                element.tail = _writable(element.tail)
                element.drop_tree()
            continue
        if element.tag in ("input", "select"):
            element.text, element.tag = f" {_field_value(element)} ", "span"
            del element[:]
        element.tag = _TAGS_OF_ROLES.get(element.get("role"), element.tag)
        edge = " " * (element.tag in _BLOCKS)
        element.text = edge + look.shown(_writable(element.text))
        for child in element:
            child.tail = " " * (child.tag in _BLOCKS) + look.shown(_writable(child.tail))
    for element in page.xpath(_NOT_CONTENT):
        if element.getparent() is not None:
            element.drop_tree()


def _writable(text: str | None) -> str:
    """lxml reads control characters, but refuses to be given them."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text or "")


def _field_value(field: Any) -> str:
    kind = field.get("type", "text").lower()
    if field.tag == "select":
        return _writable(" ".join(field.xpath(".//option[@selected]/text()")))
    if kind in ("checkbox", "radio"):
        return "☑" if "checked" in field.attrib else "☐"
    return (
        "" if kind in ("hidden", "password", "submit", "button", "reset") else _writable(field.get("value"))
    )


def _lines(element: Any) -> Iterator[Line]:
    if element.tag in _HEADINGS:
        yield Line(clean(element.text_content()), Role.HEADING, level=int(element.tag[1]))
    elif element.tag == "table" and (rows := _rows(element)):
        yield from _table(element, rows)
    elif element.tag == "p" and _is_bold_heading(element):
        yield Line(clean(element.text_content()), Role.HEADING)
    elif element.tag == "pre":
        yield from (line for page in read_plain_text(element.text_content()) for line in (*page, Line("")))
    elif element.tag in ("ol", "ul"):
        yield from _list(element)
    else:
        text = element.text or ""
        for child in element:
            if next(child.iter(*_BLOCKS), None) is None:
                text += child.text_content()
            else:
                yield from _paragraph(text)
                yield from _lines(child)
                text = ""
            text += child.tail or ""
        yield from _paragraph(text)


def _is_bold_heading(paragraph: Any) -> bool:
    text, following = clean(paragraph.text_content()), paragraph.getnext()
    return heads_if_bold(text) and following is not None and _is_bold(paragraph) and not _is_bold(following)


def _is_bold(element: Any) -> bool:
    plain = element.xpath(".//text()[not(ancestor::b or ancestor::strong)]")
    return not "".join(plain).strip() and bool(element.text_content().strip())


def _paragraph(text: str | None) -> Iterator[Line]:
    if (text := clean(text or "")).strip("•"):
        yield Line(text, Role.PARAGRAPH)


def _list(element: Any) -> Iterator[Line]:
    kind = _LIST_TYPES.get(element.get("type"), "decimal") if element.tag == "ol" else "bullet"
    number = _whole(element, "start", 1) - 1
    yield from _paragraph(element.text)
    for item in element:
        lines = list(_lines(item))
        if item.tag == "li":
            number = _whole(item, "value", number + 1)
            if lines and lines[0].role is Role.PARAGRAPH:
                lines[0] = replace(lines[0], text=f"{list_marker(kind, number)} {lines[0].text}")
        yield from (*lines, *_paragraph(item.tail))


def _rows(table: Any) -> list[Any]:
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    return sorted(rows, key=lambda row: row.getparent().tag == "tfoot")


def _table(table: Any, rows: list[Any]) -> Iterator[Line]:
    for child in table:
        if child.tag == "caption":
            yield Line(clean(child.text_content()), Role.CAPTION)
        elif next(child.iter("tr"), None) is None:
            yield from _lines(child)
    places: list[dict[int, Cell]] = [{} for _ in rows]
    width = 0
    for index, row in enumerate(rows):
        column = 0
        for element in row:
            while column in places[index]:
                column += 1
            across = min(_whole(element, "colspan", 1) or 1, _WIDEST_SPAN)
            width = max(width, column + across)
            if width * len(rows) > MAX_TABLE_CELLS:
                raise Unreadable(Reason.TOO_LARGE)
            covered = dict.fromkeys(range(column, column + across), cell_of(list(_lines(element))))
            # A span of 0 reaches the end of its group of rows, and no span passes that.
            for below in range(index, min(index + (_whole(element, "rowspan", 1) or len(rows)), len(rows))):
                if rows[below].getparent() is row.getparent():
                    places[below] |= covered
    in_head = sum(row.getparent().tag == "thead" for row in rows)
    yield from table_lines([[row.get(at) for at in range(width)] for row in places], in_head or None)


def _whole(element: Any, name: str, otherwise: int) -> int:
    """As a browser does, it takes "2.0" and "2px" for 2."""
    digits = re.match(r"\s*\+?(\d{1,9})", element.get(name, ""))
    return int(digits[1]) if digits else otherwise
