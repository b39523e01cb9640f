"""Find a quote in its source, ignoring only whitespace, line-end hyphenation and typographic marks.

The search runs on a skeleton of both texts, with no spaces or dashes, at the speed of `str.find`. Each hit
is then checked against the original: its dashes, the spaces in its numbers, and where it starts and ends.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Literal

_SOFT_HYPHEN = "\xad"
_DASHES = "-‐‑‒–—―−"
_PLAIN_MARKS = {
    **dict.fromkeys("‘’‚‛′ʼ‹›", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys(_DASHES[1:], "-"),
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000", " "),
    # Bullets, with the two that Word's symbol fonts leave in a PDF's text
    **dict.fromkeys("•◦▪●\uf0a7\uf0b7", " "),
    "×": "x",
    **dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **{mark: unicodedata.normalize("NFKC", mark) for mark in "ﬀﬁﬂﬃﬄﬅﬆ…"},
}
_ASCII_GAPS = b" \n\r\t\f\v-"
_GAP_CHARACTERS = _ASCII_GAPS.decode() + _SOFT_HYPHEN
# How much of the skeleton each ASCII character makes
_ASCII_LENGTHS = bytes(chr(code) not in _GAP_CHARACTERS for code in range(256))
_GAP = re.compile(f"[{re.escape(_GAP_CHARACTERS)}]+")
_LINE_BREAK = r"[ \t]*[\n\r\f]\s*"
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f])"
_HYPHENATION = re.compile(rf"(?<={_LETTER})(?:-{_LINE_BREAK}|{_SOFT_HYPHEN}\s*)(?={_LETTER})")
# A writer of JSON often swaps double quotation marks for single ones; but 4" is not 4'.
_ONE_QUOTATION_MARK = bytes.maketrans(b'"', b"'")
_FEET_OR_INCHES = re.compile(r"""\d\s*(['"])""")
_SPACE_IN_NUMBER = re.compile(r"(?<=\d)\s+(?=[.,]?\d)|(?<=\d[.,])\s+(?=\d)")
# Chinese and Japanese do not mark where words end.
_RUN = r"(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f])+"
_WORD_OR_NUMBER = re.compile(
    rf"""
    (?: (?<![\w.]) [-−–]? \.? (?=\d) )?                     # -5, .5
    {_RUN}
    (?: (?: [-‐‑{_SOFT_HYPHEN}] (?:{_LINE_BREAK})?          # non-compliant, un-/safe
          | ['’]                                            # can't
          | (?<=\d) [.,:/‒–−] (?=\d)                        # 1.5, 9,400, 10–15
          | (?<=\d) (?<!\d{{4}}) [ \xa0\u2009\u202f] (?=\d{{3}}(?!\d))  # 9 400
        ) {_RUN} )*
    """,
    re.VERBOSE,
)
_NEIGHBOURHOOD = 24
_BLOCK = 128
# Keeps a source of one repeated character from taking quadratic time.
_MAX_HITS = 2_000

_Joint = Literal["dash", "space", "hyphenation"]


class QuoteFinder:
    """Looks up any number of quotes in one source."""

    def __init__(self, source: str) -> None:
        self._source = source

    def find(self, quote: str) -> tuple[int, int] | None:
        """Where the quote first stands, as `source[start:end]`; None if it is not there.

        A match that starts or ends inside a word or a number does not count.
        """
        wanted = _quote_skeleton(quote)
        hit = -1
        for _ in range(_MAX_HITS if wanted else 0):
            hit = self._skeleton.find(wanted, hit + 1)
            if hit < 0:
                break
            if span := self._confirm(quote, self._offset(hit), self._offset(hit + len(wanted) - 1) + 1):
                return span
        return None

    def _confirm(self, quote: str, start: int, end: int) -> tuple[int, int] | None:
        plain = _plain(quote).strip()
        if plain.startswith("-"):
            before = self._source[max(0, start - _NEIGHBOURHOOD) : start]
            start -= len(before) - len(before.rstrip().rstrip(_DASHES))
        if plain.endswith("-"):
            after = self._source[end : end + _NEIGHBOURHOOD]
            end += len(after) - len(after.lstrip().lstrip(_DASHES))
        if self._splits_word(start) or self._splits_word(end):
            return None
        return (start, end) if _reads_the_same(plain, _plain(self._source[start:end])) else None

    def _splits_word(self, position: int) -> bool:
        nearby = _WORD_OR_NUMBER.finditer(
            self._source, max(0, position - _NEIGHBOURHOOD), position + _NEIGHBOURHOOD
        )
        return any(word.start() < position < word.end() for word in nearby)

    @cached_property
    def _skeleton(self) -> str:
        return _skeleton(self._source)

    @cached_property
    def _block_starts(self) -> list[int]:
        """Where each block of the source begins in the skeleton."""
        blocks = (self._source[start : start + _BLOCK] for start in range(0, len(self._source), _BLOCK))
        return [0, *accumulate(len(_skeleton(block)) for block in blocks)]

    def _offset(self, index: int) -> int:
        """The place in the source of the character at this index of the skeleton."""
        block = bisect_right(self._block_starts, index) - 1
        start = block * _BLOCK
        text = self._source[start : start + _BLOCK]
        lengths = text.encode().translate(_ASCII_LENGTHS) if text.isascii() else map(_skeleton_length, text)
        return start + bisect_right(list(accumulate(lengths)), index - self._block_starts[block])


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFD", text)
    # Several times faster than str.translate, which looks up every character of non-ASCII text.
    for mark, plain in _PLAIN_MARKS.items():
        if mark in text:
            text = text.replace(mark, plain)
    return text


def _skeleton(text: str) -> str:
    if text.isascii():
        return text.encode().translate(_ONE_QUOTATION_MARK, _ASCII_GAPS).decode()
    encoded = _plain(text).replace(_SOFT_HYPHEN, "").encode("utf-8", "surrogatepass")
    return encoded.translate(_ONE_QUOTATION_MARK, _ASCII_GAPS).decode("utf-8", "surrogatepass")


@lru_cache(maxsize=4096)
def _skeleton_length(character: str) -> int:
    return len(_skeleton(character))


@lru_cache(maxsize=8)
def _quote_skeleton(quote: str) -> str:
    """Blank for bare punctuation, which quotes nothing. Cached, as a quote is tried on many sources."""
    return _skeleton(quote) if any(map(str.isalnum, quote)) else ""


def _reads_the_same(quote: str, passage: str) -> bool:
    if quote == passage:
        return True
    if _skeleton(quote) != _skeleton(passage):
        return False
    if _FEET_OR_INCHES.findall(quote) != _FEET_OR_INCHES.findall(passage):
        return False
    ours, theirs = _joints(quote), _joints(passage)
    return all(
        ours.get(place) == theirs.get(place) or "hyphenation" in (ours.get(place), theirs.get(place))
        for place in ours.keys() | theirs.keys()
    )


def _joints(text: str) -> dict[int, _Joint]:
    """The gaps that carry meaning, by their place in the skeleton."""
    joints: dict[int, _Joint] = {}
    removed = 0
    for gap in _GAP.finditer(text):
        place = gap.start() - removed
        removed += len(gap[0])
        if _HYPHENATION.match(text, gap.start()):
            joints[place] = "hyphenation"
        elif "-" in gap[0]:
            joints[place] = "dash"
        elif _SPACE_IN_NUMBER.match(text, gap.start()):
            joints[place] = "space"
    return joints
