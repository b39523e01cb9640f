"""What the parser's parts share: the patterns of loose JSON, and the values that JSON has no word for."""

import re
from dataclasses import dataclass
from typing import Any

MAX_DEPTH = 64
# Far more than a reply within its token budget can hold
MAX_ITEMS = 50_000
# How far to look ahead when deciding what a quote or a brace is. It keeps time linear.
LOOKAHEAD = 1000

SPACE = r"[\s\ufeff\u200b]"
COMMENT = r"(?://|\#)[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/|<!--(?:[^-]++|-(?!->))*+-->"
GAP = rf"(?:{SPACE}++|{COMMENT})*+"
QUOTES = "\"'`“”‘’„"
QUOTED_KEY = rf"""(?:"[^"\n]{{0,200}}+"|[{QUOTES}][^{QUOTES}\n]{{0,200}}+[{QUOTES}])"""
BARE_KEY = r"[^\W\d][\w-]{0,100}+"
ELLIPSIS = r"(?:\.{2,}+|…)"


class BareWord(str):
    """A value without quotes. It can be a fixed value or a boolean, but never free text."""


@dataclass(frozen=True)
class Omission:
    """Dots, a `<slot>` or a comment, where data should be."""


@dataclass(frozen=True)
class Repeated:
    """Every value of a key that one object gives more than once."""

    values: list[Any]


class Unreadable(Exception):
    """Text that is not JSON, even loosely. `position` is as far as it was read."""

    def __init__(self, fault: str, position: int) -> None:
        super().__init__(fault, position)
        self.fault = fault
        self.position = position
        self.path: tuple[str | int, ...] = ()


def unfinished(text: str) -> Unreadable:
    return Unreadable("the JSON is unfinished: it ends before its strings and brackets close", len(text))


def too_deep(position: int) -> Unreadable:
    return Unreadable(f"is nested more than {MAX_DEPTH} deep", position)


def too_many_items(position: int) -> Unreadable:
    return Unreadable(f"has more than {MAX_ITEMS:,} values", position)


def look_ahead(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    return pattern.match(text, position, position + LOOKAHEAD)


def object_of(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Unlike `dict`, keeps every value of a repeated key."""
    result = dict(members)
    if len(result) == len(members):
        return result
    grouped: dict[str, list[Any]] = {}
    for key, value in members:
        grouped.setdefault(key, []).append(value)
    return {key: Repeated(values) if len(values) > 1 else values[0] for key, values in grouped.items()}


def children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, Repeated):
        return value.values
    return value if isinstance(value, list) else []
