"""The objects in a reply that may be its answer, and whether the others contradict the one chosen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, RootModel

from reviewchain.worker.replies.fitting import Fitter
from reviewchain.worker.replies.omissions import is_placeholder
from reviewchain.worker.replies.parser import is_encoded, parse_encoded
from reviewchain.worker.replies.refusals import refusal
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.scanning import MAX_OBJECTS, Found
from reviewchain.worker.replies.shapes import keys_of, known_keys
from reviewchain.worker.replies.spelling import fold
from reviewchain.worker.replies.syntax import Omission, Repeated, Unreadable, children

_MAX_WRAPPERS = 8
_NOT_AN_ANSWER = re.compile("draft|example|sample|template|think|thought|scratch|reasoning", re.IGNORECASE)
_QUOTED_KEY = re.compile(r"""["']\s*+:""")
_ALTERNATIVES = re.compile(r"[\w &]{1,40}+(?:\|[\w &]{1,40}+)++")


@dataclass(frozen=True)
class Candidate:
    found: Found
    # The share of the contract's required keys that this value has, from 0 to 1
    completeness: float


def candidates(values: list[Found], contract: type[BaseModel]) -> list[Candidate]:
    """Every object that uses a key of the contract, out of its wrappers."""
    if issubclass(contract, RootModel):
        return [Candidate(found, 1) for found in values]
    result = []
    for found in values:
        for candidate in _unwrap(found, contract, 0):
            result.append(candidate)
            if len(result) > MAX_OBJECTS:
                raise refusal("holds too many objects; send exactly one")
    return result


def _unwrap(found: Found, contract: type[BaseModel], depth: int) -> Iterator[Candidate]:
    value = found.value
    if depth > _MAX_WRAPPERS or is_schema(value):
        return
    if is_encoded(value) and _QUOTED_KEY.search(value):
        try:
            parsed = parse_encoded(value, known_keys(contract))
        except Unreadable as error:
            raise refusal(error.fault, error.path) from None
        decoded = replace(found, value=parsed.value, repairs=found.repairs | parsed.repairs)
        yield from _unwrap(decoded, contract, depth + 1)
        return
    inside = children(value)
    is_candidate = False
    if isinstance(value, dict):
        keys = keys_of(contract)
        fields = keys.among(value)
        is_candidate = any(fold(key) in known_keys(contract) for key in value) or not (value or depth)
        if is_candidate:
            share = (
                len(keys.required & fields) / len(keys.required)
                if keys.required
                else bool(fields or not value)
            )
            yield Candidate(found, share)
        inside = [
            entry for key, entry in value.items() if not (keys.match(key) or _NOT_AN_ANSWER.search(key))
        ]
    wrapped = found.repairs | {Repair.WRAPPER}
    has_omission = any(isinstance(entry, Omission) for entry in inside)
    for entry in inside:
        if not (isinstance(entry, dict | list | Repeated) or is_encoded(entry)):
            continue
        for inner in _unwrap(Found(entry, wrapped, found.is_illustration), contract, depth + 1):
            if has_omission and inner.completeness == 1:
                raise refusal("content is left out beside the answer, with dots or a comment")
            # A wrapper may share a key with the contract, but an answer's extra keys are not more answers.
            if inner.completeness == 1 or not is_candidate:
                yield inner


def is_schema(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(properties := value.get("properties"), dict):
        return False
    return value.get("type", "object") == "object" and all(
        isinstance(one, dict) for one in properties.values()
    )


def contradicts(other: Candidate, answer: Any, contract: type[BaseModel], *, comes_first: bool) -> bool:
    """Whether an object that is no valid answer itself says something that the answer's data does not.

    Examples come before an answer and corrections after it, so a later object gets less benefit of the doubt.
    """
    value = other.found.value
    texts = [node for node in _walk(value) if isinstance(node, str | Omission)]
    blanks = sum(map(_is_blank, texts))
    if blanks and blanks >= len(texts) * (0.5 if comes_first else 1):
        return False
    if not isinstance(value, dict):
        return False
    if comes_first and other.found.is_illustration and other.completeness < 0.5:
        return False
    if fields := keys_of(contract).among(value):
        fitter = Fitter(known_keys(contract))
        fitted = fitter.fit(value, contract)
        if not fitter.problems and all(fitted[field] == answer.get(field) for field in fields):
            return False
    # Otherwise it may be one row of the answer, quoted again or amended.
    row = {key: entry for key, entry in value.items() if fold(key) in known_keys(contract)}
    if not fields and (comes_first or len(row) < min(2, len(value))):
        return False
    return not any(isinstance(node, dict) and row.items() <= node.items() for node in _walk(answer))


def _is_blank(node: str | Omission) -> bool:
    return (
        isinstance(node, Omission) or not node or is_placeholder(node) or bool(_ALTERNATIVES.fullmatch(node))
    )


def _walk(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        yield (node := pending.pop())
        pending += children(node)
