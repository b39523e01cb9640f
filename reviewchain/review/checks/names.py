"""The names of documents, and whether two mean one: "the adopted Wexlow Local Plan" and "WEXLOW_PLAN.pdf"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from reviewchain.text.word_lists import word_list

YEAR = r"(?:19|20)\d\d"
_OPENERS = frozenset(word_list("sentence_openers"))
_FILLERS = _OPENERS | frozenset(word_list("common_in_titles"))
_SAME = dict(pair.split("=") for pair in word_list("same_in_titles"))
_OTHER_NOUN = rf"(?=[A-Z])(?i:{'|'.join(word_list('kinds_of_other_document'))})\b"
_NOUN = rf"(?:(?=[A-Z])(?i:{'|'.join(word_list('kinds_of_policy'))})\d?\b|{_OTHER_NOUN})"
# Each of these stands for its whole name, whatever words are around it.
_NATIONAL = re.compile(
    r"\b(?:(?P<nppf>nppf|national planning policy framework|^(?:the |draft |\d+ )*framework\b(?! \D))"
    r"|(?P<ltn120>(?:ltn|local transport note) ?0?1 ?20|cycle infrastructure design)"
    r"|(?P<mfs>mfs|manual for streets)|(?P<ppg>n?ppg|planning practice guidance)"
    r"|(?P<dmrb>dmrb|design manual for roads)|(?P<series>(?:ltn|tal|tan|cd|bs|pas|npf|circular) \d+))\b"
)
# Documents that go by a short title or a number
_KNOWN = (
    r"(?:NPPF|N?PPG|DMRB|TSRGD|LCDS|MfS ?2?|NPF ?\d|PPW ?\d*|Manual for Streets(?: 2)?|Gear Change"
    r"|(?:LTN|Local Transport Note|TAL|Circular) ?\d\d?[/ -]?\d\d|(?:TAN|CD|BS|PAS) ?\d{2,5}"
    r"|Design Manual for Roads and Bridges|Inclusive Mobility|Cycle Infrastructure Design"
    r"|(?:Cycling|Secured) by Design|Building for a Healthy Life)\b"
)
_WORD = rf"(?!{_KNOWN})[A-Z][A-Za-z]*+(?:-[A-Za-z]+)?(?:['’]s)? (?:and |& )?"
# "(December 2024)", "2011-2031", "Part 1", "(NPPF)"
_DATE = rf"(?:[Aa]dopted |[Dd]raft,? )?(?:\d\d? )?(?:[A-Z][a-z]{{2,8}} )?{YEAR}(?:(?:[–/-]| to )\d{{2,4}})?"
_EDITION = rf"(?: \({_DATE}\)|,? {_DATE}(?![\d,.]?\d)| Part \d| \([A-Z]{{2,6}}\))*"
_NAME = re.compile(
    rf"\b(?=[A-Z12])(?<![/-])(?!(?i:{'|'.join(_OPENERS)}) )(?:{YEAR} )?"
    # The name does not end at the "Framework" of "Framework Travel Plan".
    rf"(?:{_KNOWN}|(?:{_WORD}){{0,7}}?(?!{_KNOWN}){_NOUN}(?!(?: [A-Z][a-z]+){{0,3}} {_NOUN})){_EDITION}"
)
_OF_AN_APPLICATION = re.compile(
    rf"\b{_OTHER_NOUN}(?<!Transport Note)"
    r"|\b(?:Travel|Site|Management|Location|Floor|Layout|Parameters?|Logistics|Servicing|Phasing|Access) Plan"
)
# "Applying" or "Crucially" has its capital only because it opens the sentence.
_OPENS_A_SENTENCE = re.compile(r"(?:\A|(?<=[.:!?] )|(?<=\n))(?!Plan|Park|Cycl|Walk)\w+(?:ly|ing) ")


class Name(NamedTuple):
    start: int
    end: int
    text: str


def names_in(text: str) -> list[Name]:
    """Such as "Wexlow Local Plan 2031", "LTN 1/20" and "Design and Access Statement"."""
    names = []
    for found in _NAME.finditer(text.replace("_", " ")):
        opener = _OPENS_A_SENTENCE.match(text, found.start(), found.end())
        start = opener.end() if opener else found.start()
        names.append(Name(start, found.end(), text[start : found.end()]))
    return names


def is_policy_name(name: str) -> bool:
    return not _OF_AN_APPLICATION.search(name)


def says_what_it_is(title: str) -> bool:
    """False for a title such as "chapter-7.pdf", which could be part of any document."""
    words = re.sub("[_-]", " ", title)
    return bool(telling_words(title) and (names_in(words) or names_in(words.upper())))


@lru_cache(maxsize=1024)
def telling_words(name: str) -> frozenset[str]:
    """The words by which names are compared, in one spelling. Each edition of the NPPF has its year."""
    plain = _plain(name)
    if national := _NATIONAL.search(plain):
        years = re.findall(rf"\b{YEAR}\b", plain)[:1] if national["nppf"] else []
        return frozenset([national["series"] or str(national.lastgroup), *years])
    # A neighbourhood plan is not the Local Plan, and a council's initials tell nothing.
    plain = re.sub(r"(neighbourhood|travel) (?:development )?plan|\b[a-z]{1,2}[cdb]c\b", r"\1", plain)
    plain = re.sub("core strategy|development plan", "plan", plain)
    return frozenset(_SAME.get(word, word) for word in plain.split() if word.isalpha()) - _FILLERS


def _plain(name: str) -> str:
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", name.lower())).replace("supplementary planning document", "spd")


@lru_cache(maxsize=4096)
def are_alike(one: str, other: str) -> bool:
    """Whether one name has only words of the other, or is its initials."""
    for short, long in ((one, other), (other, one)):
        words = telling_words(short)
        initials = "".join(word[0] for word in _plain(long).split() if word not in ("and", "of", "s"))
        is_initials = any(it in initials for it in words if it.upper() in re.findall(r"[A-Z]{2,}", short))
        if is_initials or (words and words <= telling_words(long)):
            return True
    return False


def closest(name: str, titles: Iterable[str]) -> set[str]:
    """The titles that the name fits. "The Guide" is short for any guide, unless one is called just that."""
    fitting = {title for title in titles if are_alike(name, title)}
    return {title for title in fitting if telling_words(title) == telling_words(name)} or fitting
