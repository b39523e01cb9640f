"""What a model says that it saw. No program can check that, so a person confirms it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import Stemmer

from reviewchain.review.checks.decisions import decisions_of
from reviewchain.review.checks.texts import Texts, sentence_of
from reviewchain.review.reading.fallback_report import Part
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source
from reviewchain.text.excerpts import NEGATION

# The kinds of source that can say what is proposed. A policy says only what is required.
_ABOUT_THE_SCHEME = ("application", "context", "notes", "details")
# "The plan shows a gate" and "A gate is shown" are one statement.
_FILLER = re.compile(r"an?|the|is|are|it|that|this|and|but|also|show(?:s|n|ing)?|plans?|drawings?")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+")


@dataclass
class _Clause:
    where: str
    start: int
    text: str
    part: Part
    sources: list[Source]
    # Those that it names, or that the sums which it names do
    pictures: list[Source] = field(default_factory=list)

    @property
    def has_other_support(self) -> bool:
        return any(each.kind in _ABOUT_THE_SCHEME for each in self.sources)

    def holds(self, claim: Claim) -> bool:
        return claim.where == self.where and self.start <= claim.start < self.start + len(self.text)


def with_pictures_checked(claims: Sequence[Claim], review: Review, texts: Texts) -> list[Claim]:
    """A statement's one finding replaces any doubts about figures and words read off its picture."""
    if not any(each.kind == "picture" for each in review.sources):
        return list(claims)
    clauses = list(_clauses(review, texts))
    seen = [each for each in clauses if each.pictures and not each.has_other_support]
    read_off = [each for each in seen if all(source.kind != "working" for source in each.sources)]
    kept = [
        claim
        for claim in claims
        if not (
            claim.doubt and claim.kind in ("figure", "quotation") and any(c.holds(claim) for c in read_off)
        )
    ]
    return [*kept, *_statements(seen), *_red_on_pictures_alone(review, clauses)]


def _clauses(review: Review, texts: Texts) -> Iterator[_Clause]:
    in_sums: dict[str | None, list[Source]] = defaultdict(list)
    for index, working in enumerate(review.workings):
        named = [each.source for each in texts.placed.get(f"workings.{index}.sum", ())]
        in_sums[working.id] = _pictures_among(named, in_sums)
    for part in texts.parts:
        where = texts.where(part)
        by_start: dict[int, list[Source]] = defaultdict(list)
        for each in texts.placed.get(where, ()):
            if part.start <= each.start < part.start + len(part.text):
                by_start[each.start].append(each.source)
        for start, sources in sorted(by_start.items()):
            yield _Clause(
                where, start, sources[0].statement, part, sources, _pictures_among(sources, in_sums)
            )


def _pictures_among(sources: list[Source], in_sums: dict[str | None, list[Source]]) -> list[Source]:
    indirect = (picture for each in sources if each.working for picture in in_sums.get(each.working, ()))
    return list({each.picture: each for each in (*sources, *indirect) if each.kind == "picture"}.values())


def _statements(seen: list[_Clause]) -> Iterator[Claim]:
    """Of a statement and its repeats, the fullest is the finding."""
    words = [_words(each) for each in seen]
    findings: list[int] = []
    for index in sorted(range(len(seen)), key=lambda index: -len(words[index])):
        if not any(_repeats(seen[index], words[index], seen[n], words[n]) for n in findings):
            findings.append(index)
    for index, clause in enumerate(seen):
        named = " and ".join(map(_name, clause.pictures))
        doubt = f"The model read this from {named}. Look at the drawing, and confirm it."
        yield Claim(
            "picture",
            clause.where,
            clause.text,
            source=sentence_of(clause.pictures[0]),
            doubt=doubt if index in findings else None,
            start=clause.start,
            basis=None if index in findings else "named",
        )


def _name(picture: Source) -> str:
    return f"“{picture.text}”" + (f" (page {picture.pages})" if picture.pages else "")


def _words(clause: _Clause) -> list[str]:
    text = clause.text.lower()
    for picture in clause.pictures:
        text = text.replace(picture.text.lower(), " ")
    words = [word for word in _WORD.findall(text) if not _FILLER.fullmatch(word)]
    return list(Stemmer.Stemmer("english", 0).stemWords(words))


def _repeats(clause: _Clause, words: list[str], fuller: _Clause, its_words: list[str]) -> bool:
    """It adds no word and no picture, keeps the order ("A north of B"), and drops no "not"."""
    remaining = iter(its_words)
    return (
        {each.picture for each in clause.pictures} <= {each.picture for each in fuller.pictures}
        and len(NEGATION.findall(clause.text)) == len(NEGATION.findall(fuller.text))
        and all(word in remaining for word in words)
    )


def _red_on_pictures_alone(review: Review, clauses: list[_Clause]) -> Iterator[Claim]:
    """The key issue is the deciding finding. Where it names no source, the rest of the aspect's text does."""
    for name, rated in decisions_of(review).aspects.items():
        if rated.rating != "red":
            continue
        own = [each for each in clauses if _is_of(each, name, rated.words.where)]
        about_the_scheme = [each for each in own if each.pictures or each.has_other_support]
        deciding = [each for each in about_the_scheme if each.part.path.endswith(".key_issue")]
        grounds = deciding or about_the_scheme
        if grounds and not any(each.has_other_support for each in grounds):
            yield rated.words.doubted(
                f"{name} is RED on a picture alone. Rate it AMBER, unless you see the harm yourself."
            )


def _is_of(clause: _Clause, aspect: str, rating_path: str) -> bool:
    if clause.where == "fallback_text":
        return clause.part.path.startswith("aspects.") and aspect.lower() in clause.part.subject.lower()
    return clause.where.startswith(rating_path.removesuffix("rating"))
