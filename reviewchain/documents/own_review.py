"""Telling a review that reviewchain wrote from evidence.

It goes by the text, since a new name or saving in Word changes the rest, and earlier versions left no mark.
"""

from collections.abc import Sequence

from reviewchain.documents.lines import LAYOUT, Line
from reviewchain.schemas.review import DEFAULT_TITLE

_WORDS = LAYOUT["own_review"]
_TITLE_LINES, _LETTERHEAD_LINES, _OPENING_LINES = 4, 12, 20
_FEWEST_HEADINGS = 4


def is_our_review(lines: Sequence[Line]) -> bool:
    """It must open as ours do: an officer's report that appends a review is still evidence."""
    texts = [line.text for line in lines if line.text]
    # A letter's subject comes after its addressee.
    is_response = any(text.startswith(_WORDS["response"]) for text in texts[:_LETTERHEAD_LINES])
    if is_response and any(_WORDS["response_imprint"] in text for text in texts):
        return True
    facts = _WORDS["first_heading"]
    has_title = any(text.startswith((DEFAULT_TITLE, _WORDS["check_sheet"])) for text in texts[:_TITLE_LINES])
    if not (has_title or (facts in texts[:_OPENING_LINES] and texts.count(facts) == 1)):
        return False
    headings = set(_WORDS["headings"]).intersection(texts)
    is_sheet = any(text.startswith(f"{_WORDS['check_sheet']}:") for text in texts[:_TITLE_LINES])
    has_imprint = any(_WORDS["imprint"] in text for text in texts)
    return is_sheet or has_imprint or len(headings) >= (1 if has_title else _FEWEST_HEADINGS)
