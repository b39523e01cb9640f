"""Parses JSON, and the loose spellings of it that have one meaning. It never closes or skips anything."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from reviewchain.worker.replies.omissions import comment_elides
from reviewchain.worker.replies.refusals import excerpt
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.strings import Place, StringReader
from reviewchain.worker.replies.syntax import (
    BARE_KEY,
    COMMENT,
    ELLIPSIS,
    MAX_DEPTH,
    MAX_ITEMS,
    QUOTES,
    SPACE,
    BareWord,
    Omission,
    Unreadable,
    children,
    object_of,
    too_deep,
    too_many_items,
    unfinished,
)

_STRICT = json.JSONDecoder(object_pairs_hook=object_of)
_SPACE = re.compile(f"{SPACE}*+")
_COMMENT = re.compile(COMMENT)
_BARE_KEY = re.compile(BARE_KEY)
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][0-9]{0,300})(\.[0-9]+)?|(\.[0-9]+))([eE][-+]?[0-9]+)?(?![\w.])")
_WORDS = re.compile(r"[^\W\d]\w*+(?:[ &|/-]{1,3}\w++)*+")
_OMISSION = re.compile(rf"{ELLIPSIS}[^,\]}}\n\"]*+|<[^<>\n]{{1,200}}+>")
_JSON_CONSTANTS = {"true": True, "false": False, "null": None}
_CONSTANTS = _JSON_CONSTANTS | {"none": None, "undefined": None}
_FENCE = re.compile(r"\A```\w*+|```\Z")
# Not "[1] Smith" or "{tbc}", which are text.
_ENCODED = re.compile(
    rf"\s*+(?:```\w*+\s*+)?(?:[\[{{]\s*+(?:[{QUOTES}{{\[\]}}]|//|/\*|\Z)"
    rf"|\[\s*+[-\d.]++\s*+(?:,|\]\s*+\Z)|\[[^\]]*+\Z|\{{\s*+{BARE_KEY}\s*+:)"
)


@dataclass(frozen=True)
class Parsed:
    value: Any
    end: int
    repairs: set[Repair]


def parse(text: str, start: int, known_keys: Container[str]) -> Parsed:
    """The value that begins at `start`. `known_keys` are the contract's, folded. Raises Unreadable."""
    try:
        value, end = _STRICT.raw_decode(text, start)
    except (ValueError, RecursionError):
        return _LooseParser(text, start, known_keys).parse()
    level, items = [value], 0
    for _ in range(MAX_DEPTH + 1):
        level = [child for item in level for child in children(item)]
        if (items := items + len(level)) > MAX_ITEMS:
            raise too_many_items(end)
        if not level:
            return Parsed(value, end, set())
    raise too_deep(end)


def is_encoded(value: Any) -> bool:
    """Whether a value is a string that begins as a JSON list or object does."""
    return isinstance(value, str) and bool(_ENCODED.match(value))


def parse_encoded(string: str, known_keys: Container[str]) -> Parsed:
    """The list or object that fills a string. Raises Unreadable."""
    text = _FENCE.sub("", string.strip()).strip()
    parsed = parse(text, 0, known_keys)
    if parsed.end < len(text):
        raise Unreadable("has text after the JSON inside its string", parsed.end)
    return Parsed(parsed.value, parsed.end, parsed.repairs | {Repair.ENCODED_JSON})


class _LooseParser:
    def __init__(self, text: str, start: int, known_keys: Container[str]) -> None:
        self._text = text
        self._at = start
        self._items = 0
        self._path: list[str | int] = []
        self._repairs: set[Repair] = set()
        self._strings = StringReader(text, known_keys, self._repairs)

    def parse(self) -> Parsed:
        try:
            return Parsed(self._value(None), self._at, self._repairs)
        except Unreadable as error:
            error.path = tuple(self._path)
            raise

    def _value(self, place: Place | None) -> Any:
        first = self._peek()
        if first in "{[":
            if len(self._path) >= MAX_DEPTH:
                raise too_deep(self._at)
            self._at += 1
            return self._object() if first == "{" else self._list()
        if first in QUOTES:
            string, self._at = self._strings.read(self._at, place)
            return string
        if self._take(_OMISSION):
            return Omission()
        if number := self._take(_NUMBER):
            if first == "+" or number[2]:
                self._repairs.add(Repair.DIALECT)
            return float(number[0]) if any(number.groups()) else int(number[0])
        if words := self._take(_WORDS):
            if words[0] not in _JSON_CONSTANTS:
                self._repairs.add(Repair.DIALECT)
            return _CONSTANTS.get(words[0].lower(), BareWord(words[0]))
        raise self._expected("a value")

    def _object(self) -> dict[str, Any]:
        members: list[tuple[str, Any]] = []
        comments = self._gap()
        while self._peek() != "}":
            members.append(("...", Omission()) if self._take(_OMISSION) else self._member(comments))
            self._separator("}", members[-1][1], comments)
        self._at += 1
        if any(comment_elides(comment, in_list=False) for comment in comments):
            members.append(("...", Omission()))
        return object_of(members)

    def _member(self, comments: list[str]) -> tuple[str, Any]:
        if bare := self._take(_BARE_KEY):
            self._repairs.add(Repair.DIALECT)
            key = bare[0]
        elif self._peek() in QUOTES:
            key, self._at = self._strings.read(self._at, None)
        else:
            raise self._expected("a key")
        comments += self._gap()
        if self._peek() != ":":
            raise self._expected("a colon after the key")
        self._at += 1
        comments += self._gap()
        place = Place("}", is_outermost=not self._path, has_bare_keys=bool(bare))
        return key, self._child(key, place)

    def _list(self) -> list[Any]:
        items: list[Any] = []
        place = Place("]", is_outermost=not self._path)
        comments = self._gap()
        while self._peek() != "]":
            items.append(self._child(len(items), place))
            self._separator("]", items[-1], comments)
        self._at += 1
        if any(comment_elides(comment, in_list=True, alone=not items) for comment in comments):
            items.append(Omission())
        return items

    def _child(self, step: str | int, place: Place) -> Any:
        self._items += 1
        if self._items > MAX_ITEMS:
            raise too_many_items(self._at)
        self._path.append(step)
        value = self._value(place)
        self._path.pop()
        return value

    def _separator(self, closer: str, previous: Any, comments: list[str]) -> None:
        """Moves to the next item or to the closing bracket."""
        start = self._at
        comments += self._gap()
        if self._peek() == ",":
            self._at += 1
            comments += self._gap()
            if self._peek() == closer:
                self._repairs.add(Repair.TRAILING_COMMA)
        elif self._peek() != closer:
            if self._peek() in "]}" or (closer == "]" and self._may_be_one_item(previous, start)):
                raise self._expected(f"a comma or {closer}")
            self._repairs.add(Repair.MISSING_COMMA)

    def _may_be_one_item(self, previous: Any, gap_start: int) -> bool:
        """`1 200` may be one number, and Python joins `"half a " "sentence"`."""
        if type(previous) is str:
            return previous.endswith(" ") or self._text.startswith(" ", self._at + 1)
        return not isinstance(previous, dict | list) and "\n" not in self._text[gap_start : self._at]

    def _gap(self) -> list[str]:
        comments = []
        self._take(_SPACE)
        while comment := self._take(_COMMENT):
            self._repairs.add(Repair.COMMENT)
            comments.append(comment[0])
            self._take(_SPACE)
        if self._text.startswith(("/*", "<!--"), self._at):
            raise unfinished(self._text)
        return comments

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _peek(self) -> str:
        if self._at >= len(self._text):
            raise unfinished(self._text)
        return self._text[self._at]

    def _expected(self, what: str) -> Unreadable:
        found = excerpt(self._text[self._at : self._at + 12])
        return Unreadable(f"is not valid JSON: expected {what} at «{found}»", self._at)
