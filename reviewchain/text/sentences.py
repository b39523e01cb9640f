"""Where sentences begin and end, and how text is shortened at those places."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex

from reviewchain.schemas.summary_request import Language
from reviewchain.text.prose import count_words
from reviewchain.text.word_lists import word_list

ELLIPSIS = "…"

# sentencex is quadratic on some texts, such as one full of unclosed quotation marks.
_WINDOW_CHARACTERS = 3000
# It also keeps a quotation whole however long it is, and takes inch marks for one.
_LONG_SENTENCE_CHARACTERS = 400
_WITHOUT_ENCLOSING_MARKS = str.maketrans(dict.fromkeys("\"'«»“”„‘’()[]", "*"))

# A blank line, the line break before a heading, list item or table row, or the end of a heading or row.
_BLOCK_END = re.compile(
    r"\n(?=[ \t\r]*+\n|[ \t]*+(?:(?:#{1,6}|[-*+•—]|\d{1,3}[.)])[ \t]|\|))|^(?:#{1,6}[ \t]|[ \t]*+\|).*",
    re.MULTILINE,
)
_INNER_STOP = re.compile(r"[.!?…。！？]\S{0,20}\s++\S")
_FINAL_STOP = re.compile(r"""[.!?]["”’)*]*\s*\Z""")
_CELL_END, _LINE_END = re.compile(r"[\n|]"), re.compile(r"\n")
# How far from some words the ends of their sentence are looked for
_REACH = 300
_CLOSING_MARKS = re.compile(r"(?:[^\w\s]|_|(?<=\[)\d{1,3}){0,20}(?=\s|\Z)")
_LIST_NUMBER = re.compile(r"\s*+(?:#+ )?\d{1,3}\.")
_NEXT_WORD = re.compile(r"\s*+(?:[—–] )?(\w*)")
# Abbreviations that lead into the next word, and after which sentencex ends a sentence in either language.
_LEADING_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:Dr|Mrs?|Ms|Prof|Cllr|St|[Aa]pprox|vs|[Ee]\.g|[Ii]\.e|cf|incl|excl|Им|[Сс]м|[Сс]в|"
    r"[Пп]роф|[Аа]кад|наб|пер|просп|[Тт]\. ?[екн]|[Нн]апр|[А-ЯЁ](?<!Я))\.\s*$"
)
_STOP_BEFORE_AN_OPENING = re.compile(r"\.(?=\s+[A-Z\d])")
# Such stops that end a sentence, where sentencex runs on
_MISSED_ENDS = (
    # After a unit: "2.0 m. The", but not "90 sq. m. GIA"
    re.compile(
        r"\d\s?(?:sq\.? ?)?(?:mm?|mph)\."
        r"(?=\s+(?:\d+(?:\.\d+)+\s+)?(?![GN][EFI]A\b|AOD\b)[A-Z](?:[a-z]|\s|[A-Z]+\b))"
    ),
    # After a number: "see Fig. 2. 12 stands"
    re.compile(r"\d(?:(?<=[^\W\d][ .]\d)|(?<=\. \d))[\d.]{0,8}\.(?=\s+[A-Z\d])"),
    # After a letter that is no one's initial, or the end of a name: "Route A. It", "High St. The"
    re.compile(r"(?:(?:Annex|Appendix|Block|Class|Option|Phase|Plot|Route|Zone) [A-Z]|\bSt)\.(?=\s+[A-Z\d])"),
)
# Abbreviations that lead into a number or a code: "para. 4.2", "Dwg. A101", "12 no. 2-bed flats"
_BEFORE_NUMBER = "|".join(word_list("abbreviations_before_a_number"))
_ABBREVIATION_BEFORE_NUMBER = re.compile(rf"(?:(?<![\w'’])(?:{_BEFORE_NUMBER})|\dno)\.\s*$", re.IGNORECASE)
_OPENERS = frozenset(map(str.title, word_list("sentence_openers")))


class Sentence(NamedTuple):
    start: int
    end: int
    opens_block: bool


def split_sentences(text: str, language: Language) -> list[Sentence]:
    """Spans that leave out only white space. A heading, a list item or a table row counts as a sentence."""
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


def find_whole(pattern: str, text: str) -> re.Match[str] | None:
    """As whole words and figures, so that `5 m` is not found in `15 m`, `1.5 m` or `5 minutes`."""
    return re.search(rf"(?<!\w)(?<!\d[.,]){pattern}(?!\w|[.,]\d)", text)


def sentence_around(text: str, start: int, end: int, *, whole_row: bool = False) -> tuple[str, str]:
    """What stands before and after `text[start:end]` in its English sentence, within its line or cell."""
    limit = _LINE_END if whole_row else _CELL_END
    before = limit.split(text[max(0, start - _REACH) : start])[-1]
    after = limit.split(text[end : end + _REACH], maxsplit=1)[0]
    window = before + text[start:end] + after
    inner_end = len(window) - len(after)
    edges = _edges(window, "en")
    first = max(edge for edge in edges if edge <= len(before))
    last = min(edge for edge in edges if edge >= inner_end)
    return before[first:].lstrip() if first else before, _FINAL_STOP.sub("", window[inner_end:last])


def _edges(block: str, language: Language) -> list[int]:
    if block.lstrip().startswith("|") or not _INNER_STOP.search(block):
        return [0, len(block)]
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
    ends = set(_proposed_ends(block, language))
    if any(stop.end() not in ends for stop in _STOP_BEFORE_AN_OPENING.finditer(block)):
        ends.update(found.end() for rule in _MISSED_ENDS for found in rule.finditer(block))
    for proposed in sorted(ends):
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
    # A lower-case word continues the sentence, unless the text is written without capitals.
    small_letter = word.islower() and not block[start : min(end, start + 40)].islower()
    numbered = any(map(str.isdigit, word)) and _ABBREVIATION_BEFORE_NUMBER.search(tail)
    list_marker = start == 0 and _LIST_NUMBER.fullmatch(block, 0, end)
    is_street = tail.endswith("St.") and word in _OPENERS
    leads_on = not is_street and _LEADING_ABBREVIATION.search(tail)
    return bool(small_letter or numbered or list_marker or leads_on)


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
