"""Every figure of the evidence, to be looked up by its value and by what it is about."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice

from reviewchain.review.checks.figures.describing import mentions_in
from reviewchain.review.checks.figures.implied import (
    heading_units,
    other_readings,
    take_unit_of_column,
)
from reviewchain.review.checks.figures.mentions import Mention, ScannedText
from reviewchain.review.checks.figures.quantities import COUNT, Quantity
from reviewchain.review.checks.figures.rounding import WIDEST_ROUNDING, is_fair
from reviewchain.review.checks.figures.words import PROPOSED, REQUIRED, topic_of
from reviewchain.schemas.evidence import Evidence

# What a term weighs when it is not in the figure's own sentence. Its side is policy, or the application.
_IN_THE_TITLE, _IN_THE_PASSAGE, _OF_ITS_SIDE = 0.15, 0.1, 0.6
# Rivals are sought by the words close to a figure.
_CLOSE = 0.3
_WORTH_OF_A_SIDE, _OF_A_RULE_ALONE = 0.5, 0.5
# Between "six stands" and "six spaces", or "3 m wide" and "3 m long"
_OF_ANOTHER_THING = 0.4
# The cells of a column share all their words but the row's label.
_OF_ANOTHER_ROW = 0.6
_MOST_RIVALS = 3


@dataclass(slots=True)
class Match:
    """A figure of the evidence, and how much its words have in common with a claim's."""

    likeness: float
    source: Mention


class Sources:
    def __init__(self, evidence: Evidence) -> None:
        self._heading_units = cache(heading_units)
        self._passages = list(_passages(evidence))
        mentions = [mention for passage in self._passages for mention in mentions_in(passage)]
        for mention in mentions:
            if mention.heading:
                take_unit_of_column(mention)
        # For each kind, its distinct amounts in order
        self._amounts: dict[str, list[float]] = defaultdict(list)
        self._by_amount: dict[tuple[str, float], list[Mention]] = defaultdict(list)
        self._by_number: dict[float, list[Mention]] = defaultdict(list)
        self._by_term: dict[str, dict[str, list[tuple[Mention, float]]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for mention in sorted(mentions, key=lambda mention: mention.quantity.amount):
            self.add(mention)
        for mention in mentions:
            for reading in other_readings(mention):
                self._index_by_amount(replace(mention, quantity=reading))
        # A word that stands beside many figures says little about which one is meant.
        counts = Counter(chain.from_iterable(mention.about for mention in mentions))
        total = len(mentions) + 20
        self._rarity = {term: math.log(total / count) / math.log(total) for term, count in counts.items()}
        self._rarity |= {REQUIRED: _WORTH_OF_A_SIDE, PROPOSED: _WORTH_OF_A_SIDE}

    def _index_by_amount(self, mention: Mention) -> None:
        kind, amount = mention.quantity.kind, mention.quantity.amount
        if (kind, amount) not in self._by_amount:
            insort(self._amounts[kind], amount)
        self._by_amount[kind, amount].append(mention)

    def add(self, mention: Mention) -> None:
        self._index_by_amount(mention)
        self._by_number[mention.quantity.number].append(mention)
        by_term = self._by_term[mention.quantity.kind]
        for term, weight in mention.about.items():
            if weight >= _CLOSE and term[0] not in "#@":
                by_term[term].append((mention, weight))

    def likeness(self, claim: Mention, source: Mention) -> float:
        if claim.worths is None:
            rarity = self._rarity.get
            claim.worths = [(term, rarity(term, 1.0) * weight) for term, weight in claim.about.items()]
        about, in_passage = source.about, source.passage.terms
        likeness = 0.0
        for term, worth in claim.worths:
            if term in about:
                likeness += worth * about[term]
            elif term in in_passage:
                likeness += worth * _IN_THE_PASSAGE
        # "The standard requires eight" is no match for "16 are proposed".
        if REQUIRED in about:
            likeness *= 1 - _OF_A_RULE_ALONE * max(0, about[REQUIRED] - 2 * claim.about.get(REQUIRED, 0))
        if source.row and source.row.isdisjoint(claim.about):
            likeness *= _OF_ANOTHER_ROW
        if claim.thing and source.thing and claim.thing != source.thing:
            return likeness * _OF_ANOTHER_THING
        return likeness

    def stating(self, claim: Mention) -> list[Mention]:
        """The figures that have the claim's value and a fitting unit, whatever they are about."""
        quantity = claim.quantity
        amounts = self._amounts[quantity.kind]
        first = bisect_left(amounts, quantity.amount * (1 - WIDEST_ROUNDING))
        last = bisect_right(amounts, quantity.amount * (1 + WIDEST_ROUNDING))
        found = []
        for amount in amounts[first:last]:
            if is_fair(claim, amount):
                found += self._by_amount[quantity.kind, amount]
        for source in self.written_as(quantity.number):
            if source.quantity.kind != quantity.kind and self._has_implied_unit(claim, source):
                found.append(source)
        return [each for each in found if each.period in (None, claim.period)] if claim.period else found

    def _has_implied_unit(self, claim: Mention, source: Mention) -> bool:
        """Whether one of two equal numbers leaves out the unit that the other has."""
        ours, theirs = claim.quantity, source.quantity
        if ours.shares_unit and theirs.kind == COUNT and source.thing:
            return True
        if ours.kind != COUNT:
            return theirs.kind == COUNT and any(
                unit.kind == ours.kind and math.isclose(theirs.number * float(unit.size), ours.amount)
                for unit in self._heading_units(source)
            )
        # "2000 trips" may have been taken for a year. The 30 of "a limit of 40 mph, not 30" is a speed.
        is_elliptical = not claim.thing and any(term.endswith(f" {theirs.kind}") for term in claim.about)
        return theirs.kind == "year" or is_elliptical

    def written_as(self, number: float) -> list[Mention]:
        return self._by_number.get(number, [])

    def best(self, claim: Mention, among: Iterable[Mention]) -> Match | None:
        likest, found = -1.0, None
        for source in among:
            if (likeness := self.likeness(claim, source)) > likest:
                likest, found = likeness, source
        return Match(likest, found) if found else None

    def rival(self, claim: Mention, is_rival: Callable[[Mention], bool]) -> Match | None:
        """Of the figures of the claim's kind that pass the test, the one with the likest words."""
        by_term = self._by_term[claim.quantity.kind]
        scores: dict[Mention, float] = defaultdict(float)
        for term, weight in claim.about.items():
            if weight >= _CLOSE and term in by_term:
                worth = weight * self._rarity.get(term, 1)
                for source, theirs in by_term[term]:
                    scores[source] += worth * theirs
        likeliest = filter(is_rival, sorted(scores, key=scores.__getitem__, reverse=True))
        return self.best(claim, islice(likeliest, _MOST_RIVALS))

    def holding_year(self, year: Quantity) -> Mention | None:
        """A year may also stand inside a date or a reference, where it is not read as a figure."""
        for passage in self._passages if year.kind == "year" else []:
            if (start := passage.text.find(f"{year.amount:.0f}")) >= 0:
                quantity = replace(year, start=start, end=start + 4)
                return Mention(quantity, passage, (0, len(passage.text)), {})
        return None


def _passages(evidence: Evidence) -> Iterator[ScannedText]:
    for extract in evidence.extracts:
        topic = topic_of(f"{extract.document or ''} {extract.section or ''}", _IN_THE_TITLE)
        topic[REQUIRED if extract.is_policy else PROPOSED] = _OF_ITS_SIDE
        yield ScannedText(extract.text, topic, extract.document, extract.pages, extract.is_policy)
    for block in evidence.context:
        yield ScannedText(block.text, topic_of(block.title, _CLOSE), block.title)
    for name, value in evidence.application.model_dump(mode="json", exclude_none=True).items():
        yield ScannedText(value, topic_of(name, _OF_ITS_SIDE), "The application's details")
    yield ScannedText(evidence.positions or "", {REQUIRED: _OF_ITS_SIDE}, "The group's positions")
    titles = [each.title for each in evidence.listed_documents] + [each.title for each in evidence.context]
    titles += [extract.document for extract in evidence.extracts]
    yield ScannedText("\n\n".join(filter(None, dict.fromkeys(titles))), document="The documents' titles")
