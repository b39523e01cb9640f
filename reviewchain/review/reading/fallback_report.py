"""A fallback report's sections and table rows, and the parts that a structured review has as fields."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it.tree import SyntaxTreeNode

from reviewchain.schemas.assessment import ASPECT_NAMES, AspectName
from reviewchain.text.markdown.converting import parse, words_of

SectionKind = Literal[
    "summary", "matrix", "aspect", "key_documents", "recommendations", "suggested_conditions",
    "application", "detailed", "",
]  # fmt: skip

# What the matrix says for each outcome
VERDICTS = {"met": "YES", "not_met": "NO", "not_shown": "NOT SHOWN", "justified": "JUSTIFIED"}
# The first of these that a heading holds gives the section's kind.
_KINDS: dict[str, SectionKind] = {
    "assessment summary": "summary",
    "matrix": "matrix",
    **{name.lower(): "aspect" for name in ASPECT_NAMES},
    "key documents": "key_documents",
    "recommendation": "recommendations",
    "condition": "suggested_conditions",
    "application summary": "application",
    "detailed assessment": "detailed",
}
_LINE_END = re.compile(r"\r\n?|\n")
_ROW = re.compile(r"^ *\|(.*?)\|? *$", re.MULTILINE)
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_ITEM = re.compile(r"^(?:[-*+•]|\d{1,3}[.)]) +", re.MULTILINE)
_NUMBERED_ITEM = re.compile(r"^\d{1,3}[.)] +", re.MULTILINE)
_RULE_OR_RATING = re.compile(
    r"^(?:[-*_ ]{3,}|[^\w\n]*Rating\W+(?:RED|AMBER|GREEN)\W*?)$", re.MULTILINE | re.IGNORECASE
)
_DOCUMENT_TITLE = re.compile(r"\[([^\]\n]+)\]|([^:\n]+):")


class Part(NamedTuple):
    # The field's path, such as `aspects.3.detail`. In a fallback report the number only tells parts apart.
    path: str
    text: str
    # The aspect, requirement or document that the text is about
    subject: str = ""
    # The text's offset in the stored value: 0, except in a fallback report
    start: int = 0


class Section(NamedTuple):
    """From a heading to the next of any level. What precedes the first heading has level 0."""

    title: str
    level: int
    start: int
    body_start: int
    end: int
    blocks: list[SyntaxTreeNode]

    @property
    def kind(self) -> SectionKind:
        return next((kind for words, kind in _KINDS.items() if words in self.title.lower()), "")

    @property
    def aspect(self) -> AspectName | None:
        return next((name for name in ASPECT_NAMES if name.lower() in self.title.lower()), None)


@dataclass(frozen=True)
class FallbackReport:
    text: str
    blocks: list[SyntaxTreeNode]
    sections: list[Section]

    @property
    def rows(self) -> list[str]:
        """Every table row, without its outer bars."""
        return _ROW.findall(self.text)

    @property
    def parts(self) -> list[Part]:
        # Blanked and not removed, so that offsets hold
        text = _RULE_OR_RATING.sub(lambda line: re.sub(".", " ", line[0]), self.text)
        parts = [part for section in self.sections for part in _parts(section, text)]
        return [
            Part(path.format(number), words.strip(), subject, start + len(words) - len(words.lstrip()))
            for number, (path, words, subject, start) in enumerate(parts)
            if words.strip()
        ]


def parse_report(markdown: str) -> FallbackReport:
    blocks = parse(markdown).children
    lines = [0, *(found.end() for found in _LINE_END.finditer(markdown)), len(markdown)]
    sections = [Section("", 0, 0, 0, len(markdown), [])]
    for block in blocks:
        if block.type == "heading" and block.map:
            start, body_start = lines[block.map[0]], lines[block.map[1]]
            sections[-1] = sections[-1]._replace(end=start)
            title = " ".join(words_of(block).split())
            sections.append(Section(title, int(block.tag[1]), start, body_start, len(markdown), []))
        elif block.type != "hr":
            sections[-1].blocks.append(block)
    return FallbackReport(markdown, blocks, sections)


def cells_of(row: str) -> list[str]:
    """All that were written, where the markdown parser silently drops those beyond the header's."""
    return [cell.strip() for cell in _CELL_BREAK.split(row)]


def _parts(section: Section, text: str) -> Iterator[Part]:
    start, kind = section.body_start, section.kind
    heading, body = text[section.start : start].lstrip("# "), text[start : section.end]
    yield Part("others.{}", heading, "", start - len(heading))
    if kind in ("summary", "matrix"):
        rows = list(_ROW.finditer(body))
        yield from (Part("paragraphs.{}", words, "", start + at) for at, words in _between(rows, body))
        for row in rows:
            yield from _cells(row, start)
    elif section.aspect:
        yield Part("aspects.{}.detail", body, section.aspect, start)
    elif kind in ("key_documents", "recommendations", "suggested_conditions"):
        marks = _NUMBERED_ITEM if kind != "key_documents" and _NUMBERED_ITEM.search(body) else _ITEM
        (_, lead), *items = _between(list(marks.finditer(body)), body)
        yield Part("others.{}" if items or kind == "key_documents" else f"{kind}.{{}}", lead, "", start)
        for at, item in items:
            if kind == "key_documents":
                named = _DOCUMENT_TITLE.match(item)
                title = named[1] or named[2] if named else ""
                yield Part("key_documents.{}.summary", item, title, start + at)
            else:
                yield Part(f"{kind}.{{}}", item, "", start + at)
    else:
        yield Part("others.{}", body, "", start)


def _between(matches: list[re.Match[str]], text: str) -> list[tuple[int, str]]:
    """The pieces of `text` around the matches, each with its offset."""
    spans = [(0, 0), *map(re.Match.span, matches), (len(text), len(text))]
    return [(start, text[start:end]) for (_, start), (end, _) in pairwise(spans)]


def _cells(row: re.Match[str], offset: int) -> Iterator[Part]:
    first, last = offset + row.start(1), offset + row.start(1) + len(row[1].rstrip())
    match cells_of(row[1]):
        case [aspect, _, key_issue]:
            yield Part("aspects.{}.key_issue", key_issue, aspect, last - len(key_issue))
        case [requirement, _, verdict, notes] if verdict.strip("*").upper() in VERDICTS.values():
            yield Part("policy_compliance.{}.requirement", requirement, "", first + row[1].find(requirement))
            yield Part("policy_compliance.{}.notes", notes, requirement, last - len(notes))
        case _:
            yield Part("others.{}", row[0], "", offset + row.start())
