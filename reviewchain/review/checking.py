"""A result's findings, and the marks and warnings that follow from them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from reviewchain.review.checks import findings_of
from reviewchain.review.checks.acceptances import same_findings
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND, mark_citations
from reviewchain.review.evidence.preparing import evidence_as_sent
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.warning import JobWarning

NOT_CHECKED = "not_checked"


def evidence_of(result: ReviewResult, request: ReviewRequest) -> Evidence:
    """What its model was sent. Raises `InputError` if the request no longer gives that."""
    generation = result.metadata.generation
    return evidence_as_sent(request, generation.evidence_sent, generation.warnings)


@contextmanager
def checking(result: ReviewResult, on_fault: Callable[[Exception], object]) -> Iterator[None]:
    """A check that crashes must not cost a review. The result gets the warning `not_checked` instead."""
    generation = result.metadata.generation
    generation.warnings = [each for each in generation.warnings if each.code != NOT_CHECKED]
    try:
        yield
    except Exception as error:
        on_fault(error)
        message = f"A check failed ({type(error).__name__}), so the review's text is not checked."
        generation.warnings.append(JobWarning(code=NOT_CHECKED, message=message))


def check_again(result: ReviewResult, evidence: Evidence) -> None:
    result.review.findings = findings_of(result.review, evidence, result.metadata.generation.completed_at)
    renew_citation_marks(result)


def follow_findings(before: Mapping[int, Finding], now: Iterable[Finding]) -> dict[int, Finding]:
    """Those of `now` that `before` had too, under the same numbers. Their words may have moved in a value."""
    numbers, now = list(before), list(now)
    pairs = same_findings(list(before.values()), now)
    return dict(sorted((numbers[old], now[new]) for old, new in pairs.items()))


def accept_findings(result: ReviewResult, accepted: Iterable[Finding]) -> None:
    """Accepts the review's own findings for these, which may come from another copy of it."""
    chosen = follow_findings(dict(enumerate(accepted)), result.review.findings).values()
    for finding in chosen:
        finding.accepted = True
    if any(finding.kind == "citation" for finding in chosen):
        renew_citation_marks(result)


def renew_citation_marks(result: ReviewResult) -> None:
    """Makes the fields and the warnings that tell of a citation not found agree with the findings."""
    generation = result.metadata.generation
    marks = mark_citations(result.review)
    kept = [each for each in generation.warnings if each.code != CITATION_NOT_FOUND or each in marks]
    generation.warnings = kept + [each for each in marks if each not in kept]
