"""The draft's Review Log, where a merged verdict is kept whole."""

import re
from collections.abc import Sequence

from reviewchain.verdict.markup import heading_name
from reviewchain.verdict.outline import Outline, Section, split_lines

HEADING = "## Review Log"
_LABEL = "**Merged verdict (APPROVED):**"
_NAME = re.compile(r"(?:\w+ )?reviews? (?:log|history)(?: ?[(\[/&:—–].*| (?:-|and) .*|\W*)")


def find_review_log(outline: Outline) -> Section | None:
    """It is an appendix, so the last of the outermost."""
    return min(filter(_is_review_log, reversed(outline.sections)), key=lambda s: s.level, default=None)


def in_review_log(section: Section) -> bool:
    return any(map(_is_review_log, section.lineage()))


def log_entry(verdict: str) -> list[str]:
    """Quoted, so that the verdict's headings and boxes do not become the draft's own."""
    lines = split_lines(verdict)
    filled = [number for number, line in enumerate(lines) if line.strip()]
    lines = lines[filled[0] : filled[-1] + 1]
    if lines[0].lstrip().startswith("{"):
        lines = ["```json", *lines, "```"]
    return [_LABEL, "", *(f"> {line}" if line else ">" for line in lines)]


def is_logged(entry: Sequence[str], draft: Sequence[str]) -> bool:
    """An editor may have trimmed the ends of lines since."""
    logged, whole = ("\n".join([*map(str.rstrip, lines), "", ""]) for lines in (entry, draft))
    return logged in whole


def _is_review_log(section: Section) -> bool:
    name = heading_name(section.heading)
    return name == "review log" if section.is_title else bool(_NAME.fullmatch(name))
