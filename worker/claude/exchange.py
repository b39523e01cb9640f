"""One streamed request and what has come back so far."""

import json
import math
import time
from collections.abc import AsyncIterator
from typing import Any

from pydantic_core import to_json

from reviewchain.schemas.job import Progress
from reviewchain.worker.claude.faults import Fault, api_fault

CHARACTERS_PER_TOKEN = 4

_USAGE_FIELDS = {
    "input_tokens": "input_tokens",
    "output_tokens": "output_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
}


class Upload:
    """A request body that can be let go of: the SDK keeps plain bytes until the whole reply has come."""

    def __init__(self, body: dict[str, Any]) -> None:
        self._content = to_json(body)
        self.length = len(self._content)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self._content

    def release(self) -> None:
        self._content = b""


class Exchange:
    """Filled on the event loop's thread; `progress` may be read from any other."""

    def __init__(self, body: dict[str, Any], *, job_id: str, step: str, timeout: float) -> None:
        self.upload = Upload(body | {"stream": True})
        self.max_tokens: int = body["max_tokens"]
        self.headers = {
            "content-length": str(self.upload.length),
            "x-reviewchain-job": job_id,
            "x-reviewchain-step": step,
        }
        self.timeout = timeout
        self.fault: Fault | None = None
        self.stop_reason: str | None = None
        self.stopped = False
        # The API turned the request away with an error status, which costs nothing.
        self.turned_away = False
        self.characters = 0
        # A string for each delta would take four times the memory.
        self._text = bytearray()
        self._model: str | None = None
        self._tokens: dict[str, int] = {}
        self._output_counted = False
        self._started = time.monotonic()

    def start_clock(self) -> None:
        self._started = time.monotonic()

    @property
    def whole(self) -> bool:
        """A stream can end without `message_stop`, and the SDK does not mind."""
        return self.stopped and self.stop_reason is not None

    @property
    def estimated(self) -> bool:
        return not (self._output_counted or self.turned_away)

    @property
    def text(self) -> str:
        # Deltas may split a surrogate pair. This joins pairs, and replaces a lone half: UTF-8 has none.
        text = self._text.decode(errors="surrogatepass")
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def progress(self) -> Progress:
        tokens = dict(self._tokens)
        if not self._output_counted:
            sent = math.ceil(self.characters / CHARACTERS_PER_TOKEN)
            tokens["output_tokens"] = min(sent, self.max_tokens)
        return Progress(model=self._model, seconds=round(time.monotonic() - self._started, 3), **tokens)

    def take(self, event: str, data: str) -> None:
        """Take in one server-sent event."""
        if self.fault or self.stopped:
            return
        if event == "content_block_delta":
            self._add(json.loads(data)["delta"])
        elif event == "content_block_start":
            self._add(json.loads(data)["content_block"])
        elif event == "message_start":
            message = json.loads(data)["message"]
            self._model = str(message.get("model") or "") or None
            self._count(message.get("usage") or {})
        elif event == "message_delta":
            fields = json.loads(data)
            usage = fields.get("usage") or {}
            self.stop_reason = fields["delta"].get("stop_reason") or self.stop_reason
            self._count(usage)
            self._output_counted = bool(usage.get("output_tokens")) or self._output_counted
        elif event == "message_stop":
            self.stopped = True
        elif event == "error":
            self.fault = api_fault(json.loads(data))

    def _add(self, content: dict[str, Any]) -> None:
        if content["type"] in ("text_delta", "text"):
            self.characters += len(content["text"])
            self._text += content["text"].encode(errors="surrogatepass")
        else:
            self.characters += len(content.get("thinking") or "")

    def _count(self, usage: dict[str, Any]) -> None:
        # Counts are cumulative; a later event may leave one out, or give it as null or 0.
        self._tokens |= {ours: int(usage[name]) for name, ours in _USAGE_FIELDS.items() if usage.get(name)}
