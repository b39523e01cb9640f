"""A review has the same findings whichever step checks its prose."""

import json

import pytest

from reviewchain.review.checks import Checker
from reviewchain.schemas.job import OK, Attempt
from reviewchain.worker.engine.job_logic import ReplyText
from reviewchain.worker.jobs.review.drafting import Drafting
from reviewchain.worker.jobs.review.job import new_review
from reviewchain.worker.settings import load_settings
from tests.prompts.examples import reply_of, request_of

PROSE = ReplyText('<aspect name="Junctions">The access would carry 7,771 lorries a day.</aspect>', "end_turn")


@pytest.fixture
def drafting():
    """Of a review whose structure is saved, with a wrong figure in its summary"""
    request = request_of("amber")
    job = new_review(request)
    job.attempts.append(Attempt(step="structure", run=1, outcome=OK, started_at=0, model="m", max_tokens=1))
    job.run.accepted["structure"] = 0
    drafting = Drafting(job, request.model_dump_json().encode(), {}, load_settings())
    structure = json.loads(reply_of("amber", "structure.json")) | {"summary": "It has 9,876 cycle stands."}
    draft = drafting.read_structure(ReplyText(json.dumps(structure), "end_turn"))
    drafting.saved["structure"] = draft.model_dump_json()
    return drafting


def result_from(drafting, report):
    drafting.saved["report"] = report.model_dump_json()
    return drafting.result(seconds=1)[0]


def test_the_report_step_finds_what_the_last_step_would(drafting):
    unchecked = drafting.read_report(PROSE)
    drafting.report_prompt()
    checked = drafting.read_report(PROSE)

    assert (unchecked.is_checked, checked.is_checked) == (False, True)
    result = result_from(drafting, checked)
    assert result == result_from(drafting, unchecked)
    assert [each.where for each in result.review.findings] == ["summary", "aspects.2.detail"]


def test_a_fault_in_a_check_does_not_cost_the_reply(drafting, monkeypatch):
    drafting.report_prompt()
    with monkeypatch.context() as broken:
        broken.setattr(Checker, "claims", lambda *_: 1 / 0)
        report = drafting.read_report(PROSE)

    assert len(result_from(drafting, report).review.findings) == 2
