"""A review has the same findings whichever step checks its prose."""

import json
from datetime import UTC, datetime

import pytest

from reviewchain.report.formats import in_format
from reviewchain.report.renderer import Renderer
from reviewchain.review.checks import Checker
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


def result_from(drafter, report):
    ended = datetime(2026, 1, 1, tzinfo=UTC)
    return drafter.result(
        {"report": report},
        review_id="r",
        request_hash="h",
        model="m",
        warnings=[],
        seconds=1,
        completed_at=ended,
    )


def test_the_report_step_finds_what_the_last_step_would(drafter, structure):
    unchecked = drafter.read_report(structure, *PROSE)
    drafter.report_prompt(structure, 200)
    checked = drafter.read_report(structure, *PROSE)

    assert (unchecked.is_checked, checked.is_checked) == (False, True)
    result = result_from(drafter, checked)
    assert result == result_from(drafter, unchecked)
    assert [each.where for each in result.review.findings] == ["summary", "aspects.2.detail"]


def test_a_fault_in_a_check_does_not_cost_the_reply(drafter, structure, monkeypatch):
    drafter.report_prompt(structure, 200)
    with monkeypatch.context() as broken:
        broken.setattr(Checker, "claims", lambda *_: 1 / 0)
        report = drafter.read_report(structure, *PROSE)

    assert len(result_from(drafter, report).review.findings) == 2


@pytest.mark.parametrize("broken", ["__init__", "claims"])
def test_a_check_that_always_crashes_gives_a_whole_review_that_says_so(
    drafter, structure, monkeypatch, broken
):
    monkeypatch.setattr(Checker, broken, lambda *_, **__: 1 / 0)
    drafter.report_prompt(structure, 200)
    result = result_from(drafter, drafter.read_report(structure, *PROSE))

    assert result.metadata.generation.mode == "two_phase"
    assert "not_checked" in [each.code for each in result.metadata.generation.warnings]
    for format in ("markdown", "html", "text", "check"):
        assert "has not been checked" in in_format(Renderer(), result, format, drafter.evidence)
