"""The limits of a request, checked before any of it is validated or copied."""

from collections.abc import Collection, Mapping

from pydantic import BaseModel

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request_values import as_mapping

MAX_BYTES = 5 * 1024 * 1024
MAX_CHUNKS = 2_000
MAX_DOCUMENTS = 5_000
MAX_NESTING = 32
_LIST_LIMITS = {"evidence": MAX_CHUNKS, "documents": MAX_DOCUMENTS, "context": 2_000, "focus_areas": 2_000}


def fields_of(value: object) -> Mapping[object, object] | None:
    """The members of a mapping, a dataclass or a model; None for anything else."""
    if isinstance(value, BaseModel):
        return {name: field for name, field in vars(value).items() if field is not None}
    value = as_mapping(value)
    return value if isinstance(value, Mapping) else None


def check_limits(request: Mapping[object, object]) -> None:
    """Raise `request_too_large` past a limit. The work is bounded, even for data that contains itself."""
    for name, limit in _LIST_LIMITS.items():
        items = request.get(name)
        if isinstance(items, list | tuple | Mapping) and len(items) > limit:
            raise _too_large(f"{name}: has {len(items):,} items; send the {limit:,} most relevant at most")
    _room_after([request], MAX_BYTES, depth=0)


def _room_after(values: Collection[object], room: int, depth: int) -> int:
    """Bytes left after these values, as compact UTF-8 JSON without escapes."""
    room -= len(values)
    for value in values:
        if room < 0:
            break
        if isinstance(value, str):
            room -= 2 + len(value if value.isascii() else value.encode("utf-8", "replace"))
        elif isinstance(value, int):
            room -= 1 + value.bit_length() * 3 // 10
        elif value is None or isinstance(value, float):
            room -= 4
        else:
            room = _room_after_container(value, room, depth + 1)
    if room < 0:
        raise _too_large(f"request: is over {MAX_BYTES // 1024**2} MB; send fewer or shorter chunks")
    return room


def _room_after_container(value: object, room: int, depth: int) -> int:
    members: Collection[object]
    if isinstance(value, list | tuple):
        members = value
    elif (fields := fields_of(value)) is not None:
        members = [*fields, *fields.values()]
    else:
        return room
    if depth > MAX_NESTING:
        raise _too_large(
            f"request: is nested over {MAX_NESTING} deep, or contains itself; flatten its metadata"
        )
    return _room_after(members, room - 1, depth)


def _too_large(problem: str) -> InputError:
    return InputError(ErrorCode.REQUEST_TOO_LARGE, "The request is too large.", [problem])
