"""What a review decides, and where it says so: from its fields, or from a fallback report's text."""

import re
from dataclasses import dataclass
from typing import cast

from reviewchain.review.reading.fallback_report import cells_of, parse_report
from reviewchain.schemas.assessment import ASPECT_NAMES, AspectName, Rating
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review

_OVERALL = re.compile(r"Overall Rating\W{1,8}(red|amber|green)\b", re.IGNORECASE)
_COLOUR = re.compile(r"\W*(red|amber|green)\b", re.IGNORECASE)
_TABLE = re.compile(r"^\|", re.MULTILINE)
_VERDICTS = {"met": "YES", "not_met": "NO", "not_shown": "NOT SHOWN", "justified": "JUSTIFIED"}


@dataclass(frozen=True)
class Words:
    """Some words of the review, and their offset in the value at `where`."""

    where: str
    text: str
    start: int = 0

    def doubted(self, doubt: str) -> Claim:
        return Claim("consistency", self.where, self.text, doubt=doubt, start=self.start)


@dataclass(frozen=True)
class Rated:
    rating: Rating
    words: Words


@dataclass(frozen=True)
class Row:
    requirement: str
    # YES, NO, NOT SHOWN or JUSTIFIED
    verdict: str
    notes: Words
    # Without an outcome, NO also stands for what was not shown.
    has_outcome: bool = False


@dataclass(frozen=True)
class Decisions:
    overall: Rated | None
    aspects: dict[AspectName, Rated]
    rows: list[Row]
    summary: Words
    asks_for_nothing: bool


def decisions_of(review: Review) -> Decisions:
    asks_for_nothing = review.recommendations == [] and review.suggested_conditions == []
    if review.fallback_text:
        return _from_text(review.fallback_text, asks_for_nothing)
    overall = review.overall_rating
    return Decisions(
        overall=Rated(overall, Words("overall_rating", overall)) if overall else None,
        aspects={
            aspect.name: Rated(aspect.rating, Words(f"aspects.{index}.rating", aspect.rating))
            for index, aspect in enumerate(review.aspects or [])
        },
        rows=[
            Row(
                row.requirement,
                _VERDICTS[row.outcome or ("met" if row.compliant else "not_met")],
                Words(f"policy_compliance.{index}.notes", row.notes or ""),
                has_outcome=bool(row.outcome),
            )
            for index, row in enumerate(review.policy_compliance or [])
        ],
        summary=Words("summary", review.summary or ""),
        asks_for_nothing=asks_for_nothing,
    )


def _from_text(text: str, asks_for_nothing: bool) -> Decisions:
    """Not from the review's fields: those are null exactly where the report disagrees with itself."""
    report = parse_report(text)
    aspects, rows, end = {}, [], 0
    for line in report.rows:
        start = text.index(line, end)
        end, cells = start + len(line), cells_of(line)
        name = next(
            (name for name in ASPECT_NAMES if name.lower() == cells[0].strip("*. 12345").lower()), None
        )
        if name and len(cells) == 3 and (colour := _COLOUR.match(cells[1])):
            words = line.rpartition("|")[0].strip()
            aspects[name] = Rated(_rating(colour), Words("fallback_text", words, text.index(words, start)))
        elif len(cells) == 4 and (verdict := cells[2].strip("*").upper()) in _VERDICTS.values():
            rows.append(
                Row(cells[0], verdict, Words("fallback_text", cells[3], text.rindex(cells[3], start, end)))
            )
    overall = _OVERALL.search(text)
    start, end = next(
        ((each.body_start, each.end) for each in report.sections if each.kind == "summary"), (0, 0)
    )
    return Decisions(
        overall=Rated(_rating(overall), Words("fallback_text", overall[0], overall.start()))
        if overall
        else None,
        aspects=aspects,
        rows=rows,
        summary=Words("fallback_text", _TABLE.split(text[start:end])[0], start),
        asks_for_nothing=asks_for_nothing,
    )


def _rating(colour: re.Match[str]) -> Rating:
    return cast(Rating, colour[1].lower())
