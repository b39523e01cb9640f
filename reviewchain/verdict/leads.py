"""Answers that sit among suggestions, known by a lead such as "Open Question 2 (topic) RESOLVED:"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from reviewchain.verdict.answers import (
    Answer,
    after_joiner,
    begins_with_marker,
    has_marker,
    read_answer,
    usable,
)
from reviewchain.verdict.markup import close_emphasis, numbered_parts, without_box, without_code

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
# A lead is any run of these parts, in any order.
_PART = re.compile(
    r"[ \t*_~,]{0,6}(?:"
    r"(?P<section>\(?(?:section|sec\.|§) ?\d[\d.]{0,8}(?:'s)?\)?"
    r"(?: ?[:—–-](?= ?\W?(?:open|resol|o?q\W?\d)))?)"
    r"|(?P<question>(?:open[ _-])?questions?(?![a-z])|o?q(?![a-z])|\(open questions?\))"
    r"|(?P<resolved>(?:resolved|resolutions?|resolving|answer(?:s|ed|ing)?|decision|response)\b)"
    r"|(?P<total>(?<=\d )of \d{1,2}\b)"
    r"|(?P<number>[#-]?\d{1,4}(?![\w%]|\.\d)|\((?:#|o?q-?|(?:open )?question )?\d{1,4}\))"
    rf"|(?P<ordinal>(?:{'|'.join(_ORDINALS)})\b)"
    r"|(?P<more>(?:and|&|through|/|–) ?(?=(?:o?q)?\d))"
    r"|(?P<filler>(?:resolve|regarding|re\b:?|for|to|of|on|in|from|the|is|as|all|lld|draft"
    r"|are|were|ha(?:s|ve)|been|now|(?:both|two|three|four|five)(?= open)|follows|about|concerning"
    r"|suggested|proposed|recommended|recommendation|can be(?= resolved(?: as)?:))\b|[\[\]✅])"
    r"|\((?P<topic>(?:[^()\n]|\([^()\n]{0,80}\)){1,400}+)\)"
    r"|[\"“'‘](?P<quoted>[^\n]{3,400}?)[\"”'’](?!\w)"
    r")",
    re.IGNORECASE,
)
# After "Regarding Question 2," a word such as "the" or "30" is the answer's.
_ANSWER_NEXT = re.compile(r"(?i)(?:,|(?<=\])) (?!\W*(?:resol|answer|sect|o?q\W?\d|\d(?:,| and|:| res)|and))")
_END = re.compile(r"[ \t*_\]]{0,4}(?::|[—–→]|-+>|=>| ?-(?= )|\.(?= ))(?:[*_]{1,3}(?=\s|$))?")
_LOOSE_TOPIC = re.compile(
    r"([^:\n.]{1,150}?)(?: (?:is )?(resolved|resolution))?[*_]{0,2}:(?=[\s*])", re.IGNORECASE
)
_ASKED = re.compile(
    r"[\"“'‘*~]{0,3}((?:should|shall|is|are|do|does|can|could|will|would|must|what|which|how|when|where|who|why)\b"
    r"(?:[^?.\n]|\.(?! [A-Z])){3,400}+\?)[\"”'’*~]{0,3}",
    re.IGNORECASE,
)
_POINTS_ON = re.compile(r"([^?.\n]{3,400}+\?)[\"”']?(?= (?:->|→|—|\W{0,2}(?:RESOLVED|Answer:)))")
_TOPIC_FIRST = re.compile(r"([^:.~\n]{2,150}?)(?:: | [—–-] )(?=\*{0,2}RESOLVED\b)")
_NEXT_LEAD = re.compile(
    r"(?:(?<=[.;!)] )|(?<=\n))(?:- )?(?=[*\[]{0,2}(?:open q|resolved|o?q\W?\d|question \d))", re.I
)
# An entry's own number or tier, which says nothing of its question
_TAG = re.compile(r"^(?:\d{1,2}[.)] |\W{0,3}(?:tier ?3|suggestion)[:\])*]{1,4} )", re.IGNORECASE)
# As in `~~question~~ **RESOLVED:** answer`
_QUOTED_ANSWER = re.compile(r"(?:~~|\?)\W{0,8}(?:RESOLVED|Resolved:|Resolution:)")
_MAX_PARTS = 14


@dataclass
class _Lead:
    end: int = 0
    names_question: bool = False
    says_open: bool = False
    declared: bool = False
    plural: bool = False
    number: int | None = None
    several: bool = False
    topic: str = ""

    def take(self, part: re.Match[str]) -> None:
        self.end = part.end()
        if word := (part["question"] or "").strip("()").lower():
            self.names_question = True
            self.says_open |= word.startswith("o")
            self.plural |= word.endswith("s")
        elif given := part["number"] or part["ordinal"]:
            self.several |= self.number is not None
            self.number = int(re.sub(r"\D", "", given) or _ORDINALS.index(given.lower()) + 1)
            self.names_question |= "q" in given.lower()
        self.declared |= bool(part["resolved"])
        self.topic = part["topic"] or part["quoted"] or self.topic


def led_answers(entry: str, *, only_declared: bool = False) -> list[Answer]:
    """The answers in an entry; none if it is a suggestion. `only_declared` wants a word such as RESOLVED."""
    text = _TAG.sub("", without_box(entry)[1])
    lead = _lead(text)
    if lead is None or not (lead.declared or has_marker(text) or not only_declared):
        return [read_answer(entry)] if _QUOTED_ANSWER.search(without_code(text)) else []
    starts = [0]
    for found in _NEXT_LEAD.finditer(without_code(text), lead.end + 2):
        inner = _lead(text[found.end() : found.end() + 1000])
        if inner and inner.names_question:
            starts.append(found.end())
    pieces = (text[start:end].removesuffix("- ").strip() for start, end in pairwise([*starts, len(text)]))
    return [answer for piece in pieces for answer in _answers(piece)]


def _lead(text: str) -> _Lead | None:
    lead = _Lead()
    for _ in range(_MAX_PARTS):
        is_over = lead.number and lead.names_question and _ANSWER_NEXT.match(text, lead.end)
        if is_over or not (part := _PART.match(text, lead.end)):
            break
        lead.take(part)
    parts = text[: lead.end]
    if not (lead.names_question or re.match(r"\W*(?:(?i:resolved)|RESOLUTION)\b", parts)):
        return None
    if ending := _END.match(text, lead.end):
        lead.end = ending.end()
    elif (lead.says_open or lead.number) and (loose := _loose_topic(text, lead)):
        lead.topic, lead.end = lead.topic or loose[1].strip(), loose.end()
        lead.declared |= bool(loose[2])
    elif not _ends_unmarked(parts, text[lead.end : lead.end + 4], lead):
        return None
    lead.declared |= begins_with_marker(text[lead.end : lead.end + 200])
    # "Question: why not…" asks, and "Open Questions: remove this section" suggests.
    unnumbered_hint = lead.number is None and (lead.plural or not lead.says_open)
    return None if unnumbered_hint and not lead.declared else lead


def _ends_unmarked(parts: str, after: str, lead: _Lead) -> bool:
    """As in "[Q2] …", "Regarding Q2, …" and "Q2 is resolved by …"."""
    if parts.rstrip("* ").endswith(("]", "RESOLVED")):
        return True
    return bool(lead.number) and (after.startswith(",") or (parts.endswith("resolved") and after == " by "))


def _loose_topic(text: str, lead: _Lead) -> re.Match[str] | None:
    """As in "Open Question 2 on cache size RESOLVED:"; not in "Open Question 2 should be reworded:"."""
    loose = _LOOSE_TOPIC.match(text, lead.end)
    if not loose or re.search(r"\b(?:not|unresolved|remains?|still|be|partially|partly)\b", loose[0], re.I):
        return None
    introduced = re.search(r"\b(?:on|regarding|about|concerning|re) ", text[: lead.end + 12], re.IGNORECASE)
    return loose if loose[2] or lead.declared or introduced else None


def _answers(piece: str) -> Iterator[Answer]:
    lead = _lead(piece)
    if lead is None or lead.several:
        yield Answer(source=piece, resolution="")
        return
    body = after_joiner(close_emphasis(piece[: lead.end], piece[lead.end :]).removeprefix(","))
    body = without_box(body)[1]
    if lead.number is None and (inner := _lead(body[:1000])) and inner.number and not inner.several:
        # As in "RESOLVED: Open Question 1 - …"
        lead = replace(inner, declared=lead.declared or inner.declared)
        body = after_joiner(body[lead.end :])
    if lead.plural and lead.number is None and (parts := numbered_parts(body)):
        for number, part in enumerate(parts, 1):
            yield _answer(f"({number}) {part}", part, replace(lead, number=number, plural=False))
    else:
        yield _answer(piece, body, lead)


def _answer(source: str, body: str, lead: _Lead) -> Answer:
    question = lead.topic
    if asked := _ASKED.match(body) or _POINTS_ON.match(body) or _TOPIC_FIRST.match(body):
        question, body = asked[1], body[asked.end() :]
    elif body.startswith("~~") or (not lead.declared and has_marker(body[:300].partition(". ")[0])):
        quoted = read_answer(body)
        question, body = quoted.question or question, quoted.resolution
    declared = lead.declared or begins_with_marker(body)
    return Answer(
        source=source,
        resolution=usable(body, declared=declared),
        question=question,
        number=lead.number,
        in_order=lead.number is None,
        may_be_packed=lead.plural and lead.number is None,
        may_be_unrelated=not (lead.names_question and declared),
    )
