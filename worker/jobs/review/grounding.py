"""Check an assessment's quotes, citations and key documents against the evidence, with no model call."""

from collections.abc import Sequence
from functools import cache, cached_property

from reviewchain.schemas.assessment import AssessedAspect, Assessment, Rating
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.review import Aspect, Quote, Requirement, Review
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.jobs.review.citations import CitationChecker
from reviewchain.worker.jobs.review.documents import resolve_key_documents
from reviewchain.worker.jobs.review.locators import citations_in, read_locators
from reviewchain.worker.text.quotes import QuoteFinder

QUOTE_NOT_FOUND = "quote_not_found"
CITATION_NOT_FOUND = "citation_not_found"

_POSITIONS: dict[Rating, str] = {
    "red": "there are grounds to object",
    "amber": "its problems can be resolved by conditions",
    "green": "it is acceptable for cycling",
}
_LONGEST_NAMED_QUOTE = 200


def ground(assessment: Assessment, evidence: Evidence) -> tuple[Review, list[JobWarning]]:
    """The review, with nothing in it that the evidence does not hold. No rating or verdict changes."""
    passages = _Passages(evidence)
    is_supported = cache(CitationChecker(evidence).is_supported)
    warnings: list[JobWarning] = []
    aspects = []
    for aspect in assessment.aspects:
        quotes, dropped = _verified_quotes(aspect, passages)
        not_found = [ref for ref in dict.fromkeys(aspect.policy_refs) if not is_supported(ref)]
        aspects.append(
            Aspect(**aspect.model_dump(exclude={"quotes"}), quotes=quotes, citations_not_found=not_found)
        )
        warnings += dropped

    matrix = [
        Requirement(**row.model_dump(), citation_not_found=not is_supported(row.policy_source))
        for row in assessment.policy_compliance
    ]
    citations = [row.policy_source for row in matrix] + [ref for each in aspects for ref in each.policy_refs]
    lists = [*assessment.recommendations, *assessment.suggested_conditions]
    citations += citations_in("\n".join([*lists, assessment.summary or ""]))
    warnings += [_not_found(citation) for citation in citations if not is_supported(citation)]
    key_documents, unresolved = resolve_key_documents(assessment.key_documents, evidence.documents)
    review = Review(
        overall_rating=assessment.overall_rating,
        aspects=aspects,
        policy_compliance=matrix,
        recommendations=assessment.recommendations,
        suggested_conditions=assessment.suggested_conditions,
        key_documents=key_documents,
        summary=(assessment.summary or "").strip() or _summary(assessment.overall_rating, aspects),
    )
    return review, list(dict.fromkeys(warnings + unresolved))


def ground_prose(review: Review, evidence: Evidence) -> tuple[Review, list[JobWarning]]:
    """`review` with the citations marked that an aspect's prose, or its notes in its place, makes alone."""
    is_supported = cache(CitationChecker(evidence).is_supported)
    aspects, warnings = [], []
    for aspect in review.aspects or []:
        not_found = list(aspect.citations_not_found)
        for citation in citations_in(aspect.detail or aspect.analysis or ""):
            if not is_supported(citation) and not _numbers(citation) <= _numbers("; ".join(not_found)):
                not_found.append(citation)
                warnings.append(_not_found(citation))
        aspects.append(aspect.model_copy(update={"citations_not_found": not_found}))
    return review.model_copy(update={"aspects": aspects}), warnings


def _numbers(citation: str) -> set[str]:
    return {locator.number for locator in read_locators(citation)}


def _not_found(citation: str) -> JobWarning:
    message = f'"{citation}" was not found in the supplied extracts.'
    return JobWarning(code=CITATION_NOT_FOUND, message=message)


class _Passages:
    """All that the model could quote, the application's own words first."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    @cached_property
    def _finders(self) -> list[tuple[Extract, QuoteFinder]]:
        extracts = sorted(self._evidence.extracts, key=lambda extract: extract.is_policy)
        extracts += [Extract(block.text, False, document=block.title) for block in self._evidence.context]
        return [(extract, QuoteFinder(extract.text)) for extract in extracts]

    def verify(self, quote: str) -> Quote | None:
        for extract, finder in self._finders:
            if passage := finder.passage(quote):
                return Quote(text=passage.text, document=extract.document, pages=extract.pages)
        return None


def _verified_quotes(aspect: AssessedAspect, passages: _Passages) -> tuple[list[Quote], list[JobWarning]]:
    quotes: list[Quote] = []
    warnings = []
    for text in filter(str.strip, aspect.quotes):
        quote = passages.verify(text)
        if quote is None:
            shown = text if len(text) <= _LONGEST_NAMED_QUOTE else f"{text[:_LONGEST_NAMED_QUOTE]}…"
            message = f'{aspect.name}: a quote was dropped, as it is not in the evidence: "{shown}"'
            warnings.append(JobWarning(code=QUOTE_NOT_FOUND, message=message))
        elif quote not in quotes:
            quotes.append(quote)
    return quotes, warnings


def _summary(overall: Rating, aspects: Sequence[Aspect]) -> str:
    """The overall rating, then one sentence for each rating that an aspect has, worst first."""
    sentences = [f"The application is rated {overall} overall: {_POSITIONS[overall]}."]
    for rating in _POSITIONS:
        issues = [
            f"{aspect.name} ({' '.join(aspect.key_issue.split()).rstrip('.')})"
            for aspect in aspects
            if aspect.rating == rating
        ]
        if issues:
            listed = " and ".join(filter(None, [", ".join(issues[:-1]), issues[-1]]))
            sentences.append(f"{listed} {'is' if len(issues) == 1 else 'are'} {rating}.")
    return " ".join(sentences)
