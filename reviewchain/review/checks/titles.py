"""Whether two names mean one document: "the adopted Wexlow Local Plan" and "WEXLOW_PLAN.pdf"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from reviewchain.review.checks.names import HAS_NOUN, OPENERS, YEAR
from reviewchain.text.word_lists import word_list

_FILLERS = OPENERS | frozenset(word_list("common_in_titles"))
# Each of these stands for its whole name, whatever words are around it.
_NATIONAL = {
    "nppf": r"nppf|national planning policy framework|^(?:the |draft |\d+ )*framework\b(?! \D)",
    "ltn120": r"(?:ltn|local transport note) ?0?1 ?20|cycle infrastructure design",
    "mfs": r"mfs ?2?|manual for streets",
    "ppg": r"n?ppg|planning practice guidance",
    "dmrb": r"dmrb|design manual for roads",
}
_IS_NATIONAL = re.compile("|".join(rf"(?P<{key}>\b(?:{words})\b)" for key, words in _NATIONAL.items()))
_SYNONYMS = [
    (re.compile(rf"\b(?:{words})\b"), same)
    for words, same in {
        r"ltc?p ?\d?|transport (?:and connectivity )?plan": "ltp",
        r"(?:cycling and walking|walking and cycling) infrastructure plan": "lcwip",
        r"neighbourhood (?:development )?plan": "ndp",
        r"travel plan": "travelplan",
        r"core strategy|development plan|lp|dpd": "plan",
        r"guidance|guidelines|standards?|spd|spg|supplementary planning document": "guide",
        "cycling": "cycle",
        "ta": "transport assessment",
        "das": "design access statement",
        "rsa": "road safety audit",
        # A council's initials
        r"[a-z]{1,2}[cdb]c": "",
    }.items()
]
_SERIES = re.compile(r"\b(ltn|tal|tan|cd|bs|pas|npf|circular) (?:en )?0?(\d[\d ]*)")


@dataclass(frozen=True)
class Key:
    """A name as it is compared: its telling words, in one spelling."""

    words: frozenset[str]
    initials: str = ""
    # The NPPF's year, as each edition numbers its paragraphs anew
    edition: str | None = None


def says_what_it_is(title: str) -> bool:
    """False for a title such as "chapter-7.pdf", which could be part of any document."""
    return bool(HAS_NOUN.search(re.sub("[_-]", " ", title)) and key_of(title).words)


def are_alike(one: str, other: str) -> bool:
    return difference(key_of(one), key_of(other)) is not None


def is_the_framework(name: str) -> bool:
    return "nppf" in key_of(name).words


def is_national(name: str) -> bool:
    return not key_of(name).words.isdisjoint(_NATIONAL)


@lru_cache(maxsize=1024)
def key_of(name: str) -> Key:
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=\d)", " ", name)
    plain = " ".join(re.findall(r"[^\W_]+", name.lower().replace("&", " and ")))
    if national := _IS_NATIONAL.search(plain):
        year = re.search(rf"\b{YEAR}\b", plain) if national.lastgroup == "nppf" else None
        return Key(frozenset([national.lastgroup or ""]), edition=year and year[0])
    if series := _SERIES.search(plain):
        return Key(frozenset([series[1] + series[2].split()[0]]))
    initials = "".join(word[0] for word in plain.split() if word.isalpha() and word not in ("and", "of", "s"))
    for words, same in _SYNONYMS:
        plain = words.sub(same, plain)
    return Key(frozenset(filter(str.isalpha, plain.split())) - _FILLERS, initials)


def difference(one: Key, other: Key) -> int | None:
    """How many words one name adds to the other. None if each has words that the other lacks."""
    if one.edition and other.edition and one.edition != other.edition:
        return None
    for short, long in ((one, other), (other, one)):
        if any(len(word) > 2 and word == long.initials[-len(word) :] for word in short.words):
            return 0
        if short.words and short.words <= long.words:
            return len(long.words - short.words)
    return None


def closest(name: str, titles: Iterable[str]) -> set[str]:
    """The titles that the name fits best: none, one, or several that it fits equally."""
    key = key_of(name)
    fitting = {title: count for title in titles if (count := difference(key, key_of(title))) is not None}
    fewest = min(fitting.values(), default=0)
    # "The Guide" is short for any guide, unless one is called just that.
    longer = {title for title in fitting if fewest and key.words < key_of(title).words}
    return longer or {title for title, count in fitting.items() if count == fewest}
