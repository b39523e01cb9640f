"""Recognising the words on a plan that has neither a caption nor typed labels."""

from dataclasses import replace
from itertools import groupby

from PIL import Image

from reviewchain.documents.layout.geometry import Run
from reviewchain.documents.plans.judging import judge_words
from reviewchain.documents.plans.plan import Plan
from reviewchain.documents.plans.regions import sheet_title
from reviewchain.documents.plans.signs import judge_title
from reviewchain.documents.plans.surface import Phrase
from reviewchain.documents.scans.sheet import Sheet
from reviewchain.documents.scans.tesseract import SCATTERED, words_in

_DPI = 200
# Tesseract's confidence, of 100. It finds words in hatching too.
_SURE = 60


def lettering_on(picture: Image.Image) -> Sheet:
    """One run for each line. Raises `RecognitionFailed`."""
    words = [each for each in words_in(picture.convert("L"), SCATTERED, _DPI) if each.confidence >= _SURE]
    runs = [
        Run(" ".join(word.text for word in line), box.left, box.right, box.bottom, box.height)
        for box, line in groupby(words, key=lambda word: word.line)
    ]
    return Sheet(runs, [], [])


def with_lettering(plan: Plan, lettering: Sheet) -> Plan:
    """The words serve only to rank and name it. They are too unsure to be evidence."""
    title = sheet_title([Phrase(run.text, run.box, run.size) for run in lettering.words])
    words = replace(plan.words, labels=" ".join(run.text for run in lettering.words))
    if judge_title(title).is_clear:
        words = replace(words, caption=title)
    return replace(plan, words=words, verdict=judge_words(words))
