"""An .xlsx file as Excel shows it. anydoc formats its numbers, and omits hidden sheets, rows and columns."""

from dataclasses import replace
from typing import Any

from reviewchain.documents.appearance import BLACK, WHITE, Look, colour
from reviewchain.documents.office.structure import Package, read_office
from reviewchain.documents.pages import Reading

_THEME = {"0": WHITE, "1": BLACK}
_INDEXED = {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE}


def read_spreadsheet(data: bytes) -> Reading:
    package = Package(data)
    looks = [look for styles in package.parts("xl/styles.") for look in _looks(styles)]
    strings = [string for part in package.parts("xl/sharedStrings") for string in part.iterfind("{*}si")]
    for sheet in package.parts("xl/worksheets/"):
        # A table's style or a conditional format may fill a cell that has no fill of its own.
        may_be_filled = any(
            sheet.find(f"{{*}}{x}") is not None for x in ("tableParts", "conditionalFormatting")
        )
        for cell in sheet.iter("{*}c"):
            look = looks[index] if (index := int(cell.get("s", 0))) < len(looks) else Look()
            if may_be_filled and look.paper == WHITE:
                look = replace(look, paper=None)
            is_shared = cell.get("t") == "s" and cell.findtext("{*}v")
            _show(cell, strings[int(cell.findtext("{*}v"))] if is_shared else cell.find("{*}is"), look)
    return read_office(bytes(package), "xlsx")


def _show(cell: Any, string: Any, look: Look) -> None:
    """Text in several fonts is written into the cell itself, since other cells may share its string."""
    runs = [] if string is None else string.findall("{*}r")
    if look.is_seen and not runs:
        return
    text = "".join(
        (look if (font := run.find("{*}rPr")) is None else _look(font, look.paper)).shown(
            run.findtext("{*}t", "")
        )
        for run in runs
    )
    cell[:] = [cell.makeelement(f"{cell.tag[:-1]}v")]
    cell[0].text = text
    cell.set("t", "str")


def _looks(styles: Any) -> list[Look]:
    fonts, fills = styles.findall("{*}fonts/{*}font"), styles.findall("{*}fills/{*}fill")
    looks = []
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        font, fill = int(style.get("fontId", 0)), int(style.get("fillId", 0))
        paper = _paper(fills[fill]) if fill < len(fills) else WHITE
        looks.append(_look(fonts[font], paper) if font < len(fonts) else Look())
    return looks


def _paper(fill: Any) -> int | None:
    pattern = fill.find("{*}patternFill")
    if pattern is None:
        return None
    return WHITE if pattern.get("patternType", "none") == "none" else _colour(pattern.find("{*}fgColor"))


def _look(font: Any, paper: int | None) -> Look:
    values = {each.tag.partition("}")[2]: each.get("val", "1") for each in font}
    return Look(
        is_gone=values.get("strike") in ("1", "true"),
        is_raised=values.get("vertAlign") == "superscript",
        ink=_colour(font.find("{*}color")),
        paper=paper,
        font=values.get("name") or values.get("rFont", ""),
    )


def _colour(element: Any) -> int | None:
    if element is None:
        return BLACK
    if float(element.get("tint", 0)):
        return None
    return _THEME.get(element.get("theme"), _INDEXED.get(element.get("indexed"), colour(element.get("rgb"))))
