"""The questions in a draft's Open Questions section."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from reviewchain.verdict.markup import heading_name, plain, says_none, without_box, without_code
from reviewchain.verdict.outline import Block, Outline, Section
from reviewchain.verdict.review_log import in_review_log

_HEADING = re.compile(
    r"(?:(?:\w+,? ){1,3}(?:and|&|/) |remaining |key )?(?:open|unresolved|outstanding) questions?"
    r"(?: ?[(\[/&:—–].*| (?:-|and|for|to) .*|\W*)"
)
_PREFIX = re.compile(r"(?:[ \t]*+(?:[-*+]|(?P<number>\d{1,9})[.)])[ \t]++)*+[ \t]*+")
# Markdown reads these as more of the paragraph above; their writer meant a new question.
_NEW_QUESTION = re.compile(r"[ \t]*+(?:~~(?:[-*+]|\d+[.)]) |\[[ xX]\] |\d+[.)] \[[ xX]\])")
_LABEL = re.compile(
    r"\W{0,4}(?:(?:o?q|(?:open )?question)[ #-]{0,2}(\d{1,4})\b|(\d{1,3})[.):] )", re.IGNORECASE
)
_SETTLED = re.compile(
    r"(?<!not )(?<!NOT )\b(?:RESOLVED|ANSWERED|DECIDED)\b|✅"
    r"|(?i:(?:^|[*_(\[.?—–>-] ?)(?:resolved|resolution|answer|answered|decision|decided)[*_]{0,2}[:)\]])"
)
_INTRODUCES_SETTLED = re.compile(
    r"\W*(?:previously |already )?(?:resolved|answered|closed|decided|decisions|assumptions)\b"
    r"|\W*all\b.{0,60}\b(?:resolved|answered)\b|.*\((?:all )?resolved\)$"
)


@dataclass(frozen=True, eq=False)
class Question:
    text: str
    is_open: bool
    # The number that the draft itself gives it
    number: int | None
    # Its wording is on lines `start` up to `end`, after `prefix` and any box. Notes run on to `notes_end`.
    start: int
    end: int
    notes_end: int
    prefix: str

    @cached_property
    def wording(self) -> str:
        """Without the answer that a closed question carries."""
        if self.is_open:
            return self.text
        if struck := re.search(r"~~(.+?)~~", self.text):
            return struck[1]
        settled = _SETTLED.search(self.text, 1)
        asked = self.text[: settled.start() + 1] if settled else self.text
        return asked[: asked.rfind("?") + 1] or asked


def find_questions(outline: Outline) -> list[Question]:
    """Open and closed, in the draft's order."""
    sections = [section for section in outline.sections if not in_review_log(section)]
    named = {section for section in sections if _is_open_questions(section)}
    if not named:
        groups = [_labelled_list(outline, section) for section in sections]
        return [question for blocks in groups for question in _in_blocks(outline, blocks, settled=False)]
    questions: list[Question] = []
    for section in sections:
        if section in named or any(outer in named and not outer.is_title for outer in section.lineage()):
            settled = bool(_INTRODUCES_SETTLED.match(heading_name(section.heading)))
            questions += _in_blocks(outline, section.blocks, settled=settled)
    return questions


def _is_open_questions(section: Section) -> bool:
    name = heading_name(section.heading)
    return name == "open questions" if section.is_title else bool(_HEADING.fullmatch(name))


def _labelled_list(outline: Outline, section: Section) -> list[Block]:
    """The list under a line such as `**Open Questions:**`."""
    for index, block in enumerate(section.blocks):
        if block.kind == "paragraph" and heading_name(outline.lines[block.end - 1]) == "open questions":
            return list(takewhile(lambda after: after.kind == "item", section.blocks[index + 1 :]))
    return []


def _in_blocks(outline: Outline, blocks: Sequence[Block], *, settled: bool) -> Iterator[Question]:
    """`settled` says that bullets without a box record decisions here."""
    for block in blocks:
        if block.kind == "item":
            yield from _in_item(outline, block, settled=settled, under_question=False)
        elif block.kind == "paragraph":
            text = outline.text_of(block)
            if says_none(text) or _INTRODUCES_SETTLED.match(plain(text).lower()):
                settled = True
            elif plain(text).endswith(":"):
                settled = False
            for start, end in _runs(outline, block):
                if _NEW_QUESTION.match(outline.lines[start]):
                    yield from _question(outline, start, end, settled=settled)


def _in_item(outline: Outline, item: Block, *, settled: bool, under_question: bool) -> Iterator[Question]:
    nested = [child for child in item.children if child.kind == "item"]
    asks = False
    if item.children and item.children[0].kind == "paragraph":
        (start, end), *later = _runs(outline, item.children[0])
        ticked, _ = without_box(_PREFIX.sub("", outline.lines[start], count=1))
        has_mark = any("?" in line for line in outline.lines[start:end])
        if under_question:
            # The rest are its options and notes.
            asks = ticked is not None and has_mark
        else:
            asks = ticked is not None or has_mark or not any(_may_ask(outline, child) for child in nested)
        if asks:
            answered = any(_SETTLED.match(plain(outline.text_of(child))) for child in item.children[1:])
            yield from _question(outline, start, end, settled=settled or answered)
        for start, end in later:
            yield from _question(outline, start, end, settled=settled)
    for child in nested:
        yield from _in_item(outline, child, settled=settled, under_question=under_question or asks)


def _may_ask(outline: Outline, item: Block) -> bool:
    line = _PREFIX.sub("", outline.lines[item.start], count=1)
    return "?" in line or without_box(line)[0] is not None


def _runs(outline: Outline, paragraph: Block) -> list[tuple[int, int]]:
    later = [n for n in range(paragraph.start + 1, paragraph.end) if _NEW_QUESTION.match(outline.lines[n])]
    return list(zip([paragraph.start, *later], [*later, paragraph.end], strict=True))


def _question(outline: Outline, start: int, notes_end: int, *, settled: bool) -> Iterator[Question]:
    first, *rest = outline.lines[start:notes_end]
    prefix = _PREFIX.match(first)
    assert prefix  # It can match nothing.
    ticked, first = without_box(first[prefix.end() :])
    lines = [line.strip() for line in (first, *rest)]
    whole = " ".join(lines).strip()
    asking = [index for index, line in enumerate(lines) if "?" in line]
    if asking and lines[asking[-1]].rstrip("*_").endswith("?"):
        lines = lines[: asking[-1] + 1]
    text = " ".join(lines).strip()
    if not text or says_none(text):
        return
    struck = text.lstrip("*_").startswith("~~") and not _asks_after_strike(text)
    closed = ticked or struck or (ticked is None and (settled or bool(_SETTLED.search(without_code(whole)))))
    label = _LABEL.match(plain(text))
    number = (label[1] or label[2]) if label else prefix["number"]
    end = start + len(lines)
    yield Question(text, not closed, int(number) if number else None, start, end, notes_end, prefix[0])


def _asks_after_strike(text: str) -> bool:
    """As in `~~Redis~~ Valkey or files?`, where only a word was struck."""
    struck, _, after = text.partition("~~")[2].partition("~~")
    return "?" not in struck and after.endswith("?") and not _SETTLED.search(after)
