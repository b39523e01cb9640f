"""Checks of what a review says. They make no model call, and change no rating, verdict or text."""

from collections.abc import Callable, Iterable

from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review
from reviewchain.worker.jobs.review.checks.citations import check_citations
from reviewchain.worker.jobs.review.checks.consistency import check_consistency
from reviewchain.worker.jobs.review.checks.damage import check_damage
from reviewchain.worker.jobs.review.checks.figures import check_figures
from reviewchain.worker.jobs.review.checks.quotations import check_quotations

_CHECKS: list[Callable[[Review, Evidence], Iterable[Claim]]] = [
    check_figures,
    check_quotations,
    check_citations,
    check_consistency,
    check_damage,
]


def claims_of(review: Review, evidence: Evidence) -> list[Claim]:
    """All that the checks looked at, doubted or not."""
    return [claim for check in _CHECKS for claim in check(review, evidence)]


def findings_of(review: Review, evidence: Evidence) -> list[Finding]:
    """The review's doubts. One that it has accepted stays so while its kind, place and words are the same."""
    accepted = {(each.kind, each.where, each.text) for each in review.findings if each.accepted}
    doubts = {
        (each.kind, each.where, each.text): each.doubt for each in claims_of(review, evidence) if each.doubt
    }
    return [
        Finding(kind=kind, where=where, text=text, message=doubt, accepted=(kind, where, text) in accepted)
        for (kind, where, text), doubt in doubts.items()
    ]
