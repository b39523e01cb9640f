import pytest

from reviewchain.schemas.request import parse_request
from reviewchain.worker.jobs.review.citations import CitationChecker
from reviewchain.worker.jobs.review.evidence import prepare_evidence
from tests.intake.samples import chunk, request_of

POLICY = [
    chunk(
        "115. Sustainable modes are prioritised.\n117. Applications should: a) give priority", source="policy"
    ),
    chunk("Development should only be refused if severe.", source="policy", section_ref="Para 116"),
    chunk("Paragraphs 130-134 cover design. See page 88.", source="policy"),
    chunk("Table 5–2 gives widths: 2.5 m, or 3.0m above 2,000 vehicles; 40 m2.", source="policy"),
    chunk(
        "11.25 Stands are 1.2 metres apart.\n6.4.3 Kerbs protect.", source="policy", section_ref="Chapter 14"
    ),
    chunk("Policy T21 and Policy SLE 4 apply, with ESD15, S/TR1 and Core Policy 35.", source="policy"),
    chunk("Each home has 2 cycle spaces, at 20 mph.", source="policy", section_ref="D1"),
    chunk("Policy Bicester 12 expects 300 cyclists a day.", source="policy"),
]
APPLICATION = [
    chunk("There are 96 of them, as paragraph 109 and Policy BSC3 ask."),
    chunk("4.3.2 Trips are set out in Table 7.1."),
    chunk("The crossing follows LTN 1/20 Table 10-2."),
]
CHECKER = CitationChecker(prepare_evidence(parse_request(request_of(*APPLICATION, *POLICY)), 150_000))


@pytest.mark.parametrize(
    "citation",
    [
        "NPPF para 115",
        "NPPF para115",
        "NPPF 115",
        "NPPF (December 2024) paragraph 117(a)",
        "NPPF 12 December 2024, §117a",
        "NPPF paras 115-117",
        "NPPF paras 115–17",
        "NPPF paras. 115, 116 and 117(a) and (c)",
        "NPPF paras 115/116",
        "NPPF para 132",
        "NPPF para 115, LTN 1/20",
        "NPPF paragraph 109",
        "LTN 1/20 Table 5-2",
        "LTN1/20, table 5.2, p. 43",
        "LTN 1/20 5-2",
        "LTN 1/20 section 11.25",
        "LTN 1/20 para 6.4",
        "LTN 1/20 Chapter 6",
        "LTN 1/20 Chapter 14",
        "Local Plan 2011-2031 Part 1, Policy SLE4",
        "Local Plan SLE 4",
        "Policies ESD 15 and T21(b)",
        "policy t21",
        "Policy S/TR1",
        "Wexlow Plan D1",
        "Policy BSC3",
        "LTP4 Core Policy 35",
        "TAN 18, para 115",
        "NPF4 Policy 35",
        "Policy Bicester 12",
        "National Planning Policy Framework 115",
        "LTN 1/20 Table 10-2",
        "LTN 1/20",
        "Local Transport Note 1/20 (July 2020)",
        "NPPF 2024",
        "Manual for Streets 2",
        "County 20 mph policy",
        "Local Plan 2040",
        "",
    ],
)
def test_supported(citation):
    assert CHECKER.is_supported(citation)


@pytest.mark.parametrize(
    "citation",
    [
        "Wexlow Plan T2",
        "Wexlow Plan T2, para 115",
        "Policy T210",
        "Policy D21",
        "Policy M2",
        "Policy SLE 35",
        "Policy 115 and 116",
        "Policies T21 and T22",
        "LTN 1/20 para 11.2",
        "LTN 1/20 11.2",
        "LTN 1/20 para 2.5",
        "LTN 1/20 para 1.2",
        "LTN 1/20 Table 5-3",
        "LTN 1/20 Figure 5-2",
        "LTN 1/20 Table 115",
        "LTN 1/20 Chapter 9",
        "NPPF para 11",
        "NPPF para 20",
        "NPPF para 88",
        "NPPF para 96",
        "NPPF para 300",
        "Policy Bicester 13",
        "LTN 1/20 para 4.3.2",
        "LTN 1/20 Table 7-1",
        "NPPF 112",
        "NPPF (2024) 112",
        "NPPF para 118(a)",
        "NPPF paras 115-119",
        "NPPF paras 115 to 119",
        "NPPF paras 117(a) and 112",
        "NPPF para 115; LTN 1/20 Table 4-1",
    ],
)
def test_not_supported(citation):
    assert not CHECKER.is_supported(citation)
