"""From an assessment to a review: its ids, quotes and key documents become the evidence's own."""

from collections.abc import Sequence
from typing import Any

from reviewchain.review.evidence.documents import resolve_key_documents
from reviewchain.review.placing import sources_in
from reviewchain.review.reading.clauses import CitedText, Clause, take_ids
from reviewchain.review.reading.follow_up import with_follow_up
from reviewchain.review.reading.quoting import Quoter, names_ids
from reviewchain.review.reading.sources import SOURCES_MISSING, with_sources
from reviewchain.schemas.assessment import Assessment, Rating, SecondRoundAssessment
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.ids import find_ids, sentence_id
from reviewchain.schemas.review import Aspect, Requirement, Review
from reviewchain.schemas.warning import JobWarning

_POSITIONS: dict[Rating, str] = {
    "red": "there are grounds to object",
    "amber": "its problems can be resolved by conditions",
    "green": "it is acceptable for cycling",
}
# Ids are not looked for in a working's own, nor yet in quotes, which may be nothing else.
_LEFT_AS_WRITTEN = ("id", "quotes")
_UNNAMED_POLICY = "Unnamed policy extract"


def ground(written: Assessment, evidence: Evidence) -> tuple[Review, list[JobWarning]]:
    """No rating or verdict changes."""
    texts: dict[str, CitedText] = {}
    fields = written.model_dump(exclude={"follow_up"})
    assessment = Assessment.model_validate(_without_ids(fields, (), texts, evidence))
    quoter = Quoter(evidence)
    quotes, dropped = zip(*map(quoter.quotes_of, assessment.aspects), strict=True)
    aspects = [
        Aspect(**aspect.model_dump(exclude={"quotes"}), quotes=[quote for quote, _ in quoted])
        for aspect, quoted in zip(assessment.aspects, quotes, strict=True)
    ]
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
    warnings = [*(each for of_aspect in dropped for each in of_aspect), *unresolved]
    if not texts and not any(
        map(names_ids, (quote for aspect in written.aspects for quote in aspect.quotes))
    ):
        warnings.append(SOURCES_MISSING)
    review = with_sources(review, _as_stored(texts, review), evidence)
    whole_quotes = [
        (f"aspects.{index}.quotes.{number}.text", 0, len(quote.text), origins)
        for index, quoted in enumerate(quotes)
        for number, (quote, origins) in enumerate(quoted)
    ]
    review.sources += sources_in(review, whole_quotes)
    if isinstance(written, SecondRoundAssessment):
        review, unanswered = with_follow_up(review, written.follow_up, evidence)
        warnings += unanswered
    return review, list(dict.fromkeys(warnings))


def _without_ids(value: Any, path: tuple[str, ...], texts: dict[str, CitedText], evidence: Evidence) -> Any:
    """Adds each text that had an id to `texts`, by its path."""
    if isinstance(value, dict):
        return {
            key: each if key in _LEFT_AS_WRITTEN else _without_ids(each, (*path, key), texts, evidence)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_without_ids(each, (*path, str(index)), texts, evidence) for index, each in enumerate(value)]
    if not isinstance(value, str) or not (cited := take_ids(value)).has_ids:
        return value
    if not cited.clauses and {"policy_source", "policy_refs"} & set(path):
        cited = _policy_named_by(value, evidence)
    texts[".".join(path)] = cited
    return cited.text


def _policy_named_by(ids_alone: str, evidence: Evidence) -> CitedText:
    ids = [name for _, _, names in find_ids(ids_alone) for name in names]
    policies = (
        evidence.extracts[each.block]
        for each in evidence.sentences
        if each.origin.kind == "policy" and sentence_id(each.number) in ids
    )
    names = dict.fromkeys(" ".join(filter(None, (each.document, each.section))) for each in policies)
    name = "; ".join(filter(None, names)) or _UNNAMED_POLICY
    return CitedText(name, [Clause(0, len(name), ids)], has_ids=True)


def _as_stored(texts: dict[str, CitedText], review: Review) -> dict[str, CitedText]:
    """Some key documents were dropped, and the rest keep only the model's summary."""
    stored = {path: text for path, text in texts.items() if not path.startswith("key_documents.")}
    summaries = [text for path, text in texts.items() if path not in stored and path.endswith(".summary")]
    for index, document in enumerate(review.key_documents or []):
        if text := next((each for each in summaries if each.text == document.summary), None):
            summaries.remove(text)
            stored[f"key_documents.{index}.summary"] = text
    return stored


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
