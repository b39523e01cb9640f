"""What we know of each model, under any gateway's spelling of its name."""

import re

# Gateways add a prefix (`bedrock/us.anthropic.`), a date or a variant (`-20251101-v1:0`, `@20250929`,
# `:nitro`). Anything else after the name makes it another model, such as `qwen-claude-opus-5-distilled`.
_CLAUDE = re.compile(
    r"(claude(?:-(?:sonnet|opus|haiku|fable|mythos|preview|\d{1,2}))+)(?:-\d{8}|-latest|-v\d+)*(?:[@:\[].*)?$"
)

# The `thinking.type` that turns thinking off. Models before 5, and unknown ones, are sent none.
THINKING_OFF = {
    "claude-sonnet-5": "disabled",
    "claude-sonnet-5-5": "between_tools",
    "claude-opus-5": "disabled",
    "claude-haiku-5-5": "disabled",
}
_ALWAYS_THINKING = re.compile(r"claude-(sonnet-5-6|opus-5-[56]|(fable|mythos).*)")
# The API refuses to turn thinking off at these.
EFFORTS_THAT_THINK = ("xhigh", "max")
# Tokens a second, of the slowest model at its slowest
SLOWEST_SPEED = 60


def plain_name(model: str) -> str:
    """Anthropic's undated name: `claude-sonnet-5-5` for `anthropic/claude-sonnet-5.5`. Others stay."""
    found = _CLAUDE.search(model.lower().replace(".", "-"))
    return found[1].removesuffix("-0") if found else model


def always_thinks(model: str) -> bool:
    return bool(_ALWAYS_THINKING.fullmatch(plain_name(model)))


def usual_tokens_a_second(model: str) -> int:
    """Reported speeds: Haiku 175 to 250, Sonnet 80 to 150, Opus 60 to 120."""
    return 200 if "haiku" in plain_name(model) else 100
