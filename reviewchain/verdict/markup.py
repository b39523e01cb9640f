"""The little that the merge needs to know of inline markdown."""

import re

BOX = re.compile(r"\[ ?(?P<tick>[xX✓✔√]?)\ufe0f? ?\](?![(\[])[ \t]*")

_CODE_SPAN = re.compile(r"``[^\n]{1,300}?``|`[^`\n]{1,300}`")
_UNDERSCORES = re.compile(r"(?<![^\W_])_++|_++(?![^\W_])")
_NUMBERING = re.compile(
    r"\W*+(?:(?:appendix|annex)(?: [a-z0-9]\b)?\W*+)?"
    r"(?:(?:section )?(?:\d[\d.]*+(?:[a-z]\b)?|[a-z][.)]|[ivx]+\.)\W*+)?"
)
_NOTHING = re.compile(
    r"\W*+(?:(?:none|n/a|nil|nothing)(?= ?[^\w\s']| ?$| (?:at|for|so|yet|to (?:add|note|report|suggest)"
    r"|all|as|in|currently|remain\w*"
    r"|identified|found|noted|outstanding|open|needed|required|further|else|pending|blocking)\b)"
    r"|(?:there (?:are|were) )?no (?:(?:open|unresolved|outstanding|remaining"
    r"|unchecked|further|additional|other|new|major|minor|specific"
    r"|significant|more|blocking|high.priority|tier \d) ){0,3}"
    r"(?:(?:questions|suggestions|recommendations)\b(?! (?:is|are) (?:given|shown|logged))"
    r"|(?:comments|issues)(?= ?[^\w\s]|$| found| identified| noted)))"
)
# In "see Section 2. Then…" and "set it to 2. Then…" the number is the sentence's own.
_ENUMERATOR = re.compile(r"(?<!\S)(?<!ection )(?<!tep )(?<!ier )(?<! to )(?<! of )(\(?)(\d{1,2})([.):]) ")
_LABEL_LENGTH = 300


def plain(text: str) -> str:
    """The start of a heading or a line, without emphasis, for telling what kind it is."""
    # This runs on nearly every line, and str.replace is several times as fast as a pattern.
    text = _UNDERSCORES.sub("", text[:_LABEL_LENGTH]) if "_" in text else text[:_LABEL_LENGTH]
    return " ".join(text.replace("*", "").replace("`", "").replace("\\", "").split())


def own_words(text: str) -> str:
    """Plain, in lower case, and with "code" for each code span: `None` is a value, not a remark."""
    return plain(_CODE_SPAN.sub("code", text[:_LABEL_LENGTH])).lower()


def heading_name(heading: str) -> str:
    """`Appendix B: **Review Log**` and `13. Review log:` are both `review log`."""
    name = plain(heading).lower()
    return _NUMBERING.sub("", name, count=1).rstrip(" :.")


def says_none(text: str) -> bool:
    """As in "None — the scope is clear" or "No suggestions."; not "None of the tests cover this"."""
    return bool(_NOTHING.match(own_words(text))) and not text.rstrip("*_~ ").endswith("?")


def without_code(text: str) -> str:
    """The same length, with code spans blanked so that marks inside them are not found."""
    return _CODE_SPAN.sub(lambda span: "¤" * len(span[0]), text)


def without_box(text: str) -> tuple[bool | None, str]:
    """Whether a leading box is ticked (None if there is none), and the text after it."""
    box = BOX.match(text)
    return (bool(box["tick"]), text[box.end() :]) if box else (None, text)


def numbered_parts(text: str) -> list[str]:
    """The parts of "(1) This. (2) That."; none unless the whole text is such a list."""
    found = list(_ENUMERATOR.finditer(without_code(text)))
    marks = [
        mark for mark in found if mark.group(1, 3) == found[0].group(1, 3) and int(mark[2]) <= len(found)
    ]
    if len(marks) < 2 or marks[0].start() or any(int(mark[2]) != n for n, mark in enumerate(marks, 1)):
        return []
    ends = [*(mark.start() for mark in marks[1:]), None]
    parts = (text[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=True))
    return [part.removesuffix(" and").rstrip(";,") for part in parts]


def close_emphasis(lead: str, rest: str) -> str:
    """`rest` without the mark that closes any emphasis left open in `lead`, as in `**RESOLVED: yes** as…`."""
    lead, masked = without_code(lead), without_code(rest)
    mark = next((mark for mark in ("**", "__", "*") if lead.count(mark) % 2), "_" * (lead[:1] == "_"))
    if not mark or lead.count(mark) % 2 == 0:
        return rest
    depth, places = 1, [found.start() for found in re.finditer(re.escape(mark), masked)]
    for at in places:
        opens = at > 0 and masked[at - 1] in " \n([" and masked[at + len(mark) : at + len(mark) + 1].strip()
        inside_word = "_" in mark and masked[at + len(mark) : at + len(mark) + 1].isalnum()
        depth += 1 if opens else 0 if inside_word else -1
        if depth == 0 or (at == places[-1] and not opens and not inside_word):
            return rest[:at] + rest[at + len(mark) :]
    return rest
