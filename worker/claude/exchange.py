"""One streamed request and what has come back so far."""

import json
import time
from collections import deque
from collections.abc import AsyncIterator
from typing import Any

from reviewchain.schemas.job import Progress
from reviewchain.text.tokens import estimate_tokens, fewest_tokens, tokens_in
from reviewchain.worker.claude.faults import Fault, storable
from reviewchain.worker.models import usual_tokens_a_second

_INPUT_FIELDS = {
    "input_tokens": "input_tokens",
    "cache_read_input_tokens": "cache_read_tokens",
    "cache_creation_input_tokens": "cache_write_tokens",
}
# A count below this is a gateway's filler for one that it does not know.
_LEAST_TRUE_COUNT = 10
# Gateways' own counts are rough, so a prompt counts as cut only if more tokens than this are missing.
_COUNTING_SLACK = 500
_LABEL_LENGTH = 200
_EXPLANATION_LENGTH = 1_000
_PIECE_BYTES = 64 * 1024


class Upload:
    """A body that is let go as it is sent. The SDK would keep two copies of it while the call is open."""

    def __init__(self, body: dict[str, Any]) -> None:
        content = json.dumps(body, separators=(",", ":")).encode()
        self.length = len(content)
        self._pieces = deque(content[at : at + _PIECE_BYTES] for at in range(0, self.length, _PIECE_BYTES))

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self._pieces:
            yield self._pieces.popleft()


class Exchange:
    """Filled on the event loop's thread; `progress` may be read from any other."""

    def __init__(
        self,
        body: dict[str, Any],
        *,
        job_id: str,
        step: str,
        timeout: float,
        thinks: bool = False,
        picture_tokens: int = 0,
    ) -> None:
        self.max_tokens: int = body["max_tokens"]
        self.timeout = timeout
        self.fault: Fault | None = None
        self.request_id: str | None = None
        # The request was turned away, or never arrived, which costs nothing.
        self.turned_away = False
        # Whether any event of the Messages API has come, and whether its last one has
        self.begun = self.stopped = False
        # Bytes of text and thinking, including any that a restart threw away
        self.received = 0
        # Thinking is billed but not streamed. It is taken to last from the first event to the first text.
        self._thinks, self._speed = thinks, usual_tokens_a_second(body["model"])
        self._first_event_at: float | None = None
        self._first_text_at: float | None = None
        self._streamed_thinking = 0
        self.headers = {"x-reviewchain-job": job_id, "x-reviewchain-step": step}
        blocks = [block for turn in body["messages"] for block in turn["content"]]
        self.has_pictures = any(block["type"] == "image" for block in blocks)
        self._body = Upload(body | {"stream": True}) if self.has_pictures else body
        texts = [body["system"], *(block.get("text") for block in blocks)]
        self._likely_input = estimate_tokens(*texts) + picture_tokens
        # Other makers' models count a picture in their own ways.
        self._least_input = fewest_tokens(*filter(None, texts))
        self._started = time.monotonic()
        self._start_message({})

    def send(self) -> Upload | dict[str, Any]:
        """Start the clock, and hand over the body, which may be large."""
        self._started = time.monotonic()
        body, self._body = self._body, {}
        return body

    @property
    def whole(self) -> bool:
        """Gateways leave out `message_stop`, but no server gives a stop reason before the text is over."""
        return self.stop_reason is not None

    @property
    def estimated(self) -> bool:
        return not (self.turned_away or (self._output_tokens and self._input))

    @property
    def prompt_cut(self) -> bool:
        """Some local servers drop the part of a prompt that does not fit, and tell only by their count."""
        counted = sum(self._input.values())
        return self.whole and _LEAST_TRUE_COUNT <= counted < self._least_input - _COUNTING_SLACK

    @property
    def text(self) -> str:
        return storable(self._text.decode(errors="surrogatepass"))

    def progress(self) -> Progress:
        """The server's counts, and our estimate of any that it has not given."""
        input_tokens = self._input or {"input_tokens": self._likely_input if self.begun else 0}
        return Progress(
            model=self._model,
            output_tokens=self._output_tokens or min(self._likely_output(), self.max_tokens),
            seconds=round(time.monotonic() - self._started, 3),
            **input_tokens,
        )

    def _likely_output(self) -> int:
        unseen = 0
        if self._thinks and self._first_event_at is not None:
            seconds = (self._first_text_at or time.monotonic()) - self._first_event_at
            unseen = max(0, round(seconds * self._speed) - tokens_in(self._streamed_thinking))
        return tokens_in(self.received) + unseen

    def take_event(self, kind: str, event: dict[str, Any]) -> None:
        match kind:
            case "content_block_delta":
                self._add(event["delta"])
            case "content_block_start":
                self._add(event["content_block"])
            case "message_start":
                self._start_message(event["message"])
            case "message_delta":
                self._end_message(event.get("delta") or {}, event.get("usage") or {})
            case "message_stop":
                self.stopped = True
            case _:
                return
        self.begun = True
        self._first_event_at = self._first_event_at or time.monotonic()

    def take_message(self, message: dict[str, Any]) -> None:
        """The whole reply at once, from a server that does not stream."""
        self.begun = self.stopped = True
        self._start_message(message)
        for block in message["content"]:
            self._add(block)
        self._end_message(message, message.get("usage") or {})

    def _start_message(self, message: dict[str, Any]) -> None:
        """A gateway that loses its provider starts again in the same stream, so all before is dropped."""
        self.stop_reason: str | None = None
        self.stop_details: dict[str, str | None] | None = None
        self._model = _label(message.get("model"))
        # A string for each delta would take four times the memory.
        self._text = bytearray()
        self._output_tokens = 0
        self._input = _input_counts(message.get("usage") or {})

    def _add(self, content: dict[str, Any]) -> None:
        is_text = content["type"] in ("text_delta", "text")
        piece = (content.get("text" if is_text else "thinking") or "").encode(errors="surrogatepass")
        self.received += len(piece)
        if is_text:
            self._text += piece
            self._first_text_at = self._first_text_at or time.monotonic()
        else:
            # A model behind an alias may think without being asked.
            self._thinks = self._thinks or "thinking" in content["type"]
            self._streamed_thinking += len(piece)

    def _end_message(self, ending: dict[str, Any], usage: dict[str, Any]) -> None:
        self.stop_reason = _label(ending.get("stop_reason")) or self.stop_reason
        # Counts are cumulative; a later event may leave one out, or give it as null or 0.
        self._input = self._input | _input_counts(usage)
        self._output_tokens = _count(usage.get("output_tokens")) or self._output_tokens
        if details := ending.get("stop_details"):
            self.stop_details = {
                name: _label(details.get(name), _EXPLANATION_LENGTH) for name in ("category", "explanation")
            }


def _input_counts(usage: dict[str, Any]) -> dict[str, int]:
    return {ours: count for name, ours in _INPUT_FIELDS.items() if (count := _count(usage.get(name)))}


def _count(value: Any) -> int:
    return max(0, int(value or 0))


def _label(value: object, length: int = _LABEL_LENGTH) -> str | None:
    return storable(str(value)[:length]) if value else None
