"""When two spellings of a key or a fixed value are the same word."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz

_MAX_NAME_LENGTH = 100
_DECORATION = " \t\r\n\u00a0*_`"
_NUMBERING = re.compile(r"(?:#+ )?(?:aspect )?\(?\d{1,2}(?:[.):]| [-–—])\s*(?=[^\W\d])")
# Only between words: the marks in "amber?", "A+" and "-1" carry meaning.
_JOINER = re.compile(r"(?<=[^\W_])(?:[\s_-]+and[\s_-]+|&amp;|\s&amp;\s|[\s_\-–/&+]+)(?=[^\W_\d])|_")


def fold(name: str) -> str:
    """A name without its case, separators, emphasis, numbering or plural."""
    return _fold(name) if len(name) <= _MAX_NAME_LENGTH else name


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    name = re.sub(r"(?<=[a-z])And(?=[A-Z])", " and ", name)
    name = name.casefold().replace("\\", "").strip(_DECORATION).removesuffix(".")
    if numbering := _NUMBERING.match(name):
        name = name[numbering.end() :]
    name = _JOINER.sub("", name)
    return name.removesuffix("s") if len(name) > 3 else name


def same_word(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` spells, if there is exactly one."""
    folded = fold(name)
    matches = []
    for other in names:
        if other == name:
            return other
        if fold(other) == folded:
            matches.append(other)
    return matches[0] if len(matches) == 1 else None


def resembles(key: str, field: str) -> bool:
    """Whether an unknown key may have been meant for this field. Enough to refuse on, not to accept."""
    shorter, longer = sorted((fold(key), fold(field)), key=len)
    if len(longer) > _MAX_NAME_LENGTH or len(shorter) < 3:
        return False
    return shorter in longer or fuzz.ratio(shorter, longer) >= 75
