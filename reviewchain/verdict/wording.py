"""How well a verdict's words fit each of a draft's questions."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import Stemmer
from rapidfuzz import fuzz, process

from reviewchain.text.word_lists import word_list
from reviewchain.verdict.questions import Question

_NEGATIONS = frozenset(("not", "no", "never", "without"))
# The word that stands for another in matching. A function word has none.
_STANDS_FOR = dict.fromkeys(word_list("function_words"), "") | dict(
    pair.split("=") for pair in word_list("short_forms")
)
# C, C++ and C# are three words.
_WORD = re.compile(r"[^\W_]++(?:\+\+|#(?!\d))?")
_CONTRACTED = re.compile(r"n['’]t\b")
_LABEL = re.compile(r"^\W*+(?:\[[ x]\] )?(?:o?q|(?:open )?question)[ #-]{0,2}\d+\b")
# These bound the work for one answer, which keeps the whole merge linear.
_MAX_WORDS = 150
_MAX_SHARERS = 50
_MAX_CANDIDATES = 8

_TYPO_RATIO = 85
# Scores closer than this mean that two questions fit.
_MARGIN = 0.15


@dataclass(frozen=True)
class Wording:
    words: tuple[str, ...]
    # The stems of the words that carry meaning, in order
    terms: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Wording":
        words = tuple(_WORD.findall(_CONTRACTED.sub(" not", _LABEL.sub("", text.casefold()))))
        return cls(words, tuple(filter(None, map(_stem, words[:_MAX_WORDS]))))


class QuestionIndex:
    def __init__(self, questions: Sequence[Question]) -> None:
        self.wordings = {question: Wording.of(question.wording) for question in questions}
        self._by_words: dict[tuple[str, ...], list[Question]] = defaultdict(list)
        self._by_term: dict[str, list[Question]] = defaultdict(list)
        for question, wording in self.wordings.items():
            if len(self._by_words[wording.words]) < _MAX_SHARERS:
                self._by_words[wording.words].append(question)
            for term in dict.fromkeys(wording.terms):
                self._by_term[term].append(question)

    def identical(self, text: str) -> list[Question]:
        """The questions in just these words. Those with the same signs too, and open ones, come first."""
        words = Wording.of(text).words
        same = self._by_words.get(words, []) if words else []
        same = [question for question in same if question.wording == text] or same
        return [question for question in same if question.is_open] or same

    def fitting(self, text: str) -> list[Question]:
        """The questions that the text may be a shortened or reworded form of: none, one, or too many."""
        wording = Wording.of(text)
        is_question = text.rstrip().endswith("?") and not re.search(r"\.\.\.|…", text)
        affinities = self.affinities(text)
        fits = {
            question: _fit(wording, self.wordings[question], is_question=is_question)
            for question in heapq.nlargest(_MAX_CANDIDATES, affinities, key=affinities.__getitem__)
        }
        best = max((score for score, enough in fits.values() if enough), default=None)
        if best is None:
            return []
        # If one question holds all the words, only another that also holds them all can compete.
        least = best if best == 1 else best - _MARGIN
        return [question for question, (score, _) in fits.items() if score >= least]

    def affinities(self, text: str) -> dict[Question, float]:
        """For each question, the words that it shares with the text. One that is its alone counts 1."""
        scores: dict[Question, float] = defaultdict(float)
        for term in dict.fromkeys(Wording.of(text).terms):
            sharers = self._by_term.get(term, ())
            for question in sharers if len(sharers) <= _MAX_SHARERS else ():
                scores[question] += 1 / len(sharers) ** 2
        return dict(scores)


def _fit(quoted: Wording, asked: Wording, *, is_question: bool) -> tuple[float, bool]:
    """The share of the verdict's terms that the question has, and whether that is enough for a match."""
    ours = set(asked.terms)
    terms = [_respelt(term, ours) for term in quoted.terms]
    theirs = set(terms)
    shared = len(ours & theirs)
    precision, recall = shared / len(theirs), shared / len(ours)
    added, dropped = theirs - ours, ours - theirs
    if added & _NEGATIONS or (not added and dropped and dropped <= _NEGATIONS):
        return precision, False
    if not added:
        is_excerpt = f" {' '.join(quoted.words)} " in f" {' '.join(asked.words[:_MAX_WORDS])} "
        is_long_excerpt = is_excerpt and len(quoted.words) >= 3
        return 1, is_long_excerpt or shared >= 3 or (shared >= 2 and (recall >= 0.4 or not is_question))
    if not dropped:
        return precision, shared >= 2 and precision >= 0.6
    # "Timeout for reads?" and "Timeout for writes?" are as alike as two questions get, and are not the same.
    reworded = precision >= 0.75 and shared >= (4 if recall >= 0.4 else 6)
    return precision, reworded and not _swaps_a_term(terms, asked.terms, added, dropped)


def _swaps_a_term(quoted: Sequence[str], asked: Sequence[str], added: set[str], dropped: set[str]) -> bool:
    """Whether a new term stands just where one of the question's own stood."""

    def places(terms: Sequence[str], odd: set[str]) -> set[tuple[str, str]]:
        padded = ["", *terms, ""]
        return {(padded[at], padded[at + 2]) for at, term in enumerate(terms) if term in odd}

    return bool(places(quoted, added) & places(asked, dropped))


def _respelt(term: str, known: set[str]) -> str:
    """Allows for a typo or another spelling, but not for `v1` and `v2`, or `sync` and `async`."""
    if term in known or len(term) < 5 or not term.isalpha():
        return term
    alike = sorted(other for other in known if other[:2] == term[:2])
    nearest = process.extractOne(term, alike, scorer=fuzz.ratio, score_cutoff=_TYPO_RATIO)
    return nearest[0] if nearest else term


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    word = _STANDS_FOR.get(word, _STANDS_FOR.get(word.removesuffix("s")) or word)
    # A stemmer may not be shared between threads. "iz" makes "initialise" and "initialize" one word.
    return str(Stemmer.Stemmer("english", 0).stemWord(re.sub(r"(?<=\w{3})is(?=e|ing|ation)", "iz", word)))
