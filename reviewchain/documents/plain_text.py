"""The lines of a text or markdown file, which is often a PDF that some program has converted."""

import re
from collections.abc import Iterator

from reviewchain.documents.lines import Line, Role, clean, row_of

_MARKUP = re.compile(r"!\[[^\[\]]*\]\([^()\s]*\)|<!--[^<>]*-->|\*\*|^ *(?:```.*|>+)", re.MULTILINE)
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
    pages = _LINK.sub(r"\1", _MARKUP.sub("", text)).rstrip().split("\f")
    return [
        list(_lines(page, number if len(pages) > 1 else None)) for number, page in enumerate(pages, start=1)
    ]


def _lines(text: str, page: int | None) -> Iterator[Line]:
    for written in text.strip().splitlines():
        line = clean(written)
        if heading := _HEADING.match(line):
            yield Line(heading[2].rstrip("# "), Role.HEADING, page, level=len(heading[1]))
        elif _RULE.fullmatch(line):
            continue
        elif line.startswith("|") or " | " in line:
            yield Line(row_of(line.removeprefix("|").removesuffix("|").split("|")).text, Role.ROW, page)
        else:
            yield Line(line, Role.WRAPPED, page)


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
