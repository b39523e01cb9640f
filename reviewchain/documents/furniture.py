"""Taking out running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import takewhile

from reviewchain.documents.lines import Line, Role

# Word writes a page's header and its footer before the body, so one edge may hold both.
_EDGE_LINES = 6
_LONGEST = 200
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
_PAGE_LABEL = re.compile(r"page \d+( of \d+)?|\d+ \| p ?a ?g ?e|[-–] \d+ [-–]", re.IGNORECASE)
# Fewer characters than these between two bare numbers make them a table's cells, not page numbers.
_SHORTEST_PAGE = 200


def without_furniture(pages: Sequence[list[Line]]) -> list[Line]:
    """A line goes if it stands at the edge of several pages, unchanged but for a number that counts them."""
    if len(pages) == 1 and not any(line.page for line in pages[0]):
        return _without_page_numbers(pages[0])
    seen: dict[Hashable, set[int]] = defaultdict(set)
    for number, lines in enumerate(pages):
        for line in lines[:_EDGE_LINES] + lines[_EDGE_LINES:][-_EDGE_LINES:]:
            for form in _forms(line.text, number):
                seen[form].add(number)
    running = {form for form, numbers in seen.items() if _runs(sorted(numbers), len(pages))}
    return [line for number, lines in enumerate(pages) for line in _body(lines, number, running)]


def _forms(text: str, page: int) -> list[Hashable]:
    """The line itself, and the line with each of its numbers measured from the page's own."""
    if len(text) > _LONGEST:
        return []
    numbers = list(_NUMBER.finditer(text))
    ends = numbers[:1] + numbers[1:][-2:]
    return [text, *((text[: each.start()], int(each[0]) - page, text[each.end() :]) for each in ends)]


def _runs(pages: list[int], count: int) -> bool:
    # A chapter's header may be on every other page, and on only a few.
    close_together = any(third - first <= 4 for first, third in zip(pages, pages[2:], strict=False))
    return close_together or len(pages) >= max(2, count * 0.6)


def _body(lines: list[Line], page: int, running: set[Hashable]) -> list[Line]:
    def is_furniture(line: Line) -> bool:
        if len(lines) <= _EDGE_LINES and line.text.endswith("."):
            # The same sentence on page after nearly empty page is the text itself.
            return False
        return bool(_PAGE_LABEL.fullmatch(line.text)) or not running.isdisjoint(_forms(line.text, page))

    rest = lines[len(list(takewhile(is_furniture, lines[:_EDGE_LINES]))) :]
    return rest[: len(rest) - len(list(takewhile(is_furniture, reversed(rest[-_EDGE_LINES:]))))]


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
