"""What a template is given: the stored record, with every decision about it already made.

docs/templates.md lists these names for the authors of templates.
"""

import re
from dataclasses import dataclass
from typing import Any

from reviewchain.schemas.assessment import DOCUMENT_CATEGORIES
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.request import Application
from reviewchain.schemas.review import (
    STRUCTURED_FIELDS,
    Aspect,
    KeyDocument,
    Quote,
    Requirement,
    Review,
    ReviewResult,
)
from reviewchain.worker.jobs.review.report import notices
from reviewchain.worker.jobs.review.report.escaping import escape, one_line, web_address
from reviewchain.worker.jobs.review.report.prose import ProseCleaner
from reviewchain.worker.jobs.review.report.stated_ratings import OVERALL, contradictions, ratings_of

_FACT_LABELS = {
    "reference": "Reference",
    "address": "Address",
    "proposal": "Proposal",
    "applicant": "Applicant",
    "status": "Status",
    "date_validated": "Date Validated",
    "consultation_end": "Consultation Ends",
}
_MEANINGS = {"red": "Object", "amber": "Resolvable by conditions", "green": "Acceptable"}


@dataclass(frozen=True)
class Prose:
    """Clean markdown, which each format sets in its own way."""

    markdown: str


@dataclass(frozen=True)
class Link:
    label: str
    address: str | None


def view_of(result: ReviewResult, title: str) -> dict[str, Any]:
    """Raises InputError if the record lacks something that its mode needs."""
    is_fallback = result.metadata.generation.mode == "fallback_markdown"
    needed = ("fallback_text",) if is_fallback else STRUCTURED_FIELDS
    if missing := [name for name in needed if getattr(result.review, name) is None]:
        raise InputError(
            ErrorCode.INVALID_REQUEST,
            f"A {result.metadata.generation.mode} review cannot be rendered without these. Put them back:",
            [f"review.{name}: is null" for name in missing],
        )
    shared = {
        "title": title,
        "review_id": result.review_id,
        "reference": result.application.reference,
        "application": result.application,
        "facts": _facts(result.application),
    }
    return shared | (_fallback(result) if is_fallback else _structured(result))


def _fallback(result: ReviewResult) -> dict[str, Any]:
    review = result.review
    body = ProseCleaner(review.linked_urls, keep_headings=True).clean(review.fallback_text or "")
    return {
        "notices": notices.of_review(result) + notices.of_corrections(review, body),
        "body": Prose(body),
        "body_has_facts": bool(re.search(r"^#+ [\d. *]*Application Summary", body, re.I | re.M)),
    }


def _structured(result: ReviewResult) -> dict[str, Any]:
    review = result.review
    ratings = ratings_of(review)
    urls = [document.url for document in review.key_documents or [] if document.url]
    cleaner = ProseCleaner([*urls, *review.linked_urls])
    marked = {row.policy_source for row in review.policy_compliance or [] if row.citation_not_found}
    aspects = [_aspect(aspect, cleaner, ratings, marked) for aspect in review.aspects or []]
    documents = [_document(document) for document in review.key_documents or []]
    groups = {name: [d for d in documents if d["category"] == name] for name in DOCUMENT_CATEGORIES}
    return {
        "notices": notices.of_review(result, [aspect["name"] for aspect in aspects if aspect["notice"]]),
        "overall_rating": review.overall_rating,
        "overall_meaning": _MEANINGS[ratings[OVERALL]],
        "summary": _summary(review, ratings),
        "aspects": aspects,
        "policy_compliance": [_requirement(row) for row in review.policy_compliance or []],
        "recommendations": review.recommendations,
        "suggested_conditions": review.suggested_conditions,
        "key_documents": documents,
        "document_groups": [(name, members) for name, members in groups.items() if members],
    }


def _facts(application: Application) -> list[tuple[str, str]]:
    facts = [(label, one_line(getattr(application, name) or "")) for name, label in _FACT_LABELS.items()]
    return [(label, value) for label, value in facts if value]


def _summary(review: Review, ratings: dict[str, str]) -> str:
    summary = one_line(review.summary or "")
    return "" if any(contradictions(summary, OVERALL, ratings)) else summary


def _aspect(
    aspect: Aspect, cleaner: ProseCleaner, ratings: dict[str, str], marked: set[str]
) -> dict[str, Any]:
    """`marked` holds the citations that the matrix shows as not found."""
    prose, notice = escape(aspect.key_issue), notices.KEY_ISSUE_ONLY
    for text, its_notice in ((aspect.detail, ""), (aspect.analysis, notices.NOTES_ONLY)):
        cleaned = cleaner.clean(text or "")
        if cleaned and not any(contradictions(cleaned, aspect.name, ratings)):
            prose, notice = cleaned, its_notice
            break
    # Part of the prose, so that a user's template shows it without knowing of it.
    if unmarked := [citation for citation in aspect.citations_not_found if citation not in marked]:
        prose += f"\n\n**Cited, but {notices.NOT_FOUND}:** {escape('; '.join(unmarked))}"
    return {
        "name": aspect.name,
        "rating": aspect.rating,
        "key_issue": aspect.key_issue,
        "prose": Prose(prose),
        "notice": notice,
        "quotes": [{**dict(quote), "source": _source(quote)} for quote in aspect.quotes],
        "policy_refs": aspect.policy_refs,
        "citations_not_found": aspect.citations_not_found,
    }


def _source(quote: Quote) -> str:
    pages = one_line(quote.pages or "")
    if pages:
        pages = f"page {pages}" if pages.isalnum() else f"pages {pages}"
    return ", ".join(filter(None, [one_line(quote.document or ""), pages]))


def _requirement(row: Requirement) -> dict[str, Any]:
    notes = one_line(row.notes or "")
    if row.citation_not_found and notices.NOT_FOUND not in notes:
        notes = f"{notes} (Citation {notices.NOT_FOUND}.)".lstrip()
    return {**dict(row), "notes": notes, "verdict": "YES" if row.compliant else "NO"}


def _document(document: KeyDocument) -> dict[str, Any]:
    address = web_address(document.url)
    return {
        **dict(document),
        "summary": one_line(document.summary),
        "url": address,
        "link": Link(document.title, address),
    }
