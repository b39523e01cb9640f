"""Knows a fallback reply in which the model went round in circles, or handed back the prompt's outline."""

import re
from collections import Counter

from reviewchain.text.sentences import split_sentences

_MAIN_HEADING = re.compile(r"^## (.*)", re.M)
_WORD = re.compile(r"[^\W_]+")
_LIST_NUMBER = re.compile(r"^\s*\d+\. ")
# Braces that fill a line, an item, a cell or a label's value, or that describe what belongs there.
# Those of a quotation, as in "for {SITE NAME} residents", do neither.
_PLACEHOLDER = re.compile(
    r"(?:^[-\d. ]*+|[|:]\**+ *+)(\{[^{}\n]++\})(?= *+(?:\||$))|(\{(?:the|an?) [^{}\n]++\})", re.M
)
# An honest report may repeat one heading, or say "Not shown in the documents" of every aspect.
_DOUBLED_HEADINGS = 3
_SHORTEST_SENTENCE = 4
_MOST_SECTIONS = 4
_MOST_REPEATED_WORDS = 120


def sign_of_looping(body: str) -> str | None:
    """What shows that this cleaned reply is no report, in words that follow "it"; None if nothing does."""
    placeholders = [slot or described for slot, described in _PLACEHOLDER.findall(body.replace("\\", ""))]
    if len(placeholders) > 1 or any(" " in placeholder for placeholder in placeholders):
        return f"holds a placeholder in place of text, {placeholders[0][:60]}"
    opening, *parts = _MAIN_HEADING.split(body)
    headings = Counter(" ".join(_words(heading)) for heading in parts[0::2])
    if sum(count > 1 for count in headings.values()) >= _DOUBLED_HEADINGS:
        return "repeats its headings"
    sections = [_sentences(text) for text in [opening, *parts[1::2]]]
    spread = Counter(sentence for section in sections for sentence in set(section))
    if max(spread.values(), default=0) > _MOST_SECTIONS:
        return "has the same text under most of its headings"
    counts = Counter(sentence for section in sections for sentence in section)
    repeated = sum(len(sentence) * (count - 1) for sentence, count in counts.items())
    if repeated > max(_MOST_REPEATED_WORDS, len(_WORD.findall(body)) / 2):
        return "mostly repeats itself"
    return None


def _sentences(text: str) -> list[tuple[str, ...]]:
    cells = (cell for cell in re.split(r"[\n|]", text) if not cell.startswith("#"))
    sentences = (_words(cell[start:end]) for cell in cells for start, end, _ in split_sentences(cell, "en"))
    return [words for words in sentences if len(words) >= _SHORTEST_SENTENCE]


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_LIST_NUMBER.sub("", text).lower()))
