"""Reads the quantities of a passage, and weighs the words around each to tell what it is about."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby, islice

from reviewchain.review.checks.figures.mentions import Mention, ScannedText, term_for
from reviewchain.review.checks.figures.quantities import COUNT, Quantity, quantities_in
from reviewchain.review.checks.figures.tables import headings_in, row_label
from reviewchain.review.checks.figures.words import (
    BREAK,
    NO_SUBJECT,
    PAUSE,
    REQUIRED,
    term_of,
    terms_in,
    topic_of,
)
from reviewchain.text.figures import folded
from reviewchain.text.sentences import split_sentences

# A word's weight is 1 beside the figure. It falls with each word, comma and other figure on the way.
_PAST_A_WORD, _PAST_A_FIGURE, _BEFORE = 0.85, 0.6, 0.9
_PAST_A_DIVIDER = {BREAK: 0.55, PAUSE: 0.85}
_IN_THE_SENTENCE, _IN_THE_HEADING, _LEADING_WORD = 0.2, 0.7, 0.5
_REFERRED_TO, _LEFT_UNSAID = 0.4, 0.8
# A table that was read out of a PDF can be one endless sentence.
_REACH_TERMS, _REACH_CHARACTERS = 20, 400

_RATE = re.compile(
    r"(?: [a-z-]+){0,4}?(?: (?:an?|per|each|every) |/)(?:week(?=day))?(hour|day|week|month|year)\b"
)
_PERIODS = {"hour": "hour", "hourly": "hour", "vph": "hour", "daily": "day", "vpd": "day", "aadt": "day"}
_PERIOD_WORD = re.compile(rf"\b(?:{'|'.join(_PERIODS)})\b")
_DAILY_HEADING = re.compile(r"\b(?:aadt|aawt|daily|vpd|24[ -]?h(?:ou)?rs?)\b")
_HOURLY_HEADING = re.compile(r"\b(?:[ap]m|peak|(?<!24[ -])hour\w*|vph)\b|\d:\d\d")
_FOLLOWING = re.compile(r"(?: ?no\b\.?| other| more|\*\*)?\s?-?(?!x\b)([^\W\d_]+(?:['’-][^\W\d_]+)*)")
# A row of a PDF's table has no opening bar: it has one further on, or ends in a number.
_ROW_BREAK = re.compile(r"\n(?:(?=[^\n|]{0,200}\||[ \t]*\d+\.[\d.]* [A-Z])|(?<=[\d%]\n)(?=[A-Z]))")
# The word that gives a figure its part in "from 6% to 12%", "32 of the 36" and "2.5 m for 22 m"
_LEADING = re.compile(
    r"\b(from|to|for|of|against|within|least|than) (?:(?:the|its|an?|about|only|up to) )?\Z"
)
_REFERS_BACK = re.compile(r"[\W\d]*(?:it|its|they|their|this|these|that|each|both|of these)\b")
_VERB = re.compile(r",| (?:will|would|are|were|have|had|of|[a-z]+ed)\b")
# A store for 12 cycles has 12 spaces, and "homes" may be flats or houses.
_SAME_THINGS = {"cycle": "space", "bay": "space", "home": None, "people": None, "staff": None}
_DIMENSIONS = ("wide", "long", "high", "deep", "apart", "distance")
_WHOLE_COLUMN = re.compile(r"\b(?:total|all|two.way|combined)\b")


def mentions_in(passage: ScannedText) -> list[Mention]:
    text = passage.text
    lower_case = folded(text)
    quantities = quantities_in(text, lower_case)
    if not quantities:
        return []
    headings = headings_in(lower_case, quantities)
    starts = [sentence.start for sentence in split_sentences(text, "en")]
    edges = sorted({0, *starts[1:], *map(re.Match.end, _ROW_BREAK.finditer(text)), len(text)})
    mentions = []
    read_to = 0
    for number, inside in groupby(quantities, key=lambda quantity: bisect_right(edges, quantity.start)):
        span = edges[number - 1], edges[number]
        terms, placed = _read(lower_case, span, inside)
        passage.terms_read += terms
        passage.unread.append(lower_case[read_to : span[0]])
        read_to = span[1]
        refers_back = _REFERS_BACK.match(lower_case, span[0], placed[0][0].start)
        counted = None
        for quantity, place in placed:
            mention = Mention(quantity, passage, span, {**passage.topic})
            _name_subject(mention, lower_case)
            is_count = quantity.kind == COUNT
            # "It is 3 m wide" and "Sixteen will be provided" take their subject from the sentence before.
            is_elliptical = place == 0 and is_count and _VERB.match(lower_case, quantity.end)
            if number > 1 and (refers_back or is_elliptical):
                earlier = lower_case[edges[number - 2] : span[0]]
                _carry_over(mention, earlier, _LEFT_UNSAID if is_elliptical else _REFERRED_TO)
                mention.thing = None if is_elliptical else mention.thing
            if is_count:
                # The 36 of "208 spaces for the houses and 36 for the flats" are spaces too.
                if counted := mention.thing or counted:
                    mention.about[counted] = _LEFT_UNSAID
                mention.period = _period(lower_case, span, quantity)
            _weigh_words(mention, lower_case, terms, place)
            if heading := headings.get(quantity.start):
                _set_in_table(mention, lower_case, heading)
            if mention.thing:
                mention.about[mention.thing] = 1
            mentions.append(mention)
    passage.unread.append(lower_case[read_to:])
    return mentions


def _read(
    lower_case: str, span: tuple[int, int], inside: Iterable[Quantity]
) -> tuple[list[str], list[tuple[Quantity, int]]]:
    """A sentence's terms, and each quantity with its place among them."""
    terms: list[str] = []
    placed = []
    position, end = span
    for quantity in inside:
        before = lower_case[position : quantity.start]
        # In "the station (2.6 km)", the bracket does not part the figure from its subject.
        is_bracketed = before[-1:] == "(" and lower_case.startswith(")", quantity.end)
        terms += terms_in(before[:-1] if is_bracketed else before)
        placed.append((quantity, len(terms)))
        terms.append(term_for(quantity))
        position = quantity.end
    terms += terms_in(lower_case[position:end])
    return terms, placed


def _carry_over(mention: Mention, earlier: str, weight: float) -> None:
    for term in islice(terms_in(earlier[:_REACH_CHARACTERS]), _REACH_TERMS):
        if term not in NO_SUBJECT:
            mention.about[term] = weight


def _name_subject(mention: Mention, lower_case: str) -> None:
    quantity, text = mention.quantity, mention.passage.text
    mention.end = quantity.end
    for _ in range(3 if quantity.kind == COUNT else 1):
        following = _FOLLOWING.match(lower_case, mention.end, mention.sentence[1])
        if not following or (term := term_of(word := following[1])) in NO_SUBJECT:
            return
        if quantity.kind != COUNT:
            if not (text[following.start(1)].isupper() or word.endswith("ed")):
                mention.end, mention.thing = following.end(), term if term in _DIMENSIONS else None
            return
        mention.end = following.end()
        if quantity.amount == 1:
            mention.thing = _SAME_THINGS.get(term, term)
            continue
        if (word.endswith("s") and not word.endswith(("ss", "us"))) or word in ("people", "children"):
            mention.thing = _SAME_THINGS.get(term, term)
            return


def _weigh_words(mention: Mention, lower_case: str, terms: list[str], place: int) -> None:
    about, start = mention.about, mention.quantity.start
    _weigh(about, reversed(terms[max(0, place - _REACH_TERMS) : place]), _BEFORE)
    _weigh(about, terms[place + 1 : place + 1 + _REACH_TERMS], 1.0)
    if leading := _LEADING.search(lower_case, max(mention.sentence[0], start - 16), start):
        about[REQUIRED if leading[1] in ("against", "least") else f"@{leading[1]}"] = _LEADING_WORD


def _weigh(about: dict[str, float], terms: Iterable[str], weight: float) -> None:
    # The cells of a table's row are all as near to its label.
    in_row = True
    for term in terms:
        if term in _PAST_A_DIVIDER:
            weight *= _PAST_A_DIVIDER[term]
        elif in_row and term[0] == "=":
            about[term] = _IN_THE_HEADING
            continue
        else:
            if weight < _IN_THE_SENTENCE:
                weight = _IN_THE_SENTENCE
            if about.get(term, 0) < weight:
                about[term] = weight
            weight *= _PAST_A_FIGURE if term[0] == "=" else _PAST_A_WORD
        in_row = False


def _set_in_table(mention: Mention, lower_case: str, heading: str) -> None:
    mention.heading = heading
    for term in topic_of(heading, _IN_THE_HEADING):
        mention.about[term] = max(mention.about.get(term, 0), _IN_THE_HEADING)
    if label := row_label(lower_case, mention.sentence[0], mention.quantity):
        mention.row = frozenset() if _WHOLE_COLUMN.search(label) else topic_of(label, 1).keys()
    # Daily, under "AADT", unless the table has peak hours too
    if mention.quantity.kind == COUNT and _DAILY_HEADING.search(heading):
        mention.about["day"] = _IN_THE_HEADING
        mention.period = mention.period or (None if _HOURLY_HEADING.search(heading) else "day")


def _period(lower_case: str, span: tuple[int, int], count: Quantity) -> str | None:
    if rate := _RATE.match(lower_case, count.end):
        return rate[1]
    if count.amount < 20:
        return None
    before = lower_case[max(span[0], count.start - 50) : count.start]
    after = lower_case[count.start : min(span[1], count.end + 50)]
    near = before + after
    named = {_PERIODS[word] for word in _PERIOD_WORD.findall(near)}
    if len(named) != 1 or " day" in near or "weekday" in near:
        return None
    # In "96 in the peak hour, well under the 2,000 allowed", the hour is not the 2,000's.
    return named.pop() if _PERIOD_WORD.search(before.rpartition(", ")[2] + after) else None
