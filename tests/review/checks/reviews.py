"""A small review that agrees with itself, and the findings of any change to it."""

import re

from reviewchain.review.checks import claims_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.clauses import take_ids
from reviewchain.review.reading.sources import with_sources
from reviewchain.review.where import Where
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


def sourced(review, evidence, texts):
    """With these texts, by path. In them, `[@words]` is the id of the sentence that has those words."""

    def number(words):
        return next(f"s{each.number}" for each in evidence.sentences if words[1] in each.origin.text)

    cited = {where: take_ids(re.sub(r"@([^]@]+?)(?=]|, @)", number, text)) for where, text in texts.items()}
    for where, each in cited.items():
        review = Where.parse(where).set(review, each.text)
    return with_sources(review, cited, evidence)


def claims(kind, review, evidence):
    return [claim for claim in claims_of(review, evidence) if claim.kind == kind and not claim.code]


def doubted(kind, review, evidence):
    return [claim.text for claim in claims(kind, review, evidence) if claim.doubt]
