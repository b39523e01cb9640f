"""Making one table of a table that runs over pages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from reviewchain.documents.lines import Line, Role
from reviewchain.documents.numbering import CAPTION

_CONTINUED = re.compile(r"(?:^|[(\[]|^table .*)cont(?:inued|['’]?d)?\b[^|]{0,30}$", re.IGNORECASE)
_ROWS = (Role.HEADER, Role.ROW)
_DIGIT = re.compile(r"\d")


def with_tables_joined(lines: Sequence[Line]) -> list[Line]:
    """A repeated header or caption goes, and a page's first row is no header if it goes on with a table."""
    joined: list[Line] = []
    header = caption = None
    # The last row, and where it is, while nothing but a repeated caption or a band has followed it
    row: Line | None = None
    after_row = 0
    for line in lines:
        is_row = line.role in _ROWS and line.text.startswith("|")
        if is_row and row and line.page != row.page and _goes_on(line, header, row):
            # A band across the table, such as "Shops", was taken for a caption at the top of the page.
            bands = [each for each in joined[after_row:] if not _is_repeat(each, caption)]
            joined[after_row:] = [replace(each, text=f"| {each.text} |", role=Role.ROW) for each in bands]
            if line.text == header:
                row, after_row = replace(row, page=line.page), len(joined)
                continue
            line = replace(line, role=Role.ROW)
        elif is_row and line.role is Role.HEADER:
            header = line.text
            caption = next((each.text for each in reversed(joined) if each.text), None)
        joined.append(line)
        is_band = line.role is Role.CAPTION and not CAPTION.match(line.text)
        if is_row:
            row, after_row = line, len(joined)
        elif row and not (is_band or _is_repeat(line, caption)):
            row = None
    return _with_captions_above(joined)


def _with_captions_above(lines: list[Line]) -> list[Line]:
    """A caption beneath its table would otherwise be sent without it, or with the next one."""
    blocks = [list(block) for _, block in groupby(lines, key=lambda line: line.role in _ROWS)]
    tables = [at for at, block in enumerate(blocks) if block[0].role in _ROWS]
    for at in tables:
        before = [line for line in blocks[at - 1][-3:] if line.text] if at else []
        after = [line for line in blocks[at + 1][:3] if line.text] if blocks[at + 1 :] else []
        has_caption = any(CAPTION.match(line.text) for line in before[-2:])
        if has_caption or not after or not CAPTION.match(after[0].text):
            continue
        # Between two tables, it belongs to the upper only if the lower has its own beneath it.
        beneath_next = [line for block in blocks[at + 3 : at + 4] for line in block[:2]]
        is_between = len(after) == 1 and at + 2 in tables
        is_wrapped = len(after) > 1 and after[1].text[0].islower()
        if not is_wrapped and (not is_between or any(CAPTION.match(line.text) for line in beneath_next)):
            blocks[at + 1].remove(after[0])
            blocks[at].insert(0, replace(after[0], role=Role.CAPTION, page=blocks[at][0].page))
    return [line for block in blocks for line in block]


def _is_repeat(line: Line, caption: str | None) -> bool:
    return line.text in ("", caption) or bool(_CONTINUED.search(line.text))


def _goes_on(first: Line, header: str | None, row: Line) -> bool:
    """Words alone, after a row of figures, are the header of a new table."""
    # The foot of the page may have cut a row in two.
    is_rest = first.text.lstrip("| ")[:1].islower()
    is_like_a_row = is_rest or bool(_DIGIT.search(first.text)) or not _DIGIT.search(row.text)
    return first.text == header or (first.text.count("|") == row.text.count("|") and is_like_a_row)
