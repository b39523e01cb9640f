"""The review's three prompts. They differ only in `task`, so the evidence can be cached between calls."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from reviewchain.prompts.filling import fill
from reviewchain.prompts.prompt import Prompt
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED, Evidence, Extract
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import Document
from reviewchain.schemas.review import DEFAULT_PROSE_WORDS, Review

# A URL costs as much as a paragraph, and a report names at most eight key documents.
MAX_FALLBACK_LINKS = 12
# The most doubts that the prompt lists, so that a very faulty review does not swell it
MAX_DOUBTS = 40

_ASSESSMENT: dict[str, Any] = {
    "overall_rating": True,
    "aspects": {"__all__": {"name", "rating", "key_issue", "analysis", "quotes", "policy_refs"}},
    "policy_compliance": {"__all__": {"requirement", "policy_source", "compliant", "notes"}},
    "recommendations": True,
    "suggested_conditions": True,
}


def structure_prompt(evidence: Evidence) -> Prompt:
    """Asks for the assessment, as JSON."""
    return _prompt(evidence, "review/structure.jinja")


def report_prompt(
    evidence: Evidence,
    review: Review,
    findings: Sequence[Finding] = (),
    prose_words: int = DEFAULT_PROSE_WORDS,
) -> Prompt:
    """Asks for each aspect's prose. `review` is grounded, so no dropped quote reaches the model."""
    assessment = review.model_dump(include=_ASSESSMENT, exclude_none=True)
    if findings:
        assessment["doubts"] = [finding.model_dump(exclude={"accepted"}) for finding in findings[:MAX_DOUBTS]]
    return _prompt(evidence, "review/report.jinja", assessment=assessment, prose_words=prose_words)


def fallback_prompt(evidence: Evidence, prose_words: int = DEFAULT_PROSE_WORDS) -> Prompt:
    """Asks for a whole markdown report, when there is no assessment to build one from."""
    return _prompt(
        evidence, "review/fallback.jinja", links=_likeliest_links(evidence), prose_words=prose_words
    )


def _prompt(evidence: Evidence, task_template: str, **values: Any) -> Prompt:
    return Prompt(
        system=fill("review/system.jinja"),
        evidence=fill(
            "review/evidence.jinja",
            application=evidence.application.model_dump(),
            focus_areas=evidence.focus_areas,
            application_sources=_by_source([each for each in evidence.extracts if not each.is_policy]),
            policy_sources=_by_source([each for each in evidence.extracts if each.is_policy]),
            context=evidence.context,
            positions=evidence.positions,
            documents="\n".join(map(_document_line, evidence.listed_documents)),
            unlisted=len(evidence.documents) - len(evidence.listed_documents),
            trimmed=any(warning.code == EVIDENCE_TRIMMED for warning in evidence.warnings),
        ),
        task=fill(task_template, aspect_names=ASPECT_NAMES, **values),
    )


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
