"""Values that a model or a server broke: cut short, escaped twice, unfilled, or with a leaked tag."""

import re
from collections.abc import Iterator

from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.finding import Claim

# Not the backslash of a Windows path, as in "C:\new"
_ESCAPE = re.compile(r"(?<![A-Z]:)(?:\\[nr])+|\\u[0-9a-fA-F]{4}|\\t(?![a-z])|\\\"")
_CLOSING_TAGS = re.compile(r"</[A-Za-z][\w:-]{0,40}>(?:\s*</?[A-Za-z][^<>]{0,80}>){0,8}\s*\Z")
_PLACEHOLDER = re.compile(r"\[(?i:insert|todo|placeholder)\b[^\[\]\n]{0,80}\](?!\()")
# A straight mark opens a quotation only before a word: in `a 4" kerb` it means inches.
_OPEN_QUOTATION = re.compile(
    r"""(?:“[^“”"]*|"(?<![^\s(\[:]")(?:[^\s"”][^"”]*)?|[‘'](?<!\S.)(?:[A-Za-z](?:[^'‘’]|\b['’]\b)*+)?)\Z"""
)
# Words and marks that always lead on to something. "A" is left out for "Route A".
_UNFINISHED = re.compile(
    r"(?:(?<![\w-])(?:a|an|the|and|or|but|nor|of|than|that|which|whose|because|although|whereas|unless|until"
    r"|its|their|says?|states?|reads?|including|between|must|shall|should|would|will|such as|with|to|at|from)"
    r"|[,:(\[—]|\s[–-])\Z"
)
_SENTENCE_END = re.compile(r"""[.!?…][\s"”'’)\]*_]*\Z""")
_ENDS_A_SENTENCE_WITHIN = re.compile(r"[a-z]{2}[.!?] +[A-Z]")
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)]) ")
# A line that needs no full stop: a heading, a table row, a quotation or a quotation's source
_NOT_A_SENTENCE = re.compile(r"\s*(?:[*#|>—–]|```)")
_SHOWN_WORDS = 6


def check_damage(texts: Texts) -> Iterator[Claim]:
    values = {part.path: part.text for part in texts.parts}
    for part in texts.parts:
        for start, words, doubt in _damage(part.path, part.text, values):
            yield Claim("damaged", texts.where(part), words, doubt=doubt, start=part.start + start)


def _damage(where: str, text: str, texts: dict[str, str]) -> Iterator[tuple[int, str, str]]:
    if "\\" in text and (escape := _ESCAPE.search(text)):
        doubt = f"The text holds the code {escape[0]} where a line break or a character was meant."
        start = max(text.rfind(space, 0, escape.start()) for space in " \n") + 1
        yield start, text[start : escape.end() + 40].split()[0], doubt
    if blank := _PLACEHOLDER.search(text):
        yield blank.start(), blank[0], "The text holds a placeholder that was never filled in."
    last_line = text.rstrip().rpartition("\n")[2]
    if tags := _CLOSING_TAGS.search(text[-800:]):
        doubt = "The text ends in a closing tag, which leaked from the model's reply."
        words = tags[0].rstrip()
    elif opened := _OPEN_QUOTATION.search(last_line):
        doubt = "A quotation mark is opened and never closed, so the text may have been cut short."
        words = opened[0] if len(opened[0]) > 1 else _last_words(last_line)
    elif _stops_short(where, last_line, texts):
        doubt = "The text stops in mid-sentence, so its end may have been lost."
        words = _last_words(last_line)
    else:
        return
    yield text.rindex(words), words, doubt


def _stops_short(where: str, last_line: str, texts: dict[str, str]) -> bool:
    if _SENTENCE_END.search(last_line[-20:]):
        return False
    # A JSON string ends at a quotation mark that was not escaped, which leaves the space before that mark.
    is_unfinished = texts[where].endswith(" ") or bool(_UNFINISHED.search(last_line[-20:]))
    # A fallback report's headings and lead-ins are no sentences, and may lead on unless they end it.
    if where.startswith("others."):
        return is_unfinished and where == next(reversed(texts))
    if is_unfinished:
        return True
    # Some models write whole lists without full stops, so a missing one counts only where it stands out.
    if _LIST_ITEM.match(last_line):
        earlier = [line for line in texts[where].rstrip().split("\n")[-4:-1] if _LIST_ITEM.match(line)]
        return bool(earlier) and all(_SENTENCE_END.search(line[-20:]) for line in earlier)
    if where.endswith(("key_issue", "requirement", "policy_source")) or _NOT_A_SENTENCE.match(last_line):
        return False
    if where == "summary" or where.endswith(".detail") or _ENDS_A_SENTENCE_WITHIN.search(last_line):
        return True
    field = re.sub(r"\d", "", where)
    others = [text for path, text in texts.items() if path != where and re.sub(r"\d", "", path) == field]
    return bool(others) and all(_SENTENCE_END.search(text[-20:]) for text in others)


def _last_words(line: str) -> str:
    starts = [word.start() for word in re.finditer(r"\S+", line)]
    return line[starts[-_SHOWN_WORDS:][0] :]
