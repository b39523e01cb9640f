"""The settings that choose each step's model and room, as the server meets them."""

import pytest

from reviewchain.stand_in import Reply


@pytest.mark.own_stack(
    pool="threads",
    report_model="claude-haiku-5-5",
    fallback_model="claude-opus-5",
    thinking="adaptive",
    thinking_tokens=5_000,
    output_budget=20_000,
)
def test_each_step_has_its_model_and_only_the_structure_thinks(stack):
    stack.review("whole")
    stack.stand_in.script("structure", Reply.refusal())
    stack.review("rescued")
    for summary_id, two_pass in (("one", False), ("two", True)):
        stack.wait(
            stack.client.submit_summary("Bikes are fast. " * 50, two_pass=two_pass, summary_id=summary_id)
        )

    sent = {(r.job, r.step): r.body for r in stack.stand_in.requests()}
    structure, report = sent["whole", "structure"], sent["whole", "report"]
    assert (structure["model"], report["model"]) == ("claude-sonnet-5-5", "claude-haiku-5-5")
    assert sent["rescued", "fallback"]["model"] == "claude-opus-5"
    assert (structure["thinking"], report["thinking"]) == ({"type": "adaptive"}, {"type": "disabled"})
    assert structure["max_tokens"] == 20_000 + 5_000 - 6_000
    assert [sent[job, "summary"]["max_tokens"] for job in ("one", "two")] == [20_000, 16_000]
