"""Read the quotations in a text, and whom their sentence credits."""

import re
from collections.abc import Iterable, Iterator

from reviewchain.review.checks.names import Name, names_in
from reviewchain.review.checks.texts import REQUESTS
from reviewchain.text.prose import count_words
from reviewchain.text.sentences import sentence_around

# Fewer words than these are a term, such as "Cyclists dismount". Fewer will do after "calls" or "says".
_SHORTEST, _SHORTEST_REPORTED, _SHORTEST_QUOTED = 5, 4, 3

_CURLY = r'“(?P<curly>[^“”]{1,2000})[”"]'
# In `"two 75" screens face it"` the middle mark means inches, as another closes the quotation.
_INCHES = r'(?<=\d)"(?= [a-z][^"\n]*\S")'
_STRAIGHT = rf'(?<![\w"])"(?=\S)(?P<straight>(?:[^"“”\n]|{_INCHES}){{1,2000}}+)(?<=\S)["”](?!\w)'
_APOSTROPHE = r"(?<=\w)['’](?=\w)|(?<=s)['’](?= [^'‘’\n]*\S['’](?!\w))"
_SINGLE = rf"(?<![\w'’])['‘](?=\w)(?P<single>(?:[^'‘’\n]|{_APOSTROPHE}){{1,2000}}+)['’](?!\w)"
_QUOTED = re.compile(f"{_CURLY}|{_STRAIGHT}|{_SINGLE}")
_BLOCK_QUOTE = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
_CREDIT = re.compile(
    r"(?:\n[> ]*[*_]*(?:[—–]|--?|Source:).*|(?<=[.”\"]) +(?:[—–] .{1,100}|\([^()\n]{1,100}\)\.?))\s*\Z"
)
_QUOTES = r"says?|said|stat(?:es?|ed|ing)|admit\w*|claim\w*|concedes?|asserts?|acknowledges?|concludes?"
_SAYS = (
    rf"(?:{_QUOTES}|accepts?|argues?|describ\w+|calls?|notes?|records?|reports?|confirms?|promises?|finds?"
    r"|found|warns?|requires?|expects?|asks?|seeks?|advises?|recommends?|proposes?|commits?|offers?|refers?"
    r"|explains?|adds?|suggests?|maintains?|puts? it|reads?)"
)
_IS_QUOTED = re.compile(rf"\b(?:{_QUOTES})\b")
_IS_REPORTED = re.compile(rf"\b{_SAYS}\b|[Aa]ccording to")
_SPEAKS = re.compile(
    rf"['’]s (?:own )?(?:words|claim|statement|assertion|conclusion)|[^,;]{{0,40}}?\b{_SAYS}\b|:|,? \Z"
)
_OTHER_SPEAKER = re.compile(
    r"(?i)\b(?:polic(?:y|ies)|paragraph|guidance|standards?|authority|council|officers?|audit\w*|residents?"
    r"|group|but|whereas|while|although|despite|yet)\b|;"
)
_CREDITED_BEFORE = re.compile(r"(?:[Aa]ccording to|\AIn|words of) (?:the )?\Z")
_CREDITED_AFTER = re.compile(
    rf"[.,]?\s*(?:\(|[—–] |(?:according to|(?:appears |is |stands )?in|{_SAYS}) )(?:[Tt]he )?\[?"
)
# The review's own wording for a sign or a condition
_PROPOSED = re.compile(
    r"\b(?:(?:should|could|to|would|might|must|shall) (?:read|say|state)"
    r"|(?:re)?word(?:ed|ing)?\b(?<!word)[^\"“]{0,40}"
    r"|(?:signs?|signed|signage|markings?|plate)(?: that)?"
    r"(?: reading| saying| stating| says| reads| marked)?)[:,]? \Z"
)
_IS_A_CONDITION = re.compile(r"\bReason: |\A(?:No|Prior to|Before)\b.*\bshall\b", re.DOTALL)
_OWN_PHRASES = re.compile(r"not shown in the documents reviewed\W*", re.IGNORECASE)


def quotations_in(text: str) -> Iterator[tuple[int, str, str, str]]:
    """Where each quotation starts, its words, and what stands before and after it in its sentence."""
    for block in _BLOCK_QUOTE.finditer(text) if ">" in text else ():
        credit = _CREDIT.search(block[0])
        words = block[0][: credit.start() if credit else None].strip("> \n")
        lead_in = text[max(0, block.start() - 300) : block.start()].rstrip()
        before = sentence_around(lead_in, len(lead_in), len(lead_in))[0] if lead_in.endswith(":") else ""
        after = credit[0].lstrip("\n> *_") if credit else ""
        if inner := _QUOTED.match(words.lstrip("*_")):
            words, after = inner[inner.lastgroup or 0], words.lstrip("*_")[inner.end() :] + after
        if count_words(words) >= _SHORTEST_REPORTED:
            yield text.index(words, block.start()), words, before, after
        text = text[: block.start()] + "\n" * len(block[0]) + text[block.end() :]
    for found in _QUOTED.finditer(text):
        words = found[found.lastgroup or 0]
        before, after = sentence_around(text, *found.span())
        shortest = _SHORTEST_REPORTED if _IS_REPORTED.search(before) else _SHORTEST
        if count_words(words) >= (_SHORTEST_QUOTED if _IS_QUOTED.search(before) else shortest):
            yield found.start(found.lastgroup or 0), words, before, after


def is_own_wording(where: str, words: str, before: str, after: str) -> bool:
    """Whether the marks set off words that the review proposes, as for a sign or a condition."""
    is_whole_item = where.startswith(REQUESTS) and not (before + after).strip()
    is_condition = _IS_A_CONDITION.search(words) and not _IS_REPORTED.search(before)
    return bool(is_whole_item or is_condition or _PROPOSED.search(before) or _OWN_PHRASES.fullmatch(words))


def policy_credited(before: str) -> str | None:
    """The code in "Policy T4 says that"."""
    found = re.search(rf"\bPolicy ([A-Z]{{1,4}}\d+)\S* {_SAYS}(?: that)?[:,]? \Z", before)
    return found and found[1]


def speakers_of(before: str, after: str, titles: Iterable[str]) -> list[str]:
    """If the sentence plainly credits a document with the quotation: that one, then any other in it."""
    written = [Name(at, at + len(title), title) for title in titles if (at := before.rfind(title)) >= 0]
    earlier = sorted(names_in(before) + written, key=lambda each: (each.end, -each.start))
    later = names_in(after)
    credited = [name for name in later if _CREDITED_AFTER.fullmatch(after, 0, name.start)]
    for name in earlier[-1:]:
        is_credited = _SPEAKS.match(before, name.end) or _CREDITED_BEFORE.search(before[: name.start])
        credited += [name] if is_credited and not _OTHER_SPEAKER.search(before, name.end) else []
    return [name.text for name in credited + earlier + later] if credited else []
