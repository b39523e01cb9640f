"""Time to shape a summary of a long article, and how it grows with the article's length."""

import random
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.figure import Figure
from benchmarks.rig import ROOT
from benchmarks.timing import LINEAR, median_milliseconds
from reviewchain.summary.shaping import shape_summary

EXAMPLES = ROOT / "examples" / "summaries"
WORDS = 10_000
LONGER = 8
TARGET_MS = 300
_ALPHABETS = {"en": "abcdefghijklmnopqrstuvwxyz", "ru": "абвгдежзиклмнопрстуфхцчшщэюя"}


def article(language: str, words: int) -> str:
    """The example, then copies in which long words are respelt, so that the vocabulary keeps growing."""
    text = (EXAMPLES / f"{language}.md").read_text(encoding="utf-8")
    chance = random.Random(0)

    def respelt(word: str) -> str:
        if len(word) < 6 or not word.isalpha():
            return word
        return word[:2] + chance.choice(_ALPHABETS[language]) + word[3:]

    paragraphs = text.split("\n\n")
    article: list[str] = []
    count = 0
    while count < words:
        paragraph = paragraphs[len(article) % len(paragraphs)]
        is_copy = len(article) >= len(paragraphs)
        article.append(" ".join(map(respelt, paragraph.split())) if is_copy else paragraph)
        count += len(paragraph.split())
    return "\n\n".join(article)


def summaries() -> Iterator[Figure]:
    for language in _ALPHABETS:
        reply = (EXAMPLES / "replies" / language / "summary.json").read_text(encoding="utf-8")
        works = [partial(shape_summary, reply, article(language, words)) for words in (WORDS, WORDS * LONGER)]
        short, long = median_milliseconds(works, rounds=9, clock=time.process_time)
        growth = long / short / LONGER
        yield Figure(
            f"Shaping a {WORDS:,}-word article, `{language}`",
            f"{short:.0f} ms",
            f"{growth:.2f} times that per word at {WORDS * LONGER:,}",
            f"{TARGET_MS} ms; linear",
            short < TARGET_MS and growth < LINEAR,
        )
