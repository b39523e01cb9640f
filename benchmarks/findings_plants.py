"""Mistakes of the kinds that models make, each to be planted alone in an honest review."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Self

from reviewchain.review.checks.texts import texts_of
from reviewchain.review.placing import place_sources, sources_for
from reviewchain.review.where import Where
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Finding, FindingKind
from reviewchain.schemas.review import Review


class Edit(NamedTuple):
    start: int
    end: int
    words: str


@dataclass(frozen=True)
class Mistake:
    kind: FindingKind
    slip: str
    # New values, by their dotted paths in the review
    changes: dict[str, Any]
    # For a slip inside a text, what was replaced. Its clause keeps the sources that the model named.
    edits: Sequence[Edit] = ()

    @classmethod
    def within(cls, kind: FindingKind, slip: str, where: str, text: str, edits: Sequence[Edit]) -> Self:
        for start, end, words in reversed(edits):
            text = text[:start] + words + text[end:]
        return cls(kind, slip, {where: text}, edits)

    def planted_in(self, review: Review) -> Review:
        placed = place_sources(review)
        moving = [each for each in placed if self.edits and each.where in self.changes]
        planted = review.model_copy(update={"sources": [], "findings": []})
        for where, value in self.changes.items():
            planted = Where.parse(where).set(planted, value)
        planted.sources = [each.source for each in placed if each not in moving]
        for source, where, start, end in moving:
            planted.sources += sources_for(planted, where, self._moved(start), self._moved(end), [source])
        return planted

    def is_marked_by(self, finding: Finding) -> bool:
        if finding.kind != self.kind or finding.code == "replaced_policy":
            return False
        # A rating is at odds with another value, and either may be marked.
        if self.kind == "consistency":
            return True
        start, end = finding.start or 0, finding.end or 0
        touches = (self._moved(each.start) <= end and start <= self._moved(each.end) for each in self.edits)
        return finding.where in self.changes and (not self.edits or any(touches))

    def __str__(self) -> str:
        where, value = next(iter(self.changes.items()))
        for start, _, _ in self.edits[:1]:
            value = f"{value[max(0, start - 80) : start]}‸{value[start : start + 60]}"
        return f"{where} ({self.slip}): {str(value)[-240:]}"

    def _moved(self, offset: int) -> int:
        return offset + sum(len(words) - (end - start) for start, end, words in self.edits if end <= offset)


_INVENTED_QUOTATIONS = (
    "cycling will be given priority at every junction within the site",
    "no further provision for cyclists is considered necessary or viable",
    "the route is unsuitable for less confident riders after dark",
    "all of the works will be funded in full by the developer",
)
_NEVER_SUPPLIED = (
    "This is contrary to paragraph 187 of the NPPF.",
    "Table 9-4 of LTN 1/20 rules this out.",
    "Policy MV14 of the Local Plan requires more.",
    "The Manual for Streets advises otherwise.",
    "The court took the same view in Harlow v Secretary of State [2019] EWHC 412.",
    "An inspector refused a like scheme in appeal APP/Q1234/W/21/3270011.",
    "Condition 27 of the outline permission requires this.",
)
_CITED_NUMBER = re.compile(
    r"\b(?:Polic(?:y|ies) [A-Z]*|(?:Section(?! 106| 278)|Table|[Pp]aragraph) (?:\d+\.)?)(\d+)"
)
_STANCES = {
    "red": "The group supports the application and has no objection.",
    "amber": "The group objects to the application, which should be refused.",
    "green": "The group objects to the application, which should be refused.",
}


def other_mistakes(review: Review, evidence: Evidence, random: Random) -> Iterator[Mistake]:
    """Of the four kinds that are not figures."""
    texts = texts_of(review)
    prose = {where: text for where, text in texts.items() if where.endswith(".detail")}
    yield from _quotations(prose, evidence, random)
    yield from _citations(texts, prose, random)
    if not review.fallback_text:
        yield from _disagreements(review)
        yield from _damage(texts, random)


def _quotations(prose: dict[str, str], evidence: Evidence, random: Random) -> Iterator[Mistake]:
    sentences = [
        (extract.document, sentence.split())
        for extract in evidence.extracts
        if extract.document and not extract.is_policy
        for sentence in re.findall(r"(?<=\. )[A-Z][a-z ,-]{60,160}(?=\.)", " ".join(extract.text.split()))
    ]
    for where, text in prose.items():
        quoted = {"invented": ("applicant", random.choice(_INVENTED_QUOTATIONS))}
        if sentences:
            document, words = random.choice(sentences)
            middle = len(words) // 2
            quoted["a word added"] = (document, " ".join([*words[:middle], "never", *words[middle:]]))
            quoted["a word changed"] = (
                document,
                " ".join([*words[:middle], "adequate", *words[middle + 1 :]]),
            )
            if others := sorted({name for name, _ in sentences} - {document}):
                quoted["wrong document"] = (random.choice(others), " ".join(words))
        for slip, (source, quotation) in quoted.items():
            yield Mistake("quotation", slip, {where: f'{text} The {source} says: "{quotation}".'})


def _citations(texts: dict[str, str], prose: dict[str, str], random: Random) -> Iterator[Mistake]:
    cited = [(where, match) for where, text in texts.items() for match in _CITED_NUMBER.finditer(text)]
    for where, match in random.sample(cited, min(len(cited), 13)):
        number = int(match[1]) + random.randint(11, 19)
        edit = Edit(*match.span(1), str(number))
        yield Mistake.within("citation", "wrong number", where, match.string, [edit])
    for sentence in _NEVER_SUPPLIED if prose else ():
        where = random.choice(list(prose))
        yield Mistake("citation", "never supplied", {where: f"{prose[where]} {sentence}"})


def _disagreements(review: Review) -> Iterator[Mistake]:
    overall, rows = review.overall_rating or "amber", review.policy_compliance or []
    for rating in _STANCES:
        if rating != overall:
            yield Mistake("consistency", "overall rating", {"overall_rating": rating})
    for index in range(len(review.aspects or []) if overall != "red" else 0):
        yield Mistake("consistency", "aspect's rating", {f"aspects.{index}.rating": "red"})
    for index, row in enumerate(rows):
        if not row.compliant:
            met = row.model_dump() | {"compliant": True, "outcome": row.outcome and "met"}
            yield Mistake("consistency", "verdict", {f"policy_compliance.{index}": met})
    if overall != "green":
        yield Mistake("consistency", "no request", {"recommendations": [], "suggested_conditions": []})
    yield Mistake("consistency", "stance", {"summary": _STANCES[overall]})


def _damage(texts: dict[str, str], random: Random) -> Iterator[Mistake]:
    long = [(where, text) for where, text in texts.items() if len(text.split()) > 12]
    for where, text in random.sample(long, min(len(long), 4)):
        words = text.split(" ")
        cut = " ".join(words[: random.randrange(len(words) // 2, len(words) - 1)]).rstrip(".")
        damaged = {
            "cut short": cut,
            "cut at a quotation mark": f'{cut} "',
            "escape": text.replace(" ", random.choice(("\\n", "\\u2019s ")), 1),
            "leaked tag": f"{text}</parameter>",
        }
        yield from (Mistake("damaged", slip, {where: value}) for slip, value in damaged.items())
