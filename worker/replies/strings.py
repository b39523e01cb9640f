"""Where a string ends, when it may hold unescaped quotes.

A quote ends the string only if JSON carries on after it and no quotation inside the string is still open.
Every other quote must make sense as text: half of a pair, an inch mark or an apostrophe. A lost closing
quote therefore cannot join two values, and an inner quote cannot split one.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

from reviewchain.worker.replies.escapes import decode
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.spelling import fold
from reviewchain.worker.replies.syntax import (
    BARE_KEY,
    COMMENT,
    ELLIPSIS,
    GAP,
    QUOTED_KEY,
    QUOTES,
    Unreadable,
    look_ahead,
    unfinished,
)

MAX_INNER_QUOTES = 5000

# Opening mark -> the marks that can close it
_MARKS = {'"': '"', "'": "'", "`": "`"} | dict.fromkeys("“”„", '“”"') | dict.fromkeys("‘’", "‘’'")
_NEXT_MARK = {opening: re.compile(rf"\\.|[{marks}]", re.DOTALL) for opening, marks in _MARKS.items()}
_TRIPLE_QUOTED = re.compile(r"""("{3}|'{3})((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)

_SEPARATOR = re.compile(rf"{GAP}(?P<comma>,?){GAP}")
_COMMENT = re.compile(COMMENT)
_VALUE = rf"\s*+(?:[{QUOTES}\[{{\d-]|(?i:true|false|null|none|undefined)\b)"
_KEY = re.compile(rf"(?:{QUOTED_KEY}|(?P<bare>{BARE_KEY})){GAP}:(?P<value>{_VALUE})?")
_ITEM = re.compile(rf"[{QUOTES}{{\[]|(?:-?\d[\d.]*+|true|false|null|True|False|None){GAP}[,\]]")
_OMISSION = re.compile(rf"(?:{ELLIPSIS}|<[\w ]++>)[^\"\n]{{0,80}}?(?:[,\]}}]|\n)")
_AFTER_BRACKET = re.compile(rf"{GAP}(?:[,\]}}{{\[]|(?:{QUOTED_KEY}|{BARE_KEY}){GAP}:|{ELLIPSIS}|\Z)")
_MEMBER = re.compile(rf"[{QUOTES}]([\w -]{{1,60}}+)[{QUOTES}]\s*+:{_VALUE}")
_INCHES = re.compile(r"(?:(?<![^\W\dx])|(?<=\\[nt]))[\d½¼¾]++\Z")
_SENTENCE_GOES_ON = re.compile(r", ?[a-z0-9]")
_LINE_OF_ITS_OWN = re.compile(r"[,\[{]\s*\n\s*\Z|\n[ \t]+\Z")

_UNCLEAR = 'has a quote that may or may not end the string; close each string, and write inner quotes as \\"'


@dataclass(frozen=True)
class Place:
    """Where a string stands, which decides what may follow it."""

    closer: str
    is_outermost: bool = False
    has_bare_keys: bool = False


class StringReader:
    def __init__(self, text: str, known_keys: Container[str], repairs: set[Repair]) -> None:
        self._text = text
        self._known_keys = known_keys
        self._repairs = repairs
        self._inner_quotes = 0
        # Where the last value ended, if its closing quote could also be an inch mark
        self._doubtful_end: int | None = None

    def read(self, start: int, place: Place | None) -> tuple[str, int]:
        """The string at `start`, and the position after it. With no place, the first mark ends it."""
        if triple := _TRIPLE_QUOTED.match(self._text, start):
            self._repairs.add(Repair.DIALECT)
            return decode(triple[2], triple.end(), self._repairs), triple.end()
        if self._text[start] != '"':
            self._repairs.add(Repair.DIALECT)
        end = self._find_end(start, place)
        if place:
            self._doubtful_end = end if self._could_be_inches(end) else None
        return decode(self._text[start + 1 : end], end, self._repairs), end + 1

    def _find_end(self, start: int, place: Place | None) -> int:
        open_quotations = 0
        last_inner = -2
        for mark in _NEXT_MARK[self._text[start]].finditer(self._text, start + 1):
            at = mark.start()
            if mark[0][0] == "\\":
                continue
            if place is None or (not open_quotations and self._json_follows(at, place)):
                return at
            if at + 1 == len(self._text):
                break
            self._inner_quotes += 1
            if self._inner_quotes > MAX_INNER_QUOTES or at == last_inner + 1 or self._is_structure(start, at):
                raise Unreadable(_UNCLEAR, at)
            last_inner = at
            open_quotations += self._nesting_change(start, at, place, open_quotations)
            self._repairs.add(Repair.INNER_QUOTE)
        raise unfinished(self._text)

    def _json_follows(self, at: int, place: Place) -> bool:
        text = self._text
        separator = look_ahead(_SEPARATOR, text, at + 1)
        if separator is None or self._comment_may_be_text(at, separator[0]):
            return False
        after = separator.end()
        if after == len(text) or (separator[0] and look_ahead(_OMISSION, text, after)):
            return True
        if text[after] == place.closer:
            return place.is_outermost or bool(look_ahead(_AFTER_BRACKET, text, after + 1))
        if place.closer == "]":
            if separator["comma"] or "\n" in separator[0]:
                return bool(look_ahead(_ITEM, text, after))
            return bool(separator[0]) and text[after] in QUOTES
        key = look_ahead(_KEY, text, after)
        if key and key["bare"]:
            is_set_apart = bool(separator["comma"]) or "\n" in separator[0]
            is_field = bool(key["value"]) and fold(key["bare"]) in self._known_keys
            return is_set_apart and (place.has_bare_keys or is_field)
        if key and "\n" not in separator[0] and self._could_be_inches(at):
            return fold(key[0].partition(":")[0].strip(f"{QUOTES} ")) in self._known_keys
        return bool(key)

    def _could_be_inches(self, at: int) -> bool:
        return bool(_INCHES.search(self._text, max(0, at - 12), at))

    def _comment_may_be_text(self, at: int, separator: str) -> bool:
        """As in `"the "#1" route",` where a comment would swallow the real end of the string."""
        comment = _COMMENT.search(separator.partition("\n")[0])
        if comment is None:
            return False
        quotes = comment[0].count(self._text[at])
        ends_like_a_string = comment[0].rstrip(" \r,]}").endswith(self._text[at])
        return ends_like_a_string and (quotes % 2 == 1 or comment.start() == 0)

    def _is_structure(self, start: int, at: int) -> bool:
        """Whether this quote opens one of the contract's keys, or the next line of the JSON."""
        member = look_ahead(_MEMBER, self._text, at)
        if member and fold(member[1]) in self._known_keys:
            return True
        return bool(_LINE_OF_ITS_OWN.search(self._text[max(start, at - 24) : at]))

    def _nesting_change(self, start: int, at: int, place: Place, open_quotations: int) -> int:
        before, mark, after = self._text[at - 1], self._text[at], self._text[at + 1]
        is_single = mark in "'‘’"
        if is_single and before.isalnum() and after.isalpha():
            return 0
        starts_a_word = at == start + 1 or before.isspace() or before in "([{—–-/:=*_'‘"
        starts_a_word |= self._text.endswith("\\n", start, at)
        is_followed = not after.isspace() and after not in ",;:)]}"
        if starts_a_word and is_followed and (before.isspace() or not open_quotations):
            return 1
        if open_quotations:
            return -1
        is_unit = self._could_be_inches(at) or (is_single and before == "s")
        if after == ",":
            is_text = is_unit and bool(_SENTENCE_GOES_ON.match(self._text, at + 1))
        else:
            is_text = after not in ":\r\n" and (is_unit or (place.closer == "}" and after == " "))
        # `"a 4", "£5""` may be two values with an unpaired quote in the second, or one value.
        if self._doubtful_end is not None and "\n" not in self._text[self._doubtful_end : start]:
            is_text = False
        if not is_text:
            raise Unreadable(_UNCLEAR, at)
        return 0
