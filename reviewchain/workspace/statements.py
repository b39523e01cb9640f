"""A review as a person checks it: sentence by sentence, each with its sources and its doubts."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from reviewchain.review.checks.texts import texts_of
from reviewchain.review.placing import Placed, place_sources
from reviewchain.review.where import Where
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Origin
from reviewchain.text.sentences import find_whole, split_sentences

# The order in which a person reads them. A field that is not listed follows the summary.
_LATER = ("aspects", "policy_compliance", "recommendations", "suggested_conditions", "key_documents")
_HAS_WORDS = re.compile(r"(?!#+ ).*?\w", re.DOTALL)


@dataclass
class Support:
    """The sentences of one page that a statement rests on, or a picture, or the review's own sums."""

    origins: list[Origin]
    # False if a check found them, or a sum names them. They are then not the statement's in `review.sources`.
    is_named: bool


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

    def rest_on(self, origin: Origin, *, is_named: bool) -> None:
        for support in self.supports:
            if any(each.text == origin.text for each in support.origins):
                return
            if _page_of(support.origins[0]) == _page_of(origin):
                support.origins.append(origin)
                return
        self.supports.append(Support([origin], is_named))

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
        parts = [
            owner,
            where.part,
            self.text,
            *sorted(o.text for each in self.supports for o in each.origins),
        ]
        return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def statements_of(review: Review, claims: Sequence[Claim]) -> list[Statement]:
    """In reading order. Each of the review's findings is in exactly one of them."""
    fields = {where: list(_sentences(where, text)) for where, text in texts_of(review).items()}
    quotes = {each.where: each for each in _quotes(review)}
    fields |= {where: [each] for where, each in quotes.items()}

    def at(where: str, start: int, end: int) -> Iterator[Statement]:
        return (each for each in fields.get(where, ()) if each.start < end and start < each.end)

    for placed, origin, is_named in _origins(review):
        for statement in at(placed.where, placed.start, placed.end):
            statement.rest_on(_with_its_sum(review, origin), is_named=is_named)
    for claim in claims:
        if not claim.doubt and (holder := next(at(claim.where, claim.start, claim.end), None)):
            _add_claim(holder, claim)
    for where, statement in quotes.items():
        if not statement.supports:
            quote = Where.parse(where.removesuffix(".text")).get(review)
            statement.rest_on(Origin(**quote.model_dump()), is_named=False)
    for number, finding in enumerate(review.findings, 1):
        span = _span(review, finding)
        if not fields.get(finding.where):
            fields[finding.where] = [_whole(review, finding.where, span)]
        statement = next(at(finding.where, *span or (0, 0)), fields[finding.where][0])
        statement.doubts.append(Doubt(number, finding, span))
    return [each for where in sorted(fields, key=_position) for each in fields[where]]


def _origins(review: Review) -> Iterator[tuple[Placed, Origin, bool]]:
    """What each clause names, and then what the sums that it names are made from."""
    placed = [each for each in place_sources(review) if each.source.kind != "unknown"]
    # A picture comes first, as it is what a person has to confirm.
    for each in sorted(placed, key=lambda each: each.source.kind != "picture"):
        yield each, each.source, True
    sums = {own.id: f"workings.{index}.sum" for index, own in enumerate(review.workings) if own.id}
    for each in (each for each in placed if each.source.working in sums):
        yield from (
            (each, part.source, False) for part in placed if part.where == sums[each.source.working or ""]
        )


def _sentences(where: str, text: str) -> Iterator[Statement]:
    for start, end, _ in split_sentences(text, "en"):
        if _HAS_WORDS.match(text, start, end):
            yield Statement(where, start, end, text[start:end])


def _quotes(review: Review) -> Iterator[Statement]:
    for index, aspect in enumerate(review.aspects or []):
        for number, quote in enumerate(aspect.quotes):
            yield Statement(f"aspects.{index}.quotes.{number}.text", 0, len(quote.text), quote.text)


def _page_of(origin: Origin) -> tuple[object, ...]:
    return origin.kind, origin.document, origin.pages, origin.picture


def _with_its_sum(review: Review, origin: Origin) -> Origin:
    own = next((each for each in review.workings if origin.working and each.id == origin.working), None)
    return origin.model_copy(update={"text": own.in_words}) if own else origin


def _add_claim(statement: Statement, claim: Claim) -> None:
    if claim.basis == "named":
        return
    if claim.working:
        if all(each.origins[0].kind != "working" for each in statement.supports):
            statement.rest_on(Origin(kind="working", text=claim.working), is_named=False)
    elif source := claim.source:
        where = {"document": source.document, "pages": source.pages, "source_file": source.source_file}
        statement.rest_on(Origin(text=source.sentence).model_copy(update=where), is_named=False)
    elif claim.basis == "found":
        statement.found.append(claim.text)


def _span(review: Review, finding: Finding) -> tuple[int, int] | None:
    """A finding that release 0.2 stored has no span, and is about the first place where its words stand."""
    if finding.where.endswith("rating") or not finding.text:
        return None
    text = Where.parse(finding.where).text_in(review)
    found = find_whole(re.escape(finding.text), text)
    return finding.span_in(text) or (found.span() if found else None)


def _whole(review: Review, where: str, span: tuple[int, int] | None) -> Statement:
    text = Where.parse(where).text_in(review) if span else ""
    return Statement(where, 0, len(text), text)


def _position(path: str) -> tuple[int, int, int]:
    where = Where.parse(path)
    section = _LATER.index(where.field) + 2 if where.field in _LATER else int(where.field != "summary")
    return section if path != "overall_rating" else -1, where.index or 0, where.part == "quotes"
