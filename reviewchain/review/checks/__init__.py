"""Checks of what a review says. They make no model call, and change no rating, verdict or text."""

from datetime import UTC, datetime

from reviewchain.review.checks.acceptances import context_of, with_acceptances
from reviewchain.review.checks.citations import check_citations
from reviewchain.review.checks.consistency import check_consistency
from reviewchain.review.checks.damage import check_damage
from reviewchain.review.checks.figures import check_figures
from reviewchain.review.checks.pictures import with_pictures_checked
from reviewchain.review.checks.quotations import check_quotations
from reviewchain.review.checks.texts import Texts
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review


def claims_of(review: Review, evidence: Evidence, completed_at: datetime | None = None) -> list[Claim]:
    """All that was checked, doubted or not. Policy is taken as it stood at `completed_at`, or now."""
    texts = Texts(review)
    claims = [
        *check_figures(review, texts, evidence),
        *check_quotations(review, texts, evidence),
        *check_citations(review, texts, evidence, (completed_at or datetime.now(UTC)).date()),
        *check_consistency(review),
        *check_damage(texts),
    ]
    # Two doubts about the very same words would be one mark to a reader, so a doubt is kept once.
    distinct: dict[object, Claim] = {}
    for claim in with_pictures_checked(claims, review, texts):
        if claim.key not in distinct or (claim.doubt and not distinct[claim.key].doubt):
            distinct[claim.key] = claim
    return list(distinct.values())


def findings_of(review: Review, evidence: Evidence, completed_at: datetime | None = None) -> list[Finding]:
    """The review's doubts. Each one that a person has accepted in `review.findings` stays accepted."""
    claims = (each for each in claims_of(review, evidence, completed_at) if each.doubt)
    return with_acceptances([_finding(claim, review) for claim in claims], review.findings)


def _finding(claim: Claim, review: Review) -> Finding:
    place = {name: getattr(claim, name) for name in ("kind", "where", "text", "start", "end", "code")}
    return Finding(**place, message=claim.doubt or "", context=context_of(claim, review))
