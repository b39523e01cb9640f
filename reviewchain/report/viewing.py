"""Decides what a report shows: a stored review becomes a view."""

from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType

from reviewchain.report import notices
from reviewchain.report.declaration import declaration
from reviewchain.report.fallback_view import fallback_view, under_headings
from reviewchain.report.follow_up import as_block, follow_up_views
from reviewchain.report.notices import WORDING
from reviewchain.report.references import Referenced, References
from reviewchain.report.view import (
    AspectView,
    BlockView,
    Check,
    DocumentView,
    Link,
    Prose,
    QuoteView,
    RowView,
    StructuredView,
    View,
)
from reviewchain.review.reading.stated_ratings import OVERALL, contradictions, ratings_of
from reviewchain.review.where import LISTS, Where
from reviewchain.schemas.assessment import DOCUMENT_CATEGORIES
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import (
    STRUCTURED_FIELDS,
    KeyDocument,
    Requirement,
    Review,
    ReviewResult,
)
from reviewchain.schemas.source import Origin
from reviewchain.text.markdown.converting import to_text, without_markup
from reviewchain.text.markdown.escaping import escape, one_line, web_address
from reviewchain.text.markdown.prose import ProseCleaner
from reviewchain.text.wording import day_in_words


def view_of(result: ReviewResult, title: str, group: str | None = None) -> View:
    """Raises InputError if the record lacks something that its mode needs."""
    review, generation = result.review, result.metadata.generation
    is_fallback = generation.mode == "fallback_markdown"
    needed = ("fallback_text",) if is_fallback else STRUCTURED_FIELDS
    if missing := [f"review.{name}: is null" for name in needed if getattr(review, name) is None]:
        message = f"A {generation.mode} review cannot be rendered without these. Put them back:"
        raise InputError(ErrorCode.INVALID_REQUEST, message, missing)
    cleaner = ProseCleaner(
        [*(each.url for each in review.key_documents or [] if each.url), *review.linked_urls]
    )
    references = References(review)
    facts = {label: getattr(result.application, name) or "" for name, label in WORDING["facts"].items()}
    shared = View(
        title=title,
        reference=result.application.reference,
        review_id=result.review_id,
        group=one_line(group or ""),
        date=day_in_words(day) if (day := generation.completed_at) else "",
        ai_line=declaration(result, one_line(group or "")),
        application=result.application.model_copy(),
        facts=tuple((label, one_line(value)) for label, value in facts.items() if one_line(value)),
        notices=(),
        findings=tuple(
            _check(review, number, finding, references)
            for number, finding in enumerate(review.findings, 1)
            if not finding.accepted
        ),
        shown_context=tuple(
            BlockView(
                one_line(each.title or "") or WORDING["untitled_block"], Prose(cleaner.clean(each.text))
            )
            for each in review.shown_context
        ),
        follow_up=follow_up_views(review, references),
    )
    if is_fallback:
        return fallback_view(result, shared, references)
    return _structured_view(result, shared, cleaner, references)


def with_omissions(view: View, printed: set[int]) -> View:
    """A view in which the findings and blocks that a template left out stand where it does print.

    `printed` holds the `id` of each value that it printed. Every template must print `notices`.
    """
    late = [str(check) for check in view.findings if id(check) not in printed]
    # A fallback report has its blocks in its body.
    if isinstance(view, StructuredView):
        blocks = [block for block in view.shown_context if id(block.prose) not in printed]
        if any(id(each.prose) not in printed for each in view.follow_up):
            blocks.insert(0, as_block(view.follow_up))
        if blocks and view.aspects and id((last := view.aspects[-1]).prose) in printed:
            prose = Prose(f"{last.prose.markdown}\n\n{under_headings(blocks)}")
            view = replace(view, aspects=(*view.aspects[:-1], replace(last, prose=prose)))
        else:
            late += [f"{block.title}: {to_text(block.prose.markdown)}" for block in blocks]
    return replace(view, notices=(*view.notices, *late)) if late else view


def source_of(document: str | None, pages: str | None) -> str:
    """Such as "Transport Assessment, pages 21-22"."""
    if pages := one_line(pages or ""):
        pages = f"page {pages}" if pages.isalnum() else f"pages {pages}"
    return ", ".join(filter(None, [one_line(document or ""), pages]))


def label_of(origin: Origin) -> str:
    return source_of(origin.document or WORDING["untitled_sources"].get(origin.kind), origin.pages)


def _check(review: Review, number: int, finding: Finding, references: References) -> Check:
    where, text = Where.parse(finding.where), finding.text
    if where.is_prose:
        # The words may hold only one end of a bold phrase, as in "a **kerbed".
        text = without_markup(ProseCleaner(review.linked_urls).clean(text.replace("**", "")))
    section, place = where.section(review), where.within_section(review)
    message, before = one_line(finding.message), _before(review, finding, references)
    return Check(number, finding.kind, finding.where, one_line(text), message, section, place, before)


def _before(review: Review, finding: Finding, references: References) -> str | None:
    where = Where.parse(finding.where)
    with suppress(LookupError):
        value = where.get(review)
        if isinstance(value, str) and (span := finding.span_in(value)):
            printed = references.within(finding.where, value) if where.is_prose else Referenced(value)
            return printed.before(span[0])
    return None


def _structured_view(
    result: ReviewResult, shared: View, cleaner: ProseCleaner, references: References
) -> StructuredView:
    review, ratings = result.review, ratings_of(result.review)
    sections = ["summary", *LISTS, *(aspect.name for aspect in review.aspects or [])]
    checks = {name: tuple(check for check in shared.findings if check.section == name) for name in sections}
    aspects = tuple(
        _aspect(review, index, cleaner, references, checks[each.name])
        for index, each in enumerate(review.aspects or [])
    )
    documents = tuple(_document(*each) for each in enumerate(review.key_documents or []))
    groups = {
        name: tuple(each for each in documents if each.category == name) for name in DOCUMENT_CATEGORIES
    }
    summary = one_line(review.summary or "")
    without_prose = [aspect.name for aspect in aspects if aspect.notice]
    return StructuredView(
        **vars(replace(shared, notices=notices.of_review(result, without_prose))),
        overall_rating=ratings[OVERALL],
        overall_meaning=WORDING["meanings"][ratings[OVERALL]],
        summary="" if any(contradictions(summary, OVERALL, ratings)) else summary,
        aspects=aspects,
        policy_compliance=tuple(map(_row, review.policy_compliance or [])),
        recommendations=tuple(review.recommendations or []),
        suggested_conditions=tuple(review.suggested_conditions or []),
        key_documents=documents,
        document_groups=tuple((name, members) for name, members in groups.items() if members),
        checks=MappingProxyType(checks),
    )


def _aspect(
    review: Review, index: int, cleaner: ProseCleaner, references: References, checks: tuple[Check, ...]
) -> AspectView:
    aspect = (review.aspects or [])[index]
    where, prose, notice = f"aspects.{index}.key_issue", escape(aspect.key_issue), WORDING["key_issue_only"]
    for field, its_notice in (("detail", ""), ("analysis", WORDING["notes_only"])):
        text = getattr(aspect, field) or ""
        cleaned = cleaner.clean(text)
        if cleaned and not any(contradictions(cleaned, aspect.name, ratings_of(review))):
            where, notice = f"aspects.{index}.{field}", its_notice
            referenced = references.within(where, text)
            prose = cleaner.clean(referenced.text) if referenced.references else cleaned
            break
    # A doubted citation that the matrix does not mark is named in the prose, which every template prints.
    marked = {row.policy_source for row in review.policy_compliance or [] if row.citation_not_found}
    if unmarked := [citation for citation in aspect.citations_not_found if citation not in marked]:
        prose += f"\n\n**Cited, but {WORDING['not_found']}:** {escape('; '.join(unmarked))}"
    return AspectView(
        name=aspect.name,
        rating=aspect.rating,
        key_issue=aspect.key_issue,
        prose=Prose(prose),
        where=where,
        notice=notice,
        quotes=tuple(
            QuoteView(q.text, q.document, q.pages, source_of(q.document, q.pages)) for q in aspect.quotes
        ),
        policy_refs=tuple(aspect.policy_refs),
        citations_not_found=tuple(aspect.citations_not_found),
        checks=checks,
    )


def _row(row: Requirement) -> RowView:
    notes = one_line(row.notes or "")
    # `compliant` wins where the two differ, as a program may have set only that.
    outcome = "met" if row.compliant else "not_met" if row.outcome in (None, "met") else row.outcome
    if row.citation_not_found and WORDING["not_found"] not in notes:
        notes = f"{notes} (Citation {WORDING['not_found']}.)".lstrip()
    return RowView(
        row.requirement,
        row.policy_source,
        row.compliant,
        "YES" if row.compliant else "NO",
        row.outcome and outcome,
        WORDING["outcomes"][outcome],
        notes,
        row.citation_not_found,
    )


def _document(index: int, each: KeyDocument) -> DocumentView:
    where, summary, url = f"key_documents.{index}", one_line(each.summary), web_address(each.url)
    return DocumentView(
        where, each.title, each.category, summary, each.document_id, url, Link(each.title, url)
    )
