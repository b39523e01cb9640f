"""Everything in a summary that is computed from the article alone."""

import math
import unicodedata
from dataclasses import dataclass

from reviewchain.schemas.summary import MAX_ITEMS, Readability, SemanticChunk
from reviewchain.schemas.summary_request import Language
from reviewchain.summary.chunks import group_sentences, within_chunk_size
from reviewchain.summary.keywords import Vocabulary
from reviewchain.summary.readability import measure_readability
from reviewchain.text.markup import plain_line
from reviewchain.text.prose import count_words, prose_of
from reviewchain.text.sentences import split_sentences

_WORDS_PER_MINUTE: dict[Language, int] = {"en": 200, "ru": 180}
_KEYWORDS_PER_CHUNK = 5
_BOOSTER_WORDS = range(5, 61)
_BOOSTER_MAX_CHARACTERS = 500


@dataclass(frozen=True)
class Analysis:
    word_count: int
    reading_minutes: int
    readability: Readability
    chunks: list[SemanticChunk]
    keywords: list[str]
    central_sentences: list[str]


def analyse(text: str, language: Language) -> Analysis:
    prose = prose_of(text)
    sentences = split_sentences(text, language)
    pieces = list(within_chunk_size(text, sentences))
    vocabulary = Vocabulary([_composed(prose[start:end]) for start, end, _ in pieces])

    groups = group_sentences(text, pieces)
    keywords = vocabulary.distinctive(groups, _KEYWORDS_PER_CHUNK)
    spans = [(pieces[group.start].start, pieces[group.stop - 1].end) for group in groups]
    word_count = count_words(text)
    return Analysis(
        word_count=word_count,
        reading_minutes=max(math.ceil(word_count / _WORDS_PER_MINUTE[language]), 1),
        readability=measure_readability(
            [_composed(prose[start:end]) for start, end, _ in sentences], language
        ),
        chunks=[
            SemanticChunk(text=text[start:end], start=start, end=end, keywords=words)
            for (start, end), words in zip(spans, keywords, strict=True)
        ],
        keywords=vocabulary.best(vocabulary.counts, MAX_ITEMS["query_expansion_keywords"]),
        central_sentences=_central([text[start:end] for start, end, _ in pieces], vocabulary),
    )


def _composed(sentence: str) -> str:
    """A separate accent, a Russian stress mark or a soft hyphen would split its word in two."""
    return unicodedata.normalize("NFC", sentence).replace("\u0301", "").replace("\xad", "")


def _central(sentences: list[str], vocabulary: Vocabulary) -> list[str]:
    """The whole sentences that are richest in the article's frequent terms, in their own order."""
    weights: dict[str, float] = {}
    for sentence, terms in zip(sentences, vocabulary.terms_by_sentence, strict=True):
        length = len(sentence.split())
        if terms and length in _BOOSTER_WORDS and _stands_alone(sentence):
            weight = sum(math.log(vocabulary.counts[term]) for term in dict.fromkeys(terms))
            weights[sentence] = weight / math.sqrt(length)
    best = set(sorted(weights, key=lambda sentence: -weights[sentence])[: MAX_ITEMS["semantic_boosters"]])
    return list(dict.fromkeys(plain_line(sentence) for sentence in weights if sentence in best))


def _stands_alone(sentence: str) -> bool:
    finished = sentence.rstrip("\"'»”’)*_").endswith((".", "!", "?", "…"))
    return finished and len(sentence) <= _BOOSTER_MAX_CHARACTERS and not sentence.startswith(("#", "|"))
