"""Whether a picture is a plan that bears on cycling, by its words and its look."""

import hashlib
from collections.abc import Callable

from PIL import Image, ImageStat

from reviewchain.documents.plans.plan import Words
from reviewchain.documents.plans.signs import (
    BLANK,
    PHOTOGRAPH,
    SIGNS,
    WRITING,
    Verdict,
    judge_title,
    label_count,
    names_drawing,
    subject_in,
    without_number,
)
from reviewchain.documents.scans.looks import look_of

# A plan is mostly a few flat shades, so the commonest 24 of its 256 cover more than half of it.
_FLAT_SHADES, _FLAT_SHARE = 24, 0.5
# A letter is nearly all paper, which is within 20 shades of its median.
_PAPER_SHADES, _PAPER_SHARE = 20, 0.85
# Of a picture's edges, the share in lines of text at which even a plan's title does not make it a plan
_ALL_TEXT = 0.75
# What a subject is worth when no caption names it: in a heading, in words that point to it, or in passing
_BY_HEADING, _BY_POINTING, _IN_PASSING = 0.75, 0.6, 0.4
_A_LABEL, _MOST_LABELS = 0.4, 6
_FEWEST_LABELS = 2


def judge(words: Words, picture: Callable[[], Image.Image], *, is_pasted: bool) -> Verdict:
    """`picture` is slow, and is called only if the words leave a doubt. `is_pasted` is False for vectors."""
    refusal = judge_title(words.caption).refusal
    if is_pasted and not refusal:
        refusal = _refusal_by_look(picture().convert("L"), is_named=names_drawing(words.caption))
    return Verdict(refusal=refusal) if refusal else judge_words(words)


def judge_words(words: Words) -> Verdict:
    verdict = judge_title(words.caption)
    labels = min(label_count(words.labels), _MOST_LABELS)
    if not verdict.is_clear:
        verdict = _by_surroundings(words, labels)
    return verdict if verdict.refusal else verdict._replace(worth=verdict.worth + _A_LABEL * labels)


def likeness_of(picture: Image.Image) -> str:
    return hashlib.sha256(picture.tobytes()).hexdigest()


def _refusal_by_look(grey: Image.Image, *, is_named: bool) -> str:
    """A picture that is called a plan may be drawn over an aerial photograph, or be thick with notes."""
    look, shades = look_of(grey), grey.histogram()
    if look.is_blank:
        return BLANK
    if is_named:
        return WRITING * (look.is_only_text and look.share > _ALL_TEXT)
    median = int(ImageStat.Stat(grey).median[0])
    paper = sum(shades[max(median - _PAPER_SHADES, 0) : median + _PAPER_SHADES])
    if look.is_only_text or (look.is_text and paper > _PAPER_SHARE * sum(shades)):
        return WRITING
    return PHOTOGRAPH * (sum(sorted(shades)[-_FLAT_SHADES:]) < _FLAT_SHARE * sum(shades))


def _by_surroundings(words: Words, labels: int) -> Verdict:
    heading = judge_title(words.heading)
    if heading.is_clear:
        return heading._replace(worth=heading.worth * _BY_HEADING)
    if labels >= _FEWEST_LABELS and (own := subject_in(words.labels)).subject:
        return own._replace(worth=own.worth * _BY_POINTING)
    # A caption that names no drawing, such as "Figure 2: Our values", outweighs the text around it.
    if words.caption and not names_drawing(words.caption) and without_number(words.caption):
        return Verdict()
    sentences = words.nearby.split(". ")
    for pointing in (judge_title(each) for each in sentences if SIGNS["pointers"].count_in(each)):
        if pointing.is_clear:
            return pointing._replace(worth=pointing.worth * _BY_POINTING)
    passing = judge_title(words.nearby)
    return Verdict(passing.subject, passing.worth * _IN_PASSING)
