"""Searching a long text for a costly pattern."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby


def matches_at(starts: Iterable[int], pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer(text)`, if every match begins at one of `starts`, which must be in order.

    `re` skips through a text only for a pattern that opens with a character or a set of them. Any other it
    tries at every offset, so finding its possible starts first is several times as quick.
    """
    position = 0
    for start in starts:
        if start >= position and (match := pattern.match(text, start)):
            position = match.end()
            yield match


def starts_of(pattern: re.Pattern[str], text: str) -> Iterator[int]:
    return map(re.Match.start, pattern.finditer(text))


def any_of(words: Iterable[str]) -> str:
    """A pattern that branches letter by letter, so that a word is not tried against each of them."""
    branches = (
        first and first + any_of(word[1:] for word in group)
        for first, group in groupby(sorted(words), key=lambda word: word[:1])
    )
    return f"(?:{'|'.join(branches)})"
