from dataclasses import make_dataclass

import pytest

from reviewchain.schemas.errors import InputError
from reviewchain.schemas.request import parse_request, usable_identity
from tests.schemas.samples import chunk, request_of, sample

HIT = {"text": "Rule", "source": "PLAN", "revision_id": "r1", "section_ref": "Policy T2", "page_number": 41}


def as_dataclasses(value):
    if isinstance(value, list):
        return [as_dataclasses(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {key: as_dataclasses(item) for key, item in value.items()}
    if not all(map(str.isidentifier, fields)):
        return fields
    return make_dataclass("Held", list(fields), frozen=True, slots=True)(**fields)


def last_chunk(item):
    return parse_request(request_of(chunk("Text"), item)).evidence[-1]


def test_dataclasses_serve_wherever_mappings_do():
    data = sample(metadata={"costs": [{"b": 1, "a": None}]})
    data["evidence"].append(HIT)
    for each in (data, data | {"documents": list(data["documents"].values())}):
        assert parse_request(as_dataclasses(each)).model_dump_json() == parse_request(each).model_dump_json()
    assert usable_identity(as_dataclasses(data)) == ("rev_example", "26/00412/F")


def test_a_dataclass_that_holds_itself_is_refused():
    loop = make_dataclass("Loop", ["inner"])(None)
    loop.inner = loop
    with pytest.raises(InputError, match="contains itself"):
        parse_request(sample(metadata=loop))


def test_a_raw_hit_is_policy_with_its_name_section_and_page():
    named = chunk("Rule", source="policy", section_ref="Policy T2", page_numbers=41)
    named["metadata"]["source"] = "PLAN"
    assert last_chunk(HIT) == last_chunk(named) == last_chunk(last_chunk(HIT))


@pytest.mark.parametrize("mark", ["section_ref", "revision_id", "page_number"])
def test_one_mark_makes_a_raw_hit(mark):
    read = last_chunk({"text": "Rule", "source": "PLAN", mark: HIT[mark], "metadata": None})
    assert (read.source, read.metadata.source) == ("policy", "PLAN")


def test_raw_hits_alone_are_nothing_to_rate():
    with pytest.raises(InputError, match="only policy"):
        parse_request(request_of(HIT))


@pytest.mark.parametrize(
    ("item", "ignored"),
    [
        ({"source": "Application"}, {"page_number": 3, "section_ref": "2.1"}),
        ({"source": "policy"}, {"section_ref": "T2"}),
        ({}, {"page_number": 3}),
        ({"source": "search"}, {"page_number": None, "section_ref": None}),
        ({"source": "search", "metadata": {"source_file": "ta.pdf"}}, {"page_number": 3}),
        ({"source": "Transport Assessment.PDF"}, {"page_number": 3}),
    ],
)
def test_what_is_no_raw_hit_is_read_as_released(item, ignored):
    assert last_chunk({"text": "Words", **item, **ignored}) == last_chunk({"text": "Words", **item})


def test_unset_positions_and_show_leave_the_request_as_released():
    unset = sample(positions=" ", context=[block | {"show": None} for block in sample()["context"]])
    written = parse_request(unset).model_dump_json()
    assert written == parse_request(sample()).model_dump_json()
    assert '"show"' not in written
    assert '"positions"' not in written


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"positions": ["Ours"]}, "positions: is a list; give text"),
        ({"positions": "a" * 6_000_000}, "is over 5 MB"),
        ({"context": [{"text": "a" * 6_000_000, "show": True}]}, "is over 5 MB"),
        (
            {"context": [{"text": "Route", "show": "maybe"}]},
            r"context\[0\].show: is text; give true or false",
        ),
    ],
    ids=range(4),
)
def test_positions_and_show_are_checked(fields, problem):
    with pytest.raises(InputError, match=problem):
        parse_request(sample(**fields))
