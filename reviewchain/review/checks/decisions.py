"""What a review decides, and where it says so: from its fields, or from a fallback report's text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from reviewchain.review.reading.fallback_report import cells_of, parse_report
from reviewchain.schemas.assessment import ASPECT_NAMES, AspectName, Rating
from reviewchain.schemas.review import Review

# Each doubt is a place in the review, the words there, and what is wrong with them.
Doubts = Iterator[tuple[str, str, str]]

_OVERALL = re.compile(r"Overall Rating\W{1,8}(red|amber|green)\b\**", re.IGNORECASE)
_COLOUR = re.compile(r"\W*(red|amber|green)\b", re.IGNORECASE)
_TABLE = re.compile(r"^\|", re.MULTILINE)


@dataclass(frozen=True)
class Rated:
    rating: Rating
    where: str
    # The words that give the rating
    text: str


@dataclass(frozen=True)
class Row:
    requirement: str
    compliant: bool
    notes: str
    where: str


@dataclass(frozen=True)
class Decisions:
    overall: Rated | None
    aspects: dict[AspectName, Rated]
    rows: list[Row]
    summary: str
    asks_for_nothing: bool


def decisions_of(review: Review) -> Decisions:
    asks_for_nothing = review.recommendations == [] and review.suggested_conditions == []
    if review.fallback_text:
        return _from_text(review.fallback_text, asks_for_nothing)
    overall = review.overall_rating
    return Decisions(
        overall=Rated(overall, "overall_rating", overall) if overall else None,
        aspects={
            aspect.name: Rated(aspect.rating, f"aspects.{index}.rating", aspect.rating)
            for index, aspect in enumerate(review.aspects or [])
        },
        rows=[
            Row(row.requirement, row.compliant, row.notes or "", f"policy_compliance.{index}.notes")
            for index, row in enumerate(review.policy_compliance or [])
        ],
        summary=review.summary or "",
        asks_for_nothing=asks_for_nothing,
    )


def _from_text(text: str, asks_for_nothing: bool) -> Decisions:
    """Not from the review's fields: those are null exactly where the report disagrees with itself."""
    report = parse_report(text)
    aspects, rows = {}, []
    for line in report.rows:
        cells = cells_of(line)
        name = next(
            (name for name in ASPECT_NAMES if name.lower() == cells[0].strip("*. 12345").lower()), None
        )
        if name and len(cells) == 3 and (colour := _COLOUR.match(cells[1])):
            aspects[name] = Rated(_rating(colour), "fallback_text", line.rpartition("|")[0].strip())
        elif len(cells) == 4 and (verdict := cells[2].strip("*").upper()) in ("YES", "NO"):
            rows.append(Row(cells[0], verdict == "YES", cells[3], "fallback_text"))
    overall = _OVERALL.search(text)
    summary = next(
        (text[each.body_start : each.end] for each in report.sections if each.kind == "summary"), ""
    )
    return Decisions(
        overall=Rated(_rating(overall), "fallback_text", overall[0].rstrip("*")) if overall else None,
        aspects=aspects,
        rows=rows,
        summary=_TABLE.split(summary)[0],
        asks_for_nothing=asks_for_nothing,
    )


def _rating(colour: re.Match[str]) -> Rating:
    return cast(Rating, colour[1].lower())
