from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.prompts.review import structure_prompt
from reviewchain.review.evidence.preparing import DOCUMENTS_UNLISTED, prepare_evidence
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED
from reviewchain.schemas.request import parse_request
from reviewchain.text.tokens import estimate_tokens, shorten
from tests.schemas.samples import chunk, request_of, sample


def prepared(data, budget=150_000):
    return prepare_evidence(parse_request(data), budget)


def words(label, characters):
    return f"{label} " + "lane " * (characters // 5)


def codes(evidence):
    return [warning.code for warning in evidence.warnings]


def test_each_text_is_sent_once_and_tied_to_its_document():
    evidence = prepared(sample())
    first = evidence.extracts[0]
    assert len(evidence.extracts) == 7
    assert (first.document, first.document_id, first.pages) == ("Transport Assessment", "4f1c09ab77d2", "14")
    assert [(each.document, each.section) for each in evidence.extracts if each.is_policy][1] == (
        "WEXLOW_PLAN",
        "T4",
    )
    assert evidence.listed_documents == evidence.documents


def test_the_best_described_copy_of_a_text_is_kept():
    evidence = prepared(
        request_of(
            chunk("Rule", source="policy"),
            chunk("Rule", source="policy", section_ref="T2"),
            chunk("Both", source="policy", section_ref="T3"),
            chunk("Both"),
        )
    )
    assert [(each.is_policy, each.section) for each in evidence.extracts] == [(True, "T2"), (False, None)]


def test_file_names_serve_when_no_documents_are_listed():
    evidence = prepared(sample(documents=None))
    assert [(each.title, each.url) for each in evidence.documents] == [
        ("transport-assessment.pdf", None),
        ("design-and-access.pdf", None),
    ]


def test_a_shared_file_name_is_tied_to_neither_document():
    documents = {
        "/a/plan.pdf": {"title": "A"},
        "/b/plan.pdf": {"title": "B"},
        "C:\\c\\TA.pdf": {"title": "C"},
    }
    chunks = [chunk(name, source_file=name) for name in ("plan.pdf", "/b/plan.pdf", "ta.pdf", "other.pdf")]
    evidence = prepared(request_of(*chunks, documents=documents))
    assert [each.document for each in evidence.extracts] == ["plan.pdf", "B", "C", "other.pdf"]


def test_trimming_is_even_across_queries_and_keeps_each_query_s_first():
    sizes = {"parking": 60, "routes": 30, "junctions": 2}
    chunks = [chunk(words(f"{q}{n}", 1000), query=q) for q, size in sizes.items() for n in range(size)]
    evidence = prepared(request_of(*chunks), 9_800)
    kept = Counter(each.query for each in evidence.extracts)
    assert kept == {"parking": 10, "routes": 10, "junctions": 2}
    assert [each.text.split()[0] for each in evidence.extracts[:10]] == [f"parking{n}" for n in range(10)]
    assert codes(evidence) == [EVIDENCE_TRIMMED]
    assert "70 were left out" in evidence.warnings[0].message


def test_one_huge_chunk_is_shortened_and_starves_nothing():
    chunks = [
        chunk(words("huge", 900_000), query="a"),
        chunk("Small.", query="b"),
        chunk("T2", source="policy"),
    ]
    evidence = prepared(request_of(*chunks), 10_000)
    assert [each.text[:6] for each in evidence.extracts] == ["huge l", "Small.", "T2"]
    assert 9_000 < estimate_tokens(evidence.extracts[0].text) < 10_000


def test_a_figure_is_never_cut_in_two():
    text = "The lane is 1.55 m wide"
    assert {shorten(text, tokens) for tokens in range(4, 8)} == {
        "The lane",
        "The lane is",
        "The lane is 1.55",
    }


def test_of_thousands_of_documents_the_relevant_are_listed():
    documents = [{"title": f"Public comment {n} on traffic", "file_path": f"{n}.pdf"} for n in range(4_000)]
    documents.append({"title": "Travel Plan", "file_path": "z.pdf"})
    evidence = prepared(request_of(chunk("Text", source_file="999.pdf"), documents=documents))
    titles = [each.title for each in evidence.listed_documents]
    assert {"Travel Plan", "Public comment 999 on traffic"} <= set(titles)
    assert estimate_tokens(*titles) < 15_000
    assert (len(evidence.documents), codes(evidence)) == (4_001, [DOCUMENTS_UNLISTED])


SIZES = st.sampled_from([10, 800, 4_000, 60_000])


@given(
    chunks=st.lists(
        st.tuples(SIZES, st.sampled_from(["policy", "application"]), st.integers(0, 9)), max_size=30
    ),
    context=st.lists(SIZES, max_size=4),
    proposal=SIZES,
    positions=SIZES | st.none(),
    documents=st.sampled_from([0, 10, 300]),
    budget=st.integers(1_000, 30_000),
)
def test_the_prompt_fits_the_budget_and_keeps_application_evidence(
    chunks, context, proposal, positions, documents, budget
):
    data = request_of(
        *(
            chunk(words(n, size), source=source, query=str(query), source_file=f"{query}.pdf", page_numbers=n)
            for n, (size, source, query) in enumerate([*chunks, (4_000, "application", 0)])
        ),
        application={"reference": "A/1", "proposal": words("Homes", proposal)},
        positions=positions and words("Ours", positions),
        context=[{"title": "Route", "text": words(n, size)} for n, size in enumerate(context)],
        documents=[
            {"title": f"Drawing {n}", "document_id": n, "file_path": f"{n}.pdf"} for n in range(documents)
        ],
    )
    evidence = prepared(data, budget)
    is_whole = [each.text for each in evidence.extracts] == [
        each["text"].strip() for each in data["evidence"]
    ]
    assert estimate_tokens(structure_prompt(evidence).evidence) <= budget
    assert any(not each.is_policy for each in evidence.extracts)
    sent = {each.document for each in evidence.extracts}
    for each in data["evidence"] if documents == 0 else []:
        name = each["metadata"]["source_file"]
        assert name in sent or f'"{name}"' in evidence.warnings[0].message
    assert is_whole or EVIDENCE_TRIMMED in codes(evidence)
    assert evidence == prepared(data, budget)


def test_policy_with_no_name_gives_one_warning_that_says_what_to_pass():
    (warning,) = prepared(sample()).warnings
    assert warning.code == "policy_unnamed"
    assert "2 of 3" in warning.message
    assert "`metadata.source`" in warning.message
    hit = {"text": "Rule", "source": "WEXLOW_PLAN", "section_ref": "T2"}
    assert prepared(request_of(chunk("Text"), chunk("Rule", source="policy"), hit)).warnings == []


@pytest.mark.parametrize(
    ("own", "count"),
    [(7, 7), (0, 0), (7.0, 7), ("7", 7), (None, 2), (-1, 2), (2.5, 2), (True, 2), ("most", 2), ([1], 2)],
)
def test_documents_analysed_is_the_request_s_own_count_or_those_with_text(own, count):
    data = sample(metadata={"documents_analysed": own})
    data["documents"]["/unread.pdf"] = {"description": "Site Plan"}
    assert prepared(data).documents_analysed == count


def test_whatever_is_left_out_whole_is_named_and_not_counted():
    files = ["a/plan.pdf", "a/plan.pdf", "b/plan.pdf", "c.pdf"]
    data = request_of(
        *(chunk(words(n, 4_000), source_file=name) for n, name in enumerate(files)),
        chunk(words(3, 4_000), source_file="copy.pdf"),
        *({"text": words(name, 4_000), "source": name, "section_ref": "1"} for name in ("LTN", "NPPF")),
        documents={"a/plan.pdf": {"title": "Plan"}, "b/plan.pdf": {"title": "Plan"}},
    )
    evidence = prepared(data, estimate_tokens(words(0, 4_000)) * 5 // 2)
    assert [each.document for each in evidence.extracts] == ["Plan", "LTN"]
    assert evidence.warnings[0].message.endswith('Left out whole: "Plan", "c.pdf", "copy.pdf", "NPPF".')
    assert (evidence.documents_analysed, prepared(data).documents_analysed) == (1, 3)


def test_positions_and_shown_blocks_share_the_budget():
    blocks = [{"title": f"Route {n}", "text": words(n, 9_000), "show": True} for n in range(40)]
    evidence = prepared(request_of(chunk("Text"), positions=words("Ours", 900_000), context=blocks), 5_000)
    assert 500 < estimate_tokens(evidence.positions) <= 1_000
    assert estimate_tokens(evidence.positions, *(block.text for block in evidence.context)) < 5_000
    assert {block.show for block in evidence.context} == {True}
    assert '"Route 39"' in evidence.warnings[0].message
