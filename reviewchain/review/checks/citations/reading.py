"""Read the citations in a text, with the document that each names: "paras 115-117 of the NPPF"."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reviewchain.review.checks.citations.locators import (
    ANY_LABEL,
    LIMB_LABEL,
    Locator,
    kind_of,
    read_limbs,
    read_locators,
)
from reviewchain.review.checks.names import Name, is_policy_name, names_in, starts_sentence
from reviewchain.text.sentences import sentence_around

_START = re.compile(r"[^0-9A-Za-z](?=[A-Z¶§]|a[pn][pn]|c[hl]|fig|par|pol|pri|rul|sec|tab)")
_START = re.compile(
    rf"(?<![\w/])(?:(?P<label>(?i:{ANY_LABEL}))(?:[.:]?\s{{0,3}}(?:[Nn]o\.? )?)"
    rf"(?=[A-Z\d]|[a-z]{{1,3}}\d)"
    r"|(?=(?:[A-Z]{1,3}/)?[A-Z]{1,4}\d))"
)
_LIMB_BEFORE = re.compile(
    rf"\b(?i:{LIMB_LABEL}) (?P<limbs>[\w(). ,]{{1,24}}?) of (?:the |draft |emerging |[A-Z]\w+ ){{0,5}}\Z"
)
_LIMB_AFTER = re.compile(rf"[, (]+(?i:{LIMB_LABEL})\.? (?=\(?(?:[a-z]|[ivx]+|\d\d?[a-z]?)\b(?!\.\d))")
_NAME_LINK = re.compile(r"(?:['’]s)?\**(?:(?P<tight> ?)|[,:]? \(?(?:at |in |see )?| [–-] )\**")
_OF = re.compile(
    r"\)?\** (?:of|in|from) (?:the )?(?:(?:adopted|draft|emerging|current|new|applicant['’]s) )*\**"
)
_IN_BRACKETS = re.compile(r",? \(?")
_PLACE = re.compile(r"(?:[A-Z][a-z]+(?:['’]s)? ){1,4}\Z")
_OWNS = re.compile("['’]s|Council")
# "A raised table 75 mm high" and "the figure 96" cite nothing.
_ORDINARY_USE = re.compile(
    r"\b(?:raised|speed|a|an|[Tt]he|cross|narrow|\d+ ?m)[ -](?:table|figure|section)\Z"
)
# Sections of the planning, highways and equality Acts, which are often cited without the Act's name
_USUAL_SECTIONS = ("38", "59", "62", "66", "70", "72", "73", "78", "106", "149", "184", "247", "257", "278")
_RECITES = re.compile(
    r"\b(?:applicant|Statement|Assessment)\b.*\b"
    r"(?:cit|quot|rel[iy]|refer|recit|invok|list|mention|sets? out|point)"
    r"|\b(?:cited|quoted|recited|relied on|referred to|set out) (?:\w+ )?(?:by|in) the\b|\bapplicant['’]s\b"
)
_STATUTE = re.compile(r"\b(?:Act|Regulations)\b")


@dataclass(frozen=True)
class Citation:
    start: int
    end: int
    locators: tuple[Locator, ...]
    name: str | None = None
    # A code with no "Policy" before it, which may as well be a road's or a drawing's
    bare: bool = False
    # The name is some capitalised words before "Policy", which may or may not be a council's.
    name_is_guessed: bool = False


def citations_in(text: str, *, is_label: bool = False, names: list[Name] | None = None) -> list[Citation]:
    """`is_label` is for a text that is only a citation, such as a matrix row's: any number in it counts."""
    text = text.replace("_", " ") if "_" in text else text
    names = names_in(text) if names is None else names
    citations: list[Citation] = []
    reached = 0
    for start, position, label in sorted(_starts(text, names, is_label), key=lambda each: each[:2]):
        if start < reached:
            continue
        locators, end = read_locators(text, position, label, is_label=is_label)
        if not locators:
            continue
        citation = Citation(
            start, end, locators, bare=not label and not is_label and locators[0].kind == "policy"
        )
        citation = _with_limbs(text, citation)
        if citations and citation.start < citations[-1].end:
            citations.pop()  # "Paragraph 3" was the limb of this policy.
        reached = citation.end
        citations.append(citation)
    named = (_with_name(text, citation, names, is_label) for citation in citations)
    return [each for each in named if not _is_of_a_statute(text, each)]


def is_recital(sentence: str) -> bool:
    """Whether the sentence reports what the applicant cites, and does not cite it for the review."""
    return bool(_RECITES.search(sentence))


def _starts(text: str, names: list[Name], is_label: bool) -> Iterator[tuple[int, int, str]]:
    """Where a citation may begin, where its first number would, and its label."""
    name_starts = [name.start for name in names]
    for found in _START.finditer(text):
        label, start = found["label"] or "", found.start()
        within = bisect_right(name_starts, start)
        if within and start < names[within - 1].end:
            continue
        if not (label.islower() and _ORDINARY_USE.search(text[max(0, start - 12) : start] + label)):
            yield start, found.end(), label
    for name in names:
        gap = re.match(
            r",? (?=[A-Z\d])" if is_label else r" (?=\d{3}\b|\d+\.\d+\.\d)", text[name.end : name.end + 12]
        )
        if gap and (is_label or is_policy_name(name.text)) and not _START.match(text, name.end + gap.end()):
            yield name.end + gap.end(), name.end + gap.end(), ""
    if is_label and not any(name.start == 0 for name in names) and not _START.match(text):
        yield 0, 0, ""


def _with_limbs(text: str, citation: Citation) -> Citation:
    """Takes in "criterion (c) of" before it, or "paragraph 3" after a policy, whose paragraphs start at 1."""
    first, last = citation.locators[0], citation.locators[-1]
    reach = (max(0, citation.start - 80), citation.start)
    before = _LIMB_BEFORE.search(text, *reach) if text.find(" of ", *reach) >= 0 else None
    if before and (first.kind == "policy" or not kind_of(before[0].split()[0])):
        limbs, end = read_limbs(text, before.start("limbs"), labelled=True)
        if limbs and end == before.end("limbs"):
            locators = (replace(first, limbs=limbs), *citation.locators[1:])
            return replace(citation, start=before.start(), locators=locators)
    after = _LIMB_AFTER.match(text, citation.end)
    if after and not last.limbs and (last.kind == "policy" or "para" not in after[0].lower()):
        limbs, end = read_limbs(text, after.end(), labelled=True)
        if limbs:
            end += "(" in after[0] and text[end : end + 1] == ")"
            return replace(citation, end=end, locators=(*citation.locators[:-1], replace(last, limbs=limbs)))
    return citation


def _with_name(text: str, citation: Citation, names: list[Name], is_label: bool) -> Citation:
    first = citation.locators[0]
    index = bisect_right(names, citation.start, key=lambda name: name.start)
    near = [
        each
        for each in names[max(0, index - 1) : index + 2]
        if first.kind != "policy" or is_policy_name(each.text)
    ]
    earlier = next((each for each in near if each.start <= citation.start), None)
    for name in near:
        gap = (citation.end, name.start)
        if _OF.fullmatch(text, *gap) or (is_label and not earlier and _IN_BRACKETS.fullmatch(text, *gap)):
            # "Local Plan Health Impact Assessment" is read as two names, of which the last is meant.
            last = next((each for each in near if each.start == name.end + 1 and text[name.end] == " "), name)
            return replace(citation, end=last.end, name=last.text)
    if earlier and (link := _NAME_LINK.fullmatch(text, earlier.end, citation.start)):
        # In "unlike the NPPF, Policy T4 asks", the comma parts the two.
        is_parted = link["tight"] is None and first.kind == "policy" and "Plan" not in earlier.text.split()
        if is_label or not is_parted:
            end = citation.end + ("(" in link[0] and text.startswith(")", citation.end))
            return replace(citation, start=earlier.start, end=end, name=earlier.text)
    if earlier and _reaches(text, earlier, citation, is_label):
        return replace(citation, name=earlier.text)
    return _with_place(text, citation, is_label) if first.kind == "policy" and not citation.bare else citation


def _with_place(text: str, citation: Citation, is_label: bool) -> Citation:
    """Takes in the place in "Harbury's Policy T4", but not a "Crucially" that opens a sentence."""
    place = _PLACE.search(text, max(0, citation.start - 60), citation.start)
    if not place or not (is_label or _OWNS.search(place[0]) or not starts_sentence(text, place.start())):
        return citation
    return replace(citation, start=place.start(), name=place[0].strip(), name_is_guessed=True)


def _reaches(text: str, name: Name, citation: Citation, is_label: bool) -> bool:
    """Whether a name further back is this citation's: "The NPPF says at paragraph 115"."""
    if is_label:
        return ";" not in text[name.end : citation.start]
    first = citation.locators[0]
    before, _ = sentence_around(text, citation.start, citation.end)
    is_national = bool(re.search("NPPF|Framework", name.text))
    return is_national and first.kind == "paragraph" and first.number.isdigit() and name.text in before


def _is_of_a_statute(text: str, citation: Citation) -> bool:
    """No one supplies the Act behind "a Section 106 agreement"."""
    first = citation.locators[0]
    if _STATUTE.search(citation.name or text[citation.end : citation.end + 20]):
        return True
    usual = ("106", "278") if citation.name else _USUAL_SECTIONS
    return (first.kind == "section" or first.letters == "S") and first.number in usual
