"""A review as a person checks it: sentence by sentence, each with its sources and its doubts."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewchain.review.checks.texts import texts_of
from reviewchain.review.placing import place_sources
from reviewchain.review.where import Where
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Origin
from reviewchain.text.sentences import split_sentences

# The order in which a person reads them. A field that is not listed follows the summary.
_LATER = ("aspects", "policy_compliance", "recommendations", "suggested_conditions", "key_documents")
_HAS_WORDS = re.compile(r"(?!#+ ).*?\w", re.DOTALL)


class Support(NamedTuple):
    # The part of the statement that rests on `origin`
    words: str
    origin: Origin
    # False for one that a check found, and that is not in `review.sources`
    is_named: bool = True


class Doubt(NamedTuple):
    # Its place in `review.findings`, from 1
    number: int
    finding: Finding
    # Of the doubted words in their field, if they stand there
    span: tuple[int, int] | None


@dataclass
class Statement:
    """`text` is `value[start:end]` of the field at `where`. It is blank for a doubt about a rating."""

    where: str
    start: int = 0
    end: int = 0
    text: str = ""
    supports: list[Support] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    # Figures and citations that name no source, but stand somewhere in the evidence
    found: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{self.where}@{self.start}"

    @property
    def open_doubts(self) -> list[Doubt]:
        return [each for each in self.doubts if not each.finding.accepted]

    def support(self, number: int) -> Support:
        if not 0 <= number < len(self.supports):
            raise InputError(ErrorCode.INVALID_REQUEST, "The statement has no such source.")
        return self.supports[number]

    def tick_key(self, review: Review) -> str:
        """The same while the words and their sources are, even if their item has moved in its list."""
        where = Where.parse(self.where)
        owner = where.section(review)
        if where.field == "policy_compliance" and where.index is not None:
            with suppress(LookupError):
                owner = Where(where.steps[:2]).get(review).requirement
        parts = [owner, where.part, self.text, *sorted(each.origin.text for each in self.supports)]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def statements_of(review: Review, claims: Sequence[Claim]) -> list[Statement]:
    """In reading order. Each of the review's findings is in exactly one of them."""
    fields = {where: list(_sentences(where, text)) for where, text in texts_of(review).items()}
    quotes = {each.where: each for each in _quotes(review)}
    fields |= {where: [each] for where, each in quotes.items()}

    def at(where: str, start: int, end: int) -> Iterator[Statement]:
        return (each for each in fields.get(where, ()) if each.start < end and start < each.end)

    for placed in (each for each in place_sources(review) if each.source.kind != "unknown"):
        for statement in at(placed.where, placed.start, placed.end):
            if all(each.origin.text != placed.source.text for each in statement.supports):
                statement.supports.append(Support(placed.source.statement, placed.source))
    for claim in claims:
        if not claim.doubt and (holder := next(at(claim.where, claim.start, claim.end), None)):
            _add_claim(holder, claim)
    for where, statement in quotes.items():
        if not statement.supports:
            quote = Where.parse(where.removesuffix(".text")).get(review)
            origin = Origin(text=quote.text, document=quote.document, pages=quote.pages)
            statement.supports.append(Support(quote.text, origin, is_named=False))
    for number, finding in enumerate(review.findings, 1):
        span = _span(review, finding)
        if not fields.get(finding.where):
            fields[finding.where] = [_whole(review, finding.where, span)]
        statement = next(at(finding.where, *span or (0, 0)), fields[finding.where][0])
        statement.doubts.append(Doubt(number, finding, span))
    return [each for where in sorted(fields, key=_position) for each in fields[where]]


def _sentences(where: str, text: str) -> Iterator[Statement]:
    for start, end, _ in split_sentences(text, "en"):
        if _HAS_WORDS.match(text, start, end):
            yield Statement(where, start, end, text[start:end])


def _quotes(review: Review) -> Iterator[Statement]:
    for index, aspect in enumerate(review.aspects or []):
        for number, quote in enumerate(aspect.quotes):
            yield Statement(f"aspects.{index}.quotes.{number}.text", 0, len(quote.text), quote.text)


def _add_claim(statement: Statement, claim: Claim) -> None:
    if claim.basis == "named":
        return
    if claim.working:
        origin = Origin(kind="working", text=claim.working)
    elif source := claim.source:
        where = {"document": source.document, "pages": source.pages, "source_file": source.source_file}
        origin = Origin(text=source.sentence).model_copy(update=where)
    else:
        statement.found += [claim.text] * (claim.basis == "found")
        return
    is_shown = (
        each.origin.text == origin.text or each.origin.kind == origin.kind == "working"
        for each in statement.supports
    )
    if not any(is_shown):
        statement.supports.append(Support(claim.text, origin, is_named=False))


def _text_at(review: Review, where: str) -> str:
    with suppress(LookupError):
        if isinstance(value := Where.parse(where).get(review), str):
            return value
    return ""


def _span(review: Review, finding: Finding) -> tuple[int, int] | None:
    """A finding that release 0.2 stored has no span, and is about the first place where its words stand."""
    if finding.where.endswith("rating") or not finding.text:
        return None
    text = _text_at(review, finding.where)
    start = text.find(finding.text)
    return finding.span_in(text) or ((start, start + len(finding.text)) if start >= 0 else None)


def _whole(review: Review, where: str, span: tuple[int, int] | None) -> Statement:
    text = _text_at(review, where) if span else ""
    return Statement(where, 0, len(text), text)


def _position(path: str) -> tuple[int, int, int]:
    where = Where.parse(path)
    section = _LATER.index(where.field) + 2 if where.field in _LATER else int(where.field != "summary")
    return section if path != "overall_rating" else -1, where.index or 0, where.part == "quotes"
