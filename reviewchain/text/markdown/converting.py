"""Cleaned prose as HTML and as plain text."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from reviewchain.text.markdown.escaping import showable

_MARKDOWN = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False}).enable("table")
_EMPHASIS = frozenset({"em_open", "em_close", "strong_open", "strong_close"})


def tokens_of(markdown: str) -> list[Token]:
    return _MARKDOWN.parse(markdown)


def parse(markdown: str) -> SyntaxTreeNode:
    """The tree of `markdown`, without its emphasis, which can nest deeply enough to overflow the stack."""
    tokens = tokens_of(markdown)
    for token in tokens:
        if token.children:
            token.children = [child for child in token.children if child.type not in _EMPHASIS]
            for child in token.children:
                child.children = None
    return SyntaxTreeNode(tokens)


def words_of(node: SyntaxTreeNode, *, with_addresses: bool = False) -> str:
    """The text that a reader sees in `node`, with a line for each paragraph or cell."""
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if not node.children:
        return node.content
    parts = [words_of(child, with_addresses=with_addresses) for child in node.children]
    if node.type == "link" and with_addresses and parts != [node.attrs["href"]]:
        parts.append(f" <{node.attrs['href']}>")
    return ("" if node.type in ("inline", "link") else "\n").join(parts)


def without_markup(markdown: str) -> str:
    return "\n".join(map(words_of, parse(markdown).children))


def to_html(markdown: str) -> str:
    page: str = _MARKDOWN.render(markdown)
    # A wide table scrolls by itself on a phone.
    return page.replace("<table>", '<div class="scrolls"><table>').replace("</table>", "</table></div>")


def to_text(markdown: str) -> str:
    return showable("\n\n".join(map(_block, parse(markdown).children)))


def _block(node: SyntaxTreeNode) -> str:
    if node.type in ("bullet_list", "ordered_list"):
        return "\n".join(_list_items(node))
    if node.type == "table":
        return _table(node)
    if node.type == "blockquote":
        return _hang("> ", "> ", "\n\n".join(map(_block, node.children)))
    text = words_of(node, with_addresses=True).rstrip()
    return f"{text}\n{'-' * len(text)}" if node.tag == "h2" else text


def _list_items(node: SyntaxTreeNode) -> Iterator[str]:
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        mark = f"{number}. " if node.type == "ordered_list" else "- "
        yield _hang(mark, " " * len(mark), "\n".join(map(_block, item.children)))


def _hang(first: str, rest: str, text: str) -> str:
    return first + text.replace("\n", f"\n{rest}")


def _table(node: SyntaxTreeNode) -> str:
    rows = [[_block(cell) for cell in row.children] for part in node.children for row in part.children]
    widths = [min(max(map(len, column)), 30) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
