"""The texts that the checks read: a review's printed words, the sources that they name, and the evidence."""

from collections import defaultdict
from collections.abc import Iterator

from reviewchain.review.placing import Placed, place_sources
from reviewchain.review.reading.fallback_report import Part, parse_report
from reviewchain.review.reading.stated_ratings import contradictions, ratings_of
from reviewchain.schemas.evidence import Evidence, Extract, kind_of_block
from reviewchain.schemas.finding import SourceSentence
from reviewchain.schemas.review import Aspect, Review
from reviewchain.schemas.source import Origin, Source
from reviewchain.text.excerpts import excerpt_at
from reviewchain.text.sentences import shorten

_LONGEST_QUOTED = 300


class Texts:
    """A review's printed texts, and the sources that each of their clauses names."""

    def __init__(self, review: Review) -> None:
        # A fallback report is cut into the same parts as a structured review has.
        self.parts = parse_report(review.fallback_text).parts if review.fallback_text else _fields(review)
        # By the path that a finding names
        self.stored = texts_of(review)
        if review.fallback_text:
            self.parts += _follow_up(review)
        self.placed: dict[str, list[Placed]] = defaultdict(list)
        for placed in place_sources(review):
            self.placed[placed.where].append(placed)

    def where(self, part: Part) -> str:
        return part.path if part.path in self.stored else "fallback_text"

    def named(self, where: str, start: int, end: int) -> list[Source]:
        """The sentences and workings that the clause around this span names. Unknown ids name nothing."""
        clauses = (each for each in self.placed.get(where, ()) if each.start < end and start < each.end)
        return [each.source for each in clauses if each.source.kind != "unknown"]


def texts_of(review: Review) -> dict[str, str]:
    """The printed texts by path, such as `aspects.2.detail`, in the report's order."""
    if review.fallback_text:
        return {"fallback_text": review.fallback_text} | {each.path: each.text for each in _follow_up(review)}
    return {part.path: part.text for part in _fields(review)}


def _follow_up(review: Review) -> list[Part]:
    notes = (Part(f"follow_up.{index}.notes", each.notes) for index, each in enumerate(review.follow_up))
    return [each for each in notes if each.text.strip()]


def _fields(review: Review) -> list[Part]:
    fields = [("summary", review.summary)]
    for index, document in enumerate(review.key_documents or []):
        fields.append((f"key_documents.{index}.summary", document.summary))
    fields += [(each.path, each.text) for each in _follow_up(review)]
    for index, aspect in enumerate(review.aspects or []):
        for name in ("key_issue", *_printed_prose(aspect, review)):
            fields.append((f"aspects.{index}.{name}", getattr(aspect, name)))
    for index, row in enumerate(review.policy_compliance or []):
        for name in ("requirement", "policy_source", "notes"):
            fields.append((f"policy_compliance.{index}.{name}", getattr(row, name)))
    for name in ("recommendations", "suggested_conditions"):
        fields += [(f"{name}.{index}", text) for index, text in enumerate(getattr(review, name) or [])]
    return [Part(path, text) for path, text in fields if text and text.strip()]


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


def quotable(evidence: Evidence) -> list[Extract]:
    """The extracts, the context blocks and the group's notes, the application's own words first."""
    extracts = sorted(evidence.extracts, key=lambda extract: extract.is_policy)
    # The earlier review is left out: a figure that stands only there is likely to be out of date.
    blocks = (block for block in evidence.context if kind_of_block(block) != "earlier")
    return extracts + [Extract(block.text, False, document=block.title) for block in blocks]


def all_evidence(evidence: Evidence) -> list[Extract]:
    """Everything that the model was shown, but for an earlier review."""
    details = evidence.application.model_dump(mode="json", exclude_none=True)
    others = {
        "The application's details": "\n\n".join(details.values()),
        "The list of documents": "\n\n".join(document.title for document in evidence.documents),
        "The pictures' titles": "\n\n".join(each.title for each in evidence.pictures.values()),
        "The group's positions": evidence.positions,
    }
    return quotable(evidence) + [Extract(text, False, document=name) for name, text in others.items() if text]


def with_headings(source: Origin) -> str:
    """A sentence below its heading, or a row below its table's header."""
    table = "\n".join(filter(None, (source.table_header, source.text)))
    return f"{source.heading}\n\n{table}" if source.heading else table


def sentence_of(source: Origin) -> SourceSentence:
    return SourceSentence(source.text, source.document, source.pages, source.source_file)


def sentence_at(extract: Extract, start: int, end: int) -> SourceSentence:
    sentence = excerpt_at(extract.text, start, end).text
    return SourceSentence(sentence, extract.document, extract.pages, extract.source_file)


def quoted(source: Origin) -> str:
    """For a message: “It has 42 spaces.” (Transport Statement)"""
    words = f"“{shorten(source.text, _LONGEST_QUOTED, 'en')}”"
    return f"{words} ({source.document})" if source.document else words
