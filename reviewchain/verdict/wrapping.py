"""Models often put a whole document in a fence, with or without a little chat around it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from reviewchain.verdict.outline import Outline

STATUS_KEYS = ("verdict", "final_verdict", "decision", "status")

# A pipeline puts this above whatever its reviewer wrote.
APPROVING_HEADER = re.compile(r"# (?:\w+ )?Verdict: APPROVED(?=[^\w\n]*$)", re.MULTILINE)
_WRAPPER = re.compile(r"(`{3,}|~{3,}) ?(?:markdown|md|text)?", re.IGNORECASE)
_MAX_LINES_BEFORE = 4
_MIN_SECTIONS = 3
_MAX_CHAT_CHARACTERS = 500
_JSON_OPENING = re.compile(r"^ {0,3}\{", re.MULTILINE)
_JSON_STATUS = re.compile(rf'"(?:{"|".join(STATUS_KEYS)}|finalVerdict)" ?:', re.IGNORECASE)
# Around JSON, these show another verdict, more JSON, or a markdown verdict that only quotes some.
_DOUBT = re.compile(
    r'(?i)approv|reject|revis|block|discuss|fail|denied|declin|example|format|previous|\bnot\b|[{"]|\n[-*] '
)


def embedded_json(text: str) -> str | None:
    """JSON, fenced or bare, with at most a few words around it that raise no doubt of its verdict."""
    opening = _JSON_OPENING.search(text, 0, _MAX_CHAT_CHARACTERS)
    if not opening or not _JSON_STATUS.search(text):
        return None
    start, end = opening.end() - 1, text.rfind("}") + 1
    chat = APPROVING_HEADER.sub("", f"{text[:start]}\n{text[end:]}")
    return None if end < start or len(chat) > _MAX_CHAT_CHARACTERS or _DOUBT.search(chat) else text[start:end]


def unwrapped(lines: Sequence[str], begins: tuple[str, ...] = ("# ",)) -> list[str]:
    """With such a fence blanked out, so that line numbers stay. `begins`: how the document may start."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    for first, second in pairwise(filled[: _MAX_LINES_BEFORE + 1]):
        if wrapper := _WRAPPER.fullmatch(lines[first].rstrip()):
            if lines[second].startswith((*begins, "<!--")) and not _has_own_title(lines):
                return _without_fence(lines, first, filled[-1], wrapper[1]) or list(lines)
            break
        if lines[first].startswith(("#", "```", "~~~")) and not APPROVING_HEADER.match(lines[first]):
            break
    return list(lines)


def _has_own_title(lines: Sequence[str]) -> bool:
    titles = (lines[section.start] for section in Outline(lines).sections if section.is_title)
    return not all(map(APPROVING_HEADER.match, titles))


def _without_fence(lines: Sequence[str], opening: int, last: int, marks: str) -> list[str] | None:
    """None if the fence is only an example in the text."""
    inside = [*lines[:opening], "", *lines[opening + 1 :]]
    outline = Outline(inside)
    # Once the opening line is gone, the closing line opens a block that nothing ends.
    if outline.closer() == marks and lines[closing := outline.blocks[-1].start].rstrip() == marks:
        if closing == last:
            # Without the closing line, what is added at the end goes inside the fence.
            return inside[:last]
        inside[closing] = ""
    # With text after it, or left open, it must plainly hold a whole document.
    sections = [section for section in outline.sections if section.start > opening]
    return inside if len(sections) >= _MIN_SECTIONS and sections[0].level == 1 else None
