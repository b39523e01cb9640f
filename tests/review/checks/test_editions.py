"""The editions of the National Planning Policy Framework. The policy text here is invented."""

from datetime import UTC, datetime

import pytest

from reviewchain.review.checks import findings_of
from reviewchain.schemas.request import parse_request
from reviewchain.text.framework import replaced_notices
from tests.review.checks.reviews import evidence_of, review_of, row
from tests.schemas.samples import chunk, request_of

LATER = datetime(2026, 12, 1, tzinfo=UTC)
NUMBERED, CODED = "115. Streets are calm.", "TR4: Streets\n1. They are calm."


def chunks(title, text):
    return chunk("A site."), chunk(text, source="policy", source_title=title)


@pytest.mark.parametrize(
    ("title", "text", "cited", "is_replaced"),
    [
        ("NPPF_December_2024", NUMBERED, "NPPF paragraph 115", True),
        ("National Planning Policy Framework", NUMBERED, "NPPF paragraph 115", True),
        ("Draft_NPPF_December_2025", CODED, "NPPF Policy TR4", True),
        ("NPPF August 2026", CODED, "NPPF Policy TR4", False),
        ("National Planning Policy Framework", CODED, "NPPF Policy TR4", False),
        ("Wexlow Local Plan 2024", NUMBERED, "Wexlow Local Plan paragraph 115", False),
    ],
)
def test_a_replaced_edition_is_one_finding_and_one_notice(title, text, cited, is_replaced):
    review = review_of(summary=f"It fails {cited}.", policy_compliance=[row(cited), row(cited)])

    findings = findings_of(review, evidence_of(*chunks(title, text)), LATER)
    notices = replaced_notices(parse_request(request_of(*chunks(title, text))), LATER.date())

    assert [(each.kind, each.code) for each in findings] == [("citation", "replaced_policy")] * is_replaced
    assert len(notices) == is_replaced
    assert all("17 August 2026" in each for each in [*notices, *(finding.message for finding in findings)])


def test_an_edition_is_not_doubted_while_in_force_or_where_it_is_called_replaced():
    evidence = evidence_of(*chunks("NPPF December 2024", NUMBERED))

    assert findings_of(review_of(summary="It fails the NPPF."), evidence, LATER.replace(month=8)) == []
    assert findings_of(review_of(summary="The 2024 NPPF has been replaced."), evidence, LATER) == []


def test_its_acceptance_holds_when_the_first_citation_is_deleted():
    evidence = evidence_of(*chunks("NPPF December 2024", NUMBERED))
    review = review_of(summary="It fails the NPPF.", policy_compliance=[row("NPPF paragraph 115")])
    review.findings = findings_of(review, evidence, LATER)
    review.findings[0].accepted, review.summary = True, "It fails."

    assert [each.accepted for each in findings_of(review, evidence, LATER)] == [True]
