"""The limits of a request, checked before any of it is validated or copied."""

from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import Any

from pydantic import BaseModel

from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request_values import as_mapping

MAX_BYTES = 5 * 1024 * 1024
MAX_CHUNKS = 2_000
MAX_DOCUMENTS = 5_000
MAX_NESTING = 32
MAX_PICTURES = 20
# Of the image files, beside the text. In base64, with the text, they are within the API's 32 MB.
MAX_PICTURES_BYTES = 20 * 1024 * 1024
# The API takes an image of 10 MB in base64, and of 8,000 pixels a side.
MAX_PICTURE_BYTES = 10 * 1024 * 1024 * 3 // 4
MAX_PICTURE_SIDE = 8_000
_LIST_LIMITS = {
    "evidence": MAX_CHUNKS,
    "documents": MAX_DOCUMENTS,
    "context": 2_000,
    "focus_areas": 2_000,
    "pictures": MAX_PICTURES,
}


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
    if isinstance(pictures := request.get("pictures"), list | tuple):
        described = [fields_of(picture) or {} for picture in pictures]
        _check_picture_sizes(described)
        request = {**request, "pictures": [{**picture, "data": None} for picture in described]}
    _room_after([request], MAX_BYTES, depth=0)


def picture_name(picture: Mapping[Any, object]) -> str:
    """For a message: `"Site plan" (plans.pdf, page 2)`, or as much of that as the picture has."""
    title, path = (picture.get(key) for key in ("title", "source_file"))
    title = " ".join(title[:80].split()) if isinstance(title, str) else ""
    place = [" ".join(str(path)[-80:].split())] if isinstance(path, str | PurePath) else []
    if isinstance(page := picture.get("page"), int) and 0 < page < 10**6:
        place.append(f"page {page}")
    name = f'"{title}"' if title else "the picture"
    return f"{name} ({', '.join(place)})" if place else name


def _check_picture_sizes(pictures: list[Mapping[object, object]]) -> None:
    total = 0
    for index, picture in enumerate(pictures):
        size = _file_size(picture.get("data"))
        total += size
        named = f"pictures[{index}]: {picture_name(picture)}"
        if size > MAX_PICTURE_BYTES:
            raise _too_large(f"{named} is over {MAX_PICTURE_BYTES / 1024**2} MB; scale it down")
        if total > MAX_PICTURES_BYTES:
            limit = MAX_PICTURES_BYTES // 1024**2
            raise _too_large(f"{named} takes the pictures over {limit} MB; send fewer or smaller ones")


def _file_size(data: object) -> int:
    if isinstance(data, bytes | bytearray):
        return len(data) * 3 // 4 if data.isascii() else len(data)
    if isinstance(data, str):
        return (len(data) - data.count("\n") - data.count("\r") - data[-2:].count("=")) * 3 // 4
    return 0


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
