"""The one doubt for a review that rests on a draft or replaced National Planning Policy Framework."""

import re
from collections import defaultdict
from datetime import date

from reviewchain.review.checks.citations.reading import Citation, is_recital
from reviewchain.review.checks.names import Name
from reviewchain.review.checks.titles import is_the_framework
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.source import Source
from reviewchain.text import framework
from reviewchain.text.framework import Edition
from reviewchain.text.sentences import sentence_around

_SAID_TO_BE_OLD = re.compile(
    r"\b(?:replac\w+|supersed\w+|out[ -]of[ -]date|outdated|no longer|not in force|withdrawn"
    r"|(?:earlier|previous|former|older|old) (?:edition|version|NPPF|Framework))\b",
    re.IGNORECASE,
)
# "the draft NPPF", "the December 2024 edition of the Framework" and "the NPPF of December 2024"
_BEFORE = re.compile(r"(?:[Dd]raft|(?:[A-Z][a-z]+ )?20\d\d)(?: (?:edition|version|draft))?(?: of the)? \Z")
_AFTER = re.compile(r"(?: of| dated| published in|,)? \(?(?:draft|(?:\d\d? )?(?:[A-Z][a-z]+ )?20\d\d)\b")


class Editions:
    def __init__(self, evidence: Evidence, on: date) -> None:
        self._on = on
        copies: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
        for extract in evidence.extracts:
            if extract.is_policy:
                copies[extract.document, extract.source_file] += [extract.section or "", extract.text]
        self._supplied = {
            copy: framework.edition_supplied(names, texts)
            for copy, texts in copies.items()
            if framework.is_framework(names := " ".join(filter(None, copy)))
        }

    def doubt_of_name(
        self, text: str, name: Name, citations: list[Citation], named: list[Source]
    ) -> str | None:
        """`citations` are those that give numbers of the document with this name."""
        if not is_the_framework(name.text):
            return None
        before, after = sentence_around(text, name.start, name.end)
        if _SAID_TO_BE_OLD.search(before + after) or is_recital(before + after):
            return None
        dated = [each[0] for each in (_BEFORE.search(before), _AFTER.match(after)) if each]
        if edition := framework.edition_named(" ".join([name.text, *dated])):
            return self._doubt(edition)
        copies = self._copies_among(named) or list(self._supplied.values())
        if copies and all(each and framework.is_replaced(each, self._on) for each in copies):
            return self._doubt(copies[0])
        is_numbered = any(
            each.kind in ("paragraph", None)
            and each.number.isdigit()
            and int(each.number) >= framework.FIRST_TELLING_PARAGRAPH
            for citation in citations
            for each in citation.locators
        )
        return self._doubt(framework.last_numbered()) if is_numbered else None

    def doubt_of_source(self, source: Source, text: str, start: int) -> str | None:
        """A clause may rest on the Framework without naming it, and is then printed with its title."""
        doubt = self._doubt(next(iter(self._copies_among([source])), None))
        if doubt and _SAID_TO_BE_OLD.search(
            source.statement.join(sentence_around(text, start, start + len(source.statement)))
        ):
            return None
        return doubt

    def _copies_among(self, named: list[Source]) -> list[Edition | None]:
        copies = ((source.document, source.source_file) for source in named if source.kind == "policy")
        return [self._supplied[copy] for copy in copies if copy in self._supplied]

    def _doubt(self, edition: Edition | None) -> str | None:
        if not edition or not framework.is_replaced(edition, self._on):
            return None
        which = "the draft" if edition.draft else "a replaced edition"
        return f"The review cites {which} of the {framework.TITLE}. {framework.in_force_sentence(self._on)}"
