"""A field of a review as HTML, in which each statement can be chosen and each doubt is marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from reviewchain.text.markdown.converting import to_html
from reviewchain.text.markdown.escaping import showable
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.workspace.statements import Statement

# Characters for private use stand for the edges of spans while the markdown is converted.
_FIRST_EDGE = 0xF0000
_EDGE = re.compile("[\U000f0000-\U000ffffd]")
_PIECE = re.compile(f"(<[^>]*>|{_EDGE.pattern})")
# An edge must not come between a line's start and its mark, or between a mark and what it follows.
_OPENING_MARKS = re.compile(r"(?:[-+>#]+ |\d{1,3}[.)] |[*_|\s])*")
_CLOSING_MARKS = "*_| \n"


def marked(
    text: str,
    statements: Sequence[Statement],
    state_of: Callable[[Statement], str],
    *,
    is_prose: bool,
    offset: int = 0,
) -> Markup:
    """`text` is the field's value from `offset` on. `state_of` gives a statement's CSS classes."""
    text = _EDGE.sub("\ufffd", text)
    runs = [run for each in statements for run in _runs(text, each, offset, is_prose)]
    pieces, position = [], 0
    for number, (_, start, end, _) in enumerate(runs, 1):
        pieces += [text[position:start], chr(_FIRST_EDGE + number), text[start:end], chr(_FIRST_EDGE)]
        position = end
    edged = "".join([*pieces, text[position:]])
    page = to_html(ProseCleaner([], keep_headings=True).clean(edged)) if is_prose else escape(showable(edged))

    html, number, seen = [], 0, set()
    for piece in filter(None, _PIECE.split(page)):
        if _EDGE.fullmatch(piece):
            number = ord(piece) - _FIRST_EDGE
        elif piece[0] == "<" or not number or piece == "\n":
            html.append(_EDGE.sub("", piece))
        else:
            statement, _, _, mark = runs[number - 1]
            # Emphasis and table cells cut a statement into several elements. The first takes the focus.
            focus = "" if statement.id in seen else ' tabindex="0" role="button"'
            seen.add(statement.id)
            words = f'<mark class="{mark}">{piece}</mark>' if mark else piece
            attributes = f'class="statement {state_of(statement)}" data-statement="{escape(statement.id)}"'
            html.append(f"<span {attributes}{focus}>{words}</span>")
    return Markup("".join(html))


def _runs(
    text: str, statement: Statement, offset: int, is_prose: bool
) -> Iterator[tuple[Statement, int, int, str]]:
    """The statement's parts, each with the class of its mark, if it has one."""
    first, last = statement.start - offset, statement.end - offset
    if first < 0 or last > len(text):
        return
    if is_prose:
        last = len(text[:last].rstrip(_CLOSING_MARKS))
        first = min(last, (opening.end() if (opening := _OPENING_MARKS.match(text, first)) else first))
    marks = [
        (each.span[0] - offset, each.span[1] - offset, "accepted" if each.finding.accepted else "doubted")
        for each in sorted(statement.doubts, key=lambda each: each.finding.accepted)
        if each.span
    ]
    edges = sorted({first, last, *(edge for mark in marks for edge in mark[:2] if first < edge < last)})
    for start, end in pairwise(edges):
        yield statement, start, end, next((name for a, b, name in marks if a <= start < b), "")
