"""Finds the JSON values in a reply, among prose, fences and thinking."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies.parser import parse
from reviewchain.worker.replies.refusals import refusal
from reviewchain.worker.replies.repairs import Repair
from reviewchain.worker.replies.spelling import fold
from reviewchain.worker.replies.syntax import (
    BARE_KEY,
    COMMENT,
    ELLIPSIS,
    GAP,
    QUOTED_KEY,
    QUOTES,
    SPACE,
    Unreadable,
    look_ahead,
)
from reviewchain.worker.replies.thinking import CLOSING_TAG, OPENING_TAG, end_of_thinking

MAX_OBJECTS = 100

# A brace before a key, a comment or dots; at the very end, any brace that may be the start of one
_OBJECT = (
    rf"\{{{SPACE}*+(?:[{QUOTES}]|{BARE_KEY}\s*+:|//|/\*|\#\s|<!--|{ELLIPSIS}\s*+,"
    rf"|(?:{BARE_KEY})?\s*+(?:```\s*+)?\Z)"
)
_ENCODED_OBJECT = r"""(?:"(?:\[(?:\s|\\n)*+)?\{(?:\s|\\[nrt])*+\\")"""
_LIST = rf"\[{SPACE}*+(?:{_OBJECT}|//|/\*|\Z|{_ENCODED_OBJECT})"
_LANDMARK = re.compile(rf"{OPENING_TAG}|(?P<closing>{CLOSING_TAG})|{_OBJECT}|{_LIST}|{_ENCODED_OBJECT}")
_CLOSING_TAG = re.compile(CLOSING_TAG)
_WHOLE_VALUE = re.compile(rf"""{SPACE}*+(?:```\w*+\s*+)?(?=\{{\s*+\}}|\[\s*+["\]]|"(?:\{{|```))""")
_BRACES_IN_A_LINE = re.compile(r"\{[^{}\n]{0,200}+\}")
_WORD_BEFORE_COLON = re.compile(rf"(?<![\w-])({BARE_KEY})[{QUOTES}]?\s*+:")

_JSON_GOES_ON = re.compile(
    rf"(?:{SPACE}|[\]}}])*+(?:,\s*+(?:{COMMENT})?\s*+(?:[{QUOTES}]|{BARE_KEY}:\s*+[{QUOTES}\[{{]|\Z)"
    rf"|{GAP}{QUOTED_KEY}\s*+:|,?\s*+{ELLIPSIS}\s*+(?:```|\Z))"
)
_STRAY_CLOSER = re.compile(r"""[^{}]*?["\w][^\w"{}]*+\}""")
_LOOSE_MEMBER = re.compile(r'(?:^|[,{])[ \t]*+"([\w -]{1,60}+)"[ \t]*+:', re.MULTILINE)
_TAKEN_BACK = re.compile(
    r"\b(?:correction\s?[:,-]|on (?:second thoughts?|reflection)|I meant|scratch that|(?:wait|actually|oops),"
    r"|(?:ignore|disregard) (?:the|that|this|my)\b|for brevity|(?:rating|verdict) should (?:be|have|read)\b)",
    re.IGNORECASE,
)
_FENCE_OPENS = re.compile(r"```json\s*+\Z", re.IGNORECASE)
_EXAMPLE_CUE = re.compile(r"\b(?:example|e\.g|format|shape|template|schema|such as)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    value: Any
    repairs: set[Repair]
    # Whether the value stands inside a sentence, or after one that announces an example
    is_illustration: bool


def scan(text: str, known_keys: Container[str]) -> tuple[list[Found], set[Repair]]:
    """The values outside thinking, in order. Raises ReplyError if any attempt at an answer is broken."""
    scanner = _Scanner(text, known_keys)
    scanner.run()
    return scanner.found, scanner.repairs


class _Scanner:
    def __init__(self, text: str, known_keys: Container[str]) -> None:
        self._text = text
        self._known_keys = known_keys
        self._prose_start = 0
        self._attempts = 0
        # Characters spent on failed parses. A limit on them keeps the time linear.
        self._wasted = 0
        # Held until the end, since a closing tag may yet show that it was only thinking.
        self._fault: ReplyError | None = None
        self.found: list[Found] = []
        self.repairs: set[Repair] = set()

    def run(self) -> None:
        whole = _WHOLE_VALUE.match(self._text)
        at = self._value(whole.end()) if whole else 0
        while landmark := _LANDMARK.search(self._text, at):
            if landmark["opening"]:
                self._prose(landmark.start())
                at = self._prose_start = end_of_thinking(self._text, landmark)
                self.repairs.add(Repair.THINKING)
            elif landmark["closing"]:
                at = self._prose_start = landmark.end()
                self.found, self._fault, self.repairs = [], None, {Repair.THINKING}
            else:
                at = self._value(landmark.start())
        self._prose(len(self._text))
        if self._fault:
            raise self._fault

    def _value(self, start: int) -> int:
        self._attempts += 1
        if self._attempts > MAX_OBJECTS or self._wasted > 2 * len(self._text):
            raise refusal("holds too many pieces of JSON; send exactly one object")
        try:
            parsed = parse(self._text, start, self._known_keys)
        except Unreadable as error:
            self._wasted += error.position - start
            return self._after_failure(start, error)
        lead_in = self._prose(start)[-200:]
        in_sentence = bool(re.search(r"\w", lead_in.rpartition("\n")[2].replace("```json", "")))
        self.found.append(
            Found(parsed.value, parsed.repairs, in_sentence or bool(_EXAMPLE_CUE.search(lead_in)))
        )
        self._prose_start = parsed.end
        return parsed.end

    def _after_failure(self, start: int, error: Unreadable) -> int:
        """Where to go on. Only a few words in braces can be prose; anything longer was meant as JSON."""
        braces = _BRACES_IN_A_LINE.match(self._text, start)
        if braces and not self._has_known_key(_WORD_BEFORE_COLON, braces[0]):
            return braces.end()
        self._fault = self._fault or refusal(error.fault, error.path)
        if closing := _CLOSING_TAG.search(self._text, start):
            return closing.start()
        raise self._fault

    def _prose(self, end: int) -> str:
        """Checks the text up to `end`, which is about to be ignored, and returns it."""
        prose = self._text[self._prose_start : end]
        if not prose.strip():
            return ""
        self.repairs.add(Repair.SURROUNDING_TEXT)
        if self._fault is None and (fault := self._fault_in(prose, is_last=end == len(self._text))):
            self._fault = refusal(fault)
        return prose

    def _fault_in(self, prose: str, *, is_last: bool) -> str | None:
        if self._has_known_key(_LOOSE_MEMBER, prose):
            return "has keys outside the JSON object; check its braces and quotes"
        if not self.found:
            return None
        # Unless the reply ends here, a comma at the end only leads to the next value.
        if look_ahead(_JSON_GOES_ON, prose if is_last else f"{prose}{{", 0) or _STRAY_CLOSER.match(prose):
            return "the JSON goes on after its object has closed; check its braces and quotes"
        if _TAKEN_BACK.search(prose) or (is_last and _FENCE_OPENS.search(prose)):
            return "text after the JSON corrects or continues it; send one final, whole object"
        return None

    def _has_known_key(self, pattern: re.Pattern[str], text: str) -> bool:
        return any(fold(match[1]) in self._known_keys for match in pattern.finditer(text))
