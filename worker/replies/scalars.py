"""Fixed values, booleans and numbers: read when they have one meaning, and kept from Pydantic's guesses."""

import re
import sys
from datetime import date, datetime, time
from typing import Any

from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.shapes import alternatives, choices
from reviewchain.worker.replies.spelling import fold, same_word
from reviewchain.worker.replies.syntax import BareWord

_BOOLEANS = {"true": True, "yes": True, "y": True, "false": False, "no": False, "n": False}
# Pydantic would take these too, but a 1 or a "t" may be a score or a slip.
_GUESSED_BOOLEANS = (0, 1, "0", "1", "on", "off", "t", "f")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]{1,100})?")
_GUESSED_NUMBER = re.compile(r"[-+]?(?:nan|inf|infinity|[\d.]+_[\d_.]*|[\d.]+e\+?\d{3,})", re.IGNORECASE)
_TIMES = (date, datetime, time)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Misfit(Exception):
    """A value that must not reach the contract. The message says what is wrong."""


def fit_scalar(value: Any, annotation: Any, field: str) -> tuple[Any, Repair | None]:
    """The value as its field spells it. What cannot be read is left for the contract to judge."""
    if isinstance(value, int | float) and not abs(value) <= sys.float_info.max:
        raise Misfit("is not a finite number")
    if isinstance(value, str):
        check_unicode(value)
        if allowed := choices(annotation):
            choice = same_word(value, allowed)
            return (str(value), None) if choice in (None, value) else (choice, Repair.ENUM_SPELLING)
    options = alternatives(annotation)
    if options == [bool]:
        return _boolean(value, field)
    if isinstance(value, BareWord):
        raise Misfit("is a word without quotes")
    if options and all(option in (int, float) for option in options):
        return _number(value)
    if options and all(option in _TIMES for option in options) and _NUMBER.fullmatch(str(value)):
        raise Misfit("should be a date or time in ISO 8601 form, not a number")
    return value, None


def check_unicode(text: str) -> None:
    if _SURROGATE.search(text):
        raise Misfit("holds half of a surrogate pair, which is not a character")


def _boolean(value: Any, field: str) -> tuple[Any, Repair | None]:
    if isinstance(value, bool):
        return value, None
    if isinstance(value, str):
        name = fold(field)
        meanings = {name: True, f"non{name}": False, f"not{name}": False} if name else {}
        meaning = (meanings | _BOOLEANS).get(fold(value))
        if meaning is not None:
            return meaning, Repair.BOOLEAN_WORD
    if (value.strip().lower() if isinstance(value, str) else value) in _GUESSED_BOOLEANS:
        raise Misfit("should be true or false")
    return value, None


def _number(value: Any) -> tuple[Any, Repair | None]:
    if isinstance(value, str) and (number := _NUMBER.fullmatch(value.strip())):
        return (float if number[1] else int)(number[0]), Repair.NUMBER_STRING
    if isinstance(value, bool) or (isinstance(value, str) and _GUESSED_NUMBER.fullmatch(value.strip()[:120])):
        raise Misfit("should be a finite number")
    return value, None
