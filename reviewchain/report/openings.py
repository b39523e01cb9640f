"""The opening of a section's prose as one plain paragraph, and the open findings that are in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reviewchain.report.view import Check
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.text.markdown.converting import parse, without_markup, words_of
from reviewchain.text.markdown.escaping import one_line
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.text.sentences import split_sentences

_SENTENCE_END = re.compile(r"""[.!?…]["”'’)\]]*$""")
_LISTS = ("bullet_list", "ordered_list")
# Whatever rating a sentence states contradicts these.
_NO_RATINGS = dict.fromkeys((OVERALL, *ASPECT_NAMES), "none")


@dataclass(frozen=True)
class Opening:
    text: str = ""
    # Its place in the printed field, counted in letters and digits, which markup does not shift
    start: int = 0
    end: int = 0

    def holds(self, check: Check) -> bool:
        """By place as well as by words, since a page reference may stand among the doubted words."""
        if check.before is not None:
            before = without_markup(ProseCleaner((), keep_headings=True).clean(check.before))
            if self.start <= _letters(before) < self.end:
                return True
        return has_words(self.text, check)


def opening(markdown: str, subject: str, before: str = "") -> Opening:
    """Its first paragraph or list of whole sentences. `before` is what precedes it in its field."""
    start = _letters(without_markup(before))
    blocks = parse(markdown).children
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        text = one_line(words_of(block))
        end = start + _letters(text)
        if block.type in _LISTS:
            text = _joined(map(words_of, block.children))
        elif text.endswith(":") and following and following.type in _LISTS:
            text = f"{text} {_joined(map(words_of, following.children))}"
            end += _letters(words_of(following))
        is_prose = block.type in ("paragraph", *_LISTS) and _SENTENCE_END.search(text)
        if is_prose and (text := without_ratings(text, subject)):
            return Opening(text, start, end)
        start += _letters(words_of(block))
    return Opening()


def without_ratings(text: str, subject: str) -> str:
    """Leaves out a sentence such as "This aspect is rated red", which means nothing outside the review."""
    sentences = (text[each.start : each.end] for each in split_sentences(text, "en"))
    return " ".join(each for each in sentences if not any(contradictions(each, subject, _NO_RATINGS)))


def as_sentence(text: str) -> str:
    text = one_line(text)
    return text if not text or _SENTENCE_END.search(text) else f"{text.rstrip(',;:')}."


def has_words(text: str, check: Check) -> bool:
    """Also true where `text` is a part of the doubted words, as one item is of a doubted list."""
    words = check.text.rstrip(".,;:")
    is_within = words and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text)
    return bool(is_within or (text and text.rstrip(".") in words))


def _joined(items: Iterable[str]) -> str:
    items = [one_line(item) for item in items if item.strip()]
    if all(item[0].islower() for item in items):
        return as_sentence("; ".join(item.rstrip(",;.") for item in items))
    return " ".join(map(as_sentence, items))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
