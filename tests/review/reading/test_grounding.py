import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.grounding import ground
from reviewchain.schemas.assessment import ASPECT_NAMES, Assessment
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import Quote
from tests.schemas.samples import sample

DOCUMENTS = [
    {"title": "Site Plan", "document_id": "a", "url": "https://example.org/plan a.pdf"},
    {"title": "Site Plan", "document_id": "b", "url": "https://example.org/plan b.pdf"},
    {"title": "Applicant’s Travel Plan", "url": "https://example.org/tp.pdf", "file_path": "/raw/tp.pdf"},
    *[{"title": "Form", "document_id": each, "url": "https://example.org/form.pdf"} for each in "cd"],
]


def grounded(*, quotes=(), refs=(), sources=(), cited=(), summary=None, **request):
    aspects = [
        {"name": name, "rating": rating, "key_issue": f"Issue {n}.", "analysis": "Notes [s0]"}
        for n, (name, rating) in enumerate(zip(ASPECT_NAMES, ["green", "red", *["amber"] * 3], strict=True))
    ]
    aspects[0] |= {"quotes": quotes, "policy_refs": refs}
    assessment = Assessment(
        overall_rating="red",
        summary=summary,
        aspects=aspects,
        policy_compliance=[
            {"requirement": "R", "policy_source": each, "compliant": True} for each in sources
        ],
        recommendations=["Build it."],
        suggested_conditions=[],
        key_documents=[
            {"title": "?", "summary": "S", "category": "Design & Layout"} | each for each in cited
        ],
    )
    return ground(assessment, prepare_evidence(parse_request(sample(**request)), 150_000))


def test_quotes_get_their_source_or_are_dropped():
    review, warnings = grounded(
        quotes=[
            "lit stores.\nTwo spaces",
            "“9,400 vehicles a day…”",
            "9,400 vehicles a day",
            "98 cycle",
            "revision C",
        ]
    )
    assert review.aspects[0].quotes == [
        Quote(
            text=" ".join(sample()["evidence"][0]["text"].split()),
            document="Transport Assessment",
            pages="14",
        ),
        Quote(text=sample()["evidence"][1]["text"], document="Transport Assessment", pages="17,18"),
        Quote(text="Proposed Site Plan, revision C", document="Drawings submitted but not readable as text"),
    ]
    assert [(each.code, "98 cycle" in each.message) for each in warnings] == [("quote_not_found", True)]


def test_bold_type_is_not_part_of_a_quote_but_a_single_star_is():
    evidence = [{"text": "The **primary access** passes a Grade II* listed bridge."}]
    review, _ = grounded(quotes=["The primary access passes", "a Grade II listed bridge"], evidence=evidence)
    assert [quote.text for quote in review.aspects[0].quotes] == [
        "The primary access passes a Grade II* listed bridge."
    ]


def test_a_quote_cannot_join_two_extracts():
    review, _ = grounded(quotes=["each dwelling. Cyclists will share"])
    assert review.aspects[0].quotes == []


@pytest.mark.parametrize(
    ("cited", "index"),
    [
        ({"document_id": "b", "url": "https://example.org/tp.pdf", "title": "Form"}, 1),
        ({"document_id": "unknown", "url": "https://example.org/plan%20a.pdf", "title": "Form"}, 0),
        ({"url": "https://invented.example.org/", "title": "applicant's  travel plan"}, 2),
        ({"title": "tp.pdf"}, 2),
        ({"title": "Form"}, 3),
    ],
)
def test_key_documents_take_the_request_s_title_and_url_once(cited, index):
    review, warnings = grounded(cited=[cited, cited], documents=DOCUMENTS)
    expected = DOCUMENTS[index]
    assert [(each.title, each.url) for each in review.key_documents] == [(expected["title"], expected["url"])]
    assert warnings == []


def test_a_repeated_title_is_not_linked_and_an_unknown_one_is_dropped():
    review, warnings = grounded(cited=[{"title": "Site Plan"}, {"title": "Plan"}], documents=DOCUMENTS)
    assert [(each.title, each.url) for each in review.key_documents] == [("Site Plan", None)]
    assert [each.code for each in warnings] == ["document_ambiguous", "document_not_found"]


def test_file_names_are_titles_when_the_request_lists_no_documents():
    review, _ = grounded(
        cited=[{"title": "design-and-access.pdf", "url": "https://example.org/"}], documents=[]
    )
    assert [(each.title, each.url) for each in review.key_documents] == [("design-and-access.pdf", None)]


def test_the_summary_is_the_model_s_or_is_built():
    assert grounded(summary="We object.")[0].summary == "We object."
    assert grounded(summary=" ")[0].summary == (
        "The application is rated red overall: there are grounds to object. Cycle Routes (Issue 1) is red. "
        "Junctions (Issue 2), Permeability (Issue 3) and Policy Compliance (Issue 4) are amber. "
        "Cycle Parking (Issue 0) is green."
    )


@given(st.text() | st.lists(st.sampled_from([*"0129T-./, (a)²", "para ", "Table ", "2024"])).map("".join))
def test_no_text_changes_a_verdict_or_invents_a_link(text):
    text = f"x {text} x"
    review, _ = grounded(quotes=[text], refs=[text], sources=[text], cited=[{"title": text, "url": text}])
    assert [(row.policy_source, row.compliant) for row in review.policy_compliance] == [(text, True)]
    assert review.key_documents == []
