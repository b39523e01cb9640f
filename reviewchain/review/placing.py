"""Where each source's statement stands in a review, which a person may have edited since."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from pydantic import BaseModel

from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Anchor, Origin, Source

# The field that names an item of each list. It tells apart two rows that have the same note.
_ITEM_NAMES = {
    "aspects": "name",
    "policy_compliance": "requirement",
    "key_documents": "title",
    "follow_up": "request_text",
    "workings": "about",
}
# A position inside a word or a number: "2.5 m" does not stand in "12.5 m", nor "48" in "48,000".
_INSIDE_WORD = re.compile(r"(?<=\w)\w|(?<=\d)[.,/]\d|(?<=\d[.,/])\d|(?<=\w)[-'’]\w|(?<=\w[-'’])\w")
_REST_OF_WORD = re.compile(r"\W*\w*")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_INDEX = re.compile(r"\.\d+")
_CONTEXT_OF_A_LONE_CLAUSE = 16
# A field's path, its item's name and its text
_Field = tuple[str, str, str]
# A field's path, a span of its text, and what that clause rests on
Cited = tuple[str, int, int, Iterable[Origin]]


class Placed(NamedTuple):
    """`source.statement` is `text[start:end]` of the field at `where`, which changes if its item is moved."""

    source: Source
    where: str
    start: int
    end: int


class _Occurrence(NamedTuple):
    where: str
    start: int
    # All that precedes it, from its item's name on, and all that follows it in its field
    before: str
    after: str


def place_sources(review: Review) -> list[Placed]:
    """The sources that still hold, in their stored order.

    One is left out, as lapsed, if its clause was changed or cannot be told from a repeat of the same words.
    """
    fields = _fields_by_kind(review)
    occurrences = cache(lambda where, statement: _occurrences(fields[_kind_of(where)], statement))
    return [
        Placed(source, found.where, found.start, found.start + len(source.statement))
        for source in review.sources
        if (found := _choose(source, occurrences(source.where, source.statement)))
    ]


def sources_for(review: Review, where: str, start: int, end: int, origins: Iterable[Origin]) -> list[Source]:
    """Entries for `review.sources` that tie `text[start:end]` of the field at `where` to each origin.

    There are none if the span is empty, or cuts a word in two.
    """
    return sources_in(review, [(where, start, end, origins)])


def sources_in(review: Review, clauses: Iterable[Cited]) -> list[Source]:
    """As `sources_for`, for several clauses."""
    fields = _fields_by_kind(review)
    return [
        Source(**vars(origin) | vars(anchor))
        for where, start, end, origins in clauses
        if (anchor := _anchor(fields[_kind_of(where)], where, start, end))
        for origin in origins
    ]


def _anchor(fields: list[_Field], where: str, start: int, end: int) -> Anchor | None:
    statement = next((text[start:end] for path, _, text in fields if path == where), "")
    repeats = _occurrences(fields, statement)
    in_field = [each for each in repeats if each.where == where]
    own = next((each for each in in_field if each.start == start), None)
    if own is None:
        return None
    others = [each for each in repeats if each is not own]
    backwards = _telling_start(own.before[::-1], [each.before[::-1] for each in others])
    return Anchor(
        where=where,
        statement=statement,
        before=backwards and backwards[::-1],
        after=_telling_start(own.after, [each.after for each in others]),
        occurrence=in_field.index(own),
        occurrences=len(repeats),
    )


def _telling_start(text: str, others: list[str]) -> str | None:
    """The fewest whole words with which `text` starts and none of the others does."""
    # The one that shares most is next to it in sorted order, and a clause may have hundreds of repeats.
    ordered = sorted(others)
    place = bisect(ordered, text)
    nearest = ordered[max(0, place - 1) : place + 1]
    shared = (len(commonprefix([text, other])) for other in nearest)  # noqa: RUF071 (these are not paths)
    length = max(shared, default=min(_CONTEXT_OF_A_LONE_CLAUSE, len(text) - 1))
    rest = _REST_OF_WORD.match(text, length)
    return text[: rest.end()] if rest and length < len(text) else None


def _choose(anchor: Anchor, found: list[_Occurrence]) -> _Occurrence | None:
    in_field = [each for each in found if each.where == anchor.where]
    if len(found) == len(in_field) == anchor.occurrences == 1:
        return found[0]
    lost_a_repeat = len(found) < anchor.occurrences

    def sides_kept(each: _Occurrence) -> int:
        kept = [
            side
            for side, is_there in (
                (anchor.before, each.before.endswith),
                (anchor.after, each.after.startswith),
            )
            if side and is_there(side)
        ]
        # When a sentence is deleted, the next one gains its neighbour. So that alone proves nothing.
        if lost_a_repeat and len(kept) == 1 and _SENTENCE_END.search(kept[0]):
            return 0
        return len(kept)

    best = max(found, key=lambda each: (sides_kept(each), each.where == anchor.where), default=None)
    if best and sides_kept(best):
        return best
    is_same_count = len(found) == anchor.occurrences or anchor.occurrences == len(in_field) == 1
    return in_field[anchor.occurrence] if is_same_count and 0 <= anchor.occurrence < len(in_field) else None


def _occurrences(fields: list[_Field], statement: str) -> list[_Occurrence]:
    found = []
    for path, name, text in fields:
        start = text.find(statement) if statement else -1
        while start >= 0:
            end = start + len(statement)
            if not (_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end)):
                found.append(_Occurrence(path, start, f"{name}\n{text[:start]}", f"{text[end:]}\n"))
            start = text.find(statement, start + 1)
    return found


def _kind_of(where: str) -> str:
    """The same for a field in each item of a list: `aspects.detail`, for `aspects.2.detail`."""
    return _INDEX.sub("", where)


def _fields_by_kind(review: Review) -> defaultdict[str, list[_Field]]:
    fields = defaultdict[str, list[_Field]](list)

    def add(value: object, path: str, kind: str, name: str) -> None:
        if isinstance(value, str):
            fields[kind].append((path, name, value))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                add(item, f"{path}.{index}", kind, name or getattr(item, _ITEM_NAMES.get(kind, ""), ""))
        elif isinstance(value, BaseModel):
            for part, each in vars(value).items():
                add(each, f"{path}.{part}", f"{kind}.{part}", name)

    for field, value in vars(review).items():
        if field not in ("sources", "findings"):
            add(value, field, field, "")
    return fields
