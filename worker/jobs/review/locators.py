"""Read the paragraph, table and policy numbers in a text: "paras 115-117", "Table 5-2", "Policy T2"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

Kind = Literal["paragraph", "section", "policy", "table", "figure", "page"]

_LABELS: dict[Kind, str] = {
    # The NPPF is cited by paragraph, often without the word.
    "paragraph": r"para(?:graph)?s?|¶+|§+|clauses?|principles?|rules?|nppf",
    "section": r"sections?|chapters?|ch|appendix|annex",
    "policy": r"policy|policies",
    "table": r"tables?",
    "figure": r"fig(?:ure)?s?",
    "page": r"pages?|pp|(?-i:p)(?=[. ]*\Z)",
}
_LABEL = "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
_ANY_LABEL = "|".join(_LABELS.values())
# What stands directly before a number: a label, the letters of a code ("T2", "SLE 4", "S/TR1"), or both.
_LEAD = re.compile(
    rf"(?<![A-Za-z])(?:(?i:{_LABEL})(?i:[\s.:_#*(-]*(?:no\b\.?\s*)?))?"
    rf"(?:(?!(?i:{_ANY_LABEL})(?![A-Za-z]))"
    r"(?:(?P<glued>[A-Za-z]{1,6})|(?P<letters>[A-Z]{1,6})(?P<gap>[ \xa0./-])))?\Z"
)
_FAMILY = re.compile(r"(?<![A-Za-z])[A-Z]{1,3}/(?=[A-Z]+\Z)")
# The place or topic in "Policy Bicester 12"
_TOPIC = re.compile(
    rf"(?<=Policy )(?!(?i:{_ANY_LABEL})\b|Framework|Guidance|Statement|Note|Part|Wales)[A-Z][a-z]{{3,}} \Z"
)
_NUMBER = re.compile(r"[0-9]+(?:(?:[./‐‑–-]|,(?=[0-9]{3}\b))[0-9]+)*")
_DASH = re.compile("[‐‑–-]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[/‐‑–-]\d+)*")
_CRITERIA = r"[a-i]?\)?(?:[\s,&–-]*(?:and\s+)?\(?(?:[a-z]|[ivx]{2,4})\))*"
_LIST_GAP = re.compile(rf"{_CRITERIA}\s*(?:(?P<range>to|[–—-])|[,&/]|,?\s*(?:and|or))\s*")
_AFTER_YEAR = re.compile(r"\)?[\s,:]*")
_UNIT = re.compile(
    r"(?:st|nd|rd|th)\b|[ \xa0-]?(?:%|(?:[ckm]?m[2²]?|mph|kph|ha|sqm|pcu|per|metres?|miles?|minutes?|hours?"
    r"|years?|vehicles?|(?:cycle |car |parking )*spaces?|stands?|dwellings?|homes?|units?|bed(?:room)?s?)\b)"
)
_DATE = re.compile(r" (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (?:19|20)\d\d")
# Series whose number names a document: "LTN 1/20", "LTP4", "MfS2".
_SERIES = {"LTN", "LTP", "LTCP", "LPP", "MFS", "NPF", "PPG", "PPS", "PPW", "TAL", "BS", "CD"}
# A number between a document's name and a label is part of the name: "TAN 18, para 5".
_LABEL_NEXT = re.compile(rf"\)?[\s,:]*(?i:{_ANY_LABEL})(?![A-Za-z])")
_WORD_NEXT = re.compile(r"[ \xa0-][a-z]{2}")
_NAME = re.compile(rf"\b(?:NPPF|(?!(?i:{_ANY_LABEL})\b)[A-Z][A-Za-z]{{2,}})")
_CITED_NUMBER = r"(?:[A-Z][A-Za-z/]{0,11} ?)?[0-9]+(?:[./‐‑–-][0-9]+)*"
# Running text is full of other numbers, so only these labels count. "Section 106" is a statute's.
_CITATION = re.compile(
    rf"\b(?:(?i:para(?:graph)?s\.?|tables|policies) {_CITED_NUMBER}(?:, {_CITED_NUMBER}(?=,| and ))*"
    rf"(?:,? (?:and|to) {_CITED_NUMBER})?|(?i:para(?:graph)?\.?|table|policy) {_CITED_NUMBER})"
)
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
    # Stands before a word in lower case, as a count does: "300 cyclists".
    precedes_word: bool = False


_BARE = Locator("")


def read_locators(text: str) -> Iterator[Locator]:
    """Every number in the text but years, dates, quantities and the numbers of documents."""
    previous: Locator | None = None
    end = 0
    for match in _NUMBER.finditer(text):
        before = text[max(end, match.start() - _LOOK_BACK) : match.start()]
        end = match.end()
        lead, gap = _read_lead(before)
        if _DATE.match(text, end) or (not (lead.kind or lead.glued) and _UNIT.match(text, end)):
            previous = None
            continue
        link = _link(previous, lead, gap) if previous and len(before) < _LOOK_BACK else None
        if previous and link:
            lead = replace(lead, kind=previous.kind)
        if _YEAR.fullmatch(match[0]):
            previous = Locator("", lead.kind)  # The label reaches past the year in "NPPF (2024) 115".
            continue
        range_start = previous if link and link.lastgroup == "range" else None
        previous = None
        for number in _split(match[0], lead):
            previous = Locator(
                number,
                lead.kind,
                lead.letters,
                lead.glued,
                precedes_label=bool(_LABEL_NEXT.match(text, end)),
                precedes_word=bool(_WORD_NEXT.match(text, end)),
            )
            if range_start:
                yield from _between(range_start, previous)
            yield previous
            range_start = previous if _DASH.search(match[0]) else None


def citations_in(text: str) -> list[str]:
    """The citations in running text, as written: "paragraph 10.5.9", "Policies T2 and T3"."""
    return [found[0] for found in _CITATION.finditer(text) if not _UNIT.match(text, found.end())]


def names_in(citation: str) -> list[str]:
    """The words that say which document is cited: "LTN", "Manual", "Streets"."""
    return _NAME.findall(citation)


def _read_lead(before: str) -> tuple[Locator, str]:
    """What the text before a number says of it, and the rest of that text."""
    before = _FAMILY.sub("", before) if "/" in before else before
    before = _TOPIC.sub("", before) if "Policy " in before else before
    lead = _LEAD.search(before)
    if lead is None or lead[0] in ("", "m"):  # "40 m2" is no policy M2.
        return _BARE, before
    kind = next((kind for kind in _LABELS if lead[kind]), None)
    letters = (lead["glued"] or lead["letters"] or "").upper()
    glued = bool(letters) and not (lead["gap"] or "").isspace()
    return Locator("", kind, letters, glued), before[: lead.start()]


def _link(previous: Locator, lead: Locator, gap: str) -> re.Match[str] | None:
    """Matches if this number goes on from the last one, and so shares its label: "paras 115 and 117"."""
    if lead.kind or (lead.letters and not previous.letters):
        return None
    return (_LIST_GAP if previous.number else _AFTER_YEAR).fullmatch(gap)


def _split(written: str, lead: Locator) -> list[str]:
    """The numbers in "115-117" or "115/116"; "Table 5-2" is one."""
    kind = lead.kind
    if lead.letters in _SERIES and (kind != "policy" or "/" in written):
        return []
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
            return [first, last] if kind or lead.letters or len(first) == 3 else [".".join(parts)]
    return [".".join(parts)]


def _between(first: Locator, last: Locator) -> Iterator[Locator]:
    stem, dot, low = first.number.rpartition(".")
    last_stem, _, high = last.number.rpartition(".")
    if stem == last_stem and _is_whole(low) and _is_whole(high) and int(high) - int(low) <= _LONGEST_RANGE:
        for number in range(int(low) + 1, int(high)):
            yield replace(last, number=f"{stem}{dot}{number}", implied=True)


def _is_whole(number: str) -> bool:
    return number.isdigit() and len(number) <= 4
