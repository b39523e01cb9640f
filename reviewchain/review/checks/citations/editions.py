"""The one doubt for a review that rests on a draft or replaced National Planning Policy Framework."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from reviewchain.review.checks.citations.reading import Citation, is_recital
from reviewchain.review.checks.names import Name, telling_words
from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.text import framework
from reviewchain.text.framework import Edition
from reviewchain.text.sentences import sentence_around

_SAID_TO_BE_OLD = re.compile(
    r"(?i)\b(?:replac\w+|supersed\w+|out[ -]of[ -]date|outdated|no longer|not in force|withdrawn"
    r"|(?:earlier|previous|former|older|old) (?:edition|version|NPPF|Framework))\b"
)
# "the draft NPPF", "the December 2024 edition of the Framework" and "the NPPF of December 2024"
_BEFORE = re.compile(r"(?:[Dd]raft|(?:[A-Z][a-z]+ )?20\d\d)(?: (?:edition|version|draft))?(?: of the)? \Z")
_AFTER = re.compile(r"\A(?: of| dated| published in|,)? \(?(?:draft|(?:\d\d? )?(?:[A-Z][a-z]+ )?20\d\d)\b")

Read = dict[str, tuple[str, list[Name], list[Citation]]]
_Cited = tuple[str, int, str, Edition | None]


def check_edition(read: Read, texts: Texts, evidence: Evidence, on: date) -> Claim | None:
    for where, start, words, edition in _editions(read, texts, evidence, on):
        if edition and framework.is_replaced(edition, on):
            which = "the draft" if edition.draft else "a replaced edition"
            doubt = f"The review cites {which} of the {framework.TITLE}. {framework.in_force_sentence(on)}"
            return Claim("citation", where, words, doubt=doubt, start=start, code="replaced_policy")
    return None


def _editions(read: Read, texts: Texts, evidence: Evidence, on: date) -> Iterator[_Cited]:
    """Each place that names the Framework, and then each clause that rests on it without naming it."""
    pages: dict[str, list[str]] = defaultdict(list)
    for extract in evidence.extracts:
        if extract.is_policy and framework.is_framework(f"{extract.document} {extract.source_file}"):
            pages[f"{extract.document} {extract.source_file}"] += [extract.section or "", extract.text]
    copies = {names: framework.edition_supplied(names, its_pages) for names, its_pages in pages.items()}
    old = [each for each in copies.values() if each and framework.is_replaced(each, on)]
    supplied = old[0] if old and len(old) == len(copies) else None
    for where, (text, names, citations) in read.items():
        for start, end, name in (each for each in names if "nppf" in telling_words(each.text)):
            before, after = sentence_around(text, start, end)
            if _SAID_TO_BE_OLD.search(before + after) or is_recital(before + after):
                continue
            dated = " ".join([name, *_BEFORE.findall(before), *_AFTER.findall(after)])
            edition = framework.edition_named(dated) or supplied
            numbers = (str(number) for each in citations if each.name == name for number in each.numbers)
            yield where, start, name, edition or framework.edition_supplied("", numbers)
    for source, where, start, end in texts.printed_sources():
        edition = copies.get(f"{source.document} {source.source_file}")
        around = sentence_around(texts.stored[where], start, end) if edition else ()
        if edition and not _SAID_TO_BE_OLD.search(source.statement.join(around)):
            yield where, start, source.statement, edition
