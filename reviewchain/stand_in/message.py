"""One message, as a JSON body or as server-sent events."""

import json
import math
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.stand_in.reply import Quirk, Reply
from reviewchain.text.tokens import BYTES_PER_TOKEN, tokens_in

_SIGNATURE = "stand-in"


def event(kind: str, **fields: Any) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


# Server-sent events, and how many of the reply's characters they carry
Delta = tuple[str, int]


@dataclass(frozen=True)
class Message:
    model: str
    # Block type -> its text, in order
    blocks: dict[str, str]
    stop_reason: str
    input_usage: dict[str, int]
    output_tokens: int
    stop_details: Mapping[str, str | None] | None
    # As Ollama does, the first event counts the whole prompt, and only the last gives the true count.
    last_input_usage: dict[str, int]
    id: str = field(default_factory=lambda: f"msg_{uuid.uuid4().hex}")

    @classmethod
    def of(cls, reply: Reply, text: str, max_tokens: int, input_usage: dict[str, int]) -> Self:
        """Thinking and text share `max_tokens`, and are cut where it runs out."""
        room = int(max_tokens * BYTES_PER_TOKEN)
        thinking = reply.thinking or ""
        text = text[: round(len(text) * reply.fraction)]
        wanted = len(thinking) + len(text)
        blocks = {"thinking": thinking[:room], "text": text[: max(0, room - len(thinking))]}
        return cls(
            model=reply.model or STAND_IN_MODEL,
            blocks={kind: content for kind, content in blocks.items() if content},
            stop_reason="max_tokens" if wanted > room else reply.stop_reason,
            input_usage=input_usage,
            output_tokens=tokens_in(min(wanted, room))
            if reply.output_tokens is None
            else reply.output_tokens,
            stop_details=reply.stop_details,
            last_input_usage=input_usage
            if reply.input_tokens is None
            else {"input_tokens": reply.input_tokens},
        )

    def whole(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "type": "message",
            "role": "assistant",
            "model": self.model,
            "content": [_block(kind, content) for kind, content in self.blocks.items()],
            **self._stop(),
            "usage": {**self.last_input_usage, "output_tokens": self.output_tokens},
        }

    def opening(self) -> str:
        counts_input = any(self.last_input_usage.values())
        usage = {**(self.input_usage if counts_input else self.last_input_usage), "output_tokens": 1}
        start: dict[str, Any] = {"content": [], "stop_reason": None, "stop_details": None, "usage": usage}
        return event("message_start", message=self.whole() | start) + event("ping")

    def delta_count(self, size: int) -> int:
        return sum(math.ceil(len(content) / size) + 2 for content in self.blocks.values())

    def deltas(self, size: int) -> Iterator[Delta]:
        """Made as they are sent, so that an open stream holds only its text."""
        for index, (kind, content) in enumerate(self.blocks.items()):
            yield event("content_block_start", index=index, content_block=_block(kind, "")), 0
            # Encoding a whole event for each delta would be most of the server's work.
            frame = event("content_block_delta", index=index, delta={"type": f"{kind}_delta", kind: None})
            before, after = frame.split("null")
            for at in range(0, len(content), size):
                piece = content[at : at + size]
                yield before + json.dumps(piece) + after, len(piece)
            signature = {"type": "signature_delta", "signature": _SIGNATURE}
            signed = event("content_block_delta", index=index, delta=signature) if kind == "thinking" else ""
            yield signed + event("content_block_stop", index=index), 0

    def closing(self, quirk: Quirk | None) -> str:
        last = event("message_delta", delta=self._stop(), usage=self.whole()["usage"])
        stop = "" if quirk == "no_message_stop" else event("message_stop")
        return last + stop + ("event: data\ndata: [DONE]\n\n" if quirk == "done_marker" else "")

    def _stop(self) -> dict[str, Any]:
        details = dict(self.stop_details) if self.stop_details else None
        return {"stop_reason": self.stop_reason, "stop_sequence": None, "stop_details": details}


def _block(kind: str, content: str) -> dict[str, str]:
    return {"type": kind, kind: content} | ({"signature": _SIGNATURE} if kind == "thinking" else {})
