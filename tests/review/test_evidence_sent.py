"""A review is checked against the evidence that its model was sent, whatever the budget is now."""

import pytest

from reviewchain.prompts.review import structure_prompt
from reviewchain.review.evidence.preparing import evidence_as_sent, prepare_evidence
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.evidence import EvidenceSent
from reviewchain.schemas.job import OK, Attempt
from reviewchain.schemas.request import parse_request
from reviewchain.worker.engine.job_logic import ReplyText
from reviewchain.worker.jobs.review.job import REVIEW, new_review
from reviewchain.worker.settings import load_settings
from tests.prompts.examples import reply_of, request_of

AMBER = request_of("amber")
CROWDED = parse_request(
    AMBER.model_dump()
    | {
        "positions": "We want wide paths. " * 900,
        "focus_areas": ["Crossings and kerbs. " * 90, "Lighting"],
        "context": [{"title": "Long " * 200, "text": "A site visit. " * 700}, {"text": "A"}, {"text": "A"}],
        "documents": [{"title": f"Comment {number}"} for number in range(400)],
    }
)


@pytest.mark.parametrize("budget", [1_000, 3_000, 8_000, 150_000])
@pytest.mark.parametrize("request_", [AMBER, CROWDED], ids=["amber", "crowded"])
def test_the_record_gives_the_evidence_back_with_no_budget(request_, budget):
    evidence = prepare_evidence(request_, budget)
    stored = EvidenceSent.model_validate_json(evidence.sent.model_dump_json())

    assert evidence_as_sent(request_, stored, evidence.warnings) == evidence
    assert evidence_as_sent(request_, stored, []).extracts == evidence.extracts


def test_a_request_whose_passages_have_changed_is_refused():
    changed = AMBER.model_copy(update={"evidence": AMBER.evidence[1:]})
    with pytest.raises(InputError, match="no longer holds the evidence"):
        evidence_as_sent(changed, prepare_evidence(AMBER, 150_000).sent, [])


def test_a_released_review_has_no_record_and_gets_what_that_release_sent():
    """Whoever changes the trimming must keep the old one for these reviews. The lengths are release 0.2's."""
    trimmed = evidence_as_sent(AMBER, None, prepare_evidence(AMBER, 2_000).warnings)
    assert [len(each.text) for each in trimmed.extracts] == [325, 247, 328, 272, 396, 399, 358]

    huge = AMBER.model_copy(update={"positions": "We want wide paths. " * 30_000})
    assert evidence_as_sent(huge, None, []).sent.cuts == {}


def reviewed(budgets, *, released):
    """Each step on a worker with a budget of its own. Gives the evidence of each prompt, and the result."""
    job, saved, sent = new_review(AMBER), {}, []
    logics = (
        REVIEW.logic_class()(job, AMBER.model_dump_json().encode(), saved, load_settings(input_budget=budget))
        for budget in budgets
    )
    for name, reply in (("structure", "structure.json"), ("report", "report.md")):
        step, logic = REVIEW.step(name), next(logics)
        sent.append(step.prompt(logic).evidence)
        saved[name] = step.check(logic, ReplyText(reply_of("amber", reply), "end_turn"))
        if released:
            saved[name] = saved[name].replace('"evidence_sent"', '"unknown"')
        job.run.accepted[name] = len(job.attempts)
        job.attempts.append(Attempt(step=name, run=1, outcome=OK, started_at=0, model="m", max_tokens=1))
    return sent, next(logics).result(1)[0]


@pytest.mark.parametrize(("first", "later"), [(150_000, 2_000), (2_000, 150_000)])
def test_every_step_keeps_to_the_evidence_of_the_first(first, later):
    (structure, report), result = reviewed([first, later, later], released=False)

    assert structure == report
    assert result == reviewed([first] * 3, released=False)[1]
    assert (
        bool(result.review.findings) == bool(result.metadata.generation.evidence_sent.cuts) == (first < later)
    )


@pytest.mark.parametrize(("first", "later"), [(150_000, 2_000), (2_000, 150_000)])
def test_a_released_job_goes_on_with_what_that_release_sent(first, later):
    (_, report), result = reviewed([first, later, later], released=True)
    released = evidence_as_sent(AMBER, None, prepare_evidence(AMBER, first).warnings)

    assert report == structure_prompt(released).evidence
    assert result.metadata.generation.evidence_sent == released.sent
