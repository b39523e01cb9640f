"""What a review decides, and where it says so: from its fields, or from a fallback report's text."""

import re
from dataclasses import replace
from typing import NamedTuple

from reviewchain.review.reading.fallback_report import VERDICTS, cells_of, parse_report
from reviewchain.review.reading.stated_ratings import OVERALL
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review

_COLOUR = r"\W{0,8}(red|amber|green)\b"


class Decision(NamedTuple):
    # A rating, or a row's verdict: YES, NO, NOT SHOWN or JUSTIFIED
    value: str
    # The words that a doubt marks, which for a row are its note
    words: Claim
    requirement: str = ""
    # Without an outcome, NO also stands for what was not shown.
    has_outcome: bool = False

    def doubted(self, doubt: str) -> Claim:
        return replace(self.words, doubt=doubt)


class Decisions(NamedTuple):
    # By the aspect's name, or `OVERALL`
    ratings: dict[str, Decision]
    rows: list[Decision]
    summary: Claim


def decisions_of(review: Review) -> Decisions:
    if review.fallback_text:
        return _from_text(review.fallback_text)
    ratings, rows = {}, []
    if overall := review.overall_rating:
        ratings[OVERALL] = Decision(overall, _words("overall_rating", overall))
    for index, aspect in enumerate(review.aspects or []):
        ratings[aspect.name] = Decision(aspect.rating, _words(f"aspects.{index}.rating", aspect.rating))
    for index, row in enumerate(review.policy_compliance or []):
        verdict = VERDICTS[row.outcome or ("met" if row.compliant else "not_met")]
        notes = _words(f"policy_compliance.{index}.notes", row.notes or "")
        rows.append(Decision(verdict, notes, row.requirement, bool(row.outcome)))
    return Decisions(ratings, rows, _words("summary", review.summary or ""))


def _from_text(text: str) -> Decisions:
    """Not from the review's fields: those are null exactly where the report disagrees with itself."""
    report, where = parse_report(text), "fallback_text"
    ratings, rows, end = {}, [], 0
    if overall := re.search(f"Overall Rating{_COLOUR}", text, re.IGNORECASE):
        ratings[OVERALL] = Decision(overall[1].lower(), _words(where, overall[0], overall.start()))
    for line in report.rows:
        start = text.index(line, end)
        end, cells = start + len(line), cells_of(line)
        names = [name for name in ASPECT_NAMES if name.lower() == cells[0].strip("*. 12345").lower()]
        if names and len(cells) == 3 and (colour := re.match(_COLOUR, cells[1].lower())):
            words = line.rpartition("|")[0].strip()
            ratings[names[0]] = Decision(colour[1], _words(where, words, text.index(words, start)))
        elif len(cells) == 4 and (verdict := cells[2].strip("*").upper()) in VERDICTS.values():
            notes = _words(where, cells[3], text.rindex(cells[3], start, end))
            rows.append(Decision(verdict, notes, cells[0]))
    start, end = next(((s.body_start, s.end) for s in report.sections if s.kind == "summary"), (0, 0))
    return Decisions(ratings, rows, _words(where, re.split(r"(?m)^\|", text[start:end])[0], start))


def _words(where: str, text: str, start: int = 0) -> Claim:
    return Claim("consistency", where, text, start=start)
