"""Share a token budget evenly among groups of texts."""

import heapq
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

# Planning text is dense with numbers and codes, so this is below the usual 4. Counting bytes
# charges other scripts more, as tokenizers do.
BYTES_PER_TOKEN = 3.5
# Below about a paragraph, fewer whole texts are worth more than many stubs.
_SHORTEST_CUT = 200
_LAST_WORD = re.compile(r"\s\S{0,40}\Z")


def estimate_tokens(*texts: str | None) -> int:
    size = sum(len(text if text.isascii() else text.encode()) for text in texts if text)
    return math.ceil(size / BYTES_PER_TOKEN)


def shorten(text: str, tokens: int) -> str:
    """The start of the text, ending with a whole sentence or word, so that no figure is cut in two."""
    if estimate_tokens(text) <= tokens:
        return text
    start = text.encode()[: max(4, int(tokens * BYTES_PER_TOKEN))].decode(errors="ignore")
    sentence_end = max(start.rfind(". "), start.rfind(".\n"))
    if sentence_end > len(start) * 3 // 4:
        return start[: sentence_end + 1]
    last_word = _LAST_WORD.search(start, max(1, len(start) - 41))
    return start[: last_word.start()].rstrip() if last_word else start


@dataclass(frozen=True)
class Piece:
    """A text that competes for room. `overhead` is the tokens of the labels that go with it."""

    key: int
    text: str
    overhead: int

    @property
    def tokens(self) -> int:
        return self.overhead + estimate_tokens(self.text)


def share_evenly(groups: Sequence[Sequence[Piece]], room: int) -> dict[int, Piece]:
    """The pieces that fit, by key. Groups are read in order, and the one that has had least goes next.

    A piece is shortened only if it alone exceeds its group's share. The very first piece is always kept.
    """
    share = _even_share([sum(piece.tokens for piece in group) for group in groups], room)
    longest = min(max(share, _SHORTEST_CUT), room)
    kept: dict[int, Piece] = {}
    turns = [(0, number, 0) for number in range(len(groups))]
    while turns:
        spent, number, position = heapq.heappop(turns)
        piece = groups[number][position]
        if piece.tokens > longest:
            text_tokens = max(longest - piece.overhead, _SHORTEST_CUT // 10)
            piece = Piece(piece.key, shorten(piece.text, text_tokens), piece.overhead)
        if piece.tokens <= room or not kept:
            kept[piece.key] = piece
            room -= piece.tokens
            spent += piece.tokens
        if position + 1 < len(groups[number]):
            heapq.heappush(turns, (spent, number, position + 1))
    return kept


def _even_share(needs: list[int], room: int) -> int:
    """The most that any group may have, once smaller groups have taken only what they need."""
    for served, need in enumerate(sorted(needs)):
        share = room // (len(needs) - served)
        if need > share:
            return share
        room -= need
    return max(needs, default=0)
