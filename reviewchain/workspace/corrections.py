"""What a person can do to a review. Each function gives a changed copy, whose sources follow their words."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import Any

from pydantic import ValidationError

from reviewchain.review.placing import Placed, place_sources, sources_for, sources_in
from reviewchain.review.reading.fallback_fields import READABLE_FIELDS, read_fields
from reviewchain.review.where import Where
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Origin
from reviewchain.workspace.record import problems_in

_Place = tuple[str, int, int]

# Code makes these from the rest.
_NOT_EDITABLE = ("", "findings", "checked_by", "full_markdown")
# An item of a list is nothing without these, so it goes when one of them is struck out.
_ESSENTIAL = re.compile(
    r"((?:recommendations|suggested_conditions)\.\d+)|(policy_compliance\.\d+)\.(?:requirement|policy_source)"
    r"|(aspects\.\d+\.quotes\.\d+)\.text|(key_documents\.\d+)\.title"
)
_LIST_MARK = re.compile(r"(?:[-*+>]|\d{1,3}[.)])[ \t]+")
_WORD = re.compile(r"\w+(?:[.,'’/-]\w+)*%?")
# A clause that keeps less than this share of its words says something new, and loses its source.
_STILL_THE_CLAUSE = 0.5


def with_value(review: Review, where: str, value: object) -> Review:
    """Sets the value at a path such as `aspects.2.detail`."""
    if isinstance(value, str) and not value.strip() and _ESSENTIAL.fullmatch(where):
        raise _refusal("This cannot be blank. To be rid of it, remove it.")
    changed = _set(review, where, value)
    old = Where.parse(where).get(review)
    if not (isinstance(old, str) and isinstance(value, str)):
        return changed
    if where == "fallback_text":
        changed = changed.model_copy(update=_fields_read_again(review, old, value))
    follow = _span_follower(old, value)

    def place(each: Placed) -> _Place | None:
        span = follow(each.start, each.end) if each.where == where else (each.start, each.end)
        return span and (each.where, *span)

    return _with_sources_moved(review, changed, place)


def with_words(review: Review, where: str, start: int, end: int, words: str) -> Review:
    """Replaces a section of a long text, and keeps it apart from the next."""
    text = _get(review, where, str)
    return with_value(review, where, f"{text[:start]}{words.strip()}\n\n{text[end:]}".strip())


def without_words(review: Review, where: str, start: int, end: int) -> Review:
    """Strikes out a sentence. An item that has nothing else to say goes with it."""
    text = _get(review, where, str)
    before, after = text[:start], text[end:].lstrip(" \t")
    ends_line = after[:1] in ("", "\n")
    if not ends_line and (mark := _LIST_MARK.match(text, start)):
        before += mark[0]
    if ends_line:
        before = before.rstrip(" \t")
        after = after[1:] if before[-1:] in ("", "\n") else after
    rest = re.sub(r"\n{3,}", "\n\n", before + after).strip()
    if not rest and (item := _ESSENTIAL.fullmatch(where)):
        return without_item(review, item[item.lastindex or 0])
    # Left to the comparison of words, the struck sentence's source could pass to a similar neighbour.
    return with_value(without_sources(review, where, start, end), where, rest)


def with_item(review: Review, where: str, item: object) -> Review:
    """Adds to the end of a list such as `recommendations`."""
    items = _get(review, where, list)
    if where == "policy_compliance" and isinstance(item, dict):
        item = {"compliant": item.get("outcome") == "met"} | item
    changed = _set(review, where, [*items, item])
    for part, value in item.items() if isinstance(item, dict) else [("", item)]:
        if _ESSENTIAL.fullmatch(f"{where}.{len(items)}.{part}".rstrip(".")) and not str(value).strip():
            raise _refusal(f"Fill in the {part.replace('_', ' ') or 'text'} first.")
    return _with_sources_moved(review, changed, lambda each: (each.where, each.start, each.end))


def without_item(review: Review, where: str) -> Review:
    return _rearranged(review, where, lambda order, index: order.pop(index))


def with_item_moved(review: Review, where: str, position: int) -> Review:
    return _rearranged(review, where, lambda order, index: order.insert(max(position, 0), order.pop(index)))


def with_source(review: Review, where: str, start: int, end: int, origin: Origin) -> Review:
    """Says that these words rest on `origin` too. The checks then look for their figures in it."""
    words = _get(review, where, str)[start:end].rstrip(".!?")
    if not (added := sources_for(review, where, start, start + len(words), [origin])):
        raise _refusal("Choose a statement first.")
    return review.model_copy(update={"sources": [*review.sources, *added]})


def without_sources(review: Review, where: str, start: int, end: int, only: Sequence[Origin] = ()) -> Review:
    """Takes from these words all their sources, or only some."""
    chosen = {(each.working or each.text, each.pages) for each in only}
    gone = {
        id(each.source)
        for each in place_sources(review)
        if each.where == where and start <= each.start < end
        if not only or (each.source.working or each.source.text, each.source.pages) in chosen
    }
    return review.model_copy(update={"sources": [each for each in review.sources if id(each) not in gone]})


def _fields_read_again(review: Review, old: str, new: str) -> dict[str, Any]:
    """A fallback report's rating and lists, from which the response is made, follow a change to its text."""
    readings = read_fields(old), read_fields(new)
    fields = {}
    for name in READABLE_FIELDS:
        stored, before, after = (getattr(each, name) for each in (review, *readings))
        # A field that was set by hand gives way only to a clear reading. A list that was cut off stays null.
        if before != after and (stored == before or None not in (stored, after)):
            fields[name] = after
    return fields


def _rearranged(review: Review, where: str, change: Callable[[list[int], int], object]) -> Review:
    *steps, index = Where.parse(where).steps or ("",)
    items = _get(review, holder := str(Where(tuple(steps))), list)
    if holder == "aspects" or not isinstance(index, int) or index >= len(items):
        raise _refusal(f"{where!r} is not an item that can be moved or removed.")
    order = list(range(len(items)))
    change(order, index)

    def place(each: Placed) -> _Place | None:
        if not each.where.startswith(f"{holder}."):
            return each.where, each.start, each.end
        old, *rest = Where.parse(each.where).steps[len(steps) :]
        if not isinstance(old, int) or old not in order:
            return None
        return str(Where((*steps, order.index(old), *rest))), each.start, each.end

    return _with_sources_moved(review, _set(review, holder, [items[old] for old in order]), place)


def _with_sources_moved(before: Review, after: Review, place: Callable[[Placed], _Place | None]) -> Review:
    places = [(each.source, place(each)) for each in place_sources(before)]
    after.sources = sources_in(after, [(*at, [old]) for old, at in places if at])
    return after


def _span_follower(old: str, new: str) -> Callable[[int, int], tuple[int, int] | None]:
    """Gives, for a span of `old`, the span of `new` that is the same words, perhaps corrected."""
    ours, theirs = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    matcher = SequenceMatcher(None, [word[0] for word in ours], [word[0] for word in theirs], autojunk=False)
    # For each old word that is still there, or has one in its place, which new word that is
    kept: dict[int, int] = {}
    replaced: dict[int, int] = {}
    for kind, a, a_end, b, b_end in matcher.get_opcodes():
        if kind == "equal" or a_end - a == b_end - b:
            (kept if kind == "equal" else replaced).update(zip(range(a, a_end), range(b, b_end), strict=True))

    def follow(start: int, end: int) -> tuple[int, int] | None:
        own = [index for index, word in enumerate(ours) if start <= word.start() < end]
        if not own or sum(index in kept for index in own) < _STILL_THE_CLAUSE * len(own):
            return None
        now = [theirs[(kept | replaced)[index]] for index in own if index in kept or index in replaced]
        # Marks at its ends, such as a pound sign or a closing bracket, stay with it.
        lead, tail = old[start : ours[own[0]].start()], old[ours[own[-1]].end() : end]
        first, last = now[0].start(), now[-1].end()
        return first - len(lead) * new.endswith(lead, 0, first), last + len(tail) * new.startswith(tail, last)

    return follow


def _get(review: Review, where: str, kind: type) -> Any:
    try:
        value = Where.parse(where).get(review)
    except LookupError as error:
        raise _refusal(str(error)) from None
    if not isinstance(value, kind):
        raise _refusal(f"That cannot be done at {where!r}.")
    return value


def _set(review: Review, where: str, value: object) -> Review:
    place = Where.parse(where)
    if place.field in _NOT_EDITABLE:
        raise _refusal(f"{where!r} is not a value that can be edited.")
    try:
        return place.set(review, value)
    except LookupError as error:
        raise _refusal(str(error)) from None
    except ValidationError as error:
        message = f"That value does not fit at {where}:"
        raise InputError(ErrorCode.INVALID_REQUEST, message, problems_in(error)) from None


def _refusal(message: str) -> InputError:
    return InputError(ErrorCode.INVALID_REQUEST, message)
