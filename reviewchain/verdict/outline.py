"""A markdown text's sections and blocks, by line number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

BOM = "\ufeff"
# Not str.splitlines, which also breaks at form feeds and U+2028.
LINE_END = re.compile(r"\r\n|\r|\n")

_KINDS = {f"{kind}_open": kind for kind in ("heading", "paragraph", "table")} | {"list_item_open": "item"}
_KINDS |= {"fence": "code", "code_block": "code", "html_block": "html", "quote": "quote", "hr": "rule"}
_ITEM_MARKER = re.compile(r"[ \t]*+(?:[-*+]|\d{1,9}[.)])(?:[ \t]{1,4}|$)")
_RAW_HTML = re.compile(r"<(?:(script|pre|style|textarea)\b|!--|\?|!\[CDATA\[|![a-z])", re.IGNORECASE)
_RAW_HTML_ENDS = {"<!--": "-->", "<?": "?>", "<![cdata[": "]]>"}


def _quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block quote as one opaque block. Nothing in one is the text's own; the stock rule is quadratic."""

    def is_quoted(line: int) -> bool:
        return state.src.startswith(">", state.bMarks[line] + state.tShift[line])

    if state.is_code_block(start) or not is_quoted(start):
        return False
    if not silent:
        state.line = start + 1
        while state.line < end and state.sCount[state.line] >= state.blkIndent and is_quoted(state.line):
            state.line += 1
        state.push("quote", "blockquote", 0).map = [start, state.line]
    return True


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
_PARSER.disable(["inline", "text_join", "reference"])
_PARSER.block.ruler.at("blockquote", _quote, {"alt": ["paragraph", "blockquote", "list"]})


@dataclass(eq=False)
class Block:
    """Lines `start` up to `end`. A list is not a block; each of its items is."""

    kind: str
    start: int
    end: int
    # A heading's words, a fence's opening marks, or an ordered item's number
    text: str = ""
    level: int = 0
    children: list["Block"] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


@dataclass(eq=False)
class Section:
    """`end` takes in its subsections, and `blocks` does not. Level 0 is the text before any heading."""

    heading: str
    level: int
    start: int
    end: int
    parent: "Section | None" = None
    is_title: bool = False
    blocks: list[Block] = field(default_factory=list)

    def lineage(self) -> Iterator["Section"]:
        """Itself and the sections around it, innermost first."""
        yield self
        yield from self.parent.lineage() if self.parent else ()


class Outline:
    """`structure` is parsed in place of `lines`, where a caller knows better what some of them are."""

    def __init__(self, lines: Sequence[str], structure: Sequence[str] | None = None) -> None:
        self.lines = lines
        self.blocks = _blocks(_PARSER.parse("\n".join(structure or lines) + "\n"))
        self.sections = _sections(self.blocks, len(lines))

    def text_of(self, block: Block) -> str:
        """A block's source; an item's without its marker and indent."""
        lines = self.lines[block.start : block.end]
        if block.kind == "item" and (marker := _ITEM_MARKER.match(lines[0])):
            width = len(marker[0].expandtabs(4))
            lines = [lines[0][marker.end() :], *(_outdent(line, width) for line in lines[1:])]
        return "\n".join(lines).strip()

    def closer(self) -> str | None:
        """The line that would end a fence or a raw HTML block that is still open where the text ends."""
        if not self.blocks:
            return None
        block, text = self.blocks[-1], self.text_of(self.blocks[-1])
        if block.kind == "code" and block.text:
            last = self.lines[block.end - 1]
            closed = re.fullmatch(rf" {{0,3}}{block.text}{block.text[0]}*+[ \t]*", last)
            return None if closed and block.end - block.start > 1 else block.text
        if block.kind == "html" and (opening := _RAW_HTML.match(text)):
            ending = f"</{opening[1]}>" if opening[1] else _RAW_HTML_ENDS.get(opening[0].lower(), ">")
            return None if ending.lower() in text.lower() else ending
        return None


def split_lines(text: str) -> list[str]:
    lines = LINE_END.split(text.removeprefix(BOM))
    return lines if lines[-1] else lines[:-1]


def lines_in(blocks: Sequence[Block], *kinds: str) -> Iterator[int]:
    """The numbers of the lines in blocks of these kinds, however deep in lists."""
    for block in blocks:
        yield from range(block.start, block.end) if block.kind in kinds else lines_in(block.children, *kinds)


def _outdent(line: str, width: int) -> str:
    text = line.lstrip(" \t")
    return line[: len(line) - len(text)].expandtabs(4)[width:] + text


def _blocks(tokens: Sequence[Token]) -> list[Block]:
    root = block = Block("root", 0, 0)
    parents = [root]
    for token in tokens:
        if token.type in _KINDS and token.map:
            block = Block(_KINDS[token.type], token.map[0], token.map[1])
            block.text = token.markup if token.type == "fence" else token.info
            block.level = int(token.tag[1]) if block.kind == "heading" else 0
            parents[-1].children.append(block)
            if block.kind == "item":
                parents.append(block)
        elif token.type == "list_item_close":
            parents.pop()
        elif token.type == "tr_open":
            block.rows.append([])
        elif token.type == "inline" and block.kind == "table":
            block.rows[-1].append(token.content)
        elif token.type == "inline" and block.kind == "heading":
            block.text = token.content
    return root.children


def _sections(blocks: Sequence[Block], length: int) -> list[Section]:
    sections = [Section("", 0, 0, length)]
    around: list[Section] = []
    has_title = False
    for block in blocks:
        if block.kind != "heading":
            sections[-1].blocks.append(block)
            continue
        while around and around[-1].level >= block.level:
            around.pop().end = block.start
        section = Section(block.text, block.level, block.start, length, around[-1] if around else None)
        section.is_title = block.level == 1 and not has_title
        has_title |= section.is_title
        around.append(section)
        sections.append(section)
    return sections
