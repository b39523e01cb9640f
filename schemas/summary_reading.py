"""How the parts of a summary reply are read: required fields strictly, the others forgivingly.

An unreadable optional value is left out and reported, since a correction would cost a whole call.
"""

import math
import re
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    model_validator,
)

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WORDS_FOR_NULL = {
    "",
    "null",
    "none",
    "n/a",
    "unknown",
    "неизвестно",
    "неизвестен",
    "не указан",
    "не указано",
}
_PERCENTAGE = re.compile(r"(\d{1,3}(?:\.\d+)?) ?%")


def printable(value: Any) -> Any:
    return _UNPRINTABLE.sub(" ", value.replace("\r\n", "\n")).strip() if isinstance(value, str) else value


def _text(value: Any) -> Any:
    # A year in a list of dates often comes as a number.
    is_number = type(value) is int or (type(value) is float and math.isfinite(value))
    return str(value) if is_number else printable(value)


def _text_or_null(value: Any) -> Any:
    text = _text(value)
    return None if isinstance(text, str) and text.lower() in _WORDS_FOR_NULL else text


def _fraction(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a number from 0 to 1")
    if not isinstance(value, str):
        return value
    number = value.strip().replace(",", ".")
    percentage = _PERCENTAGE.fullmatch(number)
    return float(percentage[1]) / 100 if percentage else number


def _is_absent(value: Any) -> bool:
    return value is None or printable(value) == ""


Text = Annotated[str, BeforeValidator(_text)]
RequiredText = Annotated[str, Field(min_length=1), BeforeValidator(printable)]
TextOrNull = Annotated[str | None, BeforeValidator(_text_or_null)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), BeforeValidator(_fraction)]


class ReplyPart(BaseModel):
    # The field that a bare value stands for, when one comes in place of the object.
    bare_field: ClassVar[str | None] = None

    _unreadable: list[str] = PrivateAttr(default_factory=list)

    @model_validator(mode="wrap")
    @classmethod
    def _read(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if cls.bare_field and isinstance(data, str):
            data = {cls.bare_field: data}
        if not isinstance(data, dict):
            return validate(data)
        fields = cls._present_fields(data)
        try:
            return validate(fields)
        except ValidationError as error:
            places = {fault["loc"][:2] for fault in error.errors()}
        unreadable = []
        for name, field in cls.model_fields.items():
            within = {place[1:] for place in places if place[0] == name}
            if not within or field.is_required():
                continue
            unreadable.append(name)
            value = fields.pop(name)
            if get_origin(field.annotation) is list:
                fields[name] = [item for index, item in enumerate(value) if (index,) not in within]
        part = validate(fields)
        part._unreadable = unreadable
        return part

    @classmethod
    def _present_fields(cls, data: dict[Any, Any]) -> dict[str, Any]:
        """Null and blank mean omitted, and a lone value in a list field is one item."""
        fields = {}
        for name, field in cls.model_fields.items():
            value = data.get(name)
            if _is_absent(value):
                continue
            if get_origin(field.annotation) is list:
                items = value if isinstance(value, list | tuple) else [value]
                value = [item for item in items if not _is_absent(item)]
            fields[name] = value
        return fields

    def unreadable_fields(self) -> Iterator[str]:
        """The paths of the fields from which something was left out."""
        yield from self._unreadable
        for name, value in self:
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ReplyPart):
                    yield from (f"{name}.{path}" for path in part.unreadable_fields())
