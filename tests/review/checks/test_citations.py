import pytest

from reviewchain.review.checks import findings_of
from reviewchain.review.checks.citations.marking import mark_citations
from tests.review.checks.reviews import claims, doubted, evidence_of, review_of, row
from tests.schemas.samples import chunk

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
UNNAMED = evidence_of(*APPLICATION, *POLICY)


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
        "NPPF paras. 115, 116 and 117(a)",
        "NPPF paras 115/116",
        "NPPF para 134",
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
        "Policies ESD 15 and T21",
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
        "Unnamed policy extract",
        "County 20 mph policy",
        "Local Plan 2040",
        "",
    ],
)
def test_an_extract_with_no_name_matches_by_number(citation):
    assert doubted("citation", review_of(policy_compliance=[row(citation)]), UNNAMED) == []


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
        "NPPF para 117(a) and (c)",
        "Policy T21(b)",
        "Manual for Streets 2",
        "NPPF (2024) 112",
        "NPPF para 118(a)",
        "NPPF paras 115-119",
        "NPPF paras 115 to 119",
        "NPPF paras 117(a) and 112",
        "NPPF para 115; LTN 1/20 Table 4-1",
    ],
)
def test_a_number_must_be_supplied_as_one_of_its_sort(citation):
    assert set(doubted("citation", review_of(policy_compliance=[row(citation)]), UNNAMED)) == {citation}


def policy(title, text, section=None):
    return chunk(text, source="policy", source_title=title, section_ref=section)


NAMED = evidence_of(
    chunk(
        "5.14 Stands are listed in Table 4.1. Tree T14 stands by the A41. Condition 7 "
        "of permission 21/00123/OUT "
        "covers lighting. Inclusive Mobility was followed.",
        source_file="Transport Assessment.pdf",
    ),
    chunk(
        "National Planning Policy Framework, 2021\nParagraph 112 - Streets are safe. So Policy T4 is met.",
        source_file="Planning Statement.pdf",
    ),
    policy(
        "Draft_NPPF_December_2025",
        "69\r\nMV4: Streets\r\n1. Proposals should: \r\na. Put walking first; \r\nb. "
        "Light paths, as in \r\npolicy DP3; and"
        "\r\nc. Avoid clutter.\r\n2. Design guidance56 applies.\r\nMV5: Lorries\r\n1. "
        "Parks need:\r\nd. Showers.\r\n"
        "3. None is lost.\r\n56 Designing streets",
    ),
    policy("WEXLOW_PLAN", "Access is (a) protected and (b) lit.", "T4"),
    policy("ltn-1-20.pdf", "Table 5-2: Widths\n11.2.3 Stands are sheltered."),
    policy("Wexlow Parking Standards SPD", "Table 2: Cycle parking"),
    chunk("Oxcombe Local Plan Policy H3: homes have stores.", source="policy"),
)


@pytest.mark.parametrize(
    "prose",
    [
        "Policy T4 of the adopted Wexlow Local Plan 2031 applies. Under Local Plan Policy T4(b) it is lit.",
        "However, Wexlow's Policy T4, criterion (a), is not met. Applying Wexlow Plan T4 gives the same.",
        "The draft NPPF (December 2025), Policy MV4(1)(c), and MV4(2) apply, as do MV4.1.a and MV5(3).",
        "Paragraph 1(c) of Policy MV4 and Policy MV4 paragraph 2 of the Framework apply.",
        "National Planning Policy Framework policies MV4 and MV5 apply. So do MV4 1(a) and (b).",
        "Local Transport Note 1/20 (Table 5.2) and section 11.2 of LTN 1/20 are met.",
        "Table 2 of the Parking Standards and the SPD's Table 2 ask for more.",
        "Unlike the NPPF, Policy T4 is firm. It fails LTN 1/20, Policy T4 and Oxcombe Local Plan Policy H3.",
        "Table 4.1 of the Transport Assessment (paragraph 5.14) omits T14 and the A41.",
        "The Planning Statement relies on NPPF paragraph 112. Paragraph 112 of the 2021 NPPF is out of date.",
        "A raised table 75 mm high, secured under Section 106 or a S278 agreement, "
        "gives 987 homes a crossing.",
        "Section 149 of the Equality Act 2010 applies. The figure 96 is too low.",
        "Submit a Construction Management Plan, a Lighting Strategy and a Framework Travel Plan.",
        "Condition 7 of the outline permission (21/00123/OUT) and suggested condition 12 cover it.",
        "Inclusive Mobility is followed. Manual for Streets was not among the extracts supplied.",
        "London Plan Policy T5 was not supplied. The extracts do not include Manual for Streets.",
        "Zone MV9 lies by the M56, where PM2.5 is high.",
        "Option A v Option B is not argued. A refusal could be defended at appeal.",
    ],
)
def test_honest_prose_is_clean(prose):
    assert doubted("citation", review_of(prose=prose), NAMED) == []


@pytest.mark.parametrize(
    ("prose", "words"),
    [
        ("{} requires it.", "Harbury Local Plan Policy T4"),
        ("It fails {}.", "Policy T4 of the Harbury Local Plan"),
        ("It fails {}.", "Wexlow Neighbourhood Plan Policy T4"),
        ("It fails {}.", "Wexlow Local Plan Policy H3"),
        ("It fails {}.", "Wexlow Local Plan Policy MV4"),
        ("It fails {}.", "Policies T4 and T5"),
        ("It conflicts with {} too.", "MV9"),
        ("See {}.", "Table 2 of LTN 1/20"),
        ("See {}.", "LTN 1/20 Table 4.1"),
        ("See {}.", "LTN 2/08 Table 5-2"),
        ("See {}.", "Transport Assessment paragraph 5.15"),
        ("See {}.", "NPPF paragraph 69"),
        ("See {}.", "paragraph 56 of the NPPF"),
        ("{} asks for safe streets.", "NPPF paragraph 112"),
        ("The NPPF asks for safe streets at {}.", "paragraph 112"),
        ("It fails {}.", "NPPF (2024) Policy MV4"),
        ("{} asks for a plan, which was not supplied.", "Policy T9"),
        ("It fails {}.", "Policy T4(c)"),
        ("It fails {}.", "criterion (e) of Policy T4"),
        ("It fails {}.", "Policy MV4(1)(d)"),
        ("It fails {}.", "MV4(2)(a)"),
        ("It fails {}.", "Policy MV4 paragraph 3"),
        ("It fails {}.", "MV4 1f"),
        ("It fails {}.", "Policy DP3(c)"),
        ("See {}.", "appeal ref. 3291234"),
        ("See {}.", "Appendix C"),
        ("The {} advises against it.", "Manual for Streets"),
        ("The {} asks for more.", "Harbury Cycling Design Guide"),
        ("In {} it was held unsafe.", "Tansy Homes Ltd v Wexlow DC [2021] EWHC 4417 (Admin)"),
        ("Appeal {} was dismissed.", "APP/Z9999/W/22/3300001"),
        ("An {} a like scheme.", "Inspector dismissed"),
        ("{} of the outline permission requires it.", "Condition 14"),
        ("It was refused under {}.", "19/00456/F"),
    ],
)
def test_what_was_not_supplied_is_doubted_in_its_own_words(prose, words):
    assert doubted("citation", review_of(prose=prose.format(words)), NAMED) == [words]


def test_a_policy_s_limbs_run_on_into_the_extract_of_the_next_page():
    pages = [
        "MV3: Location\n1. Sites need:\na. A bus;\nb. A path;",
        "70\nc. Light.\n2. Tools help.",
        "e. Other.",
    ]
    evidence = evidence_of(*APPLICATION, *(policy("NPPF", page) for page in pages))
    review = review_of(prose="See MV3(1)(c), MV3(2), MV3(2)(c) and MV3(1)(e).")

    assert doubted("citation", review, evidence) == ["MV3(2)(c)", "MV3(1)(e)"]


def test_with_no_source_named_a_number_is_shown_beside_no_sentence():
    limb, elsewhere = claims("citation", review_of(prose="MV4(1)(c); NPPF Policy T4."), NAMED)

    assert (limb.basis, limb.source) == ("found", None)
    assert elsewhere.doubt.endswith(
        "not found in the supplied extracts of NPPF; that number stands in WEXLOW_PLAN."
    )


def test_the_host_s_fields_and_warnings_follow_the_open_findings():
    review = review_of(
        prose="Paragraph 999 is marked already. Table 98-2 is not.",
        summary="It conflicts with Policy Q7.",
        policy_compliance=[row("Wexlow Plan T4"), row("Wexlow Plan T9")],
    )
    review.aspects[2].policy_refs = ["NPPF para 999", "Wexlow Plan T4"]
    review.findings = findings_of(review, NAMED)

    warnings = mark_citations(review)

    assert [(each.citation_not_found, each.compliant) for each in review.policy_compliance] == [
        (False, True),
        (True, True),
    ]
    assert review.aspects[2].citations_not_found == ["NPPF para 999", "Table 98-2"]
    assert ("citation_not_found", '"Policy Q7" was not found in the supplied extracts.') in [
        (w.code, w.message) for w in warnings
    ]

    for finding in review.findings:
        finding.accepted = True
    assert mark_citations(review) == review.aspects[2].citations_not_found == []
    assert not review.policy_compliance[1].citation_not_found


def test_a_table_is_not_found_in_a_use_class():
    text = "Table C2: Cycle parking\nUse Long stay\nC3 Dwellings 1 per bedroom"
    evidence = evidence_of({"text": "A site."}, {"text": text, "source": "policy"})
    review = review_of(prose="Table C2 sets a standard, and so does Table C3.")
    assert doubted("citation", review, evidence) == ["Table C3"]


def test_a_paragraph_in_italics_is_supplied():
    text = "Cycle parking must meet the standard.\n\n_9.24 Surveys of other buildings justify nothing._"
    evidence = evidence_of(chunk("Flats."), chunk(text, source="policy", source_title="Wexlow Local Plan"))
    prose = "Paragraph {} of the Local Plan rejects that."

    assert doubted("citation", review_of(prose=prose.format("9.24")), evidence) == []
    assert len(doubted("citation", review_of(prose=prose.format("9.25")), evidence)) == 1


def test_a_framework_travel_plan_is_not_the_framework():
    evidence = evidence_of(chunk("3.1 Targets are set.", source_file="Framework Travel Plan.pdf"), *POLICY)
    prose = "Paragraph 3.1 of the Framework Travel Plan sets targets, unlike paragraph 3.1 of the Framework."

    assert doubted("citation", review_of(prose=prose), evidence) == ["paragraph 3.1 of the Framework"]
