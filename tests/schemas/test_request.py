import copy
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.schemas.errors import InputError
from reviewchain.schemas.request import ReviewRequest, parse_request, usable_identity
from tests.schemas.samples import chunk, request_of, sample


def changed(path, value):
    data = target = sample()
    for key in path[:-1]:
        target = target[key]
    target[path[-1]] = value
    return data


def refusal(data):
    with pytest.raises(InputError) as caught:
        parse_request(data)
    return caught.value


def nested(depth):
    value = 1
    for _ in range(depth):
        value = {"a": value}
    return value


FIRST_TEXT = sample()["evidence"][0]["text"]
DOCUMENT_LIST = [
    {"title": each.pop("description"), "file_path": path, **each}
    for path, each in sample()["documents"].items()
]
TA = "/data/raw/26_00412_F/transport-assessment.pdf"


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["application", "reference"], " 26/00412/f\xa0\n"),
        (["application", "applicant"], " "),
        (["application", "date_validated"], datetime.date(2026, 11, 30)),
        (["evidence", 5, "source"], " Policy"),
        (["evidence", 5, "metadata"], None),
        (["evidence", 0, "source"], None),
        (["evidence", 0, "source"], "search"),
        (["evidence", 0, "text"], FIRST_TEXT.replace("\n", "\r\n") + "\r\n"),
        (["evidence", 0, "metadata", "page_numbers"], 14),
        (["evidence", 0, "metadata", "page_numbers"], 14.0),
        (["evidence", 0, "metadata", "score"], float("nan")),
        (["evidence", 1, "metadata", "page_numbers"], [17, "18"]),
        (["evidence", 1, "metadata", "page_numbers"], "17, 18"),
        (["evidence", 3, "metadata", "page_numbers"], []),
        (["evidence"], [None, {}, chunk(" \r\n"), chunk(None), *sample()["evidence"]]),
        (["documents"], DOCUMENT_LIST),
        (["documents"], dict(reversed(sample()["documents"].items()))),
        (["focus_areas"], None),
        (["metadata"], None),
        (["finalize"], None),
        (["unknown"], {"x": object()}),
    ],
)
def test_each_accepted_form_gives_the_same_request(path, value):
    assert parse_request(changed(path, value)).model_dump_json() == parse_request(sample()).model_dump_json()


def test_values_are_read_and_the_input_is_left_alone():
    data = sample(finalize=False, focus_areas="Junctions")
    before = copy.deepcopy(data)
    request = parse_request(data)
    assert data == before
    assert (request.review_id, request.finalize, request.focus_areas) == ("rev_example", False, ["Junctions"])
    assert request.evidence[1].metadata.page_numbers == "17,18"
    assert {each.file_path: each.title for each in request.documents}[TA] == "Transport Assessment"


def test_metadata_is_kept_whole_in_any_key_order():
    one = parse_request(sample(metadata={"b": {"y": None, "x": [2, 1]}, "a": " Kept\r\n"}))
    other = parse_request(sample(metadata={"a": " Kept\r\n", "b": {"x": [2, 1], "y": None}}))
    assert one.model_dump_json() == other.model_dump_json()
    assert one.metadata == {"a": " Kept\r\n", "b": {"x": [2, 1], "y": None}}


@pytest.mark.parametrize(
    ("document", "title"),
    [
        ({"description": "Described", "title": "Titled"}, "Described"),
        ({"description": " ", "title": "Titled"}, "Titled"),
        ({"file_path": "C:\\raw\\plan.pdf"}, "plan.pdf"),
        ({"title": None, "url": "https://example.org/site%20plan.pdf?v=2"}, "site plan.pdf"),
        ({"document_id": 7}, "7"),
    ],
)
def test_a_document_always_has_a_title(document, title):
    assert [each.title for each in parse_request(sample(documents=[document, {}])).documents] == [title]


def test_half_an_emoji_in_evidence_is_marked_not_refused():
    assert parse_request(request_of(chunk("cut \ud83d"))).evidence[0].text == "cut \ufffd"


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        *[(["review_id"], bad, "review_id") for bad in ("", "a\n", "../a", "рев", "a" * 129, 5)],
        (["application"], None, "application"),
        (["application"], {}, "application.reference"),
        *[(["application", "reference"], bad, "application.reference") for bad in (" ", None, 5, "A\0")],
        (["evidence"], "SECRET", "evidence"),
        (["evidence"], [None, "SECRET"], "evidence[1]"),
        (["evidence", 2], {"content": "SECRET"}, "evidence[2].text"),
        (["evidence", 2, "text"], ["SECRET"], "evidence[2].text"),
        *[
            (["evidence", 0, "metadata", "page_numbers"], bad, "evidence[0].metadata.page_numbers")
            for bad in (True, 4.5, -1, [[4]], float("inf"))
        ],
        (["documents", TA, "url"], 5, f"documents['{TA}'].url"),
        (["metadata"], {"a": [float("nan")]}, "metadata.a[0]"),
        (["metadata"], {"when is it": {1}}, "metadata['when is it']"),
        (["metadata"], {"a": "\ud800"}, "metadata.a"),
        (["metadata"], {"a": 10**5000}, "metadata.a"),
        (["metadata"], {"a": {1: 2}}, "metadata.a"),
        (["finalize"], "perhaps", "finalize"),
    ],
)
def test_a_bad_field_is_named_with_a_remedy_and_no_evidence(path, value, named):
    error = refusal(changed(path, value))
    (problem,) = error.problems
    assert error.code == "invalid_request"
    assert problem.startswith(f"{named}: ")
    assert "; " in problem
    assert "SECRET" not in str(error)


def test_problems_are_bounded():
    problems = refusal(request_of(*[chunk(5)] * 500)).problems
    assert len(problems) == 21
    assert "480 more" in problems[-1]


@pytest.mark.parametrize("evidence", [None, [], [chunk(" ")], [chunk("T2", source="POLICY")]])
def test_no_application_evidence(evidence):
    assert refusal(sample(evidence=evidence)).code == "no_evidence"


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (lambda count: request_of(*[chunk("a")] * count), 2_000),
        (lambda count: sample(documents={f"{n}.pdf": {} for n in range(count)}), 5_000),
        (lambda count: sample(context=[{"text": "a"}] * count), 2_000),
        (lambda depth: sample(metadata=nested(depth - 1)), 32),
        (lambda kilobytes: request_of(chunk("я" * 512 * kilobytes)), 5 * 1024 - 1),
    ],
)
def test_limits_are_exact(build, limit):
    request = parse_request(build(limit))
    assert parse_request(request) == request
    assert refusal(build(limit + 1)).code == "request_too_large"


def test_data_that_contains_or_multiplies_itself_is_too_large():
    cycle = {}
    cycle["again"] = cycle
    bomb = ["x" * 1000]
    for _ in range(25):
        bomb = [bomb] * 10
    assert refusal(sample(metadata=cycle)).code == "request_too_large"
    assert refusal(sample(unknown=bomb)).code == "request_too_large"


def test_a_model_changed_after_it_was_built_is_checked():
    request = parse_request(sample())
    request.application.reference = " a/1 "
    assert parse_request(request).application.reference == "A/1"
    request.evidence[1].text = 5
    assert refusal(request).problems[0].startswith("evidence[1].text: ")


TEXT = st.text(st.characters() | st.sampled_from("\ud800\r\n ,/\u0301\ufeffß"), max_size=8)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT | st.binary(max_size=2) | st.dates(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(TEXT | st.integers() | st.sampled_from(["text", "url", "title"]), inner, max_size=3)
    ),
    max_leaves=6,
)
PATHS = [
    *([name] for name in ReviewRequest.model_fields),
    *(["application", name] for name in ("reference", "proposal")),
    *(["evidence", 0, name] for name in ("source", "text", "metadata")),
    *(["evidence", 0, "metadata", name] for name in ("page_numbers", "section_ref")),
    *(["documents", TA, name] for name in ("description", "document_id", "file_path")),
]


@pytest.mark.parametrize("path", PATHS, ids=str)
@given(value=ANYTHING)
def test_any_value_is_refused_cleanly_or_survives_storage(path, value):
    data = changed(path, value)
    try:
        request = parse_request(data)
    except InputError as error:
        message = str(error)
    else:
        assert ReviewRequest.model_validate_json(request.model_dump_json()) == request
        assert parse_request(request) == request
        return
    assert b": " in message.encode()


def test_usable_identity():
    assert usable_identity({"review_id": "r1", "application": {"reference": " a/1"}}) == ("r1", "A/1")
    assert usable_identity(parse_request(sample())) == ("rev_example", "26/00412/F")
    for data in (None, [], sample(review_id=None), sample(review_id="a b"), sample(application="A/1")):
        assert usable_identity(data) is None


def test_the_schema_describes_what_may_be_sent():
    schema = ReviewRequest.model_json_schema()
    document = schema["$defs"]["Document"]
    pages = schema["$defs"]["ChunkMetadata"]["properties"]["page_numbers"]
    assert schema["required"] == ["application", "evidence"]
    assert {form["type"] for form in schema["properties"]["documents"]["anyOf"]} == {
        "array",
        "object",
        "null",
    }
    assert {form["type"] for form in pages["anyOf"]} == {"string", "integer", "array", "null"}
    assert "description" in document["properties"]
    assert "required" not in document
