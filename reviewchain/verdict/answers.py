"""One answer, read from the ways in which reviewers write them."""

import re

from reviewchain.schemas.verdict import Resolution
from reviewchain.verdict.markup import close_emphasis, own_words, without_box, without_code

_RESOLVED = (
    r"(?<![\w-])(?<!not )(?<!yet )(?<!be )(?<!partially )(?<!partly )[*_]{0,3}\[?"
    r"(?:resolved|(?:proposed |recommended |final )?(?:resolution|answer|decision)|answered|decided"
    r"|recommendation|response|(?-i:A\d{0,3}))"
    r"(?: ?\([^()\n]{1,60}\)| (?:in|by|per|as) [\w .#]{1,30}?)?\]?[*_]{0,3}"
)
_MARKER = re.compile(
    rf"{_RESOLVED}(?:[ \t]?:|[ \t][—–-]|[—–]|(?<=[*\]])(?=\s)|(?<=(?-i:RESOLVED))\.)(?:[*_]{{1,3}}(?=\s|$))?",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"[*_]{0,2}(?:o?q|(?:open )?question)[ #-]{0,2}(?P<number>\d{1,4})?\b[*_]{0,2}"
    r"(?:[ ]?[:.)—–-]|(?(number)|(?!)))(?:[*_]{2}(?=\s|$))?\s*+",
    re.IGNORECASE,
)
_BOLD_TOPIC = re.compile(r"\*\*([^*\n]{1,200}?)(?::\*\*|\*\*:|\*\* [—–-]|\*\*\n)")
# The end of a question, or a remark on it, left outside the strike
_UNSTRUCK_END = re.compile(r"(?:[^?.*\n]{0,200}\?)?(?: ?\([^()\n]{1,200}\))?")
_JOINER = re.compile(r"(?:[\s:]|[—–→⇒✅>]|[-=]>|- )*+")
_NO_ANSWER = re.compile(
    r"\W*+(?:(?:unresolved|unanswered|undecided|pending|unknown|still open)(?: ?[:.—–]| -|$)|tb[dc]\b|$"
    r"|not (?:yet )?(?:resolved|answered|decided)|to be (?:decided|determined)|your (?:concrete )?answer"
    r"|(?:needs?|requires|awaiting) (?:an? |the )?(?:orchestrator|further|more) (?:decision|discussion))"
)
# With no word such as RESOLVED before them, these put the question off.
_PUT_OFF = re.compile(
    r"\W*+(?:deferred|escalated?|see|needs?|awaiting|blocked|please|unresolved|unanswered|undecided|unclear"
    r"|open(?=\W*$|[:.])|partially|not (?:addressed|sure)|think again|(?:consider )?reword\w*|clarify"
    r"|(?:tick|check|mark|close|remove) (?:off |out )?(?:it|this|as|(?:the|its) (?:check)?box)"
    r"|(?:cannot|can't|unable to) (?:resolve|answer|decide)"
    r"|(?:this |it )?(?:is |still |remains? |left |stays? ){1,2}(?:open|unresolved|unanswered|undecided)"
    r"|(?:this |it )?(?:should|must|needs to) be (?:resolved|answered|clarified|decided|reworded|removed))\b"
)


class Answer(Resolution):
    """With no `resolution`, it is only reported. Two that read the same may answer different questions."""

    __eq__, __hash__ = object.__eq__, object.__hash__


def begins_with_marker(text: str) -> bool:
    return bool(_MARKER.match(after_joiner(text)))


def has_marker(text: str) -> bool:
    return bool(_MARKER.search(without_code(text)))


def after_joiner(text: str) -> str:
    """Without the arrow, dash or bullet that leads from a question to its answer."""
    return _JOINER.sub("", re.sub(r"^\s*+\* ", "", text, count=1), count=1)


def usable(text: str, *, declared: bool) -> str:
    """The answer without its marker; empty if it leaves the question open. `declared`: it has a marker."""
    if marker := _MARKER.match(text := after_joiner(text)):
        text = close_emphasis(marker[0], text[marker.end() :]).lstrip(" :—–").removeprefix("- ")
    opening = own_words(text)
    return "" if _NO_ANSWER.match(opening) or (not declared and _PUT_OFF.match(opening)) else text.strip()


def read_answer(entry: str, place: int | None = None, *, is_open: bool = False) -> Answer:
    """From one entry of an "Open Questions Resolved" section. If `is_open`, it needs a marker."""
    ticked, text = without_box(entry)
    number, text = _unlabelled(text)
    question, rest = _split(text)
    inner, question = _unlabelled(question)
    declared = begins_with_marker(rest)
    told = usable(rest, declared=declared)
    if not declared and (ticked is False or (is_open and not ticked) or not (question or inner or number)):
        told = ""
    asked, number = question.strip(' \n*_"“”'), inner or number
    return Answer(
        source=entry, resolution=told, question=asked, number=number, place=place, in_order=not asked
    )


def paired_answer(question: str, text: str, number: int | None = None) -> Answer:
    """From a table's row or a JSON object, which has the question apart from its answer."""
    label, asked = _unlabelled(question.strip(' *_~"“”'))
    answer = usable(text, declared=True)
    return Answer(
        source=f"{question} {text}".strip(), resolution=answer, question=asked, number=number or label
    )


def _unlabelled(text: str) -> tuple[int | None, str]:
    if not (label := _LABEL.match(text)):
        return None, text
    return int(label["number"] or 0) or None, close_emphasis(label[0], text[label.end() :])


def _split(text: str) -> tuple[str, str]:
    """The question, and the rest from any marker on."""
    masked = without_code(text)
    if struck := re.match(r"[*_\"“]{0,3}~~", masked):
        ends = [found.end() for found in re.finditer(r"~~", masked)][1:]
        ends = [end for end in ends if begins_with_marker(masked[end : end + 200])] or ends
        if ends:
            rest = text[ends[0] :].removeprefix(struck[0][:-2])
            aside = _UNSTRUCK_END.match(rest)
            if aside and begins_with_marker(rest[aside.end() :]):
                rest = rest[aside.end() :]
            return text[struck.end() : ends[0] - 2], rest
    for marker in _MARKER.finditer(masked):
        before = masked[max(0, marker.start() - 8) : marker.start()].rstrip(" \t")
        # In "What screen resolution: 4K or 8K?" the word is the question's own.
        if not before[-1:].isalnum() or marker[0].startswith("*") or "RESOLVED" in marker[0]:
            return text[: marker.start()].rstrip(" \n-*>—–→:✅"), text[marker.start() :]
    if asked := re.search(r"\?[*_\"”']{0,3}(?: \([^()\n]{1,200}\))?(?=\s|:|$)", masked):
        return text[: asked.end()], text[asked.end() :]
    if topic := _BOLD_TOPIC.match(text):
        return topic[1], text[topic.end() :]
    return "", text
