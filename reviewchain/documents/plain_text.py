"""The lines of a text or markdown file, which is often a PDF that some program has converted."""

import re
from collections.abc import Iterator
from itertools import groupby

from reviewchain.documents.grid import Cell, table_lines
from reviewchain.documents.lines import RAISED, Line, Role, clean

# A line's first ">" marks a quotation, except in ">50 homes".
_MARKUP = re.compile(
    r"!\[[^\[\]]*\]\([^()\s]*\)|<!--[^<>]*-->|\*\*|^ *(?:```.*|>+(?!=| ?£?\d))", re.MULTILINE
)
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
    pages = _LINK.sub(r"\1", _MARKUP.sub("", text)).rstrip("\f\n ").split("\f")
    return [
        list(_lines(page, number if len(pages) > 1 else None)) for number, page in enumerate(pages, start=1)
    ]


def _lines(text: str, page: int | None) -> Iterator[Line]:
    lines = map(clean, _with_pipes_for_tabs(text.strip("\n").splitlines()))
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


def _with_pipes_for_tabs(lines: list[str]) -> Iterator[str]:
    """A table that was pasted as text has the same number of tabs in each row."""
    for tabs, group in groupby(lines, key=lambda line: line.count("\t")):
        rows = list(group)
        # Tabs also indent, and follow a paragraph's number.
        is_table = tabs > 1 and len(rows) > 1 and all(map(str.strip, rows[0].split("\t")[1:]))
        for row in rows:
            yield "|" + row.replace("|", "¦").replace("\t", "|") + "|" if is_table else row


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
