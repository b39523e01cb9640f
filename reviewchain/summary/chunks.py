"""Groups sentences into passages of a size that suits a search index."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from reviewchain.text.sentences import Sentence

MIN_WORDS = 100
MAX_WORDS = 200
_IDEAL_WORDS = 150
# A chunk may miss the ideal size by this many more words in order to end with its paragraph.
_PARAGRAPH_WORTH = 35
_PIECE_WORDS = 25
_TOKEN = re.compile(r"\S+")


def within_chunk_size(text: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """The sentences, with any that no chunk could hold broken between words."""
    for sentence in sentences:
        if len(text[sentence.start : sentence.end].split()) <= MAX_WORDS:
            yield sentence
            continue
        words = [match.span() for match in _TOKEN.finditer(text, sentence.start, sentence.end)]
        for first in range(0, len(words), _PIECE_WORDS):
            piece = words[first : first + _PIECE_WORDS]
            yield Sentence(piece[0][0], piece[-1][1], sentence.opens_block and first == 0)


def group_sentences(text: str, sentences: Sequence[Sentence]) -> list[slice]:
    """Consecutive runs of 100 to 200 words. One is shorter only where no grouping avoids it."""
    words_before = [0, *accumulate(len(text[start:end].split()) for start, end, _ in sentences)]
    last = len(sentences)

    def full_ends(first: int) -> range:
        return range(
            bisect_left(words_before, words_before[first] + MIN_WORDS),
            bisect_right(words_before, words_before[first] + MAX_WORDS),
        )

    # Worked out backwards, so that a good first chunk never forces a scrap at the end.
    leaves_no_scrap = [False] * last + [True]
    for first in reversed(range(last)):
        ends = full_ends(first)
        leaves_no_scrap[first] = True in leaves_no_scrap[ends.start : ends.stop]

    def cost(first: int, end: int) -> tuple[bool, int]:
        ends_paragraph = end == last or sentences[end].opens_block
        after_heading = text.startswith("#", sentences[end - 1].start)
        miss = abs(words_before[end] - words_before[first] - _IDEAL_WORDS)
        return not leaves_no_scrap[end], miss + _PARAGRAPH_WORTH * (2 * after_heading - ends_paragraph)

    groups, first = [], 0
    while first < last:
        ends = full_ends(first)
        _, end = min((cost(first, end), end) for end in ends or [ends.stop - 1])
        groups.append(slice(first, end))
        first = end
    return groups
