"""A small review that agrees with itself, and the findings of any change to it."""

from reviewchain.review.checks import claims_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.assessment import ASPECT_NAMES
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import Aspect, Requirement, Review
from tests.schemas.samples import request_of


def evidence_of(*chunks, **fields):
    return prepare_evidence(parse_request(request_of(*chunks, **fields)), 150_000)


def review_of(*, prose=None, rating="amber", **fields):
    aspects = [Aspect(name=name, rating=rating, key_issue="An issue") for name in ASPECT_NAMES]
    aspects[2].detail = prose
    usual = {
        "overall_rating": rating,
        "aspects": aspects,
        "policy_compliance": [],
        "recommendations": ["Build it."],
        "suggested_conditions": [],
        "key_documents": [],
    }
    return Review(**usual | fields)


def row(source="Unnamed policy extract", *, requirement="A requirement", compliant=True, notes=None):
    return Requirement(requirement=requirement, policy_source=source, compliant=compliant, notes=notes)


def claims(kind, review, evidence):
    return [claim for claim in claims_of(review, evidence) if claim.kind == kind]


def doubted(kind, review, evidence):
    return [claim.text for claim in claims(kind, review, evidence) if claim.doubt]
