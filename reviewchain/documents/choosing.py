"""Filling the request: topics take turns, so that traffic cannot crowd out cycle parking."""

import heapq
import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from reviewchain.documents.masking import masked
from reviewchain.documents.passages import Passage
from reviewchain.documents.ranking import Candidate, Index, Ranking, candidates_of, rank, rank_stages
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.vocabulary import TOPICS, USES, Phrases, Topic, words_of
from reviewchain.schemas.request_limits import MAX_CHUNKS

PROPOSAL = "Proposal"

# A page that goes as a picture: its file, its number, and whether it is a whole drawing
Pictured = tuple[ShelvedFile, int | None, bool]

# Of the characters: what policy has when the application could fill them all, and the most that it has.
_POLICY_SHARE = 0.33
_MOST_POLICY = 0.5
_MOST_POLICY_PASSAGES = MAX_CHUNKS // 3
# Of the application's characters, at most: for its stage and its addenda, and for the labels of drawings
_ESSENTIAL_SHARE = 0.5
_LABELS_SHARE = 0.1
# For the words on the drawings that go as pictures, whose small lettering the model cannot read
_PICTURED_SHARE = 0.2
_PASSAGES_A_STAGE = 2
# The higher, the more closely the topics keep to their shares
_DISCOUNT = 2
# A passage that scores less is not worth its tokens, even if there is room.
_LEAST_SCORE = 1.5
_LEAST_POLICY_SCORE = 4.0
# Times the score of a passage whose document is new or changed
_CHANGED = 3
# A travel plan repeats the transport assessment. This much of a passage, in runs of three words, is a repeat.
_REPEAT = 0.75
_PARAGRAPH_NUMBER = re.compile(r"^\d+(?:\.\d+)+\.? (?=[A-Z])", re.MULTILINE)
# Without any match, the opening passages at least say what is proposed.
_OPENING_PASSAGES = 3
_LONGEST_JOINED = 1_500
# A shorter passage, such as "No objection.", means something else under each heading.
_SHORTEST_REPEAT = 80


@dataclass(frozen=True)
class Choice:
    document: ShelvedFile
    text: str
    pages: list[int]
    section: str | None
    aspect: str | None
    recognised: bool


def choose(
    application: Sequence[ShelvedFile],
    policies: Sequence[ShelvedFile],
    characters: int,
    proposal: str | None,
    always: Collection[ShelvedFile] = (),
    pictured: Sequence[Pictured] = (),
) -> list[Choice]:
    """The application's passages and then the policies', each in reading order, within `characters` in all.

    Each document in `always` gives at least one passage, and each page in `pictured` gives its labels.
    """
    candidates, policy_candidates = candidates_of(application), candidates_of(policies)
    with closing(Index(candidates)) as index:
        rankings = rank(index, [topic for topic in TOPICS if topic.for_application], is_policy=False)
        stages = rank_stages(index)
    rankings = {topic: _changed_first(ranking) for topic, ranking in rankings.items()}
    uses = _uses_in(proposal or "") or _uses_in(_best_descriptions(rankings))
    topics = [topic for topic in TOPICS if topic.for_policy]
    with closing(Index(policy_candidates)) as index:
        policy_rankings = rank(index, topics, is_policy=True, uses=uses)

    def policy_within(room: float) -> list[Choice]:
        return _Basket(room, _MOST_POLICY_PASSAGES).filled(policy_rankings, _LEAST_POLICY_SCORE).choices()

    room = characters - _size_of(policy_within(characters * _POLICY_SHARE))
    own = _whole(candidates, rankings, room, MAX_CHUNKS - _MOST_POLICY_PASSAGES)
    if not own:
        basket = _Basket(room, MAX_CHUNKS - _MOST_POLICY_PASSAGES)
        for candidate in _essential(candidates, rankings, stages, always):
            if not basket.size or basket.size + _size(candidate) <= room * _ESSENTIAL_SHARE:
                basket.add(candidate, PROPOSAL)
        limit = basket.size + room * _PICTURED_SHARE
        for candidate in _words_on(pictured, candidates, rankings):
            if basket.size + _size(candidate) <= limit:
                basket.add(candidate, None, is_pictured=True)
        basket.filled(rankings, _LEAST_SCORE)
        # The vocabulary cannot know every word, so spare room goes to the rest of the transport documents.
        for candidate in sorted(candidates, key=lambda each: each.passage.is_labels):
            if candidate.document.kind.is_transport or candidate.position < _OPENING_PASSAGES:
                basket.add(candidate, None)
        own = basket.choices()
    room = characters - _size_of(own)
    policy = _whole(policy_candidates, policy_rankings, room, _MOST_POLICY_PASSAGES)
    return own + (policy or policy_within(min(room, characters * _MOST_POLICY)))


def _changed_first(ranking: Ranking) -> Ranking:
    """In a second round. A passage that was not worth sending does not become so."""
    scored = (
        (score * _CHANGED if each.document.is_changed and score >= _LEAST_SCORE else score, each)
        for score, each in ranking
    )
    return sorted(scored, key=lambda each: -round(each[0], 6))


def _whole(
    candidates: Sequence[Candidate], rankings: dict[Topic, Ranking], room: int, most: int
) -> list[Choice]:
    """Every passage, each under the aspect that it bears on most; or none, if they do not all fit."""
    # Repeats are sent once, so somewhat more than the room may yet fit.
    if sum(len(each.passage.text) for each in candidates) > room * 2:
        return []
    scored = [(score, topic.aspect, each) for topic, ranking in rankings.items() for score, each in ranking]
    aspects = {each: aspect for _, aspect, each in sorted(scored, key=lambda each: round(each[0], 6))}
    basket = _Basket(math.inf, len(candidates))
    for candidate in candidates:
        basket.add(candidate, aspects.get(candidate))
    choices = basket.choices()
    return choices if _size_of(choices) <= room and len(choices) <= most else []


def _essential(
    candidates: Sequence[Candidate],
    rankings: dict[Topic, Ranking],
    stages: list[list[Candidate]],
    always: Collection[ShelvedFile],
) -> Iterator[Candidate]:
    """The application's stage, and the best passage of each of these documents, the most needed first."""
    yield from (stage[0] for stage in stages if stage)
    best = {each.document: (0.0, each) for each in reversed(candidates) if each.document in always}
    for score, each in chain(*rankings.values()):
        if each.document in best and score > best[each.document][0]:
            best[each.document] = score, each
    yield from (each for _, each in sorted(best.values(), key=lambda each: each[1].position))
    yield from (stage[turn] for turn in range(1, _PASSAGES_A_STAGE) for stage in stages if turn < len(stage))


def _words_on(
    pictured: Sequence[Pictured], candidates: Sequence[Candidate], rankings: dict[Topic, Ranking]
) -> Iterator[Candidate]:
    """The pages take turns, each with its best passage first."""
    scores = {each: score for score, each in sorted(chain(*rankings.values()), key=lambda pair: pair[0])}
    pages = [
        [
            each
            for each in candidates
            if each.document is file and page in each.passage.pages and (is_sheet or each.passage.is_labels)
        ]
        for file, page, is_sheet in pictured
    ]
    turns = zip_longest(*(sorted(page, key=lambda each: -round(scores.get(each, 0), 6)) for page in pages))
    return filter(None, chain(*turns))


def _size_of(choices: Sequence[Choice]) -> int:
    return sum(len(choice.text) for choice in choices)


def _best_descriptions(rankings: dict[Topic, Ranking]) -> str:
    ranking = next(ranking for topic, ranking in rankings.items() if topic.aspect == PROPOSAL)
    return " ".join(candidate.passage.text for _, candidate in ranking[:5])


def _uses_in(description: str) -> list[Phrases]:
    counts = [use.count_in(description) for use in USES]
    return [use for use, count in zip(USES, counts, strict=True) if count and count * 2 >= max(counts)]


class _Basket:
    def __init__(self, room: float, most_passages: int) -> None:
        self.size = 0
        self._room = room
        self._room_for_labels = room * _LABELS_SHARE
        self._most_passages = most_passages
        self._chosen: dict[Candidate, str | None] = {}
        self._texts: set[str] = set()
        self._runs: set[tuple[str, ...]] = set()

    def filled(self, rankings: dict[Topic, Ranking], least_score: float) -> "_Basket":
        """The next passage is the best, once each topic's scores are discounted for what it has had."""
        topics = list(rankings)
        queues = [iter(rankings[topic]) for topic in topics]
        spent = [0] * len(topics)
        turns: list[tuple[float, int, Candidate]] = []
        repeats: dict[Candidate, str] = {}

        def queue_next(number: int) -> None:
            score, candidate = next(queues[number], (0, None))
            if candidate and score >= least_score:
                had = spent[number] / (self._room * topics[number].share)
                heapq.heappush(turns, (-score / (1 + had) ** _DISCOUNT, number, candidate))

        for number in range(len(topics) if self._room > 0 else 0):
            queue_next(number)
        while turns:
            _, number, candidate = heapq.heappop(turns)
            if self._fits(candidate) and self._is_repeat(candidate):
                repeats.setdefault(candidate, topics[number].aspect)
            elif self.add(candidate, topics[number].aspect):
                spent[number] += len(candidate.passage.text)
            queue_next(number)
        # A near repeat may differ by one "not", so it is sent if there is room.
        for candidate, aspect in repeats.items():
            self.add(candidate, aspect)
        return self

    def add(self, candidate: Candidate, aspect: str | None, *, is_pictured: bool = False) -> bool:
        if is_pictured and candidate.passage.is_labels:
            self._room_for_labels += _size(candidate)
        if not self._fits(candidate) or (text := _identity(candidate)) in self._texts:
            return False
        self._chosen[candidate] = aspect
        self._texts.add(text)
        self._runs.update(_runs_of(candidate))
        self.size += _size(candidate)
        self._room_for_labels -= _size(candidate) * candidate.passage.is_labels
        return True

    def choices(self) -> list[Choice]:
        """Neighbours on a page are joined again, so that a quote or a figure's subject can span them."""
        choices: list[Choice] = []
        last = None
        for candidate in sorted(self._chosen, key=lambda each: each.position):
            document, passage = candidate.document, candidate.passage
            follows = last and last.document is document and last.position + 1 == candidate.position
            if last and follows and _can_join(choices[-1], last.passage, passage):
                choices[-1] = replace(choices[-1], text=f"{choices[-1].text}\n{passage.text}")
            else:
                aspect = self._chosen[candidate]
                choices.append(
                    Choice(
                        document,
                        passage.with_lead,
                        passage.pages,
                        passage.section,
                        aspect,
                        passage.recognised,
                    )
                )
            last = candidate
        return [replace(choice, text=masked(choice.text)) for choice in choices]

    def _fits(self, candidate: Candidate) -> bool:
        has_room = self.size + _size(candidate) <= self._room
        if candidate.passage.is_labels and _size(candidate) > self._room_for_labels:
            return False
        return has_room and candidate not in self._chosen and len(self._chosen) < self._most_passages

    def _is_repeat(self, candidate: Candidate) -> bool:
        """A passage with a figure of its own is never a repeat: documents that disagree must both be seen."""
        runs = set(_runs_of(candidate))
        new = runs - self._runs
        has_new_figure = any(run[1][0].isdigit() for run in new)
        return len(new) <= len(runs) * (1 - _REPEAT) and bool(runs) and not has_new_figure


def _can_join(choice: Choice, last: Passage, passage: Passage) -> bool:
    same_place = (last.heading, last.section) == (passage.heading, passage.section)
    same_place &= last.recognised == passage.recognised
    on_its_pages = set(passage.pages) <= set(choice.pages)
    return same_place and on_its_pages and len(choice.text) + len(passage.text) < _LONGEST_JOINED


def _size(candidate: Candidate) -> int:
    """The most that it can add: with its lead, and the line break that may join it to the one before."""
    return len(candidate.passage.with_lead) + 1


def _words(candidate: Candidate) -> list[str]:
    return words_of(_PARAGRAPH_NUMBER.sub("", candidate.passage.text))


def _identity(candidate: Candidate) -> str:
    passage = candidate.passage
    needs_lead = passage.has_rows or len(passage.text) < _SHORTEST_REPEAT
    return " ".join([*words_of(passage.lead if needs_lead else ""), *_words(candidate)])


def _runs_of(candidate: Candidate) -> Iterator[tuple[str, ...]]:
    words = ["^", *_words(candidate), "$"]
    return zip(words, words[1:], words[2:], strict=False)
