"""The names of documents in running text."""

import re
from typing import NamedTuple

from reviewchain.text.word_lists import word_list

YEAR = r"(?:19|20)\d\d"
_POLICY_NOUNS = (
    "Plan|Framework|Guide|Guidance|Guidelines|Standards?|Strategy|Manual|Code|SPD|SPG|DPD|Planning Document"
)
_OTHER_NOUNS = (
    "Statement|Assessment|Report|Audit|Appraisal|Survey|Study|Response|Form|Note|Terms|Act|Regulations"
    "|Comments|Letter|Addendum|Representations?|Memorandum"
)
_NOUN = rf"(?:{_POLICY_NOUNS}|{_OTHER_NOUNS}|LTCP|LTP ?\d?|LCWIP|LP)\b"
_WORD = r"[A-Z][A-Za-z]*(?:-[A-Za-z]+)?(?:['’]s)?"
# Documents that go by a short title or a number
_KNOWN = (
    r"(?:NPPF|N?PPG|DMRB|TSRGD|LCDS|MfS ?2?|NPF ?\d|PPW ?\d*|TA|DAS|RSA"
    r"|(?:LTN|Local Transport Note|TAL) ?\d\d?[/ -]?\d\d|(?:TAN|CD|BS|BS EN|PAS) ?\d{2,5}"
    r"|Manual for Streets(?: 2)?|Design Manual for Roads and Bridges|Gear Change|Inclusive Mobility"
    r"|Cycle Infrastructure Design|Cycling by Design|Secured by Design|Building for a Healthy Life"
    r"|Streets for All|Places for Everyone|Planning, Design and Access Statement|Circular \d\d?/\d{2,4})\b"
)
# "Wexlow Cycling and Walking Plan", "Code of Practice", "Guidance for Roadside Advertising"
_DESCRIBED = (
    rf"(?:(?!{_KNOWN}){_WORD} (?:and |& )?){{0,7}}?(?!{_KNOWN}){_NOUN}(?: {_NOUN})*"
    rf"(?:(?<=Code) of (?:Best )?Practice|(?<=Guidance) (?:for|on)"
    rf"(?: (?!Policy|Table|Section){_WORD}){{2,5}})?"
)
# "(December 2024)", "2011-2031", "Part 1", "(NPPF)"
_DATE = rf"(?:[Aa]dopted |[Dd]raft,? )?(?:\d\d? )?(?:[A-Z][a-z]{{2,8}} )?{YEAR}(?:(?:[–/-]| to )\d{{2,4}})?"
_EDITION = rf"(?: \({_DATE}\)|,? {_DATE}(?![\d,.]?\d)| Part \d| \([A-Z]{{2,6}}\))*"
_NAME = re.compile(rf"(?=[A-Z])(?<![\w/-])(?:{_KNOWN}|{_DESCRIBED}){_EDITION}")
_YEAR_BEFORE = re.compile(rf"(?<![\d/-]){YEAR} \Z")

HAS_NOUN = re.compile(rf"\b(?:{_NOUN}|{_KNOWN})", re.IGNORECASE)
OPENERS = frozenset(word_list("sentence_openers"))
_OF_AN_APPLICATION = re.compile(
    rf"\b(?:{_OTHER_NOUNS}|TA|DAS|RSA)\b(?<!Transport Note)"
    r"|\b(?:Travel|Site|Management|Location|Floor|Layout|Parameters?|Logistics|Servicing|Phasing|Access) Plan"
)


class Name(NamedTuple):
    start: int
    end: int
    text: str


def names_in(text: str) -> list[Name]:
    """Such as "Wexlow Local Plan 2031", "LTN 1/20" and "Design and Access Statement"."""
    names, spaced = [], text.replace("_", " ")
    for found in _NAME.finditer(spaced):
        start, end = found.span()
        first, space, _ = found[0].partition(" ")
        if space and _is_an_opener(first, starts_sentence(text, start)):
            start += len(first) + 1
        elif year := _YEAR_BEFORE.search(text, max(0, start - 5), start):
            start = year.start()
        names.append(Name(start, end, text[start:end]))
    return names


def starts_sentence(text: str, position: int) -> bool:
    return text[max(0, position - 4) : position].rstrip(" *")[-1:] in ".:!?\n|-"


def _is_an_opener(word: str, at_sentence_start: bool) -> bool:
    is_like_one = word.endswith(("ly", "ing")) and not word.startswith(("Plan", "Park", "Cycl", "Walk"))
    return word.lower() in OPENERS or (at_sentence_start and is_like_one)


def is_policy_name(name: str) -> bool:
    return not _OF_AN_APPLICATION.search(name)
