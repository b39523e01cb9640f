"""Read the citations in a text, with the document that each names: "paras 115-117 of the NPPF"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewchain.review.checks.names import YEAR, Name, is_policy_name, names_in
from reviewchain.text.sentences import sentence_around

LABEL = (
    r"(?i:(?P<paragraph>para(?:graph)?s?|¶+|§+|clauses?|principles?|rules?)|(?P<section>sections?|chapters?)"
    r"|(?P<appendix>appendix|annex)|(?P<policy>policy|policies|objectives?)|(?P<table>tables?)"
    r"|(?P<figure>fig(?:ure)?s?)|(?P<condition>conditions?))"
)
_LABEL = re.compile(LABEL)
_MAY_CITE = re.compile(r"\d|ppendix")
# A label, or a code such as "TR4" with none
_START = re.compile(
    rf"(?<![\w/])(?=[A-Z¶§acfoprst])(?:(?P<label>{LABEL})[.:]?\s{{0,3}}(?:[Nn]o\.? )?"
    r"(?=[A-Z\d]|[a-z]{1,3}\d)|(?=(?:[A-Z]{1,3}/)?[A-Z]{1,4}\d))"
)
_STEP = r"[a-z]|[ivx]{2,4}|\d\d?"
_AND = r",? (?:and|or|to|&) |, | ?[–-] ?|/"
# "(1)(c)", "a" and " 1(a) and (b)"
_LIMBS = (
    rf"(?: \d(?=\.?[a-h]\b|\([a-z]\)))?(?: ?\((?:{_STEP})\)|\.?[a-h]\b|(?<=\))(?:{_AND})\((?:{_STEP})\))*"
)
_QUANTITY = (
    r"(?:st|nd|rd|th)\b|[ -]?(?:%|(?:[ckm]?m[2²]?|mph|sq|per|metres?|years?|months?"
    r"|spaces|dwellings|homes)\b)|[A-Z]{2}|/\d{4}|,?\d"
)
# "115", "5-2", "T2", "SLE 4", "S/TR1", "Bicester 12"
_NUMBER = re.compile(
    r"(?:(?:[A-Z]{1,3}[/-](?=[A-Z]))?(?!LTN|LTP|NPPF)"
    r"(?P<letters>[A-Z]{1,6}|(?<=olicy )(?:[a-z]{1,3}(?=\d)|[A-Z][a-z]{3,}))[ ./-]?)?"
    rf"(?!{YEAR})(?P<digits>\d{{1,4}}+(?:[.‐‑–-]\d{{1,4}}+){{0,5}}+)(?(letters)(?![\dA-Z]{{2}})|(?!{_QUANTITY}))"
    rf"(?P<limbs>{_LIMBS})|(?<=[Aa]ppendix )(?P<appendix>[A-Z])\b"
)
# The list goes on, unlike in "paragraphs 5.1 and 5.2, 12 residents objected".
_NEXT = re.compile(rf"(?!, [\d.]+ (?!(?:and|or|of|in|to) )\w)(?:{_AND})")
_LIMB_LABEL = r"(?i:(?:sub-?)?para(?:graph)?s?|criterion|criteria|limbs?|parts?|clauses?|points?)\.? "
_NAMED_LIMBS = rf"(?P<limbs>(?:(?:{_STEP})\b|\d[a-h]\b|\((?:{_STEP})\))(?!\.\d){_LIMBS})"
_LIMB_BEFORE = re.compile(rf"\b{_LIMB_LABEL}{_NAMED_LIMBS} of (?:the |draft |emerging |[A-Z]\w+ ){{0,5}}\Z")
_LIMB_AFTER = re.compile(rf",? {_LIMB_LABEL}{_NAMED_LIMBS}")
_OF = re.compile(
    r"\)?\** (?:of|in|from) (?:the )?(?:(?:adopted|draft|emerging|current|new|applicant's) )*\**"
)
_NAME_LINK = re.compile(r"(?:['’]s)?\**(?:(?P<tight> ?)|[,:]? \(?(?:at |in |see )?| [–-] )\**")
# "A raised table 75 mm high" and "the figure 96" cite nothing.
_ORDINARY_USE = re.compile(
    r"\b(?:raised|speed|a|an|[Tt]he|cross|narrow|\d+ ?m)[ -](?:table|figure|section)\Z"
)
# Sections of the planning, highways and equality Acts, which are often cited without the Act's name
_USUAL_SECTIONS = ("38", "59", "62", "66", "70", "72", "73", "78", "106", "149", "184", "247", "257", "278")
_RECITES = re.compile(
    r"\b(?:applicant|Statement|Assessment)\b.*\b(?:cit|quot|rel[iy]|refer|invok|list|mention|sets? out|point)"
    r"|\b(?:cited|quoted|recited|relied on|referred to|set out) (?:\w+ )?(?:by|in) the\b|\bapplicant['’]s\b"
)


class Number(NamedTuple):
    # A group of `LABEL`, or blank where no label says what the number is
    kind: str
    letters: str
    # "5-2" and "5.2" are both "5.2".
    digits: str
    # One path for each limb that is cited: "TR4(1)(a) and (c)" has ("1", "a") and ("1", "c").
    limbs: tuple[tuple[str, ...], ...] = ()

    def __str__(self) -> str:
        return f"{(self.kind or 'number').capitalize()} {self.letters}{self.digits}"


class Citation(NamedTuple):
    start: int
    end: int
    numbers: list[Number]
    name: str | None = None
    # A code with no "Policy" before it, which may as well be a road's or a drawing's
    is_bare: bool = False


def citations_in(text: str, *, is_label: bool = False, names: list[Name] | None = None) -> list[Citation]:
    """`is_label` is for a text that is only a citation, such as a matrix row's: any number in it counts."""
    if not _MAY_CITE.search(text):
        return []
    text = text.replace("_", " ")
    names = names_in(text) if names is None else names
    citations: list[Citation] = []
    for start, position, label in sorted(_starts(text, names, is_label)):
        if citations and start < citations[-1].end:
            continue
        numbers, end = _numbers(text, position, label, is_label or label.endswith(("s", "§§")))
        if numbers:
            is_bare = not (label or is_label) and numbers[0].kind == "policy"
            citation = _with_limbs(text, Citation(start, end, numbers, is_bare=is_bare))
            # "Paragraph 3" may prove to be the limb of this policy.
            citations = [*(each for each in citations if each.end <= citation.start), citation]
    named = (_with_name(text, citation, names, is_label) for citation in citations)
    return [each for each in named if not _is_of_a_statute(each)]


def is_recital(sentence: str) -> bool:
    """Whether the sentence reports what the applicant cites, and does not cite it for the review."""
    return bool(_RECITES.search(sentence))


def _starts(text: str, names: list[Name], is_label: bool) -> Iterator[tuple[int, int, str]]:
    """Where a citation may begin, where its first number would, and its label."""
    for found in _START.finditer(text):
        label, start = found["label"] or "", found.start()
        is_ordinary = _ORDINARY_USE.search(text, max(0, start - 12), start + len(label))
        if not is_ordinary and not any(name.start <= start < name.end for name in names):
            yield start, found.end(), label
    # "NPPF 115" has no label.
    gap = re.compile(r",? |\A" if is_label else r" (?=\d{3}\b|\d+\.\d+\.\d)")
    for end in [name.end for name in names if is_label or is_policy_name(name.text)] or [0] * is_label:
        if (after := gap.match(text, end)) and not _START.match(text, after.end()):
            yield after.end(), after.end(), ""


def _numbers(text: str, position: int, label: str, takes_a_list: bool) -> tuple[list[Number], int]:
    """The list that starts at `position`, and where it ends. A range gives its two ends."""
    labelled = _LABEL.fullmatch(label)
    numbers: list[Number] = []
    end = position
    while found := _NUMBER.match(text, position):
        letters = (found["letters"] or found["appendix"] or "").upper()
        kind = str(labelled.lastgroup) if labelled else "policy" if letters else ""
        if numbers and not (takes_a_list or letters == numbers[-1].letters != ""):
            break
        ends = _ends(found["digits"] or "", kind)
        numbers += [Number(kind, letters, digits, _paths(found["limbs"] or "")) for digits in ends]
        end = found.end()
        if not (label or takes_a_list) or not (link := _NEXT.match(text, end)):
            break
        position = link.end()
    return numbers, end


def _ends(written: str, kind: str) -> list[str]:
    """Both ends of "115-117", "115-17" and "4.5-4.7". "Table 5-2" is one number."""
    first, *rest = parts = re.split("[‐‑–-]", written)
    if len(rest) == 1 and ("." in first or kind in ("paragraph", "section", "condition") or len(first) == 3):
        return [first, first[: -len(rest[0])] + rest[0] if first.isdigit() else rest[0]]
    return [".".join(parts)]


def _paths(written: str) -> tuple[tuple[str, ...], ...]:
    first, *others = (tuple(re.findall(r"\d+|[a-z]+", each)) for each in re.split(_AND, written))
    return (first, *(first[:-1] + each for each in others)) if first else ()


def _with_limbs(text: str, citation: Citation) -> Citation:
    """Takes in "criterion (c) of" before a policy, or "paragraph 3" after it."""
    start, end, (*others, last) = citation[:3]
    limb = _LIMB_BEFORE.search(text, max(0, start - 80), start) or _LIMB_AFTER.match(text, end)
    if not limb or (last.kind != "policy" and "para" in limb[0].lower()):
        return citation
    numbers = [*others, last._replace(limbs=_paths(limb["limbs"]))]
    return citation._replace(start=min(start, limb.start()), end=max(end, limb.end()), numbers=numbers)


def _with_name(text: str, citation: Citation, names: list[Name], is_label: bool) -> Citation:
    start, end, (first, *_) = citation[:3]
    names = [each for each in names if first.kind != "policy" or is_policy_name(each.text)]
    for name in names if first.kind != "condition" else ():
        if _OF.fullmatch(text, end, name.start) or (is_label and not start and 0 < name.start - end < 3):
            return citation._replace(end=name.end, name=name.text)
    name = next((each for each in reversed(names) if each.start <= start), Name(0, 0, ""))
    if not name.text or first.kind == "condition":
        return citation
    link = _NAME_LINK.fullmatch(text, name.end, start)
    # In "unlike the NPPF, Policy T4 asks", the comma parts the two.
    if link and (link["tight"] is not None or first.kind != "policy" or "Plan" in name.text.split()):
        end += "(" in link[0] and text.startswith(")", end)
        return citation._replace(start=name.start, end=end, name=name.text)
    # "The NPPF says at paragraph 115"
    is_national = first.kind == "paragraph" and first.digits.isdigit() and re.search("NPPF|Framew", name.text)
    is_its_own = is_national and name.text in sentence_around(text, start, end)[0]
    reaches = ";" not in text[name.end : start] if is_label else is_its_own
    return citation._replace(name=name.text) if reaches else citation


def _is_of_a_statute(citation: Citation) -> bool:
    """No one supplies the Act behind "a Section 106 agreement"."""
    first = citation.numbers[0]
    usual = ("106", "278") if citation.name else _USUAL_SECTIONS
    is_usual = (first.kind == "section" or first.letters == "S") and first.digits in usual
    return is_usual or bool(re.search(r"\b(?:Act|Regulations)\b", citation.name or ""))
