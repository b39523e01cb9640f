"""A fallback report in the parts that a structured review has as fields, so that both are checked alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewchain.schemas.assessment import ASPECT_NAMES

_HEADING = re.compile(r"^(#{1,4} .*)$", re.MULTILINE)
_ROW = re.compile(r"^ *\|(.*?)\|? *$", re.MULTILINE)
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_ITEM = re.compile(r"^(?:[-*+•]|\d{1,3}[.)]) +", re.MULTILINE)
_NUMBERED_ITEM = re.compile(r"^\d{1,3}[.)] +", re.MULTILINE)
_RULE_OR_RATING = re.compile(
    r"^(?:[-*_ ]{3,}|\W*Rating\W+(?:RED|AMBER|GREEN)\W*?)$", re.MULTILINE | re.IGNORECASE
)
_DOCUMENT_TITLE = re.compile(r"\[([^\]\n]+)\]|([^:\n]+):")
_LISTS = {"recommendation": "recommendations", "condition": "suggested_conditions"}


class Part(NamedTuple):
    # As that of the field: `aspects.3.detail`. Its number only tells one part from another.
    path: str
    text: str
    # The aspect, requirement or document that it is about
    subject: str = ""


def parts_of(report: str) -> list[Part]:
    pieces = ["", *_HEADING.split(_RULE_OR_RATING.sub("", report))]
    sections = zip(pieces[::2], pieces[1::2], strict=True)
    parts = [part for heading, body in sections for part in _parts(heading, body)]
    return [
        Part(path.format(number), text.strip(), subject)
        for number, (path, text, subject) in enumerate(parts)
        if text.strip()
    ]


def _parts(title: str, body: str) -> Iterator[Part]:
    yield Part("others.{}", title.lstrip("# "))
    heading = title.lower()
    if "assessment summary" in heading or "matrix" in heading:
        yield Part("paragraphs.{}", _ROW.sub("", body))
        for row in _ROW.findall(body):
            yield from _cells([cell.strip() for cell in _CELL_BREAK.split(row)])
    elif aspect := next((name for name in ASPECT_NAMES if name.lower() in heading), None):
        yield Part("aspects.{}.detail", body, aspect)
    elif "key documents" in heading:
        lead, *items = _ITEM.split(body)
        yield Part("others.{}", lead)
        for item in items:
            named = _DOCUMENT_TITLE.match(item)
            yield Part("key_documents.{}.summary", item, named[1] or named[2] if named else "")
    elif field := next((field for word, field in _LISTS.items() if word in heading), None):
        lead, *items = (_NUMBERED_ITEM if _NUMBERED_ITEM.search(body) else _ITEM).split(body)
        yield Part("others.{}" if items else f"{field}.{{}}", lead)
        yield from (Part(f"{field}.{{}}", item) for item in items)
    else:
        yield Part("others.{}", body)


def _cells(cells: list[str]) -> Iterator[Part]:
    match cells:
        case [aspect, _, key_issue]:
            yield Part("aspects.{}.key_issue", key_issue, aspect)
        case [requirement, _, verdict, notes] if verdict.strip("*").upper() in ("YES", "NO"):
            yield Part("policy_compliance.{}.requirement", requirement)
            yield Part("policy_compliance.{}.notes", notes, requirement)
        case _:
            yield Part("others.{}", f"| {' | '.join(cells)} |")
