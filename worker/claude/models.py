"""What we know of each model, under any gateway's spelling of its name."""

import re
from typing import Any

from reviewchain.worker.settings import Settings

# Gateways add a prefix (`bedrock/us.anthropic.`), a date or a variant (`-20251101-v1:0`, `@20250929`,
# `:nitro`). Anything else after the name makes it another model, such as `qwen-claude-opus-5-distilled`.
_CLAUDE = re.compile(
    r"(claude(?:-(?:sonnet|opus|haiku|fable|mythos|preview|\d{1,2}))+)(?:-\d{8}|-latest|-v\d+)*(?:[@:\[].*)?$"
)

# The `thinking.type` that turns thinking off. Models before 5, and unknown ones, are sent none.
_THINKING_OFF = {
    "claude-sonnet-5": "disabled",
    "claude-sonnet-5-5": "between_tools",
    "claude-opus-5": "disabled",
    "claude-haiku-5-5": "disabled",
}
_ALWAYS_THINKING = re.compile(r"claude-(sonnet-5-6|opus-5-[56]|(fable|mythos).*)")
# The API refuses to turn thinking off at these.
EFFORTS_THAT_THINK = ("xhigh", "max")


def plain_name(model: str) -> str:
    """Anthropic's undated name: `claude-sonnet-5-5` for `anthropic/claude-sonnet-5.5`. Others stay."""
    found = _CLAUDE.search(model.lower().replace(".", "-"))
    return found[1].removesuffix("-0") if found else model


def thinking_and_effort(
    settings: Settings, model: str, *, thinks: bool
) -> tuple[dict[str, Any] | None, str | None]:
    """Thinking counts against `max_tokens`, so it is kept as low as the model allows unless asked for."""
    if thinks and settings.thinking == "adaptive":
        return {"type": "adaptive"}, settings.effort or "high"
    name = plain_name(model)
    effort = settings.effort if thinks else None
    if _ALWAYS_THINKING.fullmatch(name):
        return None, effort or "low"
    if name in _THINKING_OFF and effort not in EFFORTS_THAT_THINK:
        return {"type": _THINKING_OFF[name]}, effort
    return None, effort
