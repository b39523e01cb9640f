"""The texts that the checks read: a review's printed words, the sources that they name, and the evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.evidence.numbering import DETAILS, POSITIONS
from reviewchain.review.placing import Placed, place_sources
from reviewchain.review.reading.fallback_report import Part, parse_report
from reviewchain.review.reading.stated_ratings import contradictions, ratings_of
from reviewchain.schemas.evidence import Evidence, Extract, kind_of_block
from reviewchain.schemas.finding import Claim, SourceSentence
from reviewchain.schemas.review import Aspect, Review
from reviewchain.schemas.source import Origin, Source
from reviewchain.text.sentences import shorten

REQUESTS = ("recommendations.", "suggested_conditions.")
_LONGEST_QUOTED = 300
_REST_OF_A_PHRASE = re.compile(r"(?: [a-z]+){1,3} ")


class Texts:
    """A review's printed texts, and the sources that each of their clauses names."""

    def __init__(self, review: Review) -> None:
        self.parts = [part for part in _fields(review) if part.text.strip()]
        # By the path that a finding names
        self.stored = {part.path: part.text for part in self.parts}
        if review.fallback_text:
            # It is cut into the same parts as a structured review has.
            self.parts[:1] = parse_report(review.fallback_text).parts
        self.placed: dict[str, list[Placed]] = defaultdict(list)
        for placed in place_sources(review):
            self.placed[placed.where].append(placed)

    def where(self, part: Part) -> str:
        return part.path if part.path in self.stored else "fallback_text"

    def named(self, where: str, start: int, end: int) -> list[Source]:
        """The sentences and workings that the clause around this span names. Unknown ids name nothing."""
        clauses = (each for each in self.placed.get(where, ()) if each.start < end and start < each.end)
        return [each.source for each in clauses if each.source.kind != "unknown"]

    def printed_sources(self) -> Iterator[Placed]:
        return (each for where in self.stored for each in self.placed[where])

    def trailed(self, claim: Claim) -> list[Source]:
        """Those named just before it, where it ends their phrase: "shops [s4] within 500 m, and …"."""
        text, placed = self.stored.get(claim.where, ""), self.placed.get(claim.where, ())
        if not text.startswith(",", claim.end) or any(each.end == claim.end for each in placed):
            return []
        return [each.source for each in placed if _REST_OF_A_PHRASE.fullmatch(text, each.end, claim.start)]


def texts_of(review: Review) -> dict[str, str]:
    """The printed texts by path, such as `aspects.2.detail`, in the report's order."""
    return {part.path: part.text for part in _fields(review) if part.text.strip()}


def _fields(review: Review) -> Iterator[Part]:
    follow_up = [Part(f"follow_up.{index}.notes", each.notes) for index, each in enumerate(review.follow_up)]
    if review.fallback_text:
        yield from (Part("fallback_text", review.fallback_text), *follow_up)
        return
    yield Part("summary", review.summary or "")
    for index, document in enumerate(review.key_documents or []):
        yield Part(f"key_documents.{index}.summary", document.summary or "")
    yield from follow_up
    for index, aspect in enumerate(review.aspects or []):
        for name in ("key_issue", *_printed_prose(aspect, review)):
            yield Part(f"aspects.{index}.{name}", getattr(aspect, name) or "", aspect.name)
    for index, row in enumerate(review.policy_compliance or []):
        for name in ("requirement", "policy_source", "notes"):
            yield Part(f"policy_compliance.{index}.{name}", getattr(row, name) or "")
    for name in ("recommendations", "suggested_conditions"):
        yield from (Part(f"{name}.{index}", text) for index, text in enumerate(getattr(review, name) or []))


def _printed_prose(aspect: Aspect, review: Review) -> Iterator[str]:
    """The report prints the notes only if there is no prose, or the prose states another rating."""
    if aspect.detail and aspect.detail.strip():
        yield "detail"
        if not any(contradictions(aspect.detail, aspect.name, ratings_of(review))):
            return
    yield "analysis"


def is_label(where: str) -> bool:
    """Whether the value at this path is a citation and nothing else."""
    return where.endswith("policy_source") or ".policy_refs." in where


def all_evidence(evidence: Evidence) -> list[Extract]:
    """All that the model was shown, but for an earlier review, whose figures are likely to be out of date."""
    details = evidence.application.model_dump(mode="json", exclude_none=True)
    others = {
        DETAILS: "\n\n".join(details.values()),
        "The list of documents": "\n\n".join(document.title for document in evidence.documents),
        "The pictures' titles": "\n\n".join(each.title for each in evidence.pictures.values()),
        POSITIONS: evidence.positions,
    }
    blocks = [(each.title, each.text) for each in evidence.context if kind_of_block(each) != "earlier"]
    extracts = sorted(evidence.extracts, key=lambda extract: extract.is_policy)
    return extracts + [Extract(text, False, name) for name, text in (*blocks, *others.items()) if text]


def with_headings(source: Origin) -> str:
    """A sentence below its heading, or a row below its table's header."""
    table = "\n".join(filter(None, (source.table_header, source.text)))
    return f"{source.heading}\n\n{table}" if source.heading else table


def sentence_of(source: Origin) -> SourceSentence:
    return SourceSentence(source.text, source.document, source.pages, source.source_file)


def doubted_beside(claim: Claim, fault: str, source: Origin, *, several: bool = False) -> Claim:
    """Such as: “48 spaces” is not in the source that is named for it: “It has 42 spaces.” (Statement)."""
    which = "the sources that are" if several else "the source that is"
    document = f" ({source.document})" if source.document else ""
    doubt = f"{fault} {which} named for it: “{shorten(source.text, _LONGEST_QUOTED, 'en')}”{document}."
    return replace(claim, doubt=doubt, source=sentence_of(source))
