"""Cuts a passage into what gets an id: each sentence, list item, heading and table row."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from reviewchain.text.sentences import split_sentences
from reviewchain.text.tokens import estimate_tokens
from reviewchain.text.word_lists import word_list

Shape = Literal["prose", "item", "heading", "row", "filler"]

_LINE = re.compile(r"\S(?:[^\n\r\f]*\S)?")
_WORD = re.compile(r"[^\W_]")
_ITEM = re.compile(r"(?:[-*+–—]\s|[•◦▪●○■\uf0a7\uf0b7]|\(?(?:[a-z]|[ivx]{2,4})[.)]\s|\(?\d{1,2}\)\s)")
# "3.2 The", "39 Prior", "12. No", "2.6.1 PIA", but not "3.2 m" or "3.2 HGV"
_PARAGRAPH_NUMBER = re.compile(r"(\d{1,3}(?:\.\d{1,3})*)\.?\s+(?=[A-Z][a-z ]|(?<=\.\d\.\d )[A-Z\d])")
_TITLE = re.compile(r"#+ |\**(?i:table|figure|policy|condition|appendix|chapter|section) [A-Z]*[ .]?\d")
# "Town centre: 2.6 km"
_LABELLED = re.compile(r"[A-Z][^:.]{1,60}: \S")
_NUMBER = re.compile(r"(?<![\w/])\d[\d.,]*")
_FIGURE_CELL = re.compile(r"(?:^|\|)\s*(?!(?:19|20)\d\d\b)[£\d][\d.,]* ?(?:%|mm?|km|mph|spaces?)?\s*(?:\||$)")
# A row has one. A header with no rules does not, though it has digits: "85th %ile", "0800-0900", "2031".
_BARE_FIGURE = re.compile(r"(?<!\S)(?!(?:19|20)\d\d\b)£?\d[\d.,]*(?:%|mm?|km|mph)?(?!\S)")
_NUMERAL = re.compile(r"\(?\d[\d.,]*\)?")
# A word that its number may follow on the next line, as in "Phase\n3. A car park"
_NUMBERED_THING = re.compile(
    r"(?i:appendix|block|chapter|condition|figure|level|option|para(?:graph)?|phase|plot|policy|route"
    r"|section|stage|table|zone)"
)
_REAL_WORD = re.compile(r"(?<!\d)[^\W\d_]{2}")
_STOP = re.compile(r"""[.!?:;]["”’)*]*\Z""")
_LEADING_WORDS = frozenset(word_list("function_words"))
_POSSIBLE_BREAK = re.compile(r"[.!?…][^\w\s]*\s|\n(?!(?<=[a-z,]\n)[a-z]{2})")
# In characters. A line this long may have been wrapped at the page's edge.
_FULL_LINE = 60
_LONGEST_HEADING = 150
_LONGEST_UNIT = 1_500
_TOKENS_AN_ID = 4


class Unit(NamedTuple):
    start: int
    end: int
    # What it stands under, outermost first
    headings: tuple[str, ...]
    table_header: str | None


def tokens_with_ids(text: str) -> int:
    """Errs on the high side. It does not split the text, most of which may never be sent."""
    ids = 1 + len(_POSSIBLE_BREAK.findall(text)) + len(text) // _LONGEST_UNIT
    return estimate_tokens(text) + _TOKENS_AN_ID * ids


def units_of(text: str) -> Iterator[Unit]:
    blocks = [(start, end, _shape(text[start:end])) for start, end in _blocks(text)]
    headings: list[str] = []
    header = lead = number = ""
    last: Shape = "filler"
    for (start, end, shape), (_, _, following) in pairwise([*blocks, (0, 0, "prose")]):
        if shape == "filler":
            continue
        block = text[start:end]
        if shape != "row":
            header = ""
        elif "|" in block and not _FIGURE_CELL.search(block) and (last != "row" or following == "filler"):
            header = block
        elif last != "row" and "|" not in block:
            is_header = following == "row" and not _BARE_FIGURE.search(block)
            header = block if is_header else headings[-1] if last == "heading" else ""
        if shape == "heading" and last != "heading":
            headings = []
        if shape in ("heading", "prose") or _PARAGRAPH_NUMBER.match(block):
            numbered = _PARAGRAPH_NUMBER.match(block)
            lead, number = "", numbered[1] if numbered else ""
        for first, final in _sentences(block, shape):
            # A paragraph's number is already in its first sentence.
            own_number = number if first or not block.startswith(number) else ""
            over = tuple(filter(None, (*headings[-3:], own_number, lead)))
            yield Unit(start + first, start + final, over, header if header and header != block else None)
            if shape == "prose" and block[final - 1] == ":":
                lead = block[first:final]
        if shape == "heading":
            headings.append(block)
        last = shape


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Its lines, with those that a page's edge broke joined again."""
    lines = list(_LINE.finditer(text))
    start = lines[0].start() if lines else 0
    for line, following in pairwise(lines):
        is_apart = text.count("\n", line.end(), following.start()) > 1
        if not _runs_on(line[0], following[0], is_apart):
            yield start, line.end()
            start = following.start()
    if lines:
        yield start, lines[-1].end()


def _runs_on(line: str, following: str, is_apart: bool) -> bool:
    if "|" in line or "|" in following or line[0] == "#" or _ITEM.match(following):
        return False
    if not (_WORD.search(line) and _WORD.search(following)):
        return False
    # A figure, or a column of them, is one unit with its label.
    if _NUMERAL.fullmatch(following) and _is_label(line):
        return True
    if line[-1].isdigit() and following[-1].isdigit() and len(line) < _FULL_LINE:
        return False
    if following[0].islower():
        return not (is_apart and _STOP.search(line))
    if is_apart or line[-1] in ":;" or (_LABELLED.match(line) and _LABELLED.match(following)):
        return False
    last_word = line.rpartition(" ")[2]
    if line[-1] in ",-" or last_word in _LEADING_WORDS:
        return True
    if len(line) >= _FULL_LINE and following[0].isdigit() and _NUMBERED_THING.fullmatch(last_word):
        return True
    if _PARAGRAPH_NUMBER.match(following) or _TITLE.match(following):
        return False
    if _is_bare_row(line) and _NUMBER.search(following):
        return False
    is_full = len(line) >= _FULL_LINE and not _TITLE.match(line) and not _is_bare_row(following)
    return not _STOP.search(line) and (is_full or (following[0].isdigit() and not _is_bare_row(following)))


def _is_label(line: str) -> bool:
    return line[-1] == ":" or not (len(line) >= _FULL_LINE or _STOP.search(line) or _is_bare_row(line))


def _is_bare_row(line: str) -> bool:
    """Such as "Flats 96 2 per unit", from a PDF's table that had no rules."""
    if len(line) > _LONGEST_HEADING or _STOP.search(line) or ". " in line or ", " in line:
        return False
    numbers = len(_NUMBER.findall(line)) - bool(_PARAGRAPH_NUMBER.match(line))
    words = len(line.split())
    return numbers > 1 and (words <= 4 * numbers or line[-1].isdigit())


def _shape(block: str) -> Shape:
    # A numeral alone is a page's number, or a drawing's key.
    if not _WORD.search(block) or _NUMERAL.fullmatch(block):
        return "filler"
    if block[0] == "|" or ("|" in block and not _STOP.search(block)):
        return "row"
    if _ITEM.match(block):
        return "item"
    if block[0] != "#" and (len(block) > _LONGEST_HEADING or _STOP.search(block) or "\n" in block):
        return "prose"
    if _TITLE.match(block):
        return "heading"
    numbered = _PARAGRAPH_NUMBER.match(block)
    if ". " in (words := block[numbered.end() if numbered else 0 :]):
        return "prose"
    return "row" if _NUMBER.search(words) else "heading"


def _sentences(block: str, shape: Shape) -> Iterator[tuple[int, int]]:
    spans = [(0, len(block))]
    if shape in ("prose", "item"):
        found = split_sentences(block.replace("\n", " "), "en")
        # A mark such as "a.", "3.2." or "6no." belongs to the sentence after it.
        ends = [each.end for each in found[:-1] if _REAL_WORD.search(block, each.start, each.end)]
        spans = list(pairwise([0, *ends, len(block)]))
    for start, end in spans:
        while start < end:
            start = end - len(block[start:end].lstrip())
            # Text with no stops, such as a drawing's labels, is cut between words.
            cut = end if end - start <= 2 * _LONGEST_UNIT else block.find(" ", start + _LONGEST_UNIT, end)
            cut = cut if cut > 0 else end
            yield start, cut
            start = cut
