"""Flesch's reading ease for English, and Oborneva's refitting of it for Russian."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from reviewchain.schemas.summary import Readability
from reviewchain.schemas.summary_request import Language
from reviewchain.text.prose import WORD_IN

_VOWEL_RUN = re.compile(r"[aeiouyà-öø-ÿ]+")
# make, makes, liked, lately; but not table, places or wanted.
_SILENT_E = re.compile(
    r"(?:[^aeiouyl]|[aeiouyl]l)e$|(?:[^aeiouycghlsxz]|[aeiouyl]l|th)es$|(?:[^aeiouydtl]|[aeiouyl]l)ed$"
    r"|[aeiouy][^aeiouy]e(?:ly|ments?|ful|less|ness|ty)$|[gq]ues?$"
)
# media, radio, actual, going; but not social, nation or equal.
_TWO_VOWELS_APART = re.compile(r"[^cgst]i[ao]|[^gq]ua|[aeiouy]ing|iat|ism$")
_RUSSIAN_VOWEL = re.compile("[аеёиоуыэюя]")

_LEVELS = (
    (90, "Very Easy"),
    (80, "Easy"),
    (70, "Fairly Easy"),
    (60, "Standard"),
    (50, "Fairly Difficult"),
    (30, "Difficult"),
    (0, "Very Difficult"),
)


def english_syllables(word: str) -> int:
    """An estimate from the spelling of a lower-case word."""
    vowels = len(_VOWEL_RUN.findall(word)) + len(_TWO_VOWELS_APART.findall(word))
    return max(vowels - bool(_SILENT_E.search(word)), 1)


def _russian_syllables(word: str) -> int:
    return len(_RUSSIAN_VOWEL.findall(word))


class _Formula(NamedTuple):
    method: str
    sentence_length_weight: float
    word_length_weight: float
    syllables: Callable[[str], int]


_FORMULAS: dict[Language, _Formula] = {
    "en": _Formula("Flesch Reading Ease", 1.015, 84.6, english_syllables),
    "ru": _Formula("Flesch-Oborneva", 1.3, 60.1, _russian_syllables),
}


def measure_readability(sentences: Sequence[str], language: Language) -> Readability:
    """Only words in the language's alphabet count. A text with none scores 0, at the level "Unknown"."""
    formula = _FORMULAS[language]
    worded = [words for sentence in sentences if (words := WORD_IN[language].findall(sentence.lower()))]
    if not worded:
        return Readability(method=formula.method, score=0, level="Unknown")
    counts = Counter(chain(*worded))
    syllables = sum(formula.syllables(word) * count for word, count in counts.items())
    ease = (
        206.835
        - formula.sentence_length_weight * counts.total() / len(worded)
        - formula.word_length_weight * syllables / counts.total()
    )
    score = round(min(max(ease, 0), 100), 1)
    level = next(label for floor, label in _LEVELS if score >= floor)
    return Readability(method=formula.method, score=score, level=level)
