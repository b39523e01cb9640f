"""The type and size of an image file, and whether it is whole. A host or a worker may have no Pillow."""

import math
import re
import struct
import zlib
from collections.abc import Callable
from typing import NamedTuple

# The API bills an image in squares of this side, after scaling it down to fit these two limits.
PATCH_PIXELS = 28
SEEN_SIDE = 2_576
SEEN_TOKENS = 4_784

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


class Size(NamedTuple):
    width: int
    height: int

    @property
    def tokens(self) -> int:
        """What the API counts for an image of this size."""
        longest = max(self)
        sides = range(min(longest, SEEN_SIDE), 0, -1)
        counts = (
            math.prod(math.ceil(each * side / longest / PATCH_PIXELS) for each in self) for side in sides
        )
        return next(count for count in counts if count <= SEEN_TOKENS)


def media_type_of(content: bytes) -> str | None:
    """The type that the first bytes show, if it is one that the API takes."""
    return next((name for name, (start, _) in _FORMATS.items() if re.match(start, content, re.DOTALL)), None)


def size_of(content: bytes) -> Size | None:
    """None if the file is of another type, is cut off, or has a part that is broken."""
    media_type = media_type_of(content)
    try:
        size = _FORMATS[media_type][1](content) if media_type else None
    except (IndexError, KeyError, struct.error, zlib.error):
        return None
    return size if size and min(size) > 0 else None


def _png(content: bytes) -> Size | None:
    width, height, depth, colours = struct.unpack_from(">IIBB", content, 16)
    position, kind, packed = 8, b"", 0
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", content, position)
        end = position + 8 + length
        if struct.unpack_from(">I", content, end)[0] != zlib.crc32(content[position + 4 : end]):
            return None
        packed += length if kind == b"IDAT" else 0
        position = end + 4
    # Deflate packs at most 1,032 bytes into one, so fewer bytes than this cannot hold the pixels.
    is_filled = packed * 1_032 * 8 >= width * height * depth * _PNG_CHANNELS[colours]
    return Size(width, height) if content[12:16] == b"IHDR" and is_filled else None


def _jpeg(content: bytes) -> Size | None:
    position, size, is_scanned = 2, None, False
    while marker := _JPEG_MARKER.search(content, position):
        kind, position = marker[0][1], marker.end()
        if kind == 0xD9:
            return size if is_scanned else None
        if kind < 0xC0 or kind == 0xD8:
            return None
        if kind in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", content, position + 3)
            size = Size(width, height)
        is_scanned |= kind == 0xDA
        position += struct.unpack_from(">H", content, position)[0]
    return None


def _gif(content: bytes) -> Size | None:
    def palette(flags: int) -> int:
        return 3 * 2 ** ((flags & 7) + 1) if flags & 0x80 else 0

    position, has_frame = 13 + palette(content[10]), False
    while (kind := content[position : position + 1]) != b";":
        if kind not in (b",", b"!"):
            return None
        has_frame |= kind == b","
        position += 11 + palette(content[position + 9]) if kind == b"," else 2
        while content[position]:
            position += 1 + content[position]
        position += 1
    return Size(*struct.unpack_from("<HH", content, 6)) if has_frame else None


def _webp(content: bytes) -> Size | None:
    position, end, size = 12, 8 + struct.unpack_from("<I", content, 4)[0], None
    while position < end <= len(content):
        kind, length = struct.unpack_from("<4sI", content, position)
        head = content[position + 8 : position + 18]
        if kind == b"VP8 " and head[3:6] == b"\x9d\x01\x2a":
            size = Size(*(side & 0x3FFF for side in struct.unpack_from("<HH", head, 6)))
        elif kind == b"VP8L" and head[0] == 0x2F:
            sides = int.from_bytes(head[1:5], "little")
            size = Size((sides & 0x3FFF) + 1, (sides >> 14 & 0x3FFF) + 1)
        elif kind == b"ANMF":
            size = Size(*(int.from_bytes(content[at : at + 3], "little") + 1 for at in (24, 27)))
        position += 8 + length + length % 2
    return size if position <= end + 1 else None


_FORMATS: dict[str, tuple[bytes, Callable[[bytes], Size | None]]] = {
    "image/jpeg": (rb"\xff\xd8\xff", _jpeg),
    "image/png": (rb"\x89PNG\r\n\x1a\n", _png),
    "image/gif": (rb"GIF8[79]a", _gif),
    "image/webp": (rb"RIFF....WEBP", _webp),
}
MEDIA_TYPES = tuple(_FORMATS)
