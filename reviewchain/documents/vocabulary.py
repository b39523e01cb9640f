"""The field's words, from `vocabulary.toml`, as full-text queries and as sets of phrases."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby, product

_DATA = tomllib.loads(files("reviewchain.documents").joinpath("vocabulary.toml").read_text(encoding="utf-8"))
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
        self._phrases = [f" {phrase} " for phrase in _phrases(entries)]

    def count_in(self, text: str) -> int:
        words = f" {' '.join(words_of(text))} "
        return sum(words.count(phrase) for phrase in self._phrases)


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
OTHER_KIND = DocumentKind(Phrases([]), _DATA["titles"]["other_weight"], is_transport=False)
SUPERSEDED = Phrases(_DATA["titles"]["superseded"])
SUPERSEDED_WEIGHT: float = _DATA["titles"]["superseded_weight"]
ABBREVIATIONS = set(_DATA["titles"]["abbreviations"].split())
SMALL_WORDS = set(_DATA["titles"]["small_words"].split())
PRIVATE = {name: Phrases(entries) for name, entries in _DATA["private"].items()}
