"""Numbers in a review that state no fact of the evidence: names, time limits and counts of its own points."""

import re

from reviewchain.review.checks.figures.quantities import COUNT, SMALL, Quantity
from reviewchain.review.checks.figures.stated import Sources, Stated
from reviewchain.review.checks.texts import REQUESTS
from reviewchain.text.sentences import sentence_around
from reviewchain.text.word_lists import word_list

_MONTH = "(?:Jan|Feb|March|April|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)"
# "Equality Act 2010", "NPPF (December 2024)" and "[2014] EWCA Civ 137", but not "In 2019" or "June 2022"
_NAME_BEFORE = re.compile(
    rf"(?:(?:[\w,] |\()(?!{_MONTH})[A-Z][\w&]*,?|[A-Z]{{2}}) [(\[]?(?:(?:of )?{_MONTH}[a-z]* )?\Z|\[\Z"
)
# "One link" is mostly no more than "a link", and "two-bedroom" is a kind of home. "90-bed" is a size.
_LOOSE = re.compile(
    r"(?i)zero\b|one\b(?![ -](?:hundred|thousand|million|in|third|quarter|fifth)\b"
    r"|(?: [a-z-]+){0,3} (?:per|for each|for every)\b)|(?<=the )\d+ bus\b(?! (?:stop|route|service)s)"
    r"|(?:(?:[1-6]|two|three|four|five|six)-(?:,? (?:and |or |to )?)?)+bed(?:room)?\b"
)
_ASKING = re.compile(
    r"(?i)\b(?:shall|should|must|ought|recommend|ask|request|seek|sought|suggest|condition|secur|need|could"
    r"|would (?:be|resolve|allow|give|meet))"
)
_DEADLINE = re.compile(r"\b(?:within|for|every|after|least|than|of|first|to|at|and) (?:an? |the )?\Z")
_ALWAYS = re.compile(r"(?:24 hours|(?:7|seven|365) days) (?:a|per|each) (?:day|week|year)")
_TRIGGER = re.compile(
    r"[\w -]{0,30}? (?:(?:shall|may|are|is|have|has) (?:be |been )?(?:first )?occupied|occupation)"
)
_OWN_POINTS = frozenset(word_list("a_reviews_own_points"))
_DAY = 24 * 3600


def is_no_figure(figure: Quantity) -> bool:
    text, start = figure.text, figure.start
    if figure.kind in (COUNT, "year") and text[start].isdigit():
        could_name = figure.kind == "year" or figure.is_bare or not figure.words.endswith("s")
        if could_name and _NAME_BEFORE.search(text[max(0, start - 40) : start]):
            return True
    # "Two safeguards", "three of the reasons"
    of_the = re.match(r" of (?:the|these|those|its|our) (?:\w+ )??(\w+)s\b", figure.after(40))
    counts_own_points = _is_small_count(figure) and (of_the[1] if of_the else figure.noun) in _OWN_POINTS
    return counts_own_points or (figure.kind == COUNT and bool(_LOOSE.match(text, start)))


def _is_small_count(figure: Quantity) -> bool:
    """One that is written as a word, as when a reviewer counts things up: "the two crossings"."""
    return figure.kind == COUNT and figure.amount <= SMALL and figure.text[figure.start].isalpha()


def is_tally(figure: Quantity, sentences: list[Stated], sources: Sources) -> bool:
    """ "Its two accesses" may count up what the evidence describes one by one, and gives no number for."""
    is_two, is_one_each = figure.amount == 2, figure.amount == len(sentences)
    is_known_set = figure.before(6).endswith(("the ", "these ", "those ", "all ", "its "))
    if not _is_small_count(figure) or not (is_two or is_known_set or is_one_each):
        return False
    counts = [count for each in sentences or sources.everything(figure) for count in each.all_of(COUNT)]
    # "Two cyclists cannot pass", or "two stages" for "staggered", has no small count to be a slip for.
    if sentences and all(each.amount > SMALL for each in counts):
        return True
    may_be_one = is_one_each or (is_known_set and (is_two or not sentences))
    return may_be_one and not any(each.noun == figure.noun != "" for each in counts)


def is_asked(path: str, figure: Quantity) -> bool:
    """Whether the figure stands in a request, where the review may name a number of its own."""
    return path.startswith(REQUESTS) or bool(_ASKING.search(_rest_of_sentence(figure)))


def is_deadline(path: str, figure: Quantity) -> bool:
    """ "Within three months" and "before 50 homes are occupied" say when, and state no fact."""
    if figure.kind == "time":
        is_calendar = figure.amount >= _DAY and _DEADLINE.search(figure.before(20))
        says_when = bool(is_calendar or _ALWAYS.match(figure.text, figure.start))
    else:
        is_occupied = _TRIGGER.match(figure.after(70)) or "occupation of" in figure.before(30)
        says_when = figure.kind in (COUNT, "ordinal", "percent") and bool(is_occupied)
    return says_when and (path.startswith(REQUESTS) or " shall " in _rest_of_sentence(figure))


def _rest_of_sentence(figure: Quantity) -> str:
    return " ".join(sentence_around(figure.text, figure.start, figure.end))
