"""Whether a figure that the evidence holds is about the same thing as the review's.

A number that is somewhere in the evidence proves little: most small numbers are. So the words around the
review's figure are compared with those around the evidence's figure of that value, and with those around
its best rival, a figure of the same kind with another value.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from reviewchain.review.checks.figures.mentions import Mention, term_for
from reviewchain.review.checks.figures.quantities import COUNT
from reviewchain.review.checks.figures.rounding import is_fair
from reviewchain.review.checks.figures.sources import Match, Sources
from reviewchain.review.checks.figures.words import REQUIRED

# Chosen with benchmarks/findings.py. Likeness is about 0.5 for one rare word that stands beside both figures.
# Suspicion is the root of the rival's likeness less that of the source's, with the allowances below.
_DOUBTED_ABOVE = 0.15
_OWN_SOURCE, _REPEATED, _ONLY_IN_POLICY = 0.9, 0.3, 0.5
# A round number needs some words in common with its source even when it has no rival.
_LEAST_RIVAL = 0.15
_COMMON_KINDS = (COUNT, "length", "percent", "GBP")
_RIVAL_TO_A_STANDARD = 0.6
# So like its source that no rival is sought, which saves the longest step for most figures
_BEYOND_DOUBT = 1.0
_RIVALLED_BY_AN_INPUT, _RIVALLED_BY_ITS_SUM = 0.2, 0.2
_SWAP_GAIN = 0.2
_SPEAKS_OF_A_RULE = 0.3
# A path's width is not mistaken for its length.
_RIVAL_WITHIN_TIMES = 5
_MOST_COMPARED = 6
_PART_OF = re.compile(r" (?:out )?of (?:the |those |these |its )?")
# As in "12 of the 3 bed houses"
_OF_A_SIZE = re.compile(r"-| (?:bed|storey|person)")


@dataclass(slots=True)
class Lookup:
    claim: Mention
    # The evidence's figures of the claim's value; the likest of them; and the likest of another value
    stating: list[Mention]
    same: Match | None
    rival: Match | None = None
    suspicion: float = math.inf
    is_swapped: bool = False

    @property
    def is_borne_out(self) -> bool:
        return self.suspicion <= _DOUBTED_ABOVE and not self.is_swapped


def look_up(sentence: list[Mention], sources: Sources) -> list[Lookup]:
    """The figures of one sentence."""
    lookups = []
    for index, claim in enumerate(sentence):
        stating = sources.stating(claim)
        lookup = Lookup(claim, stating, sources.best(claim, stating))
        if lookup.same:
            _weigh(
                lookup,
                lookup.same,
                sentence[max(0, index - _MOST_COMPARED) : index + _MOST_COMPARED],
                sources,
            )
        lookups.append(lookup)
    for index, first in enumerate(lookups):
        for second in lookups[index + 1 : index + _MOST_COMPARED]:
            _doubt_if_swapped(first, second, sources)
    return lookups


def _weigh(lookup: Lookup, same: Match, compared: list[Mention], sources: Sources) -> None:
    claim, quantity = lookup.claim, lookup.claim.quantity
    of_a_rule = claim.about.get(REQUIRED, 0) >= _SPEAKS_OF_A_RULE
    if same.likeness >= _BEYOND_DOUBT and (of_a_rule or not same.source.passage.is_policy):
        lookup.suspicion = 0
        return
    # A sound sum has few words of its own, and few figures share three digits with one by chance.
    if quantity.is_telling and same.source.inputs and same.source.quantity.amount == quantity.amount:
        lookup.suspicion = 0
        return
    may_be_policy = of_a_rule or same.source.passage.is_policy
    alike = [each for each in compared if each.quantity.kind == quantity.kind]

    def is_compared(amount: float) -> bool:
        return amount == quantity.amount or any(is_fair(each, amount) for each in alike)

    def is_rival(source: Mention) -> bool:
        return (
            1 / _RIVAL_WITHIN_TIMES <= source.quantity.amount / (quantity.amount or 1) <= _RIVAL_WITHIN_TIMES
            and (may_be_policy or not source.passage.is_policy)
            # In "10 m against a maximum of 6 m", each figure has the other's words, and is no rival to it.
            and not is_compared(source.quantity.amount)
            and not _share_a_row(source, same.source)
            and (source.quantity.amount != 1 or quantity.kind != COUNT or claim.is_rate)
        )

    rival = lookup.rival = sources.rival(claim, is_rival)
    is_common = quantity.kind in _COMMON_KINDS and not quantity.is_telling
    rival_likeness = max(rival.likeness if rival else 0, _LEAST_RIVAL if is_common else 0)
    by_the_applicant = rival and not rival.source.passage.is_policy
    # A standard is restated in the words of the thing that fails it: "the radii should be 6 m".
    if by_the_applicant and of_a_rule and same.source.passage.is_policy:
        rival_likeness *= _RIVAL_TO_A_STANDARD
    lookup.suspicion = math.sqrt(rival_likeness) - _OWN_SOURCE * math.sqrt(same.likeness)
    # A sum stands in the words of its own inputs, and few words of its own describe it.
    if rival and term_for(rival.source.quantity) in same.source.inputs:
        lookup.suspicion -= _RIVALLED_BY_AN_INPUT
    elif rival and term_for(quantity) in rival.source.inputs:
        lookup.suspicion -= _RIVALLED_BY_ITS_SUM
    # A standard's figure, given as the scheme's own
    if by_the_applicant and not of_a_rule and all(each.passage.is_policy for each in lookup.stating):
        lookup.suspicion += _ONLY_IN_POLICY


def _share_a_row(one: Mention, other: Mention) -> bool:
    """Of a PDF's table, whose cells have the same words, as nothing shows their columns."""
    return "\n" in one.heading and one.heading == other.heading


def _doubt_if_swapped(first: Lookup, second: Lookup, sources: Sources) -> None:
    """Two figures that fit the evidence better in each other's place."""
    ours, theirs = first.claim.quantity, second.claim.quantity
    if not (first.same and second.same) or ours.kind != theirs.kind or ours.amount == theirs.amount:
        return
    # One sum has the words of another that it rests on.
    if first.same.source.inputs and second.same.source.inputs and ours.is_telling:
        return
    # In "64 of the 158", the part cannot have changed places with the whole.
    text = first.claim.passage.text
    is_part = _PART_OF.fullmatch(text, first.claim.end, theirs.start)
    if is_part and ours.amount < theirs.amount:
        return
    crossed = sources.best(first.claim, second.stating), sources.best(second.claim, first.stating)
    as_written = math.sqrt(first.same.likeness) + math.sqrt(second.same.likeness)
    # A writer seldom swaps a width of 4 m with a length of 260 m.
    is_likely = max(ours.amount, theirs.amount) <= _RIVAL_WITHIN_TIMES * min(ours.amount, theirs.amount)
    gain = sum(math.sqrt(match.likeness) for match in crossed if match) - as_written
    is_above_its_whole = is_part and ours.kind == COUNT and not _OF_A_SIZE.match(text, theirs.end)
    if is_above_its_whole or gain > (_SWAP_GAIN if is_likely else 2 * _SWAP_GAIN):
        for lookup, match in zip((first, second), crossed, strict=True):
            lookup.rival, lookup.is_swapped = match, True


def trusted_repeats(lookups: list[Lookup], sources: Sources) -> Iterator[Mention]:
    """A review that has said "the 420 m track" in the evidence's words may later say it in its own."""
    sound: dict[tuple[str, float], list[Lookup]] = {}
    for lookup in lookups:
        if lookup.is_borne_out:
            sound.setdefault((lookup.claim.quantity.kind, lookup.claim.quantity.amount), []).append(lookup)
    for lookup in lookups:
        quantity = lookup.claim.quantity
        if lookup.same and not (lookup.is_borne_out or lookup.is_swapped):
            twins = sound.get((quantity.kind, quantity.amount), [])[: 2 * _MOST_COMPARED]
            others = [twin.claim for twin in twins if twin.claim.passage is not lookup.claim.passage]
            twin = sources.best(lookup.claim, others)
            if twin and lookup.suspicion - _REPEATED * math.sqrt(twin.likeness) <= _DOUBTED_ABOVE:
                yield lookup.claim
