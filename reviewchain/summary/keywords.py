"""Keywords by frequency: words and repeated pairs, with the inflections of each counted together."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise

import Stemmer

from reviewchain.text.prose import WORD, WORD_IN
from reviewchain.text.word_lists import word_list

# The stem of a word, or the stems of two neighbours with a space between.
Term = str

_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")
_MAX_WORD_CHARACTERS = 40
# A pair says more than either of its words, and is rarer.
_PAIR_WEIGHT = 2.0

# Such as кто-то, какой-либо, кое-где, всё-таки, по-прежнему and во-первых
_RUSSIAN_COMPOUND = re.compile(r"(?:кое|по|во?)-.*|.*-(?:то|либо|нибудь|таки)")

_STOP_WORDS = frozenset(word_list("stop_words_en") + word_list("stop_words_ru")) | {
    start + ending for start in word_list("stop_stems_ru") for ending in ("", *word_list("stop_endings_ru"))
}


class Vocabulary:
    """The terms of one article: of each sentence, and counted over them all."""

    def __init__(self, sentences: Sequence[str]) -> None:
        tokens = [_TOKEN.findall(sentence) for sentence in sentences]
        words = {token: word for token in set(chain(*tokens)) if (word := _content_word(token))}
        stems = _stems(set(words.values()))
        phrases = [_phrases([words.get(token) for token in sentence]) for sentence in tokens]
        spellings = Counter(chain(*phrases))
        terms = {phrase: " ".join([stems[word] for word in phrase.split()]) for phrase in spellings}
        counts = Counter(map(terms.__getitem__, chain(*phrases)))

        # Two words that meet only once in the article are seldom a phrase.
        self.counts = {term: count for term, count in counts.items() if count > 1 or " " not in term}
        self.terms_by_sentence = [
            [term for phrase in sentence if (term := terms[phrase]) in self.counts] for sentence in phrases
        ]
        self._commonest_spelling = {terms[phrase]: phrase for phrase, _ in reversed(spellings.most_common())}

    def best(self, weights: Mapping[Term, float], limit: int) -> list[str]:
        """The heaviest terms, each in its commonest spelling. A word is left out once a pair has it."""
        chosen: list[str] = []
        used: set[str] = set()
        for term in sorted(weights, key=lambda term: -weights[term] * (_PAIR_WEIGHT if " " in term else 1)):
            if len(chosen) == limit:
                break
            if not used.issuperset(term.split()):
                used.update(term.split())
                chosen.append(self._commonest_spelling[term])
        return chosen

    def distinctive(self, groups: Sequence[slice], limit: int) -> list[list[str]]:
        """For each group of sentences, the terms that are frequent in it and rare in the others (TF-IDF)."""
        passages = [Counter(chain(*self.terms_by_sentence[group])) for group in groups]
        spread = Counter(chain(*passages))
        rarity = {term: math.log(1 + len(passages) / count) for term, count in spread.items()}
        return [
            self.best({term: count * rarity[term] for term, count in passage.items()}, limit)
            for passage in passages
        ]


def _content_word(token: str) -> str | None:
    word = token.lower().replace("’", "'").removesuffix("'s")
    shortest = 2 if token.isupper() else 3
    if not shortest <= len(word) <= _MAX_WORD_CHARACTERS or word[0].isdigit():
        return None
    return None if _is_stop_word(word) else word


def _stems(words: set[str]) -> dict[str, str]:
    # New stemmers each time, as they may not be shared between threads; no cache, as no word repeats.
    english, russian = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0)
    return {word: (russian if WORD_IN["ru"].match(word) else english).stemWord(word) for word in words}


def _phrases(words: list[str | None]) -> list[str]:
    """Each word, and each pair with no stop word or punctuation (None) between them."""
    pairs = [f"{first} {second}" for first, second in pairwise(words) if first and second and first != second]
    return [*filter(None, words), *pairs]


def _is_stop_word(word: str) -> bool:
    """`word` is in lower case."""
    return word.replace("ё", "е") in _STOP_WORDS or ("-" in word and bool(_RUSSIAN_COMPOUND.fullmatch(word)))
