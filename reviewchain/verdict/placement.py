"""The section of the draft that a suggestion clearly names."""

import re
from collections import defaultdict

from reviewchain.verdict.markup import heading_name, plain, without_code
from reviewchain.verdict.outline import Outline, Section
from reviewchain.verdict.review_log import in_review_log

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
_LABEL = re.compile(r"\W{0,3}(\w[^:*\]\n]{0,80})(?::|\*\* ?[:—–-]|\] )")
_QUESTIONS = r"open questions?(?: \d+)?\b\W{0,2}(?:(?:section|list|(?:check ?)?boxes)\b ?)?"
_CLOSING = r"\b(?:(?:tick|check|mark|clos|resolv|remov|delet|clear|updat)(?:e|ed|ing)?|strike|struck)\b"
_SAYS_MORE = r"\b(?:about|regarding|in favou?r|by (?!tick|check|mark|strik))"
# As in "Tick the open questions" or "Open Questions: remove this section"
_CHORE = re.compile(
    rf"{_CLOSING}(?:\W{{1,3}}(?:off|out|through|the|all|both|each|two|three|remaining|resolved|answered|now"
    rf"|unchecked|(?:check ?)?boxes|in|for|of|section|\d+))*\W{{1,3}}{_QUESTIONS}(?![^.]*{_SAYS_MORE})"
    rf"|{_QUESTIONS}[\W\d]*(?:in section \d\W*)?(?:(?:should|can|must|need|to|now|all|be|are) )*{_CLOSING}"
    r"(?= ?(?:\W|$)(?:\W|$|this|the (?:check ?)?box|them|it|as|off|before|in|with|now|above))",
    re.IGNORECASE,
)
_OF_THE_CHORE = re.compile(r"question|box|\b(?:them|they|these|resol\w+)\b", re.IGNORECASE)
_MAX_NAME_WORDS = 6


def is_chore(suggestion: str) -> bool:
    """Whether it only asks for the questions to be closed, which the merge itself does."""
    return bool(_CHORE.search(plain(suggestion))) and all(map(_OF_THE_CHORE.search, suggestion.split(". ")))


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

    def named_by(self, suggestion: str, given: str | None = None) -> Section | None:
        """None if it names no section, or several, or one that the draft lacks. `given` outranks its text."""
        text = without_code(_DOCUMENT_IN_CODE.sub("README", suggestion)).replace("*", "")
        numbers = set()
        for mention in _MENTION.finditer(text):
            if mention["more"]:
                return None
            before = text[max(0, mention.start() - 30) : mention.start()]
            if not (_OTHER_BEFORE.search(before) or _OTHER_AFTER.match(text, mention.end())):
                numbers.add(mention["number"])
        named = [self._by_number.get(number, []) for number in numbers] or self._by_words(suggestion)
        label = None if named else _LABEL.match(suggestion)
        name = _words(heading_name(given or (label[1] if label else "")))
        number = _HEADING_NUMBER.match(given or "")
        if found := self._by_number.get(number[1]) if number else name and self._by_name.get(name):
            named = [found]
        return named[0][0] if len(named) == 1 and len(named[0]) == 1 and not named[0][0].is_title else None

    def _by_words(self, suggestion: str) -> list[list[Section]]:
        """As in "the Error Handling section"."""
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
