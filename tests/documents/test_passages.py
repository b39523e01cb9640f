import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.documents.furniture import without_furniture
from reviewchain.documents.passages import passages_of
from reviewchain.documents.plain_text import read_plain_text


def passages(*pages):
    return passages_of(without_furniture(read_plain_text("\f".join(pages))), numbered=True)


def text_of(*pages):
    return "\n".join(passage.text for passage in passages(*pages))


@pytest.mark.parametrize("footer", ["{}", "Page {} of 9", "J4417 | Rev B | January 2026 {}", "- {} -"])
def test_a_sentence_runs_over_the_page_without_the_header_or_footer(footer):
    bodies = ["The site is flat.", "The store has room for", "24 cycles in all.", "The road is lit."]
    pages = [
        f"Kiln Yard Transport Statement\n{body}\n{footer.format(n + 5)}" for n, body in enumerate(bodies)
    ]

    found = [(passage.text, passage.pages) for passage in passages(*pages)]

    assert found == [(bodies[0], [1]), ("The store has room for 24 cycles in all.", [2, 3]), (bodies[3], [4])]


def test_figures_and_repeated_sentences_at_a_pages_edge_stay():
    pages = [f"Each block has a store of its own.\nCycle spaces\nBlock {n}\n{n}" for n in (40, 12, 96)]

    assert text_of(*pages).split() == " ".join(pages).split()


def test_text_without_pages_loses_page_numbers_but_not_a_tables_cells():
    page = "The building is made of brick and has a slate roof. " * 5
    text = text_of(f"{page}\n\n1\n\n{page}\n\n2\n\n{page}\n\n3\n\nStands\n\n11\n\n12\n\n13")

    assert [word for word in text.split() if word.isdigit()] == ["11", "12", "13"]


def test_a_long_paragraph_is_cut_at_sentences():
    sentences = [f"Path no. {n} is approx. 2.5 m wide and leads to St. Ann's Road." for n in range(40)]

    found = passages(" ".join(sentences))

    assert len(found) > 2
    assert all(passage.text.startswith("Path") and passage.text.endswith("Road.") for passage in found)


def test_the_rest_of_a_long_table_or_list_is_given_its_opening():
    rows = "".join(f"| Use number {n} | 1 per {n}0 sq m |\n" for n in range(1, 60))
    items = "".join(f"- provide the facility that is numbered {n};\n" for n in range(40))

    assert passages(f"Table 2: Cycle parking\n| Use | Staff |\n|-|-|\n{rows}")[-1].with_lead.startswith(
        "Table 2: Cycle parking\n| Use | Staff |\n[…]\n| Use number"
    )
    assert passages(f"Proposals should not:\n{items}")[-1].with_lead.startswith(
        "Proposals should not:\n[…]\n- "
    )


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Policy T2: Cycling\nHERE it is.", "Policy T2"),
        ("CORE POLICY 5 Transport\nHERE it is.", "Policy 5"),
        ("## Policy TRA 3 – Parking\n### Design\nHERE it is.", "Policy TRA 3"),
        ("## Policy T2: Cycling\nRide.\n## Housing\nHERE it is.", None),
        ("TR4: Street design\n1. One thing.\n2. HERE it is.", "Policy TR4"),
        ("Policy T2: Cycling\nRide.\n5.12 HERE it is.", "Paragraph 5.12"),
        ("Policy T2: Cycling\nRide.\nReasoned Justification\nHERE it is.", None),
        ("Policy T2: Cycling\nRide.\nTable 4: Standards\nHERE | 2", "Policy T2, Table 4"),
        ("116. One thing.\n117. Proposals should:\na) HERE it is.", "Paragraph 117"),
        ("117. Do these:\n1. One thing.\n2. HERE it is.", "Paragraph 117"),
        ("5.12 This is set out in\nPolicy T9. HERE it is.", "Paragraph 5.12"),
        ("5.12 One thing.\nPolicy T9 requires HERE.", "Paragraph 5.12"),
        ("5.12 Tracks are wide.\n2.5 m is HERE the least.", "Paragraph 5.12"),
        ("Table 2: Standards\nB8: Storage HERE 1 space per 500 sq m", "Table 2"),
    ],
)
def test_a_policy_passage_has_the_number_that_it_stands_under(text, section):
    assert [passage.section for passage in passages(text) if "HERE" in passage.text] == [section]


def test_policies_that_each_open_a_page_are_not_taken_for_page_numbers():
    pages = [f"Policy T{n}\nThis is about {word}." for n, word in enumerate(["cars", "buses", "cycles"], 1)]

    assert [passage.section for passage in passages(*pages)] == ["Policy T1", "Policy T2", "Policy T3"]


PIECES = [
    "Policy T2:",
    "Table 1",
    "5.1",
    "1.",
    "a)",
    "•",
    "The",
    "track",
    "is 3.0 m",
    "wide.",
    ":",
    "\n",
    "\n\n",
]


@given(st.lists(st.sampled_from([*PIECES, "A long run of words " * 30]), max_size=40))
def test_no_word_is_lost_or_moved(pieces):
    text = " ".join(pieces)

    assert text_of(text).split() == text.split()


POLICIES = "Policy T1: Travel\nTravel plans are required.\nPolicy T2: Cycling\nRoutes must be direct.\n"


@pytest.mark.parametrize(
    "listing",
    [
        "Policy T1 Plans approved 100%\nPolicy T2 Routes built 4 km\nPolicy T3 Stands built 50",
        "Appendix B: Monitoring\nPolicy T2 Cycling\nRoutes built are counted each year.",
        "7 Annex C: Information\nT1: Travel\nA statement says which routes are built.",
    ],
)
def test_a_table_that_lists_policies_is_not_one_of_them(listing):
    sections = {passage.section for passage in passages(POLICIES + listing) if "built" in passage.text}

    assert sections
    assert not any(str(section).startswith("Policy") for section in sections)


@pytest.mark.parametrize(
    "contents",
    [
        "Policy T1: Travel\nPolicy T2: Cycling\nPolicy T3: Parking\n",
        "Policy T1: Travel 4\nPolicy T2: Cycling 6\nAppendix A: Standards 9\n",
    ],
)
def test_policies_keep_their_numbers_after_a_list_of_contents(contents):
    assert [passage.section for passage in passages(contents + POLICIES)][-2:] == ["Policy T1", "Policy T2"]


def test_a_line_of_prose_may_end_in_a_number():
    lines = ["Collision records were obtained for the five years to 31", "December 2025, for the whole area."]

    assert text_of("\n".join(lines)) == " ".join(lines)
