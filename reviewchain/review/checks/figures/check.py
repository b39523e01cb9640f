"""Each figure of a review must be in the evidence, about the same thing, or follow from figures that are."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from reviewchain.review.checks.figures.claims import (
    is_asked,
    is_deadline,
    is_loose,
    is_own_count,
    passages_of,
    stated_in,
)
from reviewchain.review.checks.figures.doubts import not_found
from reviewchain.review.checks.figures.matching import Lookup, look_up, trusted_repeats
from reviewchain.review.checks.figures.mentions import Mention, ScannedText, term_for
from reviewchain.review.checks.figures.plain_sums import plain_sum
from reviewchain.review.checks.figures.rounding import states
from reviewchain.review.checks.figures.sources import Sources
from reviewchain.review.checks.figures.workings import OWN_SUM, Declared, declared_in
from reviewchain.schemas.assessment import Working
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, SourceSentence
from reviewchain.schemas.review import Review

_BESIDE_FIGURES, _BESIDE_CHARACTERS = 6, 350
# To repeat a figure of the review's own, a claim needs this likeness to it, and this share of its rival's.
_LEAST_LIKENESS, _SHARE_OF_RIVAL = 0.05, 0.3
# At this likeness the evidence plainly counts the same things.
_CONTRADICTING_LIKENESS = 0.6
_PLAIN_RIVAL = 0.9


class FigureCheck:
    """Keeps what it has looked up, for the next draft of the review."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._reader: _Reader | None = None

    def claims(self, review: Review) -> Iterator[Claim]:
        if not self._reader or self._reader.workings != review.workings:
            self._reader = _Reader(self._evidence, review.workings)
        reader = self._reader
        lookups = {where: reader.look_up(where, passage) for where, passage in passages_of(review).items()}
        return iter(_Weighing(reader.sources, reader.declared).claims(lookups))


class _Reader:
    """Looks up each text's figures in the evidence, and in the sums that the review declares."""

    def __init__(self, evidence: Evidence, workings: list[Working]) -> None:
        self.workings = [each.model_copy() for each in workings]
        self.sources = Sources(evidence)
        self.declared = declared_in(workings, self.sources)
        self._lookups: dict[object, list[Lookup]] = {}

    def look_up(self, where: str, passage: ScannedText) -> list[Lookup]:
        key = (where, passage.text, *passage.topic)
        if key not in self._lookups:
            sentences = groupby(stated_in(passage), key=lambda mention: mention.sentence)
            self._lookups[key] = [
                lookup for _, sentence in sentences for lookup in look_up(list(sentence), self.sources)
            ]
        return self._lookups[key]


class _Weighing:
    """One draft's figures taken together, since one may repeat another or be the sum of others."""

    def __init__(self, sources: Sources, declared: list[Declared]) -> None:
        self._sources = sources
        self._declared = declared
        self._borne_out: dict[Mention, SourceSentence] = {}
        self._summed: dict[str, list[Mention]] = defaultdict(list)

    def claims(self, lookups: dict[str, list[Lookup]]) -> Iterator[Claim]:
        everything = list(chain.from_iterable(lookups.values()))
        repeats = set(trusted_repeats(everything, self._sources))
        for lookup in everything:
            if lookup.same and (lookup.is_borne_out or lookup.claim in repeats):
                self._borne_out[lookup.claim] = _source(_fullest(lookup, lookup.same.source))
            elif holder := self._sources.holding_year(lookup.claim.quantity):
                self._borne_out[lookup.claim] = _source(holder)
        # Twice, since one sum may rest on another, and the summary repeats sums that are shown further on.
        for _ in range(2):
            for where, of_text in lookups.items():
                for index, lookup in enumerate(of_text):
                    if lookup.claim not in self._borne_out:
                        self._work_out(where, lookup, self._beside(of_text, index))
        for where, of_text in lookups.items():
            for lookup in of_text:
                if source := self._borne_out.get(lookup.claim):
                    yield Claim("figure", where, lookup.claim.words, source)
                elif self._needs_a_source(lookup):
                    yield self._doubted(where, lookup)

    def _beside(self, lookups: list[Lookup], index: int) -> list[Mention]:
        """The checked figures around one, the nearest first."""
        start = lookups[index].claim.quantity.start
        distances = {
            each.claim: abs(each.claim.quantity.start - start)
            for each in lookups[max(0, index - _BESIDE_FIGURES) : index + _BESIDE_FIGURES]
            if each.claim in self._borne_out
        }
        near = [each for each, distance in distances.items() if distance < _BESIDE_CHARACTERS]
        return sorted(near, key=distances.__getitem__)[:_BESIDE_FIGURES]

    def _work_out(self, where: str, lookup: Lookup, beside: list[Mention]) -> None:
        """Bears the claim out if it is a figure of the review's own."""
        claim = lookup.claim
        declared = self._declaration(where, lookup)
        summed = self._summed[term_for(claim.quantity)]
        if declared and not declared.sum:
            self._borne_out[claim] = SourceSentence("The review's own request.")
        elif is_deadline(where, claim):
            self._borne_out[claim] = SourceSentence("A time limit that the review itself suggests.")
        elif lookup.is_swapped:
            # Of a total and its part, each is the other's sum or difference.
            return
        elif _is_plainly_another(lookup, beside):
            return
        elif working := plain_sum(claim, beside):
            self._borne_out[claim] = SourceSentence(f"{claim.words} = {working}", OWN_SUM)
            summed.append(claim)
        elif earlier := next(
            (each for each in summed[:_BESIDE_FIGURES] if self._repeats(lookup, each)), None
        ):
            self._borne_out[claim] = self._borne_out[earlier]

    def _declaration(self, where: str, lookup: Lookup) -> Declared | None:
        """The ask, or else the faulty sum, that the claim repeats."""
        fitting = (
            each
            for each in self._declared
            if states(lookup.claim, each.result)
            and (each.fault if each.sum else is_asked(where, lookup.claim))
            and self._repeats(lookup, each.result)
        )
        return min(fitting, key=lambda each: bool(each.fault), default=None)

    def _repeats(self, lookup: Lookup, own: Mention) -> bool:
        """Whether the claim is about the same thing as a figure of the review's own."""
        least = 0 if lookup.claim.quantity.is_telling else _LEAST_LIKENESS
        rivalled = _SHARE_OF_RIVAL * lookup.rival.likeness if lookup.rival else 0
        return self._sources.likeness(lookup.claim, own) >= max(least, rivalled)

    def _needs_a_source(self, lookup: Lookup) -> bool:
        claim = lookup.claim
        if is_loose(claim):
            return False
        if not is_own_count(claim):
            return True
        rival = self._sources.rival(
            claim, lambda each: each.thing == claim.thing and each not in lookup.stating
        )
        return bool(rival and rival.likeness >= _CONTRADICTING_LIKENESS)

    def _doubted(self, where: str, lookup: Lookup) -> Claim:
        words = lookup.claim.words
        if (declared := self._declaration(where, lookup)) and declared.fault:
            doubt = f"“{words}” is given as the result of {declared.sum}, but that sum {declared.fault}."
            return Claim("figure", where, words, doubt=" ".join(doubt.split()))
        doubt, nearest = not_found(lookup, self._sources)
        return Claim("figure", where, words, _source(nearest) if nearest else None, doubt)


def _is_plainly_another(lookup: Lookup, beside: list[Mention]) -> bool:
    """With a rival in its very words, a figure that its neighbours add up to does so by chance."""
    rival = lookup.rival
    if not rival or rival.likeness < _PLAIN_RIVAL:
        return False
    return not any(states(each, rival.source) for each in beside)


def _fullest(lookup: Lookup, likest: Mention) -> Mention:
    """Where several sentences give a telling figure, a reader wants the one that says most of the claim."""
    if len(lookup.stating) == 1 or not lookup.claim.quantity.is_telling:
        return likest
    terms = lookup.claim.about.keys()
    equal = [each for each in lookup.stating if each.quantity.amount == likest.quantity.amount]
    return max(likest, *equal, key=lambda each: len(terms & each.about.keys()))


def _source(mention: Mention) -> SourceSentence:
    return SourceSentence(mention.excerpt(), mention.passage.document, mention.passage.pages)
