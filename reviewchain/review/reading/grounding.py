"""From an assessment to a review: its quotes and key documents become the evidence's own, or are dropped."""

from collections.abc import Sequence

from reviewchain.review.checks.texts import quotable
from reviewchain.review.evidence.documents import resolve_key_documents
from reviewchain.schemas.assessment import AssessedAspect, Assessment, Rating
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.review import Aspect, Quote, Requirement, Review
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.quotes import QuoteFinder

QUOTE_NOT_FOUND = "quote_not_found"

_POSITIONS: dict[Rating, str] = {
    "red": "there are grounds to object",
    "amber": "its problems can be resolved by conditions",
    "green": "it is acceptable for cycling",
}
_LONGEST_NAMED_QUOTE = 200

_Finders = list[tuple[Extract, QuoteFinder]]


def ground(assessment: Assessment, evidence: Evidence) -> tuple[Review, list[JobWarning]]:
    """No rating or verdict changes."""
    finders = [(extract, QuoteFinder(extract.text)) for extract in quotable(evidence)]
    warnings: list[JobWarning] = []
    aspects = []
    for aspect in assessment.aspects:
        quotes, dropped = _verified_quotes(aspect, finders)
        aspects.append(Aspect(**aspect.model_dump(exclude={"quotes"}), quotes=quotes))
        warnings += dropped
    key_documents, unresolved = resolve_key_documents(assessment.key_documents, evidence.documents)
    review = Review(
        overall_rating=assessment.overall_rating,
        aspects=aspects,
        policy_compliance=[Requirement(**row.model_dump()) for row in assessment.policy_compliance],
        recommendations=assessment.recommendations,
        suggested_conditions=assessment.suggested_conditions,
        key_documents=key_documents,
        workings=assessment.workings,
        summary=(assessment.summary or "").strip() or _summary(assessment.overall_rating, aspects),
    )
    return review, list(dict.fromkeys(warnings + unresolved))


def _in_its_source(quote: str, finders: _Finders) -> Quote | None:
    for extract, finder in finders:
        if passage := finder.passage(quote):
            return Quote(text=passage.text, document=extract.document, pages=extract.pages)
    return None


def _verified_quotes(aspect: AssessedAspect, finders: _Finders) -> tuple[list[Quote], list[JobWarning]]:
    quotes: list[Quote] = []
    warnings = []
    for text in filter(str.strip, aspect.quotes):
        quote = _in_its_source(text, finders)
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
