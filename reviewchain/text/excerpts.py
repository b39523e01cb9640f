"""Widen some words of a source to their sentence or table cell, and print that as plain text."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewchain.schemas.summary_request import Language
from reviewchain.text.markup import plain_line
from reviewchain.text.sentences import ELLIPSIS, split_sentences

# A number alone on its line is as often a table's cell, so a page's needs a blank line or the word "Page".
PAGE_BREAK = re.compile(
    r"(?:\n[ \t\r]*\n|\f)\s{0,9}(?:- )?\d{1,3}(?: -)?[ \t\r]*[\n\f]"
    r"|\n[ \t]*(?:- )?\d{1,3}(?: -)?[ \t\r]*(?:\n[ \t\r]*\n|\f)"
    r"|[\n\f][ \t]*Page \d{1,4}(?: of \d{1,4})?[ \t\r]*[\n\f]"
)
NEGATION = re.compile(r"\b(?:no|not|never|neither|nor|none|nothing|without|cannot)\b|n['’]t\b", re.IGNORECASE)

# Characters that may be added on each side. A longer sentence is cut at a word, with an ellipsis.
_REACH = 300
_BREAK_IN_A_SENTENCE = re.compile(
    rf"(?<=[a-z,])[ \r]*(?:{PAGE_BREAK.pattern}|\n)\s*(?=[a-z]{{2}}|a |\d[\d.,]* ?[a-z])"
)
_BULLETS = "•◦▪●\uf0a7\uf0b7"
_LIST_ITEM = re.compile(rf"(?:[-*+{_BULLETS}]|\(?(?:[a-z]|\d{{1,2}})[.)])\s")
_LABEL = re.compile(rf"(?:[-*+>{_BULLETS}]|#+|\d+(?:\.\d+)+(?=\s+[A-Z][a-z ])|\d{{1,3}}\.|[a-z][.)])\s+")
_TAG = re.compile(r"<(br|/?p) ?/?>|</?(?:b|i|u|em|strong|span|sub|mark)>")
_SUPERSCRIPT = re.compile(r"<sup>(\d+)</sup>")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_HYPHEN = re.compile(r"(?<=[^\W\d])-[ \t\r]*\n\s*|(?<=\d)\xad(?=\d)|[\x02\ufffe]")
# True of most sentences of the evidence, which are then spared twenty searches
_HAS_NO_MARKUP = re.compile(r"""(?!\d+[.)] )[A-Za-z\d][A-Za-z\d ,.;:?'‘’"“”%£²()/–-]*""")
_UNPRINTED = re.compile(r"\*\*|(?<=\n)>+|(?<=[^\W\d])\xad\s*|[\xad\u200b\u2060\ufeff]")


class Excerpt(NamedTuple):
    start: int
    end: int
    # `source[start:end]` on one line, without markup, and with an ellipsis where a sentence goes on
    text: str


def excerpt_at(
    source: str, start: int, end: int, language: Language = "en", skipped: Sequence[tuple[int, int]] = ()
) -> Excerpt:
    """The sentences or cells that `source[start:end]` lies in. The `skipped` spans are not printed."""
    low, high = _cell(source, start, end)
    first, last = max(low, start - _REACH), min(high, end + _REACH)
    window = source[first:last]
    if "\n" in window or "\f" in window:
        window = _BREAK_IN_A_SENTENCE.sub(lambda gap: " " * len(gap[0]), window)
    sentences = [(first + each.start, first + each.end) for each in split_sentences(window, language)]
    opening = max((each[0] for each in sentences if each[0] <= start), default=start)
    closing = min((each[1] for each in sentences if each[1] >= end), default=end)
    opening = _with_negative_lead_in(source, opening, [each for each in sentences if each[0] < opening])

    before = after = ""
    if first > low and not source[first:opening].strip():
        opening, before = source.find(" ", opening, start) + 1 or start, ELLIPSIS
    elif (label := _LABEL.match(source, opening)) and label.end() <= start:
        opening = label.end()
    if last < high and not source[closing:last].strip():
        closing, after = max(source.rfind(" ", end, closing), end), ELLIPSIS
    cuts = [(*span, " " if source[span[0]] in "\n\f" else "") for span in skipped]
    # Outside the quoted words, a lone number may not be a page number, so an ellipsis marks the cut.
    for side in ((opening, start), (end, closing)):
        cuts += [(*page.span(), f" {ELLIPSIS} ") for page in PAGE_BREAK.finditer(source, *side)]
    text = source[opening:closing]
    for cut_start, cut_end, instead in sorted(cuts, reverse=True):
        text = text[: cut_start - opening] + instead + text[cut_end - opening :]
    return Excerpt(opening, closing, before + as_printed(text) + after)


def _cell(source: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of the table cells that hold the span; outside a table, those of the source."""
    line_start = source.rfind("\n", 0, start) + 1
    line_end = found if (found := source.find("\n", end)) >= 0 else len(source)
    if "|" not in source[max(line_start, start - _REACH) : min(line_end, end + _REACH)]:
        return 0, len(source)
    bar = source.find("|", end, line_end)
    return max(line_start, source.rfind("|", line_start, start) + 1), bar if bar >= 0 else line_end


def _with_negative_lead_in(source: str, opening: int, earlier: list[tuple[int, int]]) -> int:
    """A list's item means the opposite under "The scheme will not provide:"."""
    item = opening
    for start, end in reversed(earlier):
        if not _LIST_ITEM.match(source, item):
            break
        if source[end - 1] == ":":
            return start if NEGATION.search(source, start, end) else opening
        item = start
    return opening


def without_label(text: str) -> str:
    """Without the mark or number, such as "15." or "3.2", that opens a list's item or a paragraph."""
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def as_printed(text: str) -> str:
    """On one line, without markup or the marks that a PDF leaves in words."""
    if _HAS_NO_MARKUP.fullmatch(text):
        return " ".join(text.split())
    text = _SUPERSCRIPT.sub(lambda number: number[1].translate(_RAISED), text)
    text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    text = _UNPRINTED.sub("", _HYPHEN.sub("-", text)).replace("\uf0a7", "•").replace("\uf0b7", "•")
    return plain_line(re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))
