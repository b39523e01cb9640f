"""How a saved page's own styles make each element look."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color3 import RGBA, parse_color

from reviewchain.documents.appearance import BLACK, Look
from reviewchain.documents.lines import LAYOUT

# What a browser does before any of the page's own rules. Many sites raise <sup> by other means.
_BROWSER = """[hidden], dialog:not([open]) {display: none} s, strike, del {text-decoration: line-through}
sup {vertical-align: super !important}"""
_BY_CUSTOM = ", ".join(f".{name}" for name in LAYOUT["html_hiding_classes"].split()) + " {display: none}"
_ZERO = re.compile(r"0*\.?0+(?:[a-z]+|%)?")
_FAR_OFF = re.compile(r"-\d{3,}(?:px|pt|r?em)")
_ALIASES = {
    "background-color": "background",
    "text-decoration-line": "text-decoration",
    "list-style-type": "list-style",
}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}
_LIST_STYLE = re.compile("(lower|upper)-(alpha|latin|roman)")
_APART = ("block", "flex", "grid", "list-item", "table-row", "table-cell")


def looks_of(page: Any, saved_styles: Sequence[str]) -> dict[Any, Look]:
    """Each element's look. One that is not displayed is missing, with all that it holds."""
    lacks_styles = not saved_styles and bool(page.xpath("//link[contains(@rel, 'stylesheet')]"))
    own = [style.text or "" for style in page.iter("style") if style.get("media") != "print"]
    matcher = cssselect2.Matcher()
    names = {name for written in page.xpath("//@class | //@id") for name in written.split()}
    for rank, sheets in enumerate(([_BROWSER, _BY_CUSTOM * lacks_styles], [*saved_styles, *own])):
        for rule in _rules(tinycss2.parse_stylesheet("\n".join(sheets), skip_comments=True)):
            for written in _selectors(rule.prelude, names):
                with suppress(cssselect2.SelectorError):
                    for selector in cssselect2.compile_selector_list(written):
                        matcher.add_selector(selector, (rank, _declared(rule.content)))
    looks: dict[Any, Look] = {}
    for wrapper in cssselect2.ElementWrapper.from_html_root(page).iter_subtree():
        element = wrapper.etree_element
        outer = (
            Look(ink=None if lacks_styles else BLACK) if element is page else looks.get(element.getparent())
        )
        style = _style_of(wrapper, matcher) if outer else {}
        # Many sites hide the whole page until a script has run.
        if outer and (element.tag in ("html", "body") or not _is_hidden(style)):
            _write_into_markup(style, element)
            may_be_filled = lacks_styles and (element.tag == "th" or "class" in element.attrib)
            look = _look(style, replace(outer, paper=None) if may_be_filled else outer)
            looks[element] = replace(look, is_raised=True) if _is_lifted(style, element) else look
    return looks


def _is_lifted(style: dict[str, str], element: Any) -> bool:
    """Editors also write a note's mark as a <span> in another size, at the top of its line."""
    is_high = style.get("vertical-align") in ("top", "text-top") or style.get("top", "").startswith("-")
    return element.tag == "span" and is_high and "font-size" in style and "display" not in style


def _write_into_markup(style: dict[str, str], element: Any) -> None:
    """A style may letter a list, or make a <span> a block."""
    if element.tag == "ol" and (found := _LIST_STYLE.search(style.get("list-style", ""))):
        letter = "i" if found[2] == "roman" else "a"
        element.set("type", letter.upper() if found[1] == "upper" else letter)
    elif element.tag == "span" and style.get("display") in _APART:
        element.tag = "div"


def _rules(nodes: list[Any]) -> Iterator[Any]:
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif node.type == "at-rule" and tinycss2.serialize(node.prelude).strip() in ("screen", "all"):
            yield from _rules(tinycss2.parse_rule_list(node.content or []))


def _selectors(tokens: list[Any], names: set[str]) -> Iterator[list[Any]]:
    """Those whose classes and ids are in the page. A site has thousands more, and each is slow to try."""
    for is_comma, group in groupby(tokens, key=lambda token: token == ","):
        selector = list(group)
        needed = {token.value for token in selector if token.type == "hash"}
        needed |= {token.value for dot, token in pairwise(selector) if dot == "." and token.type == "ident"}
        if not is_comma and needed <= names:
            yield selector


def _declared(source: Any) -> list[Any]:
    return [each for each in tinycss2.parse_blocks_contents(source) if each.type == "declaration"]


def _style_of(wrapper: Any, matcher: Any) -> dict[str, str]:
    element = wrapper.etree_element
    matches = sorted((each[3] for each in matcher.match(wrapper) if not each[2]), key=lambda each: each[0])
    declared = [each for _, declarations in matches for each in declarations]
    declared += _declared(element.get("style")) if element.get("style") else []
    style = {name: element.get(written) for written, name in _ATTRIBUTES.items() if element.get(written)}
    for each in sorted(declared, key=lambda each: each.important):
        style[_ALIASES.get(each.lower_name, each.lower_name)] = tinycss2.serialize(each.value).strip().lower()
    return style


def _is_hidden(style: dict[str, str]) -> bool:
    is_clipped = style.get("overflow") == "hidden"
    sizes = ("opacity", "height", "max-height", "width") if is_clipped else ("opacity",)
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or any(_ZERO.fullmatch(style.get(name, "")) for name in sizes)
        or (is_clipped and style.get("width") == "1px")
        or any(_FAR_OFF.fullmatch(style.get(name, "")) for name in ("left", "top", "text-indent"))
    )


def _look(style: dict[str, str], outer: Look) -> Look:
    if not style:
        return outer
    ink, paper = outer.ink, outer.paper
    if style.get("background", "none") not in ("none", "transparent", "inherit"):
        paper = _colour(style["background"])
    if style.get("background-image", "none") != "none":
        paper = None
    if style.get("color", "inherit") != "inherit":
        ink = _colour(style["color"])
    is_blank = style.get("color") == "transparent"
    return Look(
        is_gone=outer.is_gone or is_blank or "line-through" in style.get("text-decoration", ""),
        is_raised=outer.is_raised or style.get("vertical-align") == "super",
        ink=ink,
        paper=paper,
        font=style.get("font-family", outer.font).partition(",")[0].strip("\"' "),
        is_tiny=bool(_ZERO.fullmatch(style["font-size"])) if "font-size" in style else outer.is_tiny,
    )


def _colour(written: str) -> int | None:
    """None for a picture, a gradient, a variable or a colour that lets another through."""
    found = parse_color(written)
    if not isinstance(found, RGBA) or found.alpha < 1:
        return None
    return int.from_bytes([round(min(max(part, 0), 1) * 255) for part in found[:3]])
