"""Changes to a draft, line by line, so that every other byte stays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from statistics import mode

from reviewchain.verdict.markup import without_box
from reviewchain.verdict.outline import BOM, LINE_END, Outline, Section, lines_in, split_lines
from reviewchain.verdict.questions import Question

_STARTS_BLOCK = re.compile(r"[ \t]*+(?:$|[-*+] |\d{1,9}[.)] |```|~~~|[>|#<]|[-=_*]{3})")
_BOX_OR_HEADING = re.compile(
    r"^([ \t]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)*+)(\[.{0,3}\](?![(\[])|#{1,6}(?= |$))"
)
# Not "Pending legal approval", which this verdict does not settle.
_PENDING = re.compile(
    r"^([-*+#_ ]*final status[*_ ]*:[*_` ]*)pending(?: review|[ (—–-]+awaiting .{0,40}review[^*_`<]{0,200}?)?"
    r"(?=[*_`. ]{0,20}(?:$|<!--))",
    re.IGNORECASE,
)


class DraftEditor:
    """Collects edits by the original's line numbers; `text` applies them all at once."""

    def __init__(self, draft: str, outline: Outline) -> None:
        self._outline = outline
        self._bom = BOM if draft.startswith(BOM) else ""
        self._lines = split_lines(draft)
        self._ends = LINE_END.findall(draft)
        self._newline = mode(self._ends or ["\n"])
        self.end = len(outline.lines)
        self._continuations: dict[int, list[str]] = defaultdict(list)
        self._blocks: dict[int, list[str]] = defaultdict(list)
        self._section_ends: dict[Section, int] = {}
        self._rules = {block.start for block in outline.blocks if block.kind == "rule"}
        if closer := outline.closer():
            self._continuations[self.end].append(closer)

    def resolve(self, question: Question, answer: str) -> str:
        """Returns the answer as it is written."""
        first, *more = contained_lines(answer)
        start, last = question.start, question.end - 1
        wording = without_box(self._lines[start][len(question.prefix) :])[1]
        self._lines[start] = f"{question.prefix}[x] ~~{wording}"
        struck = self._lines[last].rstrip()
        # Trailing spaces may be a hard line break.
        trailing = self._lines[last][len(struck) :]
        self._lines[last] = f"{struck}~~ **RESOLVED:** {first}".rstrip() + trailing
        indent = " " * len(question.prefix.expandtabs(4))
        self._continuations[question.notes_end][:0] = [line and indent + line for line in more]
        return "\n".join([first, *more]).strip()

    def approve(self) -> None:
        """Turn the last `Final Status: PENDING` into APPROVED."""
        for number in reversed(list(lines_in(self._outline.blocks, "paragraph", "heading"))):
            self._lines[number], found = _PENDING.subn(r"\1APPROVED", self._lines[number])
            if found:
                return

    def add(self, before: int, lines: Sequence[str]) -> None:
        """Add a block, with a blank line on each side."""
        block = self._blocks[before]
        block += ["", *lines] if block else lines

    def end_of(self, section: Section) -> int:
        """After its last content, and so before a rule that parts it from the next section."""
        if section not in self._section_ends:
            end = section.end
            while end - 1 in self._rules or not self._lines[end - 1].strip(" \t"):
                end -= 1
            # What lies in an open fence is content, even if blank.
            is_open = section.end == self.end and self._outline.closer()
            self._section_ends[section] = self.end if is_open else end
        return self._section_ends[section]

    def text(self) -> str:
        rows: list[tuple[str, str]] = []
        for number, (own, ending) in enumerate(zip_longest([*self._lines, None], self._ends)):
            added = [*self._continuations.get(number, ())]
            if block := self._blocks.get(number):
                above = added[-1] if added else rows[-1][0] if rows else ""
                added += [""] * bool(above.strip(" \t")) + block + [""] * bool(own and own.strip(" \t"))
            # New lines end as the line above does, which also keeps a lone CR from meeting an LF.
            rows += [(line, rows[-1][1] if rows else self._newline) for line in added]
            if own is not None:
                rows.append((own, ending or self._newline))
        if len(self._ends) < len(self._lines):
            rows[-1] = (rows[-1][0], "")
        return self._bom + "".join(line + end for line, end in rows)


def contained_lines(text: str) -> list[str]:
    """The reviewer's text with its first paragraph on one line, and no box, heading or open fence."""
    lines = [line.rstrip() for line in text.split("\n")]
    opening = 0 if re.match(r"```[^`]*$|~~~", lines[0]) or (len(lines) > 1 and lines[0][:2] == "- ") else 1
    while opening and opening < len(lines) and not _STARTS_BLOCK.match(lines[opening]):
        opening += 1
    first, rest = " ".join(line.strip() for line in lines[:opening]), lines[opening:]
    first = re.sub(r"^#{1,6}(?= |$)", r"\\\g<0>", first)
    if not rest:
        return [first]
    outline = Outline(rest)
    code = set(lines_in(outline.blocks, "code"))
    rest = [line if n in code else _BOX_OR_HEADING.sub(r"\1\\\2", line) for n, line in enumerate(rest)]
    # Straight under the first line, `---` would make a heading of it.
    gap = [""] if re.fullmatch(r"\s*+[-=]+", rest[0]) else []
    return [first, *gap, *rest, *filter(None, [outline.closer()])]
