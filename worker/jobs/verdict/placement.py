"""The section of the draft that a suggestion clearly names."""

import re
from collections import defaultdict

from reviewchain.worker.jobs.verdict.markup import heading_name, plain, without_code
from reviewchain.worker.jobs.verdict.outline import Outline, Section
from reviewchain.worker.jobs.verdict.review_log import in_review_log

_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,4}"
_HEADING_NUMBER = re.compile(rf"\W*(?:section )?({_NUMBER})(?![\w-]|\.\d)", re.IGNORECASE)
_MENTION = re.compile(
    rf"(?:\b(?:sub)?sections?|\bsec\.|\b(?-i:Sec)|§§?) ?(?P<number>{_NUMBER})(?!\w|\.\w)"
    rf"(?P<more>(?: \([^()]{{1,60}}\))?(?:, ?| and | & | or | to |/|-|–| vs\.? ){_NUMBER}(?! ?%))?",
    re.IGNORECASE,
)
# "RFC 6749 Section 4" and "Section 3 of the style guide" are about other documents.
_OTHER_BEFORE = re.compile(
    r"(?:\b(?:RFC|PEP|ISO|ADR|standard)[ -]?\d+|README|\.md)(?:'s|,)? \(?$", re.IGNORECASE
)
_OTHER_AFTER = re.compile(
    r" (?:of (?!(?:the|this|your) (?:lld|draft|design|doc|document|spec|proposal)\b)"
    r"|(?:in|to) (?:the )?(?:README|RFC|\S{1,60}\.md))",
    re.IGNORECASE,
)
_DOCUMENT_IN_CODE = re.compile(r"`(?:README|[^`\s]{1,100}\.(?:md|rst|txt))`")
_MAX_NAME_WORDS = 6


class SectionFinder:
    def __init__(self, outline: Outline) -> None:
        self._by_number: dict[str, list[Section]] = defaultdict(list)
        self._by_name: dict[tuple[str, ...], list[Section]] = defaultdict(list)
        for section in outline.sections[1:]:
            if in_review_log(section):
                continue
            if number := _HEADING_NUMBER.match(plain(section.heading)):
                self._by_number[number[1]].append(section)
            self._by_name[_words(heading_name(section.heading))].append(section)

    def named_by(self, suggestion: str) -> Section | None:
        """None if it names no section, or several, or one that the draft does not have."""
        text = without_code(_DOCUMENT_IN_CODE.sub("README", suggestion)).replace("*", "")
        numbers = set()
        for mention in _MENTION.finditer(text):
            if mention["more"]:
                return None
            before = text[max(0, mention.start() - 30) : mention.start()]
            if not (_OTHER_BEFORE.search(before) or _OTHER_AFTER.match(text, mention.end())):
                numbers.add(mention["number"])
        named = [self._by_number.get(number, []) for number in numbers] or self._by_words(suggestion)
        if len(named) != 1 or len(named[0]) != 1 or named[0][0].is_title:
            return None
        return named[0][0]

    def _by_words(self, suggestion: str) -> list[list[Section]]:
        """As in "the Error Handling section". A bare label such as "Testing:" is only a topic."""
        names = set()
        for mention in re.finditer(r"\bsection\b", suggestion, re.IGNORECASE):
            if _OTHER_AFTER.match(suggestion, mention.end()):
                continue
            before = _words(suggestion[max(0, mention.start() - 100) : mention.start()])
            quoted = re.match(r" [\"“'`]([^\"”'`]+)", suggestion[mention.end() : mention.end() + 100])
            lengths = range(min(_MAX_NAME_WORDS, len(before)), 0, -1)
            spans = [_words(quoted[1])] if quoted else [before[-length:] for length in lengths]
            if name := next((span for span in spans if span in self._by_name), None):
                names.add(name)
        return [self._by_name[name] for name in names]


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", text.lower().replace("&", " and ")))
