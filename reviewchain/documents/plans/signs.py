"""What the words around a picture say that it shows, and how much that is worth to a review."""

import re
import tomllib
from importlib.resources import files
from typing import NamedTuple

from reviewchain.documents.vocabulary import TITLES, Phrases

_DATA = tomllib.loads(files("reviewchain.documents.plans").joinpath("signs.toml").read_text(encoding="utf-8"))
_SUBJECTS = [(each["name"], each["weight"], Phrases(each["titles"])) for each in _DATA.pop("subjects")]
SIGNS = {name: Phrases(entries) for name, entries in _DATA.items()}
# "Figure 3.1: Access", but not "Figure 3.1 shows the access"
CAPTION = re.compile(
    rf"(?i:{'|'.join(SIGNS['captions'].phrases)})\.? ?(?:[A-Z]?\d+(?:[.-]\d+)*[a-z]?|[A-Z])\b"
    r"(?![.-]\d|,| (?:shows?|below|above|sets|is|and|in|of|also|[a-z]+es)\b)"
)

PHOTOGRAPH, WRITING, BLANK = "a photograph or a view", "a scan or a picture of writing", "blank"
SUPERSEDED = "marked as superseded"


class Verdict(NamedTuple):
    """Empty if the words say nothing either way."""

    subject: str = ""
    worth: float = 0
    # Why no picture is spent on it
    refusal: str = ""

    @property
    def is_clear(self) -> bool:
        return bool(self.subject or self.refusal)


def judge_title(title: str) -> Verdict:
    words = SIGNS["false_friends"].removed_from(title)
    if TITLES["superseded"].count_in(words):
        return Verdict(refusal=SUPERSEDED)
    if SIGNS["photographs"].count_in(words):
        return Verdict(refusal=PHOTOGRAPH)
    if SIGNS["other_subjects"].count_in(words):
        return Verdict(refusal="its subject is not movement or layout")
    is_side_view = SIGNS["side_views"].count_in(SIGNS["street_sections"].removed_from(words))
    if is_side_view and not SIGNS["from_above"].count_in(words):
        return Verdict(refusal="an elevation or a section")
    verdict = subject_in(words)
    if SIGNS["upper_floors"].count_in(words) and "ground" not in words and verdict.subject != "cycle stores":
        return Verdict(refusal="an upper floor")
    is_background = SIGNS["background"].count_in(SIGNS["proposed"].removed_from(words))
    return verdict._replace(worth=verdict.worth / 2) if is_background else verdict


def subject_in(text: str) -> Verdict:
    """For running text too, where a passing word such as "drainage" rules nothing out."""
    words = SIGNS["false_friends"].removed_from(text)
    return next((Verdict(name, worth) for name, worth, each in _SUBJECTS if each.count_in(words)), Verdict())


def names_drawing(title: str) -> bool:
    return bool(SIGNS["drawings"].count_in(SIGNS["false_friends"].removed_from(title)))


def without_number(caption: str) -> str:
    return CAPTION.sub("", caption).strip(" :.-–")


def label_count(text: str) -> int:
    """How many different words about movement it has."""
    return SIGNS["labels"].different_in(text)


def has_title_block(text: str) -> bool:
    return SIGNS["title_block"].different_in(text) > 1
