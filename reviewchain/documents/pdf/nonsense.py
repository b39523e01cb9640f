"""Telling when a font maps its letters wrongly, so that "cycle" is extracted as "fbfoh"."""

import re
import tomllib
from functools import cache
from importlib.resources import files

_STRETCH = 200
_ENGLISH = re.compile(r" (?:the|and|of|to|for|with|is|are) ", re.IGNORECASE)
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u0100-\u03ff\ue000-\uf8ff\ufffd]")
_SYMBOL_IN_WORD = re.compile(r"[!#$%&*+;<=>?@\[\\\]^`{|}~\"](?=[^\s.,)])")
_REPEATS = re.compile(r"(.)(?: ?\1){2,}")
_WORD = re.compile(r"(?<![\w/.-])[a-z]{4,}(?![\w/-])")
_FEWEST_PAIRS = 40
# English has about 80% of its pairs among the usual ones, Welsh over 50%, and a shifted alphabet about 25%.
_USUAL_SHARE = 0.4


def is_nonsense(text: str) -> bool:
    """True if a quarter of it is, since a page's headings may be in a sound font."""
    stretches = [text[start : start + _STRETCH] for start in range(0, len(text), _STRETCH)]
    bad = sum(len(each) for each in stretches if not _ENGLISH.search(each) and _is_garbled(each))
    return bad * 4 > len(text)


def _is_garbled(text: str) -> bool:
    # Dot leaders and rows of tick boxes
    text = _REPEATS.sub(" ", text)
    printed = len("".join(text.split()))
    if printed < _FEWEST_PAIRS:
        return False
    if len(_UNMAPPED.findall(text)) > 0.4 * printed or len(_SYMBOL_IN_WORD.findall(text)) > 0.25 * printed:
        return True
    spaced = re.sub("[\x00-\x1f]", " ", text.lower())
    pairs = [word[i : i + 2] for word in set(_WORD.findall(spaced)) for i in range(len(word) - 1)]
    return len(pairs) >= _FEWEST_PAIRS and sum(pair in _usual() for pair in pairs) < _USUAL_SHARE * len(pairs)


@cache
def _usual() -> frozenset[str]:
    data = files("reviewchain.documents.pdf").joinpath("letter_pairs.toml").read_text("utf-8")
    return frozenset(tomllib.loads(data)["usual"].split())
