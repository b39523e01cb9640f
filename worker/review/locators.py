"""Read the paragraph, table and policy numbers in a text: "paras 115-117", "Table 5-2", "Policy T2"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Kind = Literal["paragraph", "section", "policy", "table", "figure", "page"]

_LABELS: dict[Kind, str] = {
    # The NPPF is cited by paragraph, often without the word.
    "paragraph": r"para(?:graph)?s?|¶+|§+|clauses?|principles?|rules?|nppf",
    "section": r"sections?|chapters?|ch|appendix|annex",
    "policy": r"policy|policies",
    "table": r"tables?",
    "figure": r"fig(?:ure)?s?",
    "page": r"pages?|pp|p(?=[. ]+\Z)",
}
_LABEL = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
# What stands directly before a number: a label, the letters of a code ("T2", "SLE 4", "S/TR1"), or both.
_LEAD = re.compile(
    rf"(?<![A-Za-z])(?:(?i:{_LABEL})(?i:[\s.:_#(-]*(?:no\b\.?\s*)?))?"
    r"(?:(?P<glued>[A-Za-z]{1,5})|(?P<letters>[A-Z]{1,5})(?P<gap>[ \xa0./-]))?\Z"
)
_FAMILY = re.compile(r"(?<![A-Za-z])[A-Z]{1,3}/(?=[A-Z]+\Z)")
_NUMBER = re.compile(r"[0-9]+(?:(?:[./‐‑–-]|,(?=[0-9]{3}\b))[0-9]+)*")
_DASH = re.compile("[‐‑–-]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[/‐‑–-]\d+)*")
_CRITERIA = r"[a-i]?\)?(?:[\s,&–-]*(?:and\s+)?\(?(?:[a-z]|[ivx]{2,4})\))*"
_LIST_GAP = re.compile(rf"{_CRITERIA}\s*(?:(?P<range>to|[–—-])|[,&/]|,?\s*(?:and|or))\s*")
_AFTER_YEAR = re.compile(r"\)?[\s,:]*")
_UNIT = re.compile(
    r"(?:st|nd|rd|th)\b|[ \xa0-]?(?:%|(?:[ckm]?m[2²]?|mph|kph|ha|sqm|pcu|per|metres?|miles?|minutes?|hours?|years?"
    r"|vehicles?|(?:cycle |car |parking )*spaces?|stands?|dwellings?|homes?|units?|bed(?:room)?s?"
    r"|January|February|March|April|May|June|July|August|September|October|November|December)\b)"
)
# A number between a document's name and a label is part of the name: "LTP4 Policy 3", "Part 1, para 5".
_LABEL_NEXT = re.compile(rf"\)?[\s,:]*(?i:{_LABEL})(?![A-Za-z])")
_LOOK_BACK = 32
_LONGEST_RANGE = 30


@dataclass(frozen=True)
class Locator:
    """A number that may point into a document. "5-2" and "5.2" are both "5.2"; "117(a)" is "117"."""

    number: str
    kind: Kind | None = None
    letters: str = ""
    # False for "SLE 4", whose letters may equally be a document's initials.
    glued: bool = False
    # Lies inside a range, without being written.
    implied: bool = False
    precedes_label: bool = False


def read_locators(text: str) -> Iterator[Locator]:
    """Every number in the text but years, dates, quantities and series numbers such as "LTN 1/20"."""
    previous: Locator | None = None
    end = 0
    for match in _NUMBER.finditer(text):
        before = text[max(end, match.start() - _LOOK_BACK) : match.start()]
        is_adjacent, end = len(before) < _LOOK_BACK, match.end()
        kind, letters, glued, gap = _read_lead(before)
        link = None
        if previous and is_adjacent and not kind:
            link = (_LIST_GAP if previous.number else _AFTER_YEAR).fullmatch(gap)
            kind = previous.kind if link else None
        if _YEAR.fullmatch(match[0]) and not glued:
            previous = Locator("", kind)  # The label reaches past the year in "NPPF (2024) 115".
            continue
        numbers = [] if _UNIT.match(text, end) and not glued else _split(match[0], kind, bool(letters))
        if link and link.lastgroup and previous and numbers:
            yield from _between(previous.number, numbers[0], kind, letters, glued)
        precedes_label = bool(_LABEL_NEXT.match(text, end))
        previous = None
        for number in numbers:
            if previous and _DASH.search(match[0]):
                yield from _between(previous.number, number, kind, letters, glued)
            previous = Locator(number, kind, letters, glued, precedes_label=precedes_label)
            yield previous


def _read_lead(before: str) -> tuple[Kind | None, str, bool, str]:
    """The label's kind, the code's letters, whether they touch the number, and the text before them."""
    before = _FAMILY.sub("", before) if "/" in before else before
    lead = _LEAD.search(before)
    if lead is None:
        return None, "", False, before
    kind = next((kind for kind in _LABELS if lead[kind]), None)
    letters = (lead["glued"] or lead["letters"] or "").upper()
    return kind, letters, bool(letters) and not (lead["gap"] or "").isspace(), before[: lead.start()]


def _split(written: str, kind: Kind | None, is_code: bool) -> list[str]:
    """The numbers in "115-117" or "115/116"; "Table 5-2" is one."""
    if "/" in written or "," in written:
        return [_DASH.sub(".", part) for part in re.split("[/,]", written)] if kind else []
    parts = _DASH.split(written)
    if len(parts) == 2 and "." in parts[0] and "." in parts[1]:
        return parts
    if len(parts) == 2 and kind not in ("table", "figure") and all(_is_whole(part) for part in parts):
        first, last = parts
        if len(first) == 3 and len(last) < 3:
            last = first[: -len(last)] + last  # "115-17"
        if int(first) < int(last):
            return [first, last] if kind or is_code or len(first) == 3 else [".".join(parts)]
    return [".".join(parts)]


def _between(first: str, last: str, kind: Kind | None, letters: str, glued: bool) -> Iterator[Locator]:
    stem, dot, low = first.rpartition(".")
    last_stem, _, high = last.rpartition(".")
    if stem == last_stem and _is_whole(low) and _is_whole(high) and int(high) - int(low) <= _LONGEST_RANGE:
        for number in range(int(low) + 1, int(high)):
            yield Locator(f"{stem}{dot}{number}", kind, letters, glued, implied=True)


def _is_whole(number: str) -> bool:
    return number.isdigit() and len(number) <= 4
