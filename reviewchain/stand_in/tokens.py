"""Token counts, and the prompt cache that splits them."""

import hashlib
import json
import time
from collections import OrderedDict
from typing import Any

from reviewchain.stand_in.rules import image_size, prompt_blocks
from reviewchain.text.tokens import tokens_in

CACHE_SECONDS = 300
MAX_CACHE_ENTRIES = 20_000


class PromptCache:
    """A prompt up to a `cache_control` mark is remembered, together with the settings that void it."""

    def __init__(self) -> None:
        self._expiries: OrderedDict[bytes, float] = OrderedDict()

    def input_usage(self, body: dict[str, Any]) -> dict[str, int]:
        settings = [body.get(name) for name in ("model", "output_config", "thinking", "tools")]
        prefix = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        blocks = prompt_blocks(body)
        marks = [index for index, block in enumerate(blocks) if block.get("cache_control")]
        characters = images = read = marked = 0
        for index, block in enumerate(blocks):
            text = block["text"] if block["type"] == "text" else json.dumps(block)
            if block["type"] == "image" and (size := image_size(block)):
                images += size.tokens
            else:
                characters += len(text)
            if marks and index <= marks[-1]:
                prefix.update(text.encode(errors="replace") + b"\0")
            if index in marks:
                marked = tokens_in(characters) + images
                if self._renew(prefix.digest()):
                    read = marked
        if output_format := (body.get("output_config") or {}).get("format"):
            characters += len(json.dumps(output_format))
        return {
            "input_tokens": tokens_in(characters) + images - marked,
            "cache_creation_input_tokens": marked - read,
            "cache_read_input_tokens": read,
        }

    def _renew(self, key: bytes) -> bool:
        """Start the entry's time again, and say whether it was still there."""
        now = time.monotonic()
        was_cached = self._expiries.pop(key, 0) > now
        self._expiries[key] = now + CACHE_SECONDS
        if len(self._expiries) > MAX_CACHE_ENTRIES:
            self._expiries.popitem(last=False)
        return was_cached
