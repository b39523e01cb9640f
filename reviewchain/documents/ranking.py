"""How well each passage answers each topic, by SQLite's full-text search."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from reviewchain.documents.passages import Passage
from reviewchain.documents.shelf import ShelvedFile
from reviewchain.documents.vocabulary import (
    COMMITMENTS,
    CYCLING,
    FALSE_FRIENDS,
    MODELLING,
    RECITAL,
    STAGES,
    TITLES,
    TRANSPORT,
    Phrases,
    Topic,
)

# A match earns this besides its BM25 score, which is nil for a word that most passages have.
_NAME_POINTS = 4.0
_DETAIL_POINTS = 1.0
_COUNCIL_POINTS = 100.0
_DETAIL_WEIGHT = 0.5
_WITHOUT_NAME = 0.7
_HEADING_WEIGHT = 0.5
# "It is accepted that this is below the standard" matters because of the passage before it.
_NEIGHBOUR_SHARE = 0.3
_SHORTEST_NEIGHBOUR = 50

# These multiply a passage's scores.
_WITH_FIGURE = 1.5
_TABLE = 1.25
_SAME_SECTION = 0.75
_WITH_COMMITMENT = 1.25
_RECITAL = 0.45
_NOT_TRANSPORT = 0.15
_RAW_DATA = 0.3
_LABELS = 0.6
_MODELLING = 0.6
_OWN_USE = 1.3
# A policy carries more weight in a decision than its supporting text or a design guide.
_NUMBERED_POLICY = 1.7

_FIGURE = re.compile(
    r"\d ?(?:[mck]?m\b|m[2²]|sq|mph|%|no\b|metres|per\b)|£\d|\| ?\d"
    r"|\b(?:\d+|two|three|four|five|six|eight|ten|twelve) (?:[a-z-]+ ){0,3}?"
    r"(?:spaces|stands|racks|dwellings|homes|flats|units|pupils|staff|vehicles|trips|movements|collisions|accidents|showers)",
)
_ROW_WITH_FIGURE = re.compile(r" \d+$", re.MULTILINE)
# Print-outs of traffic models and counts, of which an appendix may have hundreds of pages
_DECIMAL_OR_TIME = re.compile(r"\d[.:]\d\d")
_RAW_DATA_FIGURES = 12


@dataclass(frozen=True, eq=False)
class Candidate:
    document: ShelvedFile
    passage: Passage
    # Its place among all the passages, in reading order
    position: int


Ranking = list[tuple[float, Candidate]]


def candidates_of(documents: Sequence[ShelvedFile]) -> list[Candidate]:
    pairs = ((document, passage) for document in documents for passage in document.passages)
    return [Candidate(document, passage, position) for position, (document, passage) in enumerate(pairs)]


def rank(
    index: "Index", topics: Sequence[Topic], *, is_policy: bool, uses: Sequence[Phrases] = ()
) -> dict[Topic, Ranking]:
    """For each topic, the passages that bear on it, best first. `uses` are those of the proposal."""
    candidates = index.candidates
    scores = {topic: _with_neighbours(index.scores(topic), candidates) for topic in topics}
    marks = _Marks(*map(index.matches, (CYCLING, TRANSPORT, COMMITMENTS, RECITAL, MODELLING)))
    worth = {
        position: _worth(candidates[position], marks, is_policy, uses)
        for position in set().union(*scores.values())
    }
    rankings = {
        topic: _best_first(
            (score * worth[position], candidates[position]) for position, score in each.items()
        )
        for topic, each in scores.items()
    }
    return {topic: _spread(each) for topic, each in rankings.items()} if is_policy else rankings


def rank_stages(index: "Index") -> list[list[Candidate]]:
    """For each stage that an application can be at, the passages that may state it, best first.

    The council's own papers lead, since an applicant's history of the site speaks of other applications.
    """
    candidates = index.candidates
    found = [index.search(query) for query in STAGES]
    official = {each.document for each in candidates}
    official = {document for document in official if TITLES["council_papers"].count_in(document.title)}
    rankings = (
        _best_first(
            (score + _COUNCIL_POINTS * (candidates[at].document in official), candidates[at])
            for at, score in each
        )
        for each in found
    )
    return [[candidate for _, candidate in ranking] for ranking in rankings]


class _Marks(NamedTuple):
    """The positions of the passages that have each kind of word."""

    cycling: set[int]
    transport: set[int]
    commitment: set[int]
    recital: set[int]
    modelling: set[int]


def _worth(candidate: Candidate, marks: _Marks, is_policy: bool, uses: Sequence[Phrases]) -> float:
    document, passage, position = candidate.document, candidate.passage, candidate.position
    has_figure = bool(
        _FIGURE.search(passage.text.lower()) or (passage.has_rows and _ROW_WITH_FIGURE.search(passage.text))
    )
    factors = [
        (_LABELS, passage.is_labels),
        (_WITH_FIGURE, has_figure),
        (_TABLE, has_figure and passage.has_rows),
        (_RAW_DATA, len(_DECIMAL_OR_TIME.findall(passage.text)) >= _RAW_DATA_FIGURES),
    ]
    if is_policy:
        factors += [
            (_NOT_TRANSPORT, position not in marks.transport),
            (_NUMBERED_POLICY, passage.in_policy),
            (_OWN_USE, any(use.count_in(passage.text) for use in uses)),
        ]
    else:
        factors += [
            (_WITH_COMMITMENT, position in marks.commitment),
            (_MODELLING, position in marks.modelling and position not in marks.cycling),
            # A paragraph that sets the standard beside what is proposed is no mere recital.
            (_RECITAL, position in marks.recital and not (has_figure and position in marks.commitment)),
        ]
    # A tree survey that narrows the cycle track is, in that passage, a transport document.
    weight = 1 if has_figure and position in marks.cycling else document.kind.weight
    return weight * prod(factor for factor, applies in factors if applies)


def _best_first(scored: Iterable[tuple[float, Candidate]]) -> Ranking:
    # Rounded, so that the last bits of a sum cannot reorder the request on another machine
    return sorted(scored, key=lambda each: (-round(each[0], 6), each[1].position))


def _spread(ranking: Ranking) -> Ranking:
    """Favours passages of other policies over further passages of one that is already in the list."""
    earlier = set()
    spread = []
    for score, candidate in ranking:
        section = (candidate.document, candidate.passage.section or candidate.position)
        spread.append((score * (_SAME_SECTION if section in earlier else 1), candidate))
        earlier.add(section)
    return _best_first(spread)


def _with_neighbours(scores: dict[int, float], candidates: Sequence[Candidate]) -> dict[int, float]:
    lent: dict[int, float] = defaultdict(float)
    for position, score in scores.items():
        own = candidates[position]
        for other in candidates[max(position - 1, 0) : position + 2]:
            is_alike = other.document is own.document and other.passage.heading == own.passage.heading
            if is_alike and other is not own and len(other.passage.text) >= _SHORTEST_NEIGHBOUR:
                lent[other.position] = max(lent[other.position], score * _NEIGHBOUR_SHARE)
    return {position: scores.get(position, 0) + lent[position] for position in scores.keys() | lent.keys()}


class Index:
    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = candidates
        self._database = sqlite3.connect(":memory:")
        self._database.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(text, heading, content='', tokenize='porter unicode61')"
        )
        self._database.executemany(
            "INSERT INTO passages (rowid, text, heading) VALUES (?, ?, ?)",
            (
                (each.position, _indexed(each.passage.text), f"{each.passage.heading} {each.passage.lead}")
                for each in candidates
            ),
        )

    def scores(self, topic: Topic) -> dict[int, float]:
        scores = {position: _NAME_POINTS + score for position, score in self.search(topic.names)}
        in_company = self.matches(topic.company)
        for position, score in self.search(topic.details):
            if position in scores:
                scores[position] += _DETAIL_POINTS + _DETAIL_WEIGHT * score
            elif position in in_company:
                scores[position] = (_DETAIL_POINTS + _DETAIL_WEIGHT * score) * _WITHOUT_NAME
        return scores

    def matches(self, query: str) -> set[int]:
        return {row for (row,) in self._database.execute("SELECT rowid FROM passages(?)", (query,))}

    def search(self, query: str) -> list[tuple[int, float]]:
        search = "SELECT rowid, -bm25(passages, 1, ?) FROM passages(?)"
        return self._database.execute(search, (_HEADING_WEIGHT, query)).fetchall()

    def close(self) -> None:
        self._database.close()


def _indexed(text: str) -> str:
    text = text.lower()
    for word, phrases in FALSE_FRIENDS.items():
        if word in text:
            for phrase in phrases:
                text = text.replace(phrase, "")
    return text
