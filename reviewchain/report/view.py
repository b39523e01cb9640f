"""What a template is given: the stored record, with every decision about it already made.

docs/templates.md lists these names for the authors of templates.
"""

from typing import Any

from reviewchain.report import marks, notices
from reviewchain.report.fallback_view import body_values
from reviewchain.report.printables import Check, Link, Prose
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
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
from reviewchain.text.markdown.converting import to_text
from reviewchain.text.markdown.escaping import escape, one_line, web_address
from reviewchain.text.markdown.prose import ProseCleaner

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
_AI_LINE = "This review was drafted with an AI model."
_UNTITLED_BLOCK = "Further Information"


def view_of(result: ReviewResult, title: str, group: str | None = None) -> dict[str, Any]:
    """Raises InputError if the record lacks something that its mode needs."""
    is_fallback = result.metadata.generation.mode == "fallback_markdown"
    needed = ("fallback_text",) if is_fallback else STRUCTURED_FIELDS
    if missing := [name for name in needed if getattr(result.review, name) is None]:
        raise InputError(
            ErrorCode.INVALID_REQUEST,
            f"A {result.metadata.generation.mode} review cannot be rendered without these. Put them back:",
            [f"review.{name}: is null" for name in missing],
        )
    review, completed = result.review, result.metadata.generation.completed_at
    urls = [document.url for document in review.key_documents or [] if document.url]
    cleaner = ProseCleaner([*urls, *review.linked_urls])
    checks = marks.open_checks(review)
    shown = [
        {"title": one_line(block.title or "") or _UNTITLED_BLOCK, "prose": Prose(cleaner.clean(block.text))}
        for block in review.shown_context
    ]
    shared = {
        "group": one_line(group or ""),
        "date": f"{completed.day} {completed:%B %Y}" if completed else "",
        "ai_line": _AI_LINE,
        "findings": checks,
        "shown_context": shown,
        "title": title,
        "review_id": result.review_id,
        "reference": result.application.reference,
        "application": result.application,
        "facts": _facts(result.application),
    }
    return shared | (
        _fallback(result, checks, shown) if is_fallback else _structured(result, checks, cleaner)
    )


def add_unprinted(view: dict[str, Any]) -> bool:
    """After a rendering, put what the template left out where it does print. False if it left out nothing.

    A user's template may know nothing of findings or of the sender's blocks, but it must print `notices`.
    """
    late = [str(check) for check in view["findings"] if not check.printed]
    # A fallback report, which has no `aspects`, holds the blocks in its body.
    blocks = [block for block in view["shown_context"] if "aspects" in view and not block["prose"].printed]
    if blocks and view["aspects"] and (last := view["aspects"][-1]["prose"]).printed:
        last.markdown += f"\n\n{_under_headings(blocks)}"
    else:
        late += [f"{block['title']}: {to_text(block['prose'].markdown)}" for block in blocks]
    view["notices"] += late
    return bool(late or blocks)


def _under_headings(blocks: list[dict[str, Any]]) -> str:
    return "\n\n".join(f"### {escape(block['title'])}\n\n{block['prose'].markdown}" for block in blocks)


def _fallback(result: ReviewResult, checks: list[Check], shown: list[dict[str, Any]]) -> dict[str, Any]:
    review = result.review
    body = ProseCleaner(review.linked_urls, keep_headings=True).clean(review.fallback_text or "")
    return {
        "notices": notices.of_review(result) + notices.of_corrections(review, body),
        **body_values(review, body, _under_headings(shown), checks),
    }


def _structured(result: ReviewResult, checks: list[Check], cleaner: ProseCleaner) -> dict[str, Any]:
    review = result.review
    ratings = ratings_of(review)
    sections = marks.by_section(review, checks)
    marked = {row.policy_source for row in review.policy_compliance or [] if row.citation_not_found}
    aspects: list[dict[str, Any]] = [
        _aspect(aspect, cleaner, ratings, marked) | {"checks": sections[aspect.name]}
        for aspect in review.aspects or []
    ]
    documents = [_document(document) for document in review.key_documents or []]
    groups = {name: [d for d in documents if d["category"] == name] for name in DOCUMENT_CATEGORIES}
    return {
        "notices": notices.of_review(result, [aspect["name"] for aspect in aspects if aspect["notice"]]),
        "checks": sections,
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
