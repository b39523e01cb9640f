"""Taking out running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain

from reviewchain.documents.lines import Line, Role
from reviewchain.documents.numbering import CAPTION, POLICY

# Word writes a page's header and its footer before the body, so one edge may hold both.
_EDGE_LINES = 6
_LONGEST = 200
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_PROSE = re.compile(r"(?: [a-z]+,?){4}|^[a-z]+ [a-z]| [a-z]+\.$")
_PAGE_LABEL = re.compile(r"page \d+( of \d+)?|\d+ \| p ?a ?g ?e|[-–] \d+ [-–]", re.IGNORECASE)
# Fewer characters than these between two bare numbers make them a table's cells, not page numbers.
_SHORTEST_PAGE = 200
_TABLE = (Role.CAPTION, Role.HEADER, Role.ROW)
# With the blank line that ends it
_TITLE_BLOCK_LINES = 4

# One line, or all those of a table
_Block = list[Line]


def without_furniture(pages: Sequence[list[Line]]) -> list[Line]:
    """A line goes if it stands at the edge of several pages, unchanged but for a number that counts them."""
    if len(pages) == 1 and not any(line.page for line in pages[0]):
        return _without_page_numbers(pages[0])
    blocks = [_blocks(lines) for lines in pages]
    edges = [
        (_forms(each, page, "top"), _forms(each[::-1], page, "foot")) for page, each in enumerate(blocks)
    ]
    seen: dict[Hashable, list[int]] = defaultdict(list)
    for page, (top, foot) in enumerate(edges):
        for form in chain(*top, *foot):
            seen[form].append(page)
    running = {form for form, found in seen.items() if len(found) > 1 and _runs(found, len(pages))}
    body: list[Line] = []
    for each, (top, foot) in zip(blocks, edges, strict=True):
        body += chain(*each[_depth(each, top, running) : len(each) - _depth(each[::-1], foot, running)])
    return body


def _blocks(lines: list[Line]) -> list[_Block]:
    """A table stays or goes as a whole, or a header that repeats on each page would be lost from it."""
    blocks: list[_Block] = []
    in_table = False
    for line in lines:
        if in_table and (not line.text or line.role is Role.ROW or blocks[-1][-1].role is Role.CAPTION):
            blocks[-1].append(line)
        else:
            blocks.append([line])
        in_table = line.role in _TABLE
    return blocks


def _text(block: _Block) -> str:
    return block[0].text if len(block) == 1 else " ".join(line.text for line in block)


def _forms(blocks: list[_Block], page: int, edge: str) -> list[list[Hashable]]:
    """For each line at the edge: itself, and itself with a number measured from the page's own."""
    forms: list[list[Hashable]] = []
    for depth, block in enumerate(blocks[:_EDGE_LINES]):
        text = _text(block)
        if block[0].role in _TABLE and not _may_be_title_block(block, blocks):
            forms.append([])
        elif _PROSE.search(text) or len(text) > _LONGEST:
            # A header stands in the same place on every page, and a repeated sentence does not.
            forms.append([(edge, depth, _PAGE_LABEL.sub("", text))])
        else:
            # Policies T1, T2 and T3 may each open a page.
            numbers = [] if POLICY.match(text) or CAPTION.match(text) else list(_NUMBER.finditer(text))
            counted = [
                (text[: n.start()], int(n[0]) - page, text[n.end() :]) for n in numbers[:1] + numbers[1:][-2:]
            ]
            forms.append([text, *counted])
    return forms


def _may_be_title_block(table: _Block, page: list[_Block]) -> bool:
    """A running header may be set as a small table. It is then the lesser part of its page."""
    return len(table) <= _TITLE_BLOCK_LINES and 2 * len(_text(table)) < sum(len(_text(each)) for each in page)


def _runs(pages: list[int], count: int) -> bool:
    pages = sorted(set(pages))
    # A chapter's header may be on every other page, and on only a few.
    close_together = any(third - first <= 4 for first, third in zip(pages, pages[2:], strict=False))
    return close_together or len(pages) >= max(2, count * 0.6)


def _depth(blocks: list[_Block], forms: list[list[Hashable]], running: set[Hashable]) -> int:
    """How many lines at this edge are a running header or footer."""
    depth = 0
    while depth < len(forms) and (
        _PAGE_LABEL.fullmatch(_text(blocks[depth])) or running.intersection(forms[depth])
    ):
        # A table's caption may be repeated above it on each page.
        is_above_table = depth + 1 < len(blocks) and blocks[depth + 1][0].role in _TABLE
        if is_above_table and CAPTION.match(_text(blocks[depth])):
            break
        depth += 1
    prose = [index for index, block in enumerate(blocks[:depth]) if _PROSE.search(_text(block))]
    # A footer may hold one sentence. More, or a page of nothing else, is the text itself, repeated.
    is_short = sum(map(len, blocks)) <= _EDGE_LINES
    return prose[0] if prose and (len(prose) > 1 or is_short) else depth


def _without_page_numbers(lines: list[Line]) -> list[Line]:
    """In text that has lost its pages: bare numbers that count up, with a page of text between them."""
    runs: dict[int, list[tuple[int, int]]] = {}
    position = 0
    for index, line in enumerate(lines):
        position += len(line.text)
        if line.role is not Role.ROW and _NUMBER.fullmatch(line.text):
            number = int(line.text)
            before = runs.get(number - 1)
            if before and position - before[-1][1] >= _SHORTEST_PAGE:
                runs[number] = runs.pop(number - 1)
                runs[number].append((index, position))
            else:
                runs.setdefault(number, [(index, position)])
    numbers = {index for run in runs.values() if len(run) >= 3 for index, _ in run}
    return [
        line
        for index, line in enumerate(lines)
        if index not in numbers and not _PAGE_LABEL.fullmatch(line.text)
    ]
