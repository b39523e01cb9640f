"""The field's words, from the data files, as full-text queries and as sets of phrases."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby, product

_DATA, _PRIVACY = (
    tomllib.loads(files("reviewchain.documents").joinpath(name).read_text(encoding="utf-8"))
    for name in ("vocabulary.toml", "privacy.toml")
)
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _phrases(entries: Iterable[str]) -> list[str]:
    choices = (product(*(word.split("|") for word in entry.split())) for entry in entries)
    return list(dict.fromkeys(" ".join(words_of(" ".join(words))) for each in choices for words in each))


def _last_word(phrase: str) -> str:
    return phrase.rpartition(" ")[2]


def _query(entries: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{phrase}"' for phrase in _phrases(entries)) + ")"


class Phrases:
    """For titles and other short texts: whole words, as written."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.phrases = _phrases(entries)
        self._spaced = [f" {phrase} " for phrase in self.phrases]
        longest_first = sorted(self.phrases, key=len, reverse=True)
        self._doubly_spaced = [f" {phrase.replace(' ', '  ')} " for phrase in longest_first]

    def count_in(self, text: str) -> int:
        return sum(self._counts(text))

    def different_in(self, text: str) -> int:
        return sum(map(bool, self._counts(text)))

    def _counts(self, text: str) -> Iterator[int]:
        return map(f" {' '.join(words_of(text))} ".count, self._spaced)

    def removed_from(self, text: str) -> str:
        """The text's words without these phrases, in lower case."""
        # Doubled spaces let one phrase follow another directly.
        words = f" {'  '.join(words_of(text))} "
        for phrase in self._doubly_spaced:
            words = words.replace(phrase, " ")
        return " ".join(words.split())

    def is_all_of(self, text: str) -> bool:
        return bool(self.count_in(text)) and not self.removed_from(text)


@dataclass(frozen=True)
class Topic:
    aspect: str
    share: float
    # Queries
    names: str
    company: str
    details: str
    for_application: bool
    for_policy: bool


@dataclass(frozen=True)
class DocumentKind:
    titles: Phrases
    weight: float
    is_transport: bool


TOPICS = [
    Topic(
        aspect=topic["aspect"],
        share=topic["share"] / 100,
        names=_query(topic["names"]),
        company=_query(topic.get("with", _DATA["movement"])),
        details=_query(topic["details"]),
        for_application=topic.get("application", True),
        for_policy=topic.get("policy", True),
    )
    for topic in _DATA["topics"]
]
TRANSPORT = _query(_DATA["movement"] + _DATA["transport"])
CYCLING = _query(_DATA["cycling"])
MODELLING = _query(_DATA["modelling"])
COMMITMENTS = _query(_DATA["commitments"])
RECITAL = _query(_DATA["recital"])
# By their last word, so that a passage without that word costs one search
FALSE_FRIENDS = {
    word: [form for phrase in phrases for form in (phrase, phrase.replace(" ", "-"))]
    for word, phrases in groupby(sorted(_phrases(_DATA["false_friends"]), key=_last_word), _last_word)
}
USES = [Phrases(entries) for entries in _DATA["uses"].values()]

KINDS = [
    DocumentKind(Phrases(kind["titles"]), kind["weight"], kind.get("transport", False))
    for kind in _DATA["kinds"]
]
OTHER_KIND = DocumentKind(Phrases([]), _DATA["other_weight"], is_transport=False)
STAGES = [_query(entries) for entries in _DATA["stages"].values()]
ABBREVIATIONS = set(_DATA["abbreviations"].split())
MONTHS: list[str] = _DATA["months"].split()
SMALL_WORDS = set(_DATA["small_words"].split())
TITLES = {name: Phrases(entries) for name, entries in _DATA["titles"].items()}
PRIVACY = {name: Phrases(entries) for name, entries in _PRIVACY.items()}
# No surname is taken for one of these.
FIELD_WORDS = set(
    words_of(
        str([_DATA, *(_PRIVACY[name] for name in ("subjects", "doubtful", "bodies", "topics", "offices"))])
    )
)
