"""Thinking that a model writes into its text, between tags."""

import re

from reviewchain.worker.replies.refusals import refusal

_NAMES = r"(?i:(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|draft))"
# Kimi writes ◁think▷ and Mistral [THINK]. A tag in backticks is being talked about, not used.
OPENING_TAG = rf"(?<!`)(?:[<◁]|\[(?=THINK\]))(?P<opening>{_NAMES})(?:\s[^<>]{{0,100}})?[>▷\]]"
CLOSING_TAG = rf"[<◁\[]/{_NAMES}\s{{0,8}}[>▷\]](?!`(?!``))"

_LEADING_TAG = re.compile(rf"[\s\ufeff]*+{OPENING_TAG}")
_ANY_TAG = re.compile(rf"{OPENING_TAG}|(?:^{CLOSING_TAG}|{CLOSING_TAG}(?=\r?$))", re.MULTILINE)
_ANY_CLOSING_TAG = re.compile(CLOSING_TAG)
# Gemma, gpt-oss and others think between special tokens, which a server may pass on as text.
_CHANNEL = re.compile(
    r"[\s\ufeff]*+(?:<\|start\|>assistant)?"
    r"<\|(?:channel>thought|channel\|>analysis|begin_of_thought\|>|START_THINKING\|>)"
)
_CHANNEL_END = re.compile(
    r"<channel\|>|<\|channel\|>final<\|message\|>"
    r"|<\|(?:end_of_thought|END_THINKING)\|>(?:\s*+<\|(?:begin_of_solution|START_RESPONSE)\|>)?"
)


def end_of_thinking(text: str, opening: re.Match[str]) -> int:
    closing = re.compile(rf"[<◁\[]/{opening['opening']}\s*+[>▷\]]", re.IGNORECASE)
    return _end_of(closing.search(text, opening.end()))


def _end_of(closing: re.Match[str] | None) -> int:
    if closing is None:
        raise refusal("a thinking block never closes, so there is no final answer")
    return closing.end()


def without_thinking(text: str) -> str:
    """A prose reply without its leading thinking. Raises ReplyError if a block never closes."""
    position = 0
    if channel := _CHANNEL.match(text):
        position = _end_of(_CHANNEL_END.search(text, channel.end()))
    # Some chat templates put the opening tag in the prompt, so the reply holds only the closing one.
    elif _ANY_CLOSING_TAG.search(text) and (first := _ANY_TAG.search(text)) and not first["opening"]:
        position = first.end()
    while opening := _LEADING_TAG.match(text, position):
        position = end_of_thinking(text, opening)
    return text[position:].lstrip() if position else text
