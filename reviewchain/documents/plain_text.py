"""The lines of a text or markdown file, which is often a PDF that some program has converted."""

import re
from collections.abc import Iterator
from itertools import groupby

from reviewchain.documents.grid import Cell, table_lines
from reviewchain.documents.lines import RAISED, Line, Role, clean

_MARKUP = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)|<!--[^<>]*-->|\*\*|^ *(?:```.*|>+)", re.MULTILINE)
_STRUCK = re.compile(r"(?<!~)~~(?![~\s])(?:[^~\n]|\n(?!\n))+~~|<(del|s|strike)>[^<]*</\1>")
_RAISED = re.compile(r"<sup>([^<]*)</sup>|\[\^(\d+)\]")
_PIPE = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_RULE = re.compile(r"[|:+ ]*[-=_*][-=_*|:+ ]{2,}")
# Some converters start every paragraph with its kind and its heading: "Text: Access The road is…"
_LABELLED = re.compile(r"^(Text|Table|List|Title|Header|Footer|Image): ", re.MULTILINE)
_NOT_BODY = ("Header", "Footer", "Image")


def read_plain_text(text: str) -> list[list[Line]]:
    """Its pages, if form feeds divide it; else one list, whose lines have no page."""
    if _LABELLED.match(text.lstrip()) and len(_LABELLED.findall(text)) > 2:
        return [list(_labelled_lines(text.lstrip()))]
    text = _RAISED.sub(lambda mark: (mark[1] or mark[2] or "").translate(RAISED), _STRUCK.sub("", text))
    pages = _LINK.sub(r"\1", _MARKUP.sub("", text)).rstrip().split("\f")
    return [
        list(_lines(page, number if len(pages) > 1 else None)) for number, page in enumerate(pages, start=1)
    ]


def _lines(text: str, page: int | None) -> Iterator[Line]:
    lines = map(clean, text.strip().splitlines())
    for has_pipes, group in groupby(lines, key=lambda line: "|" in line and not _HEADING.match(line)):
        written = list(group)
        if has_pipes and (len(written) > 1 or written[0].startswith("|")):
            yield from table_lines([_cells(row) for row in written if not _RULE.fullmatch(row)], page=page)
            continue
        for line in written:
            if heading := _HEADING.match(line):
                yield Line(heading[2].rstrip("# "), Role.HEADING, page, level=len(heading[1]))
            elif not _RULE.fullmatch(line):
                yield Line(line, Role.PARAGRAPH if has_pipes else Role.WRAPPED, page)


def _cells(row: str) -> list[Cell]:
    texts = _PIPE.split(row.removeprefix("|").removesuffix("|"))
    return [Cell(re.sub(r"<br ?/?>", " ", text).replace("\\|", "|")) for text in texts]


def _labelled_lines(text: str) -> Iterator[Line]:
    heading = ""
    _, *parts = _LABELLED.split(text)
    for label, written in zip(parts[::2], parts[1::2], strict=True):
        line = clean(written)
        half = line[: len(line) // 2]
        if label in _NOT_BODY:
            continue
        if line == f"{half} {half}":
            # A heading stands under itself, and so is written twice.
            heading = half
            yield Line(heading, Role.HEADING, level=1)
        elif "\n" in written.strip():
            yield from _lines(written.strip().removeprefix(f"{heading} "), None)
        else:
            yield Line(line.removeprefix(f"{heading} "), Role.PARAGRAPH)
