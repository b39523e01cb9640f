"""Where sentences begin and end, and how text is shortened at those places."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex

from reviewchain.schemas.summary_request import Language
from reviewchain.text.prose import count_words

ELLIPSIS = "…"

# sentencex is quadratic on some texts, such as one full of unclosed quotation marks.
_WINDOW_CHARACTERS = 3000
# It also keeps a quotation whole however long it is, and takes inch marks for one.
_LONG_SENTENCE_CHARACTERS = 400
_WITHOUT_ENCLOSING_MARKS = str.maketrans(dict.fromkeys("\"'«»“”„‘’()[]", "*"))

# A blank line, the line break before a heading, list item or table row, or the one after a heading.
_BLOCK_END = re.compile(
    r"\n(?=[ \t\r]*+\n|[ \t]*+(?:(?:#{1,6}|[-*+•—]|\d{1,3}[.)])[ \t]|\|))|^#{1,6}[ \t].*", re.MULTILINE
)
_CLOSING_MARKS = re.compile(r"(?:[^\w\s]|_|(?<=\[)\d{1,3}){0,20}(?=\s|\Z)")
_LIST_NUMBER = re.compile(r"\s*+(?:#+ )?\d{1,3}\.")
_NEXT_WORD = re.compile(r"\s*+(?:[—–] )?(\w*)")
# Abbreviations that lead into the next word, and after which sentencex ends a sentence in either language.
_LEADING_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:Dr|Mrs?|Ms|Prof|Cllr|St|[Aa]pprox|vs|Им|[Сс]м|[Сс]в|[Пп]роф|[Аа]кад|наб|пер|просп|"
    r"[Тт]\. ?[екн]|[Нн]апр|[А-ЯЁ](?<!Я))\.\s*$"
)
# sentencex takes "2.0 m." for an abbreviation, even before a capital or the number of a paragraph.
_UNIT_THAT_ENDS = re.compile(
    r"\d\s?(?:sq\.? ?)?(?:mm?|mph)\."
    r"(?=\s+(?:\d+(?:\.\d+)+\s+)?(?![GN][EFI]A\b|AOD\b)[A-Z](?:[a-z]|\s|[A-Z]+\b))"
)
_ABBREVIATION_BEFORE_NUMBER = re.compile(r"(?<!\w)(?:рис|стр|табл|гл|ст|ок|им|pp|[Vv]ol)\.\s*$")


class Sentence(NamedTuple):
    start: int
    end: int
    opens_block: bool


def split_sentences(text: str, language: Language) -> list[Sentence]:
    """Spans that leave out only white space. A heading or a list item counts as a sentence."""
    sentences = []
    block_edges = [0, *(match.end() for match in _BLOCK_END.finditer(text)), len(text)]
    for block_start, block_end in pairwise(block_edges):
        block = text[block_start:block_end]
        for start, end in pairwise(_edges(block, language)):
            piece = block[start:end]
            if length := len(piece.strip()):
                first = block_start + end - len(piece.lstrip())
                sentences.append(Sentence(first, first + length, opens_block=start == 0))
    return sentences


def _edges(block: str, language: Language) -> list[int]:
    edges = [0]
    for start, end in pairwise([0, *_sentence_ends(block, language), len(block)]):
        if end - start > _LONG_SENTENCE_CHARACTERS:
            unquoted = block[start:end].translate(_WITHOUT_ENCLOSING_MARKS)
            edges += [start + inner for inner in _sentence_ends(unquoted, language)]
        edges.append(end)
    return edges


def _sentence_ends(block: str, language: Language) -> Iterator[int]:
    """The end of each sentence but the last."""
    start, last = 0, len(block.rstrip())
    after_units = map(re.Match.end, _UNIT_THAT_ENDS.finditer(block))
    for proposed in sorted({*_proposed_ends(block, language), *after_units}):
        closing = _CLOSING_MARKS.match(block, proposed)
        if closing and start < closing.end() < last and not _runs_on(block, start, closing.end()):
            start = closing.end()
            yield start


def _proposed_ends(block: str, language: Language) -> Iterator[int]:
    offset = 0
    while offset < len(block):
        window = block[offset : offset + _WINDOW_CHARACTERS]
        found = sentencex.get_sentence_boundaries(language, window)
        # The window's last sentence may be unfinished, so the next window begins with it.
        ends = [end for sentence in found[:-1] if (end := len(window[: sentence["end_index"]].rstrip()))]
        yield from (offset + end for end in ends)
        if offset + len(window) == len(block):
            return
        offset += ends[-1] if ends else len(window)


def _runs_on(block: str, start: int, end: int) -> bool:
    tail = block[max(start, end - 12) : end]
    following = _NEXT_WORD.match(block, end)
    word = following[1] if following else ""
    # A small letter means nothing in a text that is written without capitals.
    small_letter = word.islower() and not block[start : min(end, start + 40)].islower()
    numbered = word.isdigit() and _ABBREVIATION_BEFORE_NUMBER.search(tail)
    list_marker = start == 0 and _LIST_NUMBER.fullmatch(block, 0, end)
    return bool(small_letter or numbered or list_marker or _LEADING_ABBREVIATION.search(tail))


def shorten(text: str, limit: int, language: Language) -> str:
    """At most `limit` characters: whole sentences, else whole words and an ellipsis."""
    if len(text) <= limit:
        return text
    # What follows the limit decides whether a full stop just before it ends a sentence.
    ends = [sentence.end for sentence in split_sentences(text[: limit + 200], language)]
    whole = text[: max((end for end in ends if end <= limit), default=0)]
    # One word, such as an unknown abbreviation, says nothing.
    if count_words(whole) > 1:
        return whole
    words = re.sub(r"\S+\Z", "", text[:limit]).rstrip(" \t\n,;:.—–-")
    says_enough = count_words(words) > 1 or len(words) > limit // 3
    return (words if says_enough else text[: limit - 1].rstrip()) + ELLIPSIS
