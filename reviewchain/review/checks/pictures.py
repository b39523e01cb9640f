"""What a model says that it saw. No program can check that, so a person confirms it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import Stemmer

from reviewchain.review.checks.decisions import decisions_of
from reviewchain.review.checks.texts import Texts, sentence_of
from reviewchain.review.reading.fallback_report import Part
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source
from reviewchain.text.excerpts import NEGATION

# The kinds of source that can say what is proposed. A policy says only what is required.
_ABOUT_THE_SCHEME = {"application", "context", "notes", "details"}
# "The plan shows a gate" and "A gate is shown" are one statement.
_FILLER = re.compile(r"an?|the|is|are|it|that|this|and|but|also|show(?:s|n|ing)?|plans?|drawings?")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+")


class _Clause(NamedTuple):
    where: str
    start: int
    text: str
    part: Part
    kinds: set[str]
    # Those that it names, or that the sums which it names do, by their numbers
    pictures: dict[int | None, Source]

    @property
    def is_only_seen(self) -> bool:
        return bool(self.pictures) and not self.kinds & _ABOUT_THE_SCHEME

    def holds(self, claim: Claim) -> bool:
        return claim.where == self.where and self.start <= claim.start < self.start + len(self.text)


def with_pictures_checked(claims: list[Claim], review: Review, texts: Texts) -> list[Claim]:
    """A statement's one finding replaces any doubts about figures and words read off its picture."""
    if not any(each.kind == "picture" for each in review.sources):
        return claims
    clauses = list(_clauses(review, texts))
    seen = [each for each in clauses if each.is_only_seen]
    read_off = [each for each in seen if "working" not in each.kinds]
    doubts = [claim for claim in claims if claim.doubt and claim.kind in ("figure", "quotation")]
    kept = [claim for claim in claims if not (claim in doubts and any(c.holds(claim) for c in read_off))]
    return [*kept, *_statements(seen), *_red_on_pictures_alone(review, clauses)]


def repeats_in(review: Review) -> Iterator[tuple[tuple[str, int], str, str]]:
    """For each repeat of a picture's statement: its finding's place, and its own field and words."""
    seen = [each for each in _clauses(review, Texts(review)) if each.is_only_seen]
    for clause, fullest in zip(seen, _fullest_of_each(seen), strict=True):
        if clause is not fullest:
            yield (fullest.where, fullest.start), clause.where, clause.text


def _clauses(review: Review, texts: Texts) -> Iterator[_Clause]:
    in_sums: dict[str | None, list[Source]] = {}

    def pictures(sources: list[Source]) -> list[Source]:
        indirect = (picture for each in sources if each.working for picture in in_sums.get(each.working, ()))
        return [each for each in (*sources, *indirect) if each.kind == "picture"]

    for index, working in enumerate(review.workings):
        in_sums[working.id] = pictures([each.source for each in texts.placed[f"workings.{index}.sum"]])
    for part in texts.parts:
        where = texts.where(part)
        placed = [each for each in texts.placed[where] if 0 <= each.start - part.start < len(part.text)]
        for start in sorted({each.start for each in placed}):
            sources = [each.source for each in placed if each.start == start]
            seen = {each.picture: each for each in pictures(sources)}
            yield _Clause(where, start, sources[0].statement, part, {each.kind for each in sources}, seen)


def _fullest_of_each(seen: list[_Clause]) -> list[_Clause]:
    """Of a statement and its repeats, the fullest is the finding."""
    findings: list[_Clause] = []
    for clause in sorted(seen, key=lambda each: -len(_words(each))):
        findings += [] if any(_repeats(clause, each) for each in findings) else [clause]
    return [next(each for each in findings if _repeats(clause, each)) for clause in seen]


def _statements(seen: list[_Clause]) -> Iterator[Claim]:
    for clause, fullest in zip(seen, _fullest_of_each(seen), strict=True):
        pictures = list(clause.pictures.values())
        claim = Claim("picture", clause.where, clause.text, sentence_of(pictures[0]), start=clause.start)
        named = " and ".join(f"“{it.text}”" + (f" (page {it.pages})" if it.pages else "") for it in pictures)
        doubt = f"The model read this from {named}. Look at the drawing, and confirm it."
        yield replace(claim, doubt=doubt) if clause is fullest else replace(claim, basis="named")


def _words(clause: _Clause) -> list[str]:
    text = clause.text.lower()
    for picture in clause.pictures.values():
        text = text.replace(picture.text.lower(), " ")
    words = [word for word in _WORD.findall(text) if not _FILLER.fullmatch(word)]
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


def _repeats(clause: _Clause, fuller: _Clause) -> bool:
    """It adds no word and no picture, keeps the order ("A north of B"), and drops no "not"."""
    remaining = iter(_words(fuller))
    return (
        clause.pictures.keys() <= fuller.pictures.keys()
        and len(NEGATION.findall(clause.text)) == len(NEGATION.findall(fuller.text))
        and all(word in remaining for word in _words(clause))
    )


def _red_on_pictures_alone(review: Review, clauses: list[_Clause]) -> Iterator[Claim]:
    """The key issue is the deciding finding. Where it names no source, the rest of the aspect's text does."""
    clauses = [each for each in clauses if each.pictures or each.kinds & _ABOUT_THE_SCHEME]
    for name, rated in decisions_of(review).ratings.items():
        own = [each for each in clauses if rated.value == "red" and name.lower() in each.part.subject.lower()]
        own = [each for each in own if each.part.path.startswith("aspects.")]
        grounds = [each for each in own if each.part.path.endswith(".key_issue")] or own
        if grounds and not any(each.kinds & _ABOUT_THE_SCHEME for each in grounds):
            doubt = f"{name} is RED on a picture alone. Rate it AMBER, unless you see the harm yourself."
            yield rated.doubted(doubt)
