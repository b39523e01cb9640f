"""Takes the ids out of a model's text, and notes which clause each one followed."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from reviewchain.schemas.ids import find_ids
from reviewchain.text.sentences import split_sentences

_LINE_OPENING = re.compile(r"[ \t>]*(?:(?:[-*+•]|\d{1,3}[.)]|#+) +)?")
_SENTENCE_END = re.compile(r"""[.!?]["”’')*]*\Z""")
_CLOSING_PUNCTUATION = " \t\r\n.,;:!?|"
# What the clause before left behind, and a list's mark
_LEFT_OVER = re.compile(r"(?:\s|[^\w\s]++(?=\s)|[,;:)\]|])*+(?:\d{1,3}[.)] +)?")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_TOKEN = re.compile(r"\w+|\S")
# In characters: how far back the start of a clause is looked for
_REACH = 1_500


class Clause(NamedTuple):
    start: int
    end: int
    ids: list[str]


class CitedText(NamedTuple):
    text: str
    clauses: list[Clause]
    has_ids: bool

    def clauses_in(self, stored: str) -> list[Clause]:
        """Their spans once the text has been cleaned into `stored`. Any that cleaning removed is left out."""
        if not self.clauses or stored == self.text:
            return self.clauses
        if (offset := self.text.find(stored)) >= 0:
            moved = (Clause(start - offset, end - offset, ids) for start, end, ids in self.clauses)
            return [each for each in moved if each.start >= 0 and each.end <= len(stored)]
        old, new = list(_TOKEN.finditer(self.text)), list(_TOKEN.finditer(stored))
        matcher = SequenceMatcher(None, [each[0] for each in old], [each[0] for each in new])
        kept = [(old[a + n], new[b + n]) for a, b, size in matcher.get_matching_blocks() for n in range(size)]
        clauses = []
        for start, end, ids in self.clauses:
            tokens = [now for was, now in kept if start <= was.start() < end]
            if any(token[0].isalnum() for token in tokens):
                clauses.append(Clause(tokens[0].start(), tokens[-1].end(), ids))
        return clauses


class _Mark(NamedTuple):
    position: int
    ids: list[str]
    # It stands before its sentence, as in the prompt.
    leads: bool


def take_ids(written: str) -> CitedText:
    runs = list(find_ids(written))
    if not runs:
        return CitedText(written, [], has_ids=False)
    text = written[: runs[0][0]]
    marks = []
    line_leads = False
    for (_, end, ids), next_start in zip(runs, [*(run[0] for run in runs[1:]), len(written)], strict=True):
        rest = written[end:next_start]
        line = text[text.rfind("\n") + 1 :]
        has_words_after = bool(re.match(r"[^\n]*?\w", rest))
        if _LINE_OPENING.fullmatch(line):
            leads = line_leads = has_words_after
            text, rest = (text, rest.lstrip(" \t:")) if leads else (text[: -len(line) or None].rstrip(), rest)
        else:
            leads = line_leads and has_words_after and bool(_SENTENCE_END.search(line.rstrip()))
            text, rest = _closed_up(text, rest)
        marks.append(_Mark(len(text), ids, leads))
        line_leads &= "\n" not in rest
        text += rest
    text = text.rstrip()
    return CitedText(text, _clauses(text, marks), has_ids=True)


def _closed_up(before: str, after: str) -> tuple[str, str]:
    """The two sides of a gap, with the spacing and punctuation that they would have had without it."""
    trimmed = before.rstrip(" \t")
    if trimmed.endswith(("(", "[", "“")):
        return trimmed, after.lstrip(" \t,;")
    if re.match(r" ?[.,;:](?!\S)", after):
        after = after.lstrip(" ")
    if after.startswith((".", ",", ";", ")")):
        trimmed = trimmed.rstrip(",;")
    if after.startswith(".") and _SENTENCE_END.search(trimmed[-8:]):
        after = after[1:]
    needs_space = after[:1].isalnum() or (after.startswith(("(", "|", "“")) and trimmed != before)
    return trimmed, " " * needs_space + after


def _clauses(text: str, marks: list[_Mark]) -> list[Clause]:
    clauses: list[Clause] = []
    for position, ids, leads in marks:
        floor = clauses[-1].end if clauses else 0
        if leads:
            following = split_sentences(text[position : position + _REACH], "en")
            floor, position = position, position + (following[0].end if following else 0)
        end = len(text[:position].rstrip(_CLOSING_PUNCTUATION))
        start = _clause_start(text, max(floor, end - _REACH), end)
        if any(map(str.isalnum, text[start:end])):
            clauses.append(Clause(start, end, ids))
        elif clauses:  # As in "48 spaces [s1]. [s2]"
            clauses[-1] = clauses[-1]._replace(ids=list(dict.fromkeys([*clauses[-1].ids, *ids])))
    return clauses


def _clause_start(text: str, floor: int, end: int) -> int:
    """After the last id, and within one sentence and one table cell."""
    line_start = text.rfind("\n", 0, end) + 1
    if text[line_start:end].lstrip().startswith("|"):
        floor = max(floor, *(bar.end() for bar in _CELL_BREAK.finditer(text, line_start, end)))
    sentences = split_sentences(text[floor:end], "en")
    start = floor + (sentences[-1].start if sentences else 0)
    left_over = _LEFT_OVER.match(text, start, end)
    return left_over.end() if left_over else start
