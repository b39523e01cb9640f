"""Clean markdown as Word paragraphs, lists and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.text.paragraph import Paragraph
from markdown_it.token import Token

from reviewchain.report.word.writer import RATING_STYLES, Span, Writer
from reviewchain.text.markdown.converting import tokens_of

_DEEPEST_HEADING = 4
_ALIGNMENTS = {"text-align:right": WD_ALIGN_PARAGRAPH.RIGHT, "text-align:center": WD_ALIGN_PARAGRAPH.CENTER}
# In characters. A column is as wide as its longest cell, within these.
_NARROWEST, _WIDEST = 12, 45


@dataclass
class _List:
    id: int
    numbered: bool
    # Whether the item that is open has yet to be given its bullet or number
    awaits_mark: bool = False


def write_prose(writer: Writer, markdown: str) -> list[Paragraph]:
    return list(_Prose(writer).paragraphs(iter(tokens_of(markdown))))


class _Prose:
    """Reads the parser's flat tokens, since emphasis can nest too deeply for a tree."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._lists: list[_List] = []
        self._quotes = 0

    def paragraphs(self, tokens: Iterator[Token]) -> Iterator[Paragraph]:
        for token in tokens:
            match token.type:
                case "heading_open":
                    level = min(int(token.tag[1]), _DEEPEST_HEADING)
                    yield self._writer.paragraph(*_spans(next(tokens)), style=f"Heading{level}")
                case "inline":
                    yield self._paragraph(_spans(token))
                case "code_block" | "fence":
                    yield self._paragraph([Span(token.content.rstrip())])
                case "table_open":
                    yield from self._table(takewhile(lambda each: each.type != "table_close", tokens))
                case "blockquote_open" | "blockquote_close":
                    self._quotes += token.nesting
                case "bullet_list_open" | "ordered_list_open":
                    self._open_list(token)
                case "bullet_list_close" | "ordered_list_close":
                    self._lists.pop()
                case "list_item_open" | "list_item_close":
                    self._mark_empty_item()
                    self._lists[-1].awaits_mark = token.nesting == 1

    def _open_list(self, token: Token) -> None:
        self._mark_empty_item()
        numbered, start = token.tag == "ol", int(token.attrs.get("start", 1))
        list_id = self._writer.new_list(numbered=numbered, level=len(self._lists), start=start)
        self._lists.append(_List(list_id, numbered))

    def _mark_empty_item(self) -> None:
        """An item with no words of its own still takes its number."""
        if self._lists and self._lists[-1].awaits_mark:
            self._paragraph([])

    def _paragraph(self, spans: list[Span]) -> Paragraph:
        if not self._lists:
            return self._writer.paragraph(*spans, style="Quote" if self._quotes else None)
        inner, level = self._lists[-1], len(self._lists) - 1
        if self._quotes:
            spans = [replace(span, italic=True) for span in spans]
        if not inner.awaits_mark:
            return self._writer.continuation(*spans, level=level)
        inner.awaits_mark = False
        return self._writer.item(*spans, list_id=inner.id, numbered=inner.numbered, level=level)

    def _table(self, tokens: Iterator[Token]) -> Iterator[Paragraph]:
        rows: list[list[list[Span]]] = []
        alignments = []
        for token in tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "th_open":
                alignments.append(_ALIGNMENTS.get(str(token.attrs.get("style"))))
            elif token.type == "inline":
                rows[-1].append(_spans(token))
        lengths = [[sum(len(span.text) for span in cell) for cell in row] for row in rows]
        shares = [min(max(*column, _NARROWEST), _WIDEST) for column in zip(*lengths, strict=True)]
        for row in self._writer.table(rows, shares):
            for cell, alignment in zip(row, alignments, strict=True):
                if alignment:
                    cell.alignment = alignment
                yield cell


def _spans(inline: Token) -> list[Span]:
    spans = []
    depths, address = {"strong": 0, "em": 0}, None
    for token in inline.children or []:
        if token.tag in depths:
            depths[token.tag] += token.nesting
        elif token.tag == "a":
            address = str(token.attrs["href"]) if token.nesting == 1 else None
        elif text := {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content):
            spans.append(Span(text, depths["strong"] > 0, depths["em"] > 0, address))
    # A fallback report's ratings look like those of any other.
    if spans and (len(spans) == 1 or spans[0].text == "Overall Rating:"):
        spans[-1] = replace(spans[-1], style=RATING_STYLES.get(spans[-1].text.strip()))
    return spans
