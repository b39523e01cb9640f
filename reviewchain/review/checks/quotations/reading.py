"""Read the quotations in a text, and whom their sentence credits."""

import re
from collections.abc import Iterator

from reviewchain.review.checks.names import names_in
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
_POLICY = re.compile(r"\bPolicy ([A-Z]{1,4}\d+)(?:\(\w+\))*")
_IS_REPORTED = re.compile(rf"\b{_SAYS}\b|[Aa]ccording to")
_SPEAKS = re.compile(
    rf"['’]s (?:own )?(?:words|claim|statement|assertion|conclusion)|[^,;]{{0,40}}?\b{_SAYS}\b|:|,? \Z"
)
_OTHER_SPEAKER = re.compile(
    r"\b(?:[Pp]olic(?:y|ies)|[Pp]aragraph|guidance|standards?|authority|[Cc]ouncil|officers?|audit\w*"
    r"|residents?|group"
    r"|but|whereas|while|although|despite|yet)\b|;"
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
_OWN_WORDING = ("recommendations.", "suggested_conditions.")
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
    is_whole_item = where.startswith(_OWN_WORDING) and not (before + after).strip()
    is_condition = _IS_A_CONDITION.search(words) and not _IS_REPORTED.search(before)
    return bool(is_whole_item or is_condition or _PROPOSED.search(before) or _OWN_PHRASES.fullmatch(words))


def speaker_of(before: str, after: str) -> str | None:
    """The document that the sentence credits with the quotation, if it plainly credits one."""
    credit = _CREDITED_AFTER.match(after)
    for name in names_in(after) if credit else ():
        if credit and name.start == credit.end():
            return name.text
    for name in names_in(before)[-1:]:
        is_credited = _SPEAKS.match(before, name.end) or _CREDITED_BEFORE.search(before[: name.start])
        if is_credited and not _OTHER_SPEAKER.search(before, name.end):
            return name.text
    return None


def policy_credited(before: str) -> str | None:
    """The code in "Policy T4 says that", where the sentence has no other."""
    policies = list(_POLICY.finditer(before))
    if len(policies) != 1 or not _IS_REPORTED.search(between := before[policies[0].end() :]):
        return None
    is_anothers = re.search(rf"{_OTHER_SPEAKER.pattern}|applicant|Statement|Assessment|[A-Z]\d", between)
    return None if is_anothers else policies[0][1]
