"""What can be read from a fallback report whole and without doubt. Everything else is None."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from markdown_it.tree import SyntaxTreeNode

from reviewchain.review.reading.fallback_report import Section, cells_of, parse_report
from reviewchain.review.reading.sections import aspect_named
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
from reviewchain.schemas.assessment import ASPECT_NAMES, Rating
from reviewchain.schemas.review import Aspect, Review
from reviewchain.text.markdown.converting import words_of

READABLE_FIELDS = ("overall_rating", "aspects", "recommendations", "suggested_conditions")

_OVERALL_LABEL = re.compile(r"\W*overall rating\s*(?:[:–—-]|$)(.*)", re.I)
# A colour alone, or with a gloss set apart from it: "RED (object)"
_RATING = re.compile(r"[^\w\[<{]*(red|amber|green)(?:[^\w?/]*|(?:\.| ?[(–—]| -) ?(\w.*))", re.I)
_DOUBT = re.compile(
    r"\b(?:(?:red|amber|green)(?![ -](?:line|belt|corridor|space|lane|infrastructure))"
    r"|or|if|provisional\w*|tbc|tbd|draft)\b|\?",
    re.I,
)
_GAP = re.compile(
    r"\W*|etc\W*|tb[cd]\W*|[\[<{(].*[\]>})]|.*(?:\.\.\.|…)[ )\]]*",
    re.I,
)
_NOTHING = re.compile(
    r"(?:none|n/a|no (?:suggested )?(?:conditions|recommendations)(?: are suggested)?)\.?", re.I
)


def read_fields(markdown: str) -> Review:
    report = parse_report(markdown)
    blocks = report.blocks
    review = Review(
        overall_rating=_overall_rating(blocks),
        aspects=_aspects(blocks, markdown.split("\n")),
        policy_compliance=None,
        recommendations=_items(report.sections, "recommendations"),
        suggested_conditions=_items(report.sections, "conditions"),
        key_documents=None,
    )
    disputed = set(_disputed(blocks, ratings_of(review)))
    if OVERALL in disputed:
        review.overall_rating = None
    if disputed - {OVERALL}:
        review.aspects = None
    return review


def _rating(text: str) -> Rating | None:
    found = _RATING.fullmatch(text.strip())
    if found is None or _DOUBT.search(found[2] or ""):
        return None
    return cast(Rating, found[1].lower())


def _overall_rating(blocks: Sequence[SyntaxTreeNode]) -> Rating | None:
    lines = [line for block in blocks for line in _own_lines(block)]
    stated = {
        _rating(label[1].strip() or following)
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
        if (label := _OVERALL_LABEL.match(line))
    }
    return stated.pop() if len(stated) == 1 else None


def _own_lines(block: SyntaxTreeNode) -> list[str]:
    """The lines in which the report itself speaks: not those of quotes, code or tables."""
    if block.type in ("paragraph", "heading"):
        return words_of(block).split("\n")
    if block.type in ("bullet_list", "list_item"):
        return [line for child in block.children for line in _own_lines(child)]
    return []


def _aspects(blocks: Sequence[SyntaxTreeNode], source: list[str]) -> list[Aspect] | None:
    tables = [
        [row for part in block.children for row in part.children] for block in blocks if block.type == "table"
    ]
    ours = [rows for rows in tables if re.fullmatch("aspect,rating,key issues?", _header(rows[0]))]
    if len(ours) != 1 or len(ours[0]) != 1 + len(ASPECT_NAMES):
        return None
    aspects = {}
    for row in ours[0][1:]:
        label, colour, key_issue = map(_line, row.children)
        name, rating = aspect_named(label), _rating(colour)
        cells = cells_of(source[row.map[0]].strip().strip("|")) if row.map else []
        if not name or not rating or len(cells) != 3 or _GAP.fullmatch(key_issue):
            return None
        aspects[name] = Aspect(name=name, rating=rating, key_issue=key_issue)
    return [aspects[name] for name in ASPECT_NAMES] if len(aspects) == len(ASPECT_NAMES) else None


def _header(row: SyntaxTreeNode) -> str:
    return ",".join(map(_line, row.children)).lower()


def _items(sections: Sequence[Section], noun: str) -> list[str] | None:
    """The items of the one section so titled, if it is one flat list and nothing else."""
    # A deeper heading, such as "### Recommendations", belongs to one aspect and not to the review.
    level = max(min((each.level for each in sections[1:]), default=0), 2)
    found = [i for i, each in enumerate(sections) if each.level <= level and noun in each.title.lower()]
    title = rf"[\d. ]*(?:suggested )?(?:planning )?{noun}\W*"
    if len(found) != 1 or not re.fullmatch(title, sections[found[0]].title, re.I):
        return None
    own, *later = sections[found[0] :]
    if later and later[0].level > max(own.level, 2):
        return None
    section = own.blocks
    if len(section) == 1 and _NOTHING.fullmatch(_line(section[0])):
        return []
    if section and section[0].type == "paragraph" and _line(section[0]).endswith(":"):
        section = section[1:]
    if len(section) != 1 or section[0].type not in ("ordered_list", "bullet_list"):
        return None
    items = section[0].children
    numbers = [int(item.info) for item in items if item.info]
    if numbers not in ([], [1] * len(items), list(range(1, len(items) + 1))):
        return None
    if any(part.type != "paragraph" for item in items for part in item.children):
        return None
    texts = [_line(item) for item in items]
    return None if any(_GAP.fullmatch(text) or _NOTHING.fullmatch(text) for text in texts) else texts


def _disputed(blocks: Sequence[SyntaxTreeNode], ratings: dict[str, str]) -> Iterator[str]:
    """The subjects to which some other part of the report gives another rating."""
    about = OVERALL
    for block in blocks:
        text = words_of(block)
        if block.type == "heading":
            unnamed = OVERALL if block.tag <= "h3" else about
            about = next((name for name in ASPECT_NAMES if name.lower() in text.lower()), unnamed)
        elif block.type == "paragraph":  # It may open with a bold line that serves as a heading.
            about = aspect_named(text.partition("\n")[0]) or about
        if block.type != "table":
            yield from (subject for subject, _ in contradictions(text, about, ratings))


def _line(node: SyntaxTreeNode) -> str:
    return " ".join(words_of(node).split())
