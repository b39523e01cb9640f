"""Find a quote in its source: past markup, footnote marks and page numbers, but no changed word or figure.

The search runs on the letters of both texts alone, at the speed of `str.find`. Each hit is then checked gap
by gap: the words must break in the same places, and the same numbers and signs must stand between them.
"""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from reviewchain.schemas.summary_request import Language
from reviewchain.text.excerpts import PAGE_BREAK, Excerpt, excerpt_at
from reviewchain.text.letters import SUPERSCRIPTS, Span, gaps_of, letters_of, marks_of, plain_of

# A gap that may or may not part two words: "carriage-\nway", "**un**safe"
_SOFT_GAP = re.compile(r"-\s+|\xad\s*|[*_`\u200b-\u200f\u2060\ufeff]+")
_FEET_OR_INCHES = re.compile(r"""\d(['"])""")
# Digits stick only to a word in small letters: those of "T4", "NO2" and "m2" are no footnotes.
_FOOTNOTE = re.compile(
    rf"(?:(?<=[a-z]{{3}})|(?<=[a-z]{{3}}[.,;:)'\"]))\d{{1,3}}(?![.,]?\w)|(?<![\dm])[{SUPERSCRIPTS}]+"
    r"| ?\[\^?\d{1,3}\]|<sup>\d{1,3}</sup>"
)
_RUN = r"(?:[^\W_]|[\u0300-\u036f])+"
_WORD_OR_NUMBER = re.compile(
    rf"""
    (?: (?<![\w.]) [-−–]? \.? (?=\d) )?                     # -5, .5
    {_RUN}
    (?: (?: [-‐‑\xad\x02\ufffe] (?:[ \t]*[\n\r\f]\s*)?      # non-compliant, un-/safe
          | ['’]                                            # can't
          | (?<=\d) [.,:/‒–−] (?=\d)                        # 1.5, 9,400, 10–15
          | (?<=\d) (?<!\d{{4}}) [ \xa0\u2009\u202f] (?=\d{{3}}(?!\d))  # 9 400
        ) {_RUN} )*
    """,
    re.VERBOSE,
)
_NEIGHBOURHOOD = 24
_BLOCK = 256
# Keeps a source of one repeated character from taking quadratic time.
_MAX_HITS = 200


class _Match(NamedTuple):
    start: int
    end: int
    # The footnote marks and page numbers that the quote left out
    skipped: list[Span]


class QuoteFinder:
    """Looks up any number of quotes in one source."""

    def __init__(self, source: str, language: Language = "en") -> None:
        self._source = source
        self._language = language

    def find(self, quote: str, after: int = 0) -> Span | None:
        """Where the quote first stands from `after` on, as `source[start:end]`; None if it is not there.

        A match that starts or ends inside a word or a number does not count.
        """
        match = self._match(quote, after)
        return (match.start, match.end) if match else None

    def passage(self, quote: str) -> Excerpt | None:
        """The whole sentence or table cell that holds the quote, so that no "No" or "unless" is cut off."""
        match = self._match(quote)
        if match is None:
            return None
        passage = excerpt_at(self._source, match.start, match.end, self._language, match.skipped)
        # A PDF's text loses its superscripts.
        return (
            passage._replace(text=re.sub(r"(?<=[\d ])m2\b", "m²", passage.text)) if "m²" in quote else passage
        )

    def _match(self, quote: str, after: int = 0) -> _Match | None:
        plain, wanted = _prepared(quote)
        hit = -1
        for _ in range(_MAX_HITS if wanted else 0):
            hit = self._letters.find(wanted, hit + 1)
            if hit < 0:
                break
            if (match := self._confirm(plain, hit, len(wanted))) and match.start >= after:
                return match
        return None

    def _confirm(self, quote: str, hit: int, length: int) -> _Match | None:
        ours, theirs = gaps_of(quote, 0, len(quote), 0), self._gaps_around(hit, length)
        skipped: list[Span] = []
        for place in (ours.keys() | theirs.keys()) - {0, length}:
            our_gap, their_gap = ours.get(place), theirs.get(place)
            if not (our_gap and their_gap):
                gap = quote[slice(*our_gap)] if our_gap else self._plain[slice(*theirs[place])]
                if not _SOFT_GAP.fullmatch(gap):
                    return None
            elif (left_out := self._left_out(quote, our_gap, their_gap)) is None:
                return None
            else:
                skipped += left_out
        start = self._edge(quote, ours[0], theirs.get(0), leading=True)
        end = self._edge(quote, ours[length], theirs.get(length), leading=False)
        if start is None or end is None or self._splits_word(start):
            return None
        if footnote := _FOOTNOTE.match(self._source, end):
            skipped.append(footnote.span())
        elif self._splits_word(end):
            return None
        return _Match(start, end, sorted(skipped))

    def _left_out(self, quote: str, ours: Span, theirs: Span) -> list[Span] | None:
        """What the source's gap must lose to say the same as the quote's. None if no such loss would do."""
        our_gap, their_gap = quote[slice(*ours)], self._plain[slice(*theirs)]
        if our_gap == their_gap:
            return []
        if {*_FEET_OR_INCHES.findall(our_gap)} ^ {*_FEET_OR_INCHES.findall(their_gap)} == {"'", '"'}:
            return None
        wanted, found = [mark for mark, _ in marks_of(quote, ours)], marks_of(self._plain, theirs)
        asides = [
            aside.span()
            for pattern in (_FOOTNOTE, PAGE_BREAK)
            for aside in pattern.finditer(self._source, theirs[0], theirs[1] + 1)
        ]
        if wanted == [mark for mark, _ in found]:
            return [] if found else asides
        kept = [mark for mark, span in found if not any(start < span[1] <= end for start, end in asides)]
        return asides if wanted == kept else None

    def _edge(self, quote: str, ours: Span, theirs: Span | None, *, leading: bool) -> int | None:
        """How far into the source's gap the quote reaches, with the figures and marks at that end of it."""
        if theirs is None:
            return None
        outwards = -1 if leading else 1
        wanted = marks_of(quote, ours)[::outwards]
        found = marks_of(self._plain, theirs)[::outwards][: len(wanted)]
        if [mark for mark, _ in found] != [mark for mark, _ in wanted]:
            return None
        our_edge = wanted[-1][1][not leading] if wanted else ours[leading]
        edge = found[-1][1][not leading] if found else theirs[leading]
        if leading:
            rests = [quote[ours[0] : our_edge][::-1], self._plain[theirs[0] : edge][::-1]]
        else:
            rests = [quote[our_edge : ours[1]], self._plain[edge : theirs[1]]]
        return edge + outwards * len(commonprefix(rests).rstrip())  # noqa: RUF071 (these are not paths)

    def _splits_word(self, position: int) -> bool:
        nearby = _WORD_OR_NUMBER.finditer(
            self._source, max(0, position - _NEIGHBOURHOOD), position + _NEIGHBOURHOOD
        )
        return any(word.start() < position < word.end() for word in nearby)

    def _gaps_around(self, hit: int, length: int) -> dict[int, Span]:
        """The source's gaps from the hit's start to its end, by the count of its letters before each."""
        first = max(bisect_right(self._block_starts, hit - 1) - 1, 0)
        last = bisect_right(self._block_starts, hit + length)
        end = min(last * _BLOCK, len(self._plain))
        gaps = gaps_of(self._plain, first * _BLOCK, end, self._block_starts[first] - hit)
        return {place: gap for place, gap in gaps.items() if 0 <= place <= length}

    @cached_property
    def _plain(self) -> str:
        return plain_of(self._source)

    @cached_property
    def _letters(self) -> str:
        return letters_of(self._plain)

    @cached_property
    def _block_starts(self) -> list[int]:
        """How many letters stand before each block of the source."""
        blocks = (self._plain[start : start + _BLOCK] for start in range(0, len(self._plain), _BLOCK))
        return [0, *accumulate(len(letters_of(block)) for block in blocks)]


@lru_cache(maxsize=8)
def _prepared(quote: str) -> tuple[str, str]:
    """Cached, as a quote is tried on many sources."""
    plain = plain_of(unicodedata.normalize("NFC", quote))
    return plain, letters_of(plain)
