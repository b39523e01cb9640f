"""Share a token budget evenly among groups of texts."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reviewchain.text.tokens import estimate_tokens, shorten

# Below about a paragraph, fewer whole texts are worth more than many stubs.
_SHORTEST_CUT = 200

# Gives the tokens that a text takes in the prompt
Count = Callable[[str], int]


@dataclass(frozen=True)
class Piece:
    """A text that competes for room. `overhead` is the tokens of the labels that go with it."""

    # Its path in the request, such as `evidence.7`
    key: str
    text: str
    overhead: int
    count: Count

    @cached_property
    def tokens(self) -> int:
        return self.overhead + self.count(self.text)

    def shortened(self, text_tokens: int) -> "Piece":
        text, longer = self.text, None
        while text != longer and (needed := self.count(text)) > text_tokens:
            text, longer = shorten(text, estimate_tokens(text) * text_tokens // needed), text
        return replace(self, text=text)


def share_evenly(groups: Sequence[Sequence[Piece]], room: int) -> dict[str, int]:
    """The characters kept of each piece that is cut. Groups take turns, the one that has had least first.

    A piece is shortened only if it alone exceeds its group's share. The very first piece is always kept.
    """
    share = _even_share([sum(piece.tokens for piece in group) for group in groups], room)
    longest = min(max(share, _SHORTEST_CUT), room)
    kept: dict[str, str] = {}
    turns = [(0, number, 0) for number in range(len(groups))]
    while turns:
        spent, number, position = heapq.heappop(turns)
        piece = groups[number][position]
        if piece.tokens > longest:
            piece = piece.shortened(max(longest - piece.overhead, _SHORTEST_CUT // 10))
        if piece.tokens <= room or not kept:
            kept[piece.key] = piece.text
            room -= piece.tokens
            spent += piece.tokens
        if position + 1 < len(groups[number]):
            heapq.heappush(turns, (spent, number, position + 1))
    pieces = (piece for group in groups for piece in group)
    return {each.key: len(kept.get(each.key, "")) for each in pieces if kept.get(each.key) != each.text}


def _even_share(needs: list[int], room: int) -> int:
    """The most that any group may have, once smaller groups have taken only what they need."""
    for served, need in enumerate(sorted(needs)):
        share = room // (len(needs) - served)
        if need > share:
            return share
        room -= need
    return max(needs, default=0)
