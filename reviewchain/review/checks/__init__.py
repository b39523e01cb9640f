"""Checks of what a review says. They make no model call, and change no rating, verdict or text."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from reviewchain.review.checks.citations import CitationCheck
from reviewchain.review.checks.consistency import check_consistency
from reviewchain.review.checks.damage import check_damage
from reviewchain.review.checks.figures import FigureCheck
from reviewchain.review.checks.quotations import check_quotations
from reviewchain.review.checks.texts import stored_at
from reviewchain.review.where import Where
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review


class Checker:
    """Checks one draft after another. It reads the evidence once, and so too a text that drafts share."""

    def __init__(self, evidence: Evidence) -> None:
        self._checks: list[Callable[[Review], Iterable[Claim]]] = [
            FigureCheck(evidence).claims,
            partial(check_quotations, evidence=evidence),
            CitationCheck(evidence).claims,
            check_consistency,
            check_damage,
        ]

    def claims(self, review: Review) -> list[Claim]:
        """All that the checks looked at, doubted or not."""
        claims = (claim for check in self._checks for claim in check(review))
        return [_placed(replace(claim, where=stored_at(review, claim.where)), review) for claim in claims]

    def findings(self, review: Review) -> list[Finding]:
        """The review's doubts. An accepted one stays so while its kind, place and words are the same."""
        accepted = {each.key[:3] for each in review.findings if each.accepted}
        doubts = {each.key: each for each in self.claims(review) if each.doubt}
        return [
            Finding(
                kind=each.kind,
                where=each.where,
                text=each.text,
                message=each.doubt or "",
                accepted=key[:3] in accepted,
                start=each.start,
                end=each.end,
            )
            for key, each in doubts.items()
        ]


def _placed(claim: Claim, review: Review) -> Claim:
    value = str(Where.parse(claim.where).get(review))
    return replace(claim, start=max(0, value.find(claim.text)), basis=None if claim.doubt else "named")


def claims_of(review: Review, evidence: Evidence) -> list[Claim]:
    return Checker(evidence).claims(review)


def findings_of(review: Review, evidence: Evidence) -> list[Finding]:
    return Checker(evidence).findings(review)
