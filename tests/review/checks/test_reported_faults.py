"""The `quote`, `field` and `marked` cases of the reported faults, and any text at all."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewchain.review.checks import findings_of
from reviewchain.review.checks.citations.marking import mark_citations
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import add_prose
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.request import parse_request
from tests.review.checks.reviews import evidence_of, review_of, row
from tests.schemas.samples import chunk, sample

DATA = Path(__file__).parents[2] / "data"


def lines(name):
    return [json.loads(line) for line in (DATA / name).read_text(encoding="utf-8").splitlines()]


def cases(key):
    chosen = [case for case in lines("reported-faults.jsonl") if key in case or key in case["right"]]
    return pytest.mark.parametrize("case", chosen, ids=[case["kind"] for case in chosen])


def checked(*, extracts=(), quote=None, field=None, value=None, prose=None, **_):
    request = sample()
    request["evidence"] += map(chunk, extracts)
    evidence = prepare_evidence(parse_request(request), 150_000)
    structure = lines("replies.jsonl")[0]["expect"]
    structure["aspects"][0]["quotes"] = [quote] if quote else []
    if field:
        name, _, index = field.partition(".")
        holder, key = (structure[name], int(index)) if index else (structure, name)
        holder[key] = value
    review, _ = ground(Assessment.model_validate(structure), evidence)
    review, _ = add_prose(review, {"Junctions": prose} if prose else {}, [])
    return review, findings_of(review, evidence)


@cases("quote")
def test_a_quote_is_shown_in_its_source_s_words_or_dropped(case):
    review, findings = checked(**case)
    shown = [quote.text.lower() for quote in review.aspects[0].quotes]

    assert shown or case["right"]["may_drop"]
    assert all(case["right"]["shown_with"].lower() in text for text in shown)
    assert [finding for finding in findings if finding.kind == "quotation"] == []


@cases("field")
def test_a_damaged_value_is_marked(case):
    assert [each.where for each in checked(**case)[1] if each.kind == "damaged"] == [case["field"]]


@cases("marked")
def test_an_invention_in_the_prose_is_marked(case):
    (finding,) = [each for each in checked(**case)[1] if each.where == "aspects.2.detail"]

    assert case["right"]["marked"] in finding.text


PIECES = [
    *"0129T-./, ()a²\"'“”\n>|[]\\…",
    *[
        "para ",
        "Table ",
        "Policy ",
        "2024",
        "NPPF ",
        " of the ",
        "Local Plan ",
        " v ",
        "Appendix ",
        "criterion ",
    ],
    *[" to ", "Condition ", "one two three four five", "5.2", "T4"],
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_checked_unchanged_and_doubted_in_its_own_words(text):
    review = review_of(prose=text, policy_compliance=[row(text)])
    before = review.model_dump()

    review.findings = findings_of(
        review, evidence_of(chunk(f"x {text[::2]}"), chunk(f"y {text[1:]}", source="policy"))
    )

    assert review.model_dump() | {"findings": []} == before
    assert all(finding.text in text for finding in review.findings)
    assert len(mark_citations(review)) == len(
        {each.text for each in review.findings if each.kind == "citation" and not each.code}
    )
