"""What each part of a markdown verdict is for."""

import re
from collections.abc import Sequence
from typing import Literal

from reviewchain.verdict.markup import heading_name
from reviewchain.verdict.outline import Outline, Section
from reviewchain.verdict.wrapping import unwrapped

# `issues` are Tier 1 and 2. An `aside` judges one topic at most, and `history` tells of earlier rounds.
Role = Literal["verdict", "answers", "suggestions", "issues", "aside", "history", "summary", "other"]

OWN_VERDICT = r"(?:(?:final|overall|governance|review|reviewer'?s?|lld|design|official|the|my|our) ){0,3}"

# The first that matches the start of a heading's name wins.
_PATTERNS: dict[Role, str] = {
    "verdict": rf"{OWN_VERDICT}(?:verdict|decision|status|outcome)(?:$| ?[:(—–-])",
    "history": r"(?:previous|prior|earlier|past|last|original)\b|(?:\w+ )?(?:review|verdict) (?:log|history)"
    r"|(?:example|sample|template)s?\b",
    "other": r".*\bquestions? (?:for|to) (?:the )?(?:orchestrator|author|team|user|owner)|notes?$|next steps",
    "issues": r".*\btiers? ?(?:[12]|ii?|one|two)\b|(?:blocking|high.priority|critical|required)\b|issues$",
    "answers": r"(?:(?:resolved|answered|resolutions?|answers?|responses?) (?:to |of |for )?(?:the )?)?"
    r"(?:section \d+ )?open questions?\b|(?:resolved|answered) questions"
    r"|questions? (?:resol|answer|and answer)|(?:answers|resolutions)(?:$| to)",
    "suggestions": r".*\btier[ -]?(?:3|iii|three)\b"
    r"|(?:(?:optional|minor|other|additional|non.blocking|reviewer)"
    r" ){0,2}(?:suggestions?|suggested improvements)(?:$| ?[:(&/—–-]| and| for)|nits$|nice.to.haves?$"
    r"|feedback items\b|(?:optional|non.blocking) (?:improvements|recommendations|feedback|notes)",
    "aside": r".*\b(?:coverage|pre.?flight|checklist|test plan)\b",
    "summary": r"(?:(?:review|executive|overall) )?(?:summary|rationale|conclusion)$",
}
_REVIEW_OF = re.compile(r"(?:\w+ ){0,2}review(?: of | ?[:—–-])")
# "Open Question 1:" and "Decision:" belong to one answer, and "Tier 3 items can wait" is prose.
_PROSE = re.compile(r"open question\b|decision|status|suggestion$|notes?$|rationale|.*tier \d [a-z]+ \w+ \w")
_LABEL_LEVEL = 6
_ROLES = {role: re.compile(pattern) for role, pattern in _PATTERNS.items()}
_LABEL_LINE = re.compile(
    r"\*\*[^*?]{3,50}\*\*:?|[A-Z][\w :()-]{2,50}:"
    r"|[*_]{0,2}(?:\w+ )?(?i:verdict|tier \d|suggestions(?=\W{0,2}:))\b.*"
)


def verdict_outline(lines: Sequence[str]) -> Outline:
    """A line such as `**Suggestions:**` or `Verdict: APPROVED` counts as a heading of the lowest level."""
    lines = unwrapped(lines, begins=("#", "**", "Verdict"))
    structure = [f"{'#' * _LABEL_LEVEL} {line}" if _is_label(line.rstrip()) else line for line in lines]
    return Outline(lines, structure)


def own_role(section: Section) -> Role | None:
    name = heading_name(section.heading)
    role = _role_named(name)
    # A title names the design, which may be about anything. It may stand below a pipeline's own header.
    names_design = section.level == 1 and role != "history" and _REVIEW_OF.match(name)
    if names_design or (section.is_title and len(name.split()) > 4):
        return role if role == "verdict" else None
    return None if section.is_title and role in ("aside", "history", "issues") else role


def section_roles(outline: Outline) -> dict[Section, Role | None]:
    """A subsection has its parent's role, unless its own heading gives it one."""
    roles: dict[Section, Role | None] = {}
    for section in outline.sections:
        outer = roles[section.parent] if section.parent else None
        role = own_role(section)
        roles[section] = outer if _inherits(section, role, outer) else role
    return roles


def _inherits(section: Section, role: Role | None, outer: Role | None) -> bool:
    if outer == "history" or role is None:
        return outer not in ("verdict", "summary")
    if re.search(r"\b(?:tier|verdict|orchestrator)\b", section.heading, re.IGNORECASE):
        return False
    if outer == "issues":
        # Suggested fixes for a tier's issues belong to that tier.
        return role in ("suggestions", "answers") and any(map(_names_tier, section.lineage()))
    # Among answers or suggestions, a subheading such as "Blocking calls" is only a topic.
    return outer in ("answers", "suggestions") and section.level < _LABEL_LEVEL and role != "answers"


def _names_tier(section: Section) -> bool:
    return own_role(section) == "issues" and heading_name(section.heading) != "issues"


def _role_named(name: str) -> Role | None:
    return next((role for role, pattern in _ROLES.items() if pattern.match(name)), None)


def _is_label(line: str) -> bool:
    if not _LABEL_LINE.fullmatch(line):
        return False
    name = heading_name(line)
    return not _PROSE.match(name) and _role_named(name) not in (None, "aside", "history")
