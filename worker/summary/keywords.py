"""Keywords by frequency: words and repeated pairs, with the inflections of each counted together."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping

import Stemmer

from reviewchain.worker.summary.prose import WORD, WORD_IN
from reviewchain.worker.summary.stop_words import STOP_WORDS

# The stem of a word, or the stems of two neighbours.
Term = tuple[str, ...]

_TOKEN = re.compile(rf"{WORD.pattern}|[^\w\s]")
_MAX_WORD_CHARACTERS = 40
# A pair says more than either of its words, and is rarer.
_PAIR_WEIGHT = 2.0


class Vocabulary:
    """The terms of one article. Not to be shared between threads, as its stemmers hold state."""

    def __init__(self) -> None:
        self._english = Stemmer.Stemmer("english")
        self._russian = Stemmer.Stemmer("russian")
        self._stems: dict[str, str | None] = {}
        self._spellings: defaultdict[Term, Counter[str]] = defaultdict(Counter)
        self.counts: Counter[Term] = Counter()

    def add(self, sentence: str) -> list[Term]:
        """Counts the sentence's terms, and returns them."""
        found: list[tuple[Term, str]] = []
        previous_stem, previous_word = None, ""
        for token in _TOKEN.findall(sentence):
            word = token.lower().replace("’", "'").removesuffix("'s")
            if token not in self._stems:
                self._stems[token] = self._stem(word, is_acronym=token.isupper())
            if stem := self._stems[token]:
                found.append(((stem,), word))
                if previous_stem and previous_stem != stem:
                    found.append(((previous_stem, stem), f"{previous_word} {word}"))
            previous_stem, previous_word = stem, word
        for term, spelling in found:
            self.counts[term] += 1
            self._spellings[term][spelling] += 1
        return [term for term, _ in found]

    def _stem(self, word: str, *, is_acronym: bool) -> str | None:
        word = word.replace("ё", "е")
        shortest = 2 if is_acronym else 3
        if word in STOP_WORDS or word[0].isdigit() or not shortest <= len(word) <= _MAX_WORD_CHARACTERS:
            return None
        return str((self._russian if WORD_IN["ru"].match(word) else self._english).stemWord(word))

    def best(self, weights: Mapping[Term, float], limit: int) -> list[str]:
        """The heaviest terms, each in its commonest spelling. A word is left out once a pair has it."""
        # Two words that meet only once in the article are seldom a phrase.
        terms = [term for term in weights if len(term) == 1 or self.counts[term] > 1]
        terms.sort(key=lambda term: -weights[term] * (_PAIR_WEIGHT if len(term) > 1 else 1))
        chosen: list[str] = []
        used: set[str] = set()
        for term in terms:
            if len(chosen) == limit:
                break
            if not used.issuperset(term):
                used.update(term)
                chosen.append(self._spellings[term].most_common(1)[0][0])
        return chosen

    def distinctive(self, passages: list[Counter[Term]], limit: int) -> list[list[str]]:
        """For each passage, the terms that are frequent in it and rare in the others (TF-IDF)."""
        spread = Counter(term for passage in passages for term in passage)
        rarity = {term: math.log(1 + len(passages) / count) for term, count in spread.items()}
        return [
            self.best({term: count * rarity[term] for term, count in passage.items()}, limit)
            for passage in passages
        ]
