"""Which policy, paragraph or table of a policy document a text stands under."""

import re

from reviewchain.documents.lines import LAYOUT

_CODE = r"[A-Z]{1,5}[ /-]?\d{1,3}(?:\.\d{1,2})?[A-Za-z]?"
# "Policy T2: Cycling", "CORE POLICY 5 Transport" and "TR4: Street design", but not "Policy T2 requires".
POLICY = re.compile(
    rf"(?:(?:[A-Z][A-Za-z]+ )?(?:Policy|POLICY) (?P<named>{_CODE}|\d{{1,3}}[A-Za-z]?)"
    r"(?:$| ?[:–—-]|\.? (?=[A-Z(]))"
    r"|(?P<bare>[A-Z]{1,4}\d{1,2}[a-z]?)(?::| [–—-]) (?=[A-Z]))"
)
# "5.12 The", "117. Applications" and "15.Promoting", but not "2.5 m wide" or "24 Sheffield stands"
NUMBERED = re.compile(
    r"(?:(?P<dotted>[A-Z]?\d{1,2}(?:\.\d{1,3}){1,3})\.?(?: |$)|(?P<whole>\d{1,3})\. ?)(?=[A-Z‘“\"'(])"
)
CAPTION = re.compile(
    r"(?:Table|TABLE) (?P<table>[A-Z]?\d{1,3}(?:[.-]\d{1,3})*[a-z]?|[A-Z])(?:$| ?[:–—-]|\.? (?=[A-Z]))"
)
_PART = re.compile(
    r"(?:\d{1,2} )?(Section|Chapter|Appendix|Annex|APPENDIX|ANNEX) (\d{1,2}(?:\.\d{1,2})*|[A-Z])"
    r"(?:$| ?[:–—-]|\.? (?=[A-Z]))"
)
# A policy may have headings of its own, so only these end it.
_AFTER_POLICY = re.compile("|".join(LAYOUT["after_policy"]), re.IGNORECASE)
# "B8: Storage 1 space per 500 sq m" is a row of a parking standard.
_USE_CLASS = re.compile(r"[A-F]\d[a-z]?")
_TABLE_ROW = re.compile(r"\d (?:\w+ )?(?:per|/) |\|")
# A policy's clauses may skip this many numbers; a greater jump is back to the document's own paragraphs.
_GAP = 3


class Numbering:
    """Follows a document from its start. A wrong number is worse than none, so doubt gives none."""

    def __init__(self) -> None:
        self._section: str | None = None
        self.policy: str | None = None
        self._policy_level = 0
        self._dotted = False
        # An annex that names a policy again, as a monitoring table does, is not that policy.
        self._annex: str | None = None
        self._policies: set[str] = set()
        # The last whole numbers: of a chapter, of a paragraph, and of a list's item or a policy's clause
        self._chapter = 0
        self._paragraph = 0
        self._clause = 0

    def section_of(self, text: str, *, is_heading: bool, level: int, is_entry: bool = False) -> str | None:
        """Call it for each paragraph in turn. `level` is 0 unless the file marks this as a heading."""
        policy = POLICY.match(text)
        if policy and _is_use_class(policy, text):
            return self._section
        name = f"Policy {policy['named'] or policy['bare']}" if policy else ""
        if is_entry or (self._annex and name in self._policies):
            self._enter(self._annex if self.policy else self._section)
        elif policy:
            self._enter(name)
            self._annex = None
            self.policy, self._policy_level = self._section, level
        elif caption := CAPTION.match(text):
            self._section = ", ".join(filter(None, (self.policy, f"Table {caption['table']}")))
        elif part := _PART.match(text):
            self._enter(f"{part[1].title()} {part[2]}")
            self._annex = self._section if part[1].startswith("A") else None
        elif (numbered := NUMBERED.match(text)) and numbered["dotted"]:
            self._dotted = True
            self._enter(f"{'Section' if is_heading else 'Paragraph'} {numbered['dotted']}")
        elif numbered:
            self._count(int(numbered["whole"]), is_heading)
        elif is_heading and not self._is_within_policy(text, level):
            self._enter(None)
        # A policy counts as seen at its first sentence, since a contents page has its title too.
        if self.policy and text.endswith((".", ":")):
            self._policies.add(self.policy)
        return self._section

    def _is_within_policy(self, heading: str, level: int) -> bool:
        deeper = not level or 0 < self._policy_level < level
        return bool(self.policy and deeper and not _AFTER_POLICY.match(heading))

    def _count(self, number: int, is_heading: bool) -> None:
        if is_heading and (number == self._chapter + 1 > 1 or (number == 1 and not self.policy)):
            self._chapter = number
            self._enter(f"Section {number}")
        elif self.policy and number <= self._clause + _GAP:
            self._clause, self._section = number, self.policy
        elif is_heading or self._dotted or number <= self._paragraph or number == self._clause + 1 > 1:
            self._clause = number
        else:
            self._paragraph = number
            self._enter(f"Paragraph {number}")

    def _enter(self, section: str | None) -> None:
        self.policy, self._section, self._clause = None, section, 0


def _is_use_class(policy: re.Match[str], text: str) -> bool:
    return bool(policy["bare"] and _USE_CLASS.fullmatch(policy["bare"]) and _TABLE_ROW.search(text))
