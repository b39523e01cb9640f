"""Time to shape a summary of a long article, and how it grows with the article's length."""

import random
import statistics
import time
from pathlib import Path

from reviewchain.worker.summary.shaping import shape_summary

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "summaries"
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


def _milliseconds(language: str, words: int, repeats: int) -> float:
    """The median processor time, which other work on the machine disturbs less than the clock's."""
    source = article(language, words)
    reply = (EXAMPLES / "replies" / language / "summary.json").read_text(encoding="utf-8")
    times = []
    for _ in range(repeats):
        started = time.process_time()
        shape_summary(reply, source)
        times.append((time.process_time() - started) * 1000)
    return statistics.median(times)


def measure() -> dict[str, dict[str, float]]:
    """By language. `growth` is the time per word of the longer article over the shorter's: 1 is linear."""
    results = {}
    for language in _ALPHABETS:
        short = _milliseconds(language, WORDS, repeats=7)
        long = _milliseconds(language, WORDS * LONGER, repeats=3)
        results[language] = {
            "ms_10k_words": round(short, 1),
            "ms_80k_words": round(long, 1),
            "growth": round(long / short / LONGER, 2),
        }
    return results


def main() -> None:
    print(f"Shaping a summary (target: under {TARGET_MS} ms for {WORDS:,} words; a growth of 1 is linear)")
    for language, result in measure().items():
        print(
            f"  {language}: {result['ms_10k_words']:.0f} ms for {WORDS:,} words, "
            f"{result['ms_80k_words']:.0f} ms for {WORDS * LONGER:,}, growth {result['growth']:.2f}"
        )


if __name__ == "__main__":
    main()
