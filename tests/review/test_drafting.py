"""The checks run once, when the result is built."""

import json
from datetime import UTC, datetime

import pytest

from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import prepare_evidence
from tests.prompts.examples import reply_of, request_of

PROSE = '<aspect name="Junctions">The access would carry 7,771 lorries a day.</aspect>', "end_turn"


@pytest.fixture
def drafter():
    request = request_of("amber")
    return Drafter(request, prepare_evidence(request, 150_000))


@pytest.fixture
def structure(drafter):
    """With a wrong figure in its summary"""
    reply = json.loads(reply_of("amber", "structure.json")) | {"summary": "It has 9,876 cycle stands."}
    return drafter.read_structure(json.dumps(reply), "end_turn")


def result_from(drafter, structure, report):
    ended = datetime(2026, 1, 1, tzinfo=UTC)
    return drafter.result(
        {"structure": structure, "report": report},
        review_id="r",
        request_hash="h",
        model="m",
        warnings=[],
        seconds=1,
        completed_at=ended,
    )


def test_only_the_result_is_checked(drafter, structure):
    report = drafter.read_report(structure, *PROSE)

    assert structure.review.findings == report.review.findings == []
    assert "doubt" not in drafter.report_prompt(structure, 200).task
    findings = result_from(drafter, structure, report).review.findings
    assert [each.where for each in findings] == ["summary", "aspects.2.detail"]


def test_each_source_is_saved_in_one_draft_and_the_result_has_them_all(drafter, structure):
    report = drafter.read_report(structure, reply_of("amber", "report.md"), "end_turn")
    result = result_from(drafter, structure, report)

    assert {each.where.rpartition(".")[2] for each in report.review.sources} == {"detail"}
    assert result.review.sources == [*structure.review.sources, *report.review.sources]
    stored = json.loads(result.model_dump_json())["review"]["sources"]
    assert all({"where", "statement", "text", "document", "source_file", "pages"} <= set(s) for s in stored)
    assert not any("picture" in each for each in stored)
    assert type(result).model_validate_json(result.model_dump_json()).review == result.review


def test_a_check_that_crashes_gives_a_whole_review_that_says_so(drafter, structure, monkeypatch):
    monkeypatch.setattr("reviewchain.review.checking.findings_of", lambda *_, **__: 1 / 0)
    result = result_from(drafter, structure, drafter.read_report(structure, *PROSE))

    assert result.metadata.generation.mode == "two_phase"
    assert "not_checked" in [each.code for each in result.metadata.generation.warnings]
    for format in ("markdown", "html", "text", "check"):
        assert "has not been checked" in in_format(Renderer(), result, format, drafter.evidence)
