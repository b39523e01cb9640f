"""Reads the quantities of a passage, and weighs the words around each to tell what it is about."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise

from reviewchain.worker.jobs.review.checks.figures.mentions import Mention, Passage, term_for
from reviewchain.worker.jobs.review.checks.figures.quantities import COUNT, Quantity, quantities_in
from reviewchain.worker.jobs.review.checks.figures.tables import row_headings, row_label
from reviewchain.worker.jobs.review.checks.figures.words import (
    BREAK,
    NO_SUBJECT,
    PAUSE,
    REQUIRED,
    term_of,
    terms_in,
    topic_of,
)
from reviewchain.worker.text.figures import folded

# A word's weight is 1 beside the figure. It falls with each word, comma and other figure on the way.
_PAST_A_WORD, _PAST_A_BREAK, _PAST_A_FIGURE = 0.85, 0.55, 0.6
_PAST_A_PAUSE, _BEFORE = 0.85, 0.9
_IN_THE_SENTENCE, _IN_THE_HEADING, _LEADING_WORD = 0.2, 0.7, 0.5
_REFERRED_TO, _LEFT_UNSAID = 0.4, 0.8
# A table that was read out of a PDF can be one endless sentence.
_REACH_TERMS, _LONGEST_HEADING = 20, 200

_RATE = re.compile(
    r"(?: [a-z-]+){0,4}?(?: (?:an?|per|each|every) |/)(?:week(?=day))?(hour|day|week|month|year)\b"
)
_PERIODS = {"hour": "hour", "hourly": "hour", "vph": "hour", "daily": "day", "vpd": "day", "aadt": "day"}
_PERIOD_WORD = re.compile(rf"\b(?:{'|'.join(_PERIODS)})\b")
_DAILY_HEADING = re.compile(r"\b(?:aadt|aawt|daily|vpd)\b")
_HOURLY_HEADING = re.compile(r"\b(?:[ap]m|peak|hour\w*|vph)\b|\d:\d\d")
_FOLLOWING = re.compile(r"(?: ?no\b\.?| other| more|\*\*)?\s?-?(?!x\b)([^\W\d_]+(?:['’-][^\W\d_]+)*)")
# Unlike `split_sentences`, this also ends one after "2.0 m." and after each row of a table.
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<!\n)(?<!\dno\.)(?<!\b[Nn]o\.)(?<!\bc\.)(?<!approx\.)(?<!\bpara\.)(?<!\bp\.)"
    r"[\"”’)*]*\s+(?=[^a-z\s])"
    r"|(?<=\n)(?:\s*\n|(?=[ \t]*(?:[-*•#|]|\d+\.[\d.]* [A-Z]|[^\n|]{0,200}\|))|(?<=[\d%]\n)(?=[A-Z])))"
)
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
_TABLE_RULE = re.compile(r"[\s|:-]*")


def mentions_in(passage: Passage) -> list[Mention]:
    text = passage.text
    lower_case = folded(text)
    quantities = quantities_in(text, lower_case)
    if not quantities:
        return []
    starts = [quantity.start for quantity in quantities]
    spans = list(pairwise([0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]))
    headings = _column_headings(lower_case, starts) if "|" in text else {}
    if "\n" in text and not headings:
        headings = row_headings(lower_case, starts)
    held = [quantities[bisect_left(starts, start) : bisect_left(starts, end)] for start, end in spans]
    read = [_read(lower_case, span, inside) for span, inside in zip(spans, held, strict=True)]
    passage.terms.update(*(terms for terms, _ in read))
    mentions = []
    for index, (span, inside, (terms, places)) in enumerate(zip(spans, held, read, strict=True)):
        if not inside:
            continue
        around: set[str] = set()
        for nearby, _ in read[max(0, index - 2) : index + 2]:
            around.update(nearby[-3 * _REACH_TERMS :])
        refers_back = _REFERS_BACK.match(lower_case, span[0], inside[0].start)
        counted = None
        for quantity, place in zip(inside, places, strict=True):
            mention = Mention(quantity, passage, span, dict(passage.topic), around)
            _name_subject(mention, lower_case)
            # "It is 3 m wide" and "Sixteen will be provided" take their subject from the sentence before.
            is_elliptical = place == 0 and quantity.kind == COUNT and _VERB.match(lower_case, quantity.end)
            if index and (refers_back or is_elliptical):
                weight = _LEFT_UNSAID if is_elliptical else _REFERRED_TO
                earlier = read[index - 1][0][:_REACH_TERMS]
                mention.about.update((term, weight) for term in earlier if term[0] not in "#=")
                mention.thing = None if is_elliptical else mention.thing
            # The 36 of "208 spaces for the houses and 36 for the flats" are spaces too.
            if quantity.kind == COUNT and (counted := mention.thing or counted):
                mention.about[counted] = _LEFT_UNSAID
            mention.heading = headings.get(quantity.start, "")
            mention.period = _period(lower_case, span, quantity) or _period_of_column(mention)
            _describe(mention, terms, place)
            if mention.heading and (label := row_label(lower_case, span[0], quantity)):
                mention.row = frozenset() if _WHOLE_COLUMN.search(label) else topic_of(label, 1).keys()
            mentions.append(mention)
    return mentions


def _read(lower_case: str, span: tuple[int, int], inside: list[Quantity]) -> tuple[list[str], list[int]]:
    """A sentence's terms, and the place of each quantity among them."""
    terms: list[str] = []
    places = []
    position = span[0]
    for quantity in inside:
        before = lower_case[position : quantity.start]
        # In "the station (2.6 km)", the bracket does not part the figure from its subject.
        is_bracketed = before[-1:] == "(" and lower_case.startswith(")", quantity.end)
        terms += terms_in(before[:-1] if is_bracketed else before)
        places.append(len(terms))
        terms.append(term_for(quantity))
        position = quantity.end
    return terms + terms_in(lower_case[position : span[1]]), places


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


def _describe(mention: Mention, terms: list[str], place: int) -> None:
    about = mention.about
    _weigh(about, reversed(terms[max(0, place - _REACH_TERMS) : place]), _BEFORE)
    _weigh(about, terms[place + 1 : place + 1 + _REACH_TERMS], 1)
    if mention.heading:
        for term in topic_of(mention.heading, _IN_THE_HEADING):
            about[term] = max(about.get(term, 0), _IN_THE_HEADING)
    if mention.thing:
        about[mention.thing] = 1
    if leading := _LEADING.search(mention.before(16)):
        about[REQUIRED if leading[1] in ("against", "least") else f"@{leading[1]}"] = _LEADING_WORD
    about.pop(BREAK, None)
    about.pop(PAUSE, None)


def _weigh(about: dict[str, float], terms: Iterable[str], weight: float) -> None:
    # The cells of a table's row are all as near to its label.
    in_row = True
    for term in terms:
        if term == BREAK:
            weight *= _PAST_A_BREAK
        elif term == PAUSE:
            weight *= _PAST_A_PAUSE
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


def _period(lower_case: str, span: tuple[int, int], quantity: Quantity) -> str | None:
    if quantity.kind != COUNT:
        return None
    if rate := _RATE.match(lower_case, quantity.end):
        return rate[1]
    if quantity.amount < 20:
        return None
    near = lower_case[max(span[0], quantity.start - 50) : min(span[1], quantity.end + 50)]
    named = {_PERIODS[word] for word in _PERIOD_WORD.findall(near)}
    return named.pop() if len(named) == 1 and " day" not in near and "weekday" not in near else None


def _period_of_column(mention: Mention) -> str | None:
    """Daily, under "AADT", unless the table has peak hours too."""
    heading = mention.heading
    is_daily = heading and _DAILY_HEADING.search(heading) and not _HOURLY_HEADING.search(heading)
    return "day" if is_daily and mention.quantity.kind == COUNT else None


def _column_headings(lower_case: str, starts: list[int]) -> dict[int, str]:
    """For each quantity in a table with bars, by its offset, the heading of its column."""
    headings: dict[int, str] = {}
    columns: list[str] = []
    offset = 0
    for line in lower_case.split("\n"):
        cells = line.split("|")
        if len(cells) == 1:
            columns = []
        elif len(cells) != len(columns):
            columns = cells
        elif not _TABLE_RULE.fullmatch(line):
            position = offset
            for heading, cell in zip(columns, cells, strict=True):
                inside = starts[bisect_left(starts, position) : bisect_left(starts, position + len(cell))]
                headings |= dict.fromkeys(inside, heading[:_LONGEST_HEADING])
                position += len(cell) + 1
        offset += len(line) + 1
    return headings
