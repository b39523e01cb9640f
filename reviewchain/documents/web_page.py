"""The paragraphs and table rows of a saved page. An article finder would drop tables and asides."""

from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml.etree import ParserError

from reviewchain.documents.lines import LAYOUT, RAISED, Line, Role, clean, row_of
from reviewchain.documents.unread import Reason, Unreadable

_NOT_CONTENT = (
    "//head | //script | //style | //noscript | //template | //svg | //nav | //select | //button | //del"
    " | //comment() | //body/header | //body/footer | //*[@role='navigation' or @role='contentinfo']"
)
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = LAYOUT["html_blocks"].split()
# Old sites lay out whole pages in tables.
_LONGEST_ROW = 1_500


def read_web_page(html: str) -> list[Line]:
    # Without `huge_tree`, it silently stops at a depth that an old page's unclosed tags can reach.
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        # As bytes, since lxml refuses text that declares an encoding
        page = lxml.html.document_fromstring(html.encode(), parser)
    except ParserError:
        return []
    for element in page.xpath(_NOT_CONTENT):
        if element.getparent() is not None:
            element.drop_tree()
    for raised in page.iter("sup"):
        for part in raised.iter():
            part.text = (part.text or "").translate(RAISED)
    for block in page.iter(*_BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    try:
        return list(_lines(page))
    except RecursionError:
        raise Unreadable(Reason.DAMAGED) from None


def _lines(element: Any) -> Iterator[Line]:
    if element.tag in _HEADINGS:
        yield Line(clean(element.text_content()), Role.HEADING, level=int(element.tag[1]))
    elif element.tag == "tr" and len(element) > 1 and len(clean(element.text_content())) < _LONGEST_ROW:
        yield row_of([cell.text_content() for cell in element])
    else:
        text = ("• " if element.tag == "li" else "") + (element.text or "")
        for child in element:
            if next(child.iter(*_BLOCKS), None) is None:
                text += child.text_content()
            else:
                yield from _paragraph(text)
                yield from _lines(child)
                text = ""
            text += child.tail or ""
        yield from _paragraph(text)
        if element.tag == "table":
            yield Line("")


def _paragraph(text: str) -> Iterator[Line]:
    if (text := clean(text)).strip("•"):
        yield Line(text, Role.PARAGRAPH)
