"""The numbers that point into a document: "115-117", "5-2", "T2", "TR4(1)(c)"."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

Kind = Literal["paragraph", "section", "appendix", "policy", "table", "figure"]
# One path for each limb that is cited: "TR4(1)(a) and (c)" has ("1", "a") and ("1", "c").
Limbs = tuple[tuple[str, ...], ...]

_LABELS: dict[Kind, str] = {
    "paragraph": r"para(?:graph)?s?|¶+|§+|clauses?|principles?|rules?",
    "section": r"sections?|chapters?|ch(?=\.| \d)",
    "appendix": r"appendix|annex",
    "policy": r"policy|policies|objectives?",
    "table": r"tables?",
    "figure": r"fig(?:ure)?s?",
}
ANY_LABEL = "|".join(_LABELS.values())
LIMB_LABEL = r"para(?:graph)?s?|sub-?paragraphs?|criterion|criteria|limbs?|parts?|clauses?|points?"
_KIND = re.compile(
    "|".join(
        f"(?P<{kind}>{words})" for kind, words in (_LABELS | {"section": "sections?|chapters?|ch"}).items()
    ),
    re.I,
)

_NUMBER = r"(?P<number>\d{1,4}(?:\.\d{1,3}|[‐‑–-]\d{1,4}){0,5})(?![\d,]\d\d|\d)"
# "T2", "SLE 4", "S/TR1", "Bicester 12"
_LETTERS = (
    r"(?:[A-Z]{1,3}[/-](?=[A-Z]))?(?P<letters>[A-Z]{1,6}(?=[ ./-]?\d)|[a-z]{1,3}(?=\d)"
    r"|[A-Z][a-z]{3,}(?= \d))[ ./-]?"
)
_ITEM = re.compile(rf"(?:{_LETTERS})?{_NUMBER}")
_APPENDIX_LETTER = re.compile(r"[A-Z]\b(?![.-]?\d)")
_NOT_LETTERS = re.compile(
    rf"(?i:{ANY_LABEL}|part|page|p|pp|note|ltn|ltp|nppf|january|february|march|april|june|july|august|\w+ber)"
)
_QUANTITY = re.compile(
    r"(?:st|nd|rd|th)\b|[ \xa0-]?(?:%|(?:[ckm]?m[2²]?|mph|kph|ha|sq ?m|pcu|per|metres?|miles?|minutes?|hours?"
    r"|years?|vehicles?|cyclists|(?:cycle |car |parking )*spaces?|stands|dwellings?|homes?|units?"
    r"|bed(?:room)?s?)\b)"
    r"| (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* (?:19|20)\d\d|[A-Z]{2}|/\d{4}"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:[‐‑–-]\d+)?")
_SEPARATOR = re.compile(r"(?P<range> to | ?[–-] ?)|/|,? (?:and|or|&) |, ")
_ENDS_A_LIST = re.compile(r"\s*(?:[^\w\s]|\Z)| (?:and|or|of|in|to)\b")
_LIMB = r"[a-z]|[ivx]{2,4}|\d\d?"
_STEP = re.compile(rf" ?\(({_LIMB}|[A-H])\)|\.?([a-z])\b(?!['’])(?:\)(?<=\d[a-z]\)))?|(?<=\d) ([a-h])\)")
# The 1 of "TR4 1c" and "TR4 1(c)"
_SPACED_STEP = re.compile(r" (\d)(?=\.?[a-h]\b|\([a-z]\))")
_BARE_STEP = re.compile(rf"({_LIMB}|[A-H])(?![a-z]{{2}}|\d|(?<=[a-z])[a-z])\)?")
_OTHER_LIMB = re.compile(rf"(?:,? (?:and|or|to) |, | ?[–-] ?)(?:\(({_LIMB})\)|([b-h])\b\)?)")
_DASH = re.compile("[‐‑–-]")
_LONGEST_RANGE = 30


@dataclass(frozen=True)
class Locator:
    """ "5-2" and "5.2" are both "5.2". `kind` is None where no label says what the number is."""

    number: str
    kind: Kind | None = None
    letters: str = ""
    limbs: Limbs = ()
    # Lies inside a range, without being written
    implied: bool = False

    def __str__(self) -> str:
        return f"{(self.kind or 'number').capitalize()} {self.letters}{self.number}"


@lru_cache(maxsize=128)
def kind_of(label: str) -> Kind | None:
    found = _KIND.fullmatch(label)
    return next((kind for kind in _LABELS if found and found[kind]), None)


def read_locators(text: str, position: int, label: str, *, is_label: bool) -> tuple[tuple[Locator, ...], int]:
    """The list of numbers that starts at `position`, after `label`, and where it ends."""
    kind = kind_of(label)
    if kind == "appendix" and (letter := _APPENDIX_LETTER.match(text, position)):
        return (Locator("", kind, letter[0]),), letter.end()
    takes_a_list = is_label or label.lower().endswith(("s", "§§"))
    locators: list[Locator] = []
    end, separator = position, None
    while (item := _ITEM.match(text, position)) and _is_a_locator(text, item, kind):
        letters = (item["letters"] or "").upper()
        if locators and not _goes_on(text, item, locators[-1], takes_a_list):
            break
        is_range = bool(separator and separator["range"])
        for number in _numbers(item["number"], kind):
            locator = Locator(number, kind or ("policy" if letters else None), letters)
            locators += [*_between(locators[-1], locator), locator] if is_range else [locator]
            is_range = True
        limbs, end = read_limbs(text, item.end())
        locators[-1] = replace(locators[-1], limbs=limbs)
        if not (label or is_label) or not (separator := _SEPARATOR.match(text, end)):
            break
        position = separator.end()
    return tuple(locators), end


def _is_a_locator(text: str, item: re.Match[str], kind: Kind | None) -> bool:
    letters = item["letters"]
    if letters and (_NOT_LETTERS.fullmatch(letters) and letters != "P"):
        return False
    if letters and not letters.isupper() and kind != "policy":
        return False
    is_quantity = _QUANTITY.match(text, item.end()) and not (letters and text[item.end()] == " ")
    return not is_quantity and not _YEAR.fullmatch(item["number"])


def _goes_on(text: str, item: re.Match[str], previous: Locator, takes_a_list: bool) -> bool:
    """Whether this is more of the list, unlike the 12 of "paragraphs 5.1 and 5.2, 12 residents objected"."""
    if item["letters"]:
        return bool(previous.letters) and (takes_a_list or item["letters"] == previous.letters)
    if not takes_a_list or ("." in previous.number) != bool(re.search(r"[.‐‑–-]", item["number"])):
        return False
    after_comma = text[item.start() - 2] == ","
    return not (after_comma or previous.letters) or bool(_ENDS_A_LIST.match(text, item.end()))


def read_limbs(text: str, position: int, *, labelled: bool = False) -> tuple[Limbs, int]:
    """After a word such as "criterion" (`labelled`), the first limb needs no brackets."""
    path: list[str] = []
    if labelled and (bare := _BARE_STEP.match(text, position)):
        path, position = [bare[1].lower()], bare.end(1)
    elif not labelled and (spaced := _SPACED_STEP.match(text, position)):
        path, position = [spaced[1]], spaced.end()
    while len(path) < 4 and (step := _STEP.match(text, position)):
        path.append((step[1] or step[2] or step[3]).lower())
        position = step.end() - (not step[1] and not step[3] and step[0].endswith(")"))
    paths = [tuple(path)] if path else []
    while paths and (other := _OTHER_LIMB.match(text, position)):
        paths.append((*path[:-1], other[1] or other[2]))
        position = other.end()
    return tuple(paths), position


def _numbers(written: str, kind: Kind | None) -> list[str]:
    """Both ends of "115-117"; "Table 5-2" is one number."""
    parts = _DASH.split(written)
    if len(parts) == 2 and "." in parts[0] and "." in parts[1]:
        return parts
    if len(parts) == 2 and kind not in ("table", "figure") and all(map(str.isdigit, parts)):
        first, last = parts
        if len(first) == 3 and len(last) < 3:
            last = first[: -len(last)] + last  # "115-17"
        if int(first) < int(last) and (kind or len(first) == 3):
            return [first, last]
    return [".".join(parts)]


def _between(first: Locator, last: Locator) -> list[Locator]:
    stem, dot, low = first.number.rpartition(".")
    last_stem, _, high = last.number.rpartition(".")
    if stem != last_stem or int(high) - int(low) > _LONGEST_RANGE:
        return []
    return [
        replace(last, number=f"{stem}{dot}{each}", implied=True) for each in range(int(low) + 1, int(high))
    ]
