"""Find a quotation's words in some evidence, and what they leave out that changes their sense."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from reviewchain.schemas.evidence import Extract
from reviewchain.text.excerpts import NEGATION, excerpt_at
from reviewchain.text.prose import count_words
from reviewchain.text.quotes import QuoteFinder

_LONGEST_OMISSION = 400
_OMISSION = re.compile(r"\\?\[[^\[\]]{0,40}\\?\]|\.\.\.+|…|\. \. \.")
_ONE_LETTER = re.compile(r"\\?\[([A-Za-z])\\?\](?=[a-z])")
_CUT_OFF = re.compile(
    rf"(?i)(?:(?:{NEGATION.pattern})"
    r"(?: (?!(?:only|and|but|so|as|because|which|that|while|where)\b)[a-z]+){0,3} |[<>≤≥] ?)\Z"
)
# Words that change a number which a quotation begins or ends with: "less than 2 m", "£1.2 million"
_BEFORE_A_NUMBER = re.compile(r"\b(?:(?:less|more|fewer) than|up to|under|over|\d+ (?:in|to|by|x)) \Z")
_AFTER_A_NUMBER = re.compile(r"%| ?(?:million|billion|thousand|hundred|per ?cent)\b")
_REVERSES = re.compile(rf"(?i){NEGATION.pattern}|\b(?:unless|except|only if)\b")


class Place(NamedTuple):
    extract: Extract
    start: int
    end: int

    @property
    def sentence(self) -> str:
        return excerpt_at(self.extract.text, self.start, self.end).text

    def cut_off(self) -> str:
        """The "not", the "<" or the rest of a number that stands right beside the words; else blank."""
        text, start, end = self.extract.text, self.start, self.end
        before = re.sub(r"\s+", " ", text[max(0, start - 50) : start])
        found = (
            _CUT_OFF.search(before)
            or (text[start].isdigit() and _BEFORE_A_NUMBER.search(before))
            or (text[end - 1].isdigit() and _AFTER_A_NUMBER.match(text, end))
        )
        return found[0].strip() if found else ""

    def left_out(self, words: str) -> str:
        """A "not" or an "unless" that the whole sentence has more often than the words; else blank."""
        whole, kept = _REVERSES.findall(self.sentence.lower()), _REVERSES.findall(words.lower())
        return next((word for word in whole if whole.count(word) > kept.count(word)), "")


def places_of(words: str, finders: Iterable[tuple[Extract, QuoteFinder]]) -> Iterator[Place]:
    """Each extract that has the words; across an ellipsis, in order and with no "not" left out."""
    words = _ONE_LETTER.sub(r"\1", html.unescape(words))
    parts = [part for part in _OMISSION.split(words) if any(map(str.isalpha, part))]
    for extract, finder in finders if parts else ():
        spans: list[tuple[int, int]] = []
        for part in parts:
            span = finder.find(part, spans[-1][1] if spans else 0)
            omitted = extract.text[spans[-1][1] : span[0]] if spans and span else ""
            hides_a_not = count_words(omitted) < 6 and NEGATION.search(omitted)
            if not span or len(omitted) > _LONGEST_OMISSION or hides_a_not:
                break
            spans.append(span)
        else:
            yield Place(extract, spans[0][0], spans[-1][1])
