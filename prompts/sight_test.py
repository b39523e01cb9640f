"""A question that only a model that sees can answer. Some servers drop an image without a word."""

import base64
import re
import struct
import zlib

from reviewchain.prompts.prompt import Image, Prompt
from reviewchain.schemas.image_files import Size

_SIZE = Size(224, 112)
# From the left
_HALVES = {"yellow": b"\xff\xe6\x00", "green": b"\x00\x96\x00"}
RIGHT_ANSWER = " and ".join(_HALVES)


def sight_prompt() -> Prompt:
    image = Image("image/png", base64.b64encode(_png()).decode(), _SIZE.tokens)
    question = "Name the two colours in the picture, in at most five words."
    return Prompt("This is a test of the connection.", "The picture is above.", question, (image,))


def has_seen(answer: str) -> bool:
    return all(re.search(colour, answer, re.IGNORECASE) for colour in _HALVES)


def _png() -> bytes:
    row = b"\0" + b"".join(colour * (_SIZE.width // 2) for colour in _HALVES.values())
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", *_SIZE, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(row * _SIZE.height),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
