"""Estimating the tokens of a text, and cutting it to fit."""

import math
import re

# From Claude 4.7 on, a token is about this many characters of English. Counting UTF-8 bytes charges
# other scripts more, as tokenizers do.
BYTES_PER_TOKEN = 2.5
_LAST_WORD = re.compile(r"\s\S{0,40}\Z")


def estimate_tokens(*texts: str | None) -> int:
    return tokens_in(sum(len(text if text.isascii() else text.encode()) for text in texts if text))


def tokens_in(size: int) -> int:
    return math.ceil(size / BYTES_PER_TOKEN)


def fewest_tokens(*texts: str) -> int:
    """A count that no model's tokenizer goes below: they all need about a token a word, or more."""
    # A run of spaces counts as one at most.
    words = sum(min(text.count(" ") - 2 * text.count("  "), len(text) // 6) for text in texts)
    return words * 4 // 5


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
