"""Numbers in a review that state no fact of the evidence: names, time limits and counts of its own points."""

import re

from reviewchain.review.checks.figures.mentions import Mention
from reviewchain.review.checks.figures.quantities import COUNT, SMALL
from reviewchain.text.sentences import sentence_around
from reviewchain.text.word_lists import word_list

_REQUESTS = ("recommendations.", "suggested_conditions.")
# "Equality Act 2010", "Building for Life 12" and "[2014] EWCA Civ 137", but not "In 2019" or "June 2022"
_NAME_BEFORE = re.compile(
    r"(?:[\w,] |\()(?!Jan|Feb|March|April|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[A-Z][\w&]*,? [(\[]?\Z"
    r"|[A-Z]{2} \(?\Z|\[\Z"
)
_ASKING = re.compile(
    r"\b(?:shall|should|must|ought|recommend|ask|request|seek|sought|suggest|condition|secur|need|could"
    r"|would (?:be|resolve|allow|give|meet))"
)
_DEADLINE = re.compile(r"\b(?:within|for|every|after|least|than|of|first|to|at|and) (?:an? |the )?\Z")
_ALWAYS = re.compile(r"24 hours (?:a|per|each) day|(?:7|seven) days (?:a|per) week|365 days (?:a|per) year")
_TRIGGER = re.compile(
    r"[\w -]{0,30}? (?:(?:shall|may|are|is|have|has) (?:be |been )?(?:first )?occupied|occupation)"
)
_OWN_POINTS = frozenset(word_list("a_reviews_own_points"))
# "Two-bedroom" names a kind of home, but "90-bed" is the size of a care home.
_MOST_BEDROOMS = 6
_DAY = 24 * 3600


def is_no_figure(mention: Mention) -> bool:
    return _is_in_a_name(mention) or _is_loose(mention) or _counts_own_points(mention)


def _is_in_a_name(mention: Mention) -> bool:
    quantity, text = mention.quantity, mention.text
    if quantity.kind not in (COUNT, "year") or not text[quantity.start].isdigit():
        return False
    if not _NAME_BEFORE.search(text[max(0, quantity.start - 30) : quantity.start]):
        return False
    return quantity.kind == "year" or quantity.is_bare or not mention.words.endswith("s")


def _is_loose(mention: Mention) -> bool:
    """ "One link" is mostly no more than "a link", and "half" is as often "the eastern half"."""
    quantity = mention.quantity
    if quantity.amount <= _MOST_BEDROOMS and re.match(r"-bed(?:room)?\b", mention.after(9)):
        return True
    written = mention.text[quantity.start : quantity.end].lower()
    if written == "one":
        return not re.match(r"(?: [a-z-]+){0,3} (?:per|for each|for every)\b", mention.after(50))
    return written in ("zero", "half", "biennial", "biennially")


def _counts_own_points(mention: Mention) -> bool:
    """ "Two safeguards", "three of the reasons"."""
    if not is_small_count(mention):
        return False
    of_the = re.match(r" of (?:the|these|those|its|our) (?:\w+ )??(\w+)s\b", mention.after(40))
    return (of_the[1] if of_the else mention.noun) in _OWN_POINTS


def is_small_count(mention: Mention) -> bool:
    """One that is written as a word, as when a reviewer counts things up: "the two crossings"."""
    quantity = mention.quantity
    return quantity.kind == COUNT and quantity.amount <= SMALL and mention.text[quantity.start].isalpha()


def is_asked(path: str, mention: Mention) -> bool:
    """Whether the figure stands in a request, where the review may name a number of its own."""
    return path.startswith(_REQUESTS) or bool(_ASKING.search(_rest_of_sentence(mention)))


def is_deadline(path: str, mention: Mention) -> bool:
    """ "Within three months" and "before 50 homes are occupied" say when, and state no fact."""
    quantity = mention.quantity
    if quantity.kind == "time":
        is_calendar = quantity.amount >= _DAY and _DEADLINE.search(mention.before(20))
        says_when = bool(is_calendar or _ALWAYS.match(mention.text, quantity.start))
    else:
        is_occupied = _TRIGGER.match(mention.after(70)) or "occupation of" in mention.before(30)
        says_when = quantity.kind in (COUNT, "ordinal", "percent") and bool(is_occupied)
    return says_when and (path.startswith(_REQUESTS) or " shall " in _rest_of_sentence(mention))


def _rest_of_sentence(mention: Mention) -> str:
    return " ".join(sentence_around(mention.text, mention.quantity.start, mention.quantity.end)).lower()
