"""A request's single values: every form that people send, brought to one.

Messages here never repeat the value, which may be evidence.
"""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from pathlib import PurePath
from typing import Annotated, Any, Literal, TypeGuard

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

REVIEW_ID = re.compile(r"[A-Za-z0-9_-]{1,128}")
MAX_REFERENCE_LENGTH = 200
# Python and Pydantic refuse to read back integers of a few thousand digits.
_MAX_INTEGER_BITS = 1024
_EDGES = " \t\n\v\f\x85\xa0\u2002\u2003\u2007\u2009\u200b\u2028\u2029\u202f\u3000\ufeff"
_KINDS: dict[type, str] = {
    bool: "true or false",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "an object",
    type(None): "null",
}


class NestedFault(ValueError):
    """A fault inside a free-form value. `path` leads to it from that value, as in `.costs[2]`."""

    def __init__(self, path: str, fault: str) -> None:
        super().__init__(fault)
        self.path = path


def as_mapping(value: object) -> object:
    """A dataclass's fields as a dict; anything else as it is. Shallow, so that limits come before copying."""
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name, None) for field in fields(value)}
    return value


def is_job_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and bool(REVIEW_ID.fullmatch(value))


def is_binary(text: str) -> bool:
    """Whether decoded bytes were no text after all. Some PDFs are valid UTF-8."""
    return "\0" in text or text.startswith("%PDF-")


def kind_of(value: object) -> str:
    return _KINDS.get(type(value)) or f"a Python {type(value).__name__}"


def file_name(path: str) -> str:
    """The last part of a POSIX or Windows path."""
    return path.replace("\\", "/").rpartition("/")[2]


def member_path(key: str) -> str:
    """How a key continues a field's path: short, and on one line."""
    return f".{key}" if re.fullmatch(r"\w{1,60}", key, re.ASCII) else f"[{key[-60:]!a}]"


def clean_text(value: object) -> str:
    """Trimmed, with LF line ends. Null is blank."""
    if not isinstance(value, str):
        if value is None:
            return ""
        raise ValueError(f"is {kind_of(value)}; give text in double quotes")
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if not value.isascii():
        # A chunker that counts UTF-16 units can cut an emoji in two. The half becomes U+FFFD.
        value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value.strip(_EDGES)


def optional_text(value: object) -> str | None:
    return clean_text(value) or None


def _is_number(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and not isinstance(value, bool) and value.bit_length() <= _MAX_INTEGER_BITS


def _label(value: object) -> str | None:
    return optional_text(value if isinstance(value, str) or not _is_number(value) else str(value))


def _date(value: object) -> str | None:
    return optional_text(value.isoformat() if isinstance(value, date) else value)


def _path(value: object) -> str | None:
    return optional_text(str(value) if isinstance(value, PurePath) else value)


def clean_reference(value: object) -> str:
    reference = clean_text(" ".join(clean_text(value).upper().split()))
    if not reference:
        raise ValueError('is blank; give the council\'s reference, such as "26/00412/F"')
    if len(reference) > MAX_REFERENCE_LENGTH:
        raise ValueError(f"is over {MAX_REFERENCE_LENGTH} characters; give only the council's reference")
    if any(unicodedata.category(character) == "Cc" for character in reference):
        raise ValueError("holds a control character; remove it")
    return reference


def same_reference(reference: str) -> str:
    """People type 26/00412/F as 26-00412-f too."""
    return re.sub(r"[\W_]+", " ", reference).strip().casefold()


def _review_id(value: object) -> str | None:
    if value is None or is_job_id(value):
        return value
    raise ValueError("is not a usable id; give 1 to 128 ASCII letters, digits, _ or - as text, or omit it")


def _source(value: object) -> str:
    return "policy" if clean_text(value).lower() == "policy" else "application"


def _read_by(value: object) -> str | None:
    # Hosts send their own metadata whole, so a value that means something else to them is no error.
    return "ocr" if isinstance(value, str) and value.strip().lower() == "ocr" else None


def _digest(value: object) -> str | None:
    return value.lower() if isinstance(value, str) and re.fullmatch(r"[0-9a-fA-F]{64}", value) else None


def _page(value: object) -> str:
    if value is None or isinstance(value, str):
        return clean_text(value)
    if isinstance(value, int | float) and _is_number(value) and value >= 0 and value == int(value):
        return str(int(value))
    raise ValueError('is not a page number; give a whole number, a list of them, or text such as "4,5"')


def _pages(value: object) -> str | None:
    listed = ",".join(map(_page, value)) if isinstance(value, list | tuple) else _page(value)
    return ",".join(filter(None, map(clean_text, listed.split(",")))) or None


def _json_text(text: str, path: str) -> str:
    try:
        return text.encode().decode()
    except UnicodeEncodeError:
        raise NestedFault(path, "holds half a character (a lone surrogate); remove it") from None


def _json_value(value: object, path: str) -> Any:
    """A plain copy with sorted keys, so that key order does not make two requests differ."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return _json_text(value, path)
    if isinstance(value, int | float):
        if not _is_number(value):
            raise NestedFault(path, "is NaN, infinite or too long; give a number, text or null")
        return int(value) if isinstance(value, int) else float(value)
    if isinstance(value, list | tuple):
        return [_json_value(item, f"{path}[{index}]") for index, item in enumerate(value)]
    if not isinstance(value := as_mapping(value), Mapping):
        raise NestedFault(path, f"is {kind_of(value)}, which JSON cannot hold; give it as text")
    if not all(isinstance(key, str) for key in value):
        raise NestedFault(path, "has a key that is not text; put its keys in double quotes")
    return {_json_text(key, path): _json_value(value[key], path + member_path(key)) for key in sorted(value)}


def _metadata(value: object) -> Any:
    if value is not None and not isinstance(as_mapping(value), Mapping):
        raise ValueError(f"is {kind_of(value)}; give an object, or omit it")
    return _json_value(value or {}, "")


Text = Annotated[str, BeforeValidator(clean_text, json_schema_input_type=str | None)]
OptionalText = Annotated[str | None, BeforeValidator(optional_text)]
OptionalPath = Annotated[str | None, BeforeValidator(_path)]
OptionalDate = Annotated[str | None, BeforeValidator(_date)]
Label = Annotated[str | None, BeforeValidator(_label, json_schema_input_type=str | float | None)]
Pages = Annotated[
    str | None, BeforeValidator(_pages, json_schema_input_type=str | int | list[int | str] | None)
]
SourceName = Annotated[str, BeforeValidator(_source, json_schema_input_type=str | None)]
ReadBy = Annotated[Literal["ocr"] | None, BeforeValidator(_read_by, json_schema_input_type=str | None)]
Digest = Annotated[str | None, BeforeValidator(_digest)]
Reference = Annotated[
    str, BeforeValidator(clean_reference), WithJsonSchema({"type": "string", "pattern": r"\S"})
]
ReviewId = Annotated[
    str | None,
    BeforeValidator(_review_id),
    WithJsonSchema({"type": ["string", "null"], "pattern": f"^{REVIEW_ID.pattern}$"}),
]
Metadata = Annotated[dict[str, Any], PlainValidator(_metadata, json_schema_input_type=dict[str, Any] | None)]
