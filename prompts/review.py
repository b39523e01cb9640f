"""The review's three prompts. Without pictures they differ only in `task`, so the evidence can be cached."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

from reviewchain.prompts.filling import fill
from reviewchain.prompts.prompt import Image, Part, Prompt, Text
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED, Evidence, Extract, NumberedSentence, kind_of_block
from reviewchain.schemas.ids import picture_id, sentence_id, without_forged_ids
from reviewchain.schemas.request import Document
from reviewchain.schemas.review import DEFAULT_PROSE_WORDS

# A URL costs as much as a paragraph, and a report names at most eight key documents.
MAX_FALLBACK_LINKS = 12

# What the report call is shown of each field: all of it, or these keys of each item
_ASSESSMENT = {
    "overall_rating": (),
    "aspects": ("name", "rating", "key_issue", "analysis", "quotes", "policy_refs"),
    "policy_compliance": ("requirement", "policy_source", "outcome", "compliant", "notes"),
    "recommendations": (),
    "suggested_conditions": (),
    "workings": (),
    "follow_up": ("request", "notes", "outcome"),
}


def structure_prompt(evidence: Evidence) -> Prompt:
    """Asks for the assessment, as JSON."""
    return _prompt(evidence, "review/structure.jinja")


def report_prompt(
    evidence: Evidence, review: Mapping[str, Any], prose_words: int = DEFAULT_PROSE_WORDS
) -> Prompt:
    """Asks for each aspect's prose. `review` is the grounded review as plain data, with its ids."""
    assessment = {
        name: [{key: item[key] for key in keys if key in item} for item in review[name]]
        if keys
        else review[name]
        for name, keys in _ASSESSMENT.items()
        if name in review
    }
    return _prompt(
        evidence, "review/report.jinja", shows_pictures=False, assessment=assessment, prose_words=prose_words
    )


def fallback_prompt(evidence: Evidence, prose_words: int = DEFAULT_PROSE_WORDS) -> Prompt:
    """Asks for a whole markdown report, when there is no assessment to build one from."""
    return _prompt(
        evidence, "review/fallback.jinja", links=_likeliest_links(evidence), prose_words=prose_words
    )


def _prompt(evidence: Evidence, task_template: str, *, shows_pictures: bool = True, **values: Any) -> Prompt:
    sentences: dict[tuple[str, int], list[NumberedSentence]] = defaultdict(list)
    for sentence in evidence.sentences:
        sentences[sentence.origin.kind, sentence.block].append(sentence)
    extracts = [
        replace(each, text=_numbered(each.text, sentences["policy" if each.is_policy else "application", n]))
        for n, each in enumerate(evidence.extracts)
    ]
    return Prompt(
        system=fill(
            "review/system.jinja",
            has_pictures=bool(evidence.pictures),
            has_notes="notes" in map(kind_of_block, evidence.context),
            is_second_round=bool(evidence.earlier),
        ),
        evidence=fill(
            "review/evidence.jinja",
            application=evidence.application.model_dump(),
            focus_areas=evidence.focus_areas,
            application_sources=_by_source([each for each in extracts if not each.is_policy]),
            policy_sources=_by_source([each for each in extracts if each.is_policy]),
            context=[
                (kind_of_block(each), each.title, _numbered(each.text, sentences[kind_of_block(each), n]))
                for n, each in enumerate(evidence.context)
            ],
            positions=_numbered(evidence.positions or "", sentences["positions", 0]),
            documents="\n".join(map(_document_line, evidence.listed_documents)),
            unlisted=len(evidence.documents) - len(evidence.listed_documents),
            trimmed=any(warning.code == EVIDENCE_TRIMMED for warning in evidence.warnings),
        ),
        task=fill(
            task_template,
            aspect_names=ASPECT_NAMES,
            earlier_requests=len(evidence.earlier_requests),
            **values,
        ),
        opening=_pictures(evidence, shown=shows_pictures),
    )


def _pictures(evidence: Evidence, *, shown: bool) -> tuple[Part, ...]:
    labels = [
        fill("review/picture.jinja", id=picture_id(number), picture=picture)
        for number, picture in evidence.pictures.items()
    ]
    parts: list[Part] = []
    if shown:
        for label, picture in zip(labels, evidence.pictures.values(), strict=True):
            parts += [Text(label), Image(picture.media_type, picture.data, picture.size.tokens)]
    note = fill("review/pictures.jinja", labels=labels, shown=shown, unseen=evidence.unseen_pictures)
    return (*parts, Text(note)) if note else ()


def _numbered(text: str, sentences: list[NumberedSentence]) -> str:
    text = without_forged_ids(text)
    ids = ["", *(f"[{sentence_id(each.number)}] " for each in sentences)]
    spans = pairwise([0, *(each.start for each in sentences), len(text)])
    return "".join(name + text[start:end] for name, (start, end) in zip(ids, spans, strict=True))


def _by_source(extracts: list[Extract]) -> dict[tuple[str | None, str | None], list[Extract]]:
    """Group by title and id, so that each document is named once and its passages are read together."""
    sources: dict[tuple[str | None, str | None], list[Extract]] = {}
    for extract in extracts:
        sources.setdefault((extract.document, extract.document_id), []).append(extract)
    return sources


def _document_line(document: Document) -> str:
    line = document.title
    if document.document_type and document.document_type.casefold() not in line.casefold():
        line += f" | type={document.document_type}"
    if document.document_id:
        line += f" | id={document.document_id}"
    return " ".join(line.split())


def _likeliest_links(evidence: Evidence) -> list[Document]:
    """The linkable documents that gave the most extracts, then others in the order listed."""
    uses = Counter((each.document, each.document_id) for each in evidence.extracts if not each.is_policy)
    linkable = [
        document
        for document in evidence.listed_documents
        if (document.url or "").lower().startswith(("http://", "https://"))
    ]
    linkable.sort(key=lambda document: -uses[document.title, document.document_id])
    return linkable[:MAX_FALLBACK_LINKS]
