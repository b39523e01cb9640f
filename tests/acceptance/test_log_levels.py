"""An error tracker sees the runs that went wrong, and is not troubled by the others."""

import pytest

from reviewchain.stand_in import Reply
from tests.acceptance.stack import PATIENCE, example_request, until


def ending(stack, review_id, run=1):
    (line,) = until(lambda: [line for line in stack.log_lines("run_ended", review_id) if line["run"] == run])
    return line["level"], line["error"]


@pytest.mark.parametrize(
    ("refusing", "expected"),
    [
        ([], ("info", None)),
        (["report"], ("warning", None)),
        (["structure"], ("warning", None)),
        (["structure", "fallback"], ("error", "refused")),
    ],
)
def test_the_level_of_a_runs_end_follows_its_outcome(stack, review_id, refusing, expected):
    for step in refusing:
        stack.stand_in.script(step, Reply.refusal(), job=review_id)

    stack.review(review_id)

    assert ending(stack, review_id) == expected


def test_a_replay_that_falls_short_is_a_warning_though_the_whole_result_stays(stack, review_id):
    stack.review(review_id)
    stack.stand_in.script("report", Reply.refusal(), job=review_id)

    stack.client.replay(review_id, "report")

    assert not stack.wait(review_id).degraded
    assert ending(stack, review_id, run=2) == ("warning", None)


def test_a_step_called_by_hand_on_an_ended_review_names_replay_task(stack, review_id):
    stack.review(review_id)

    stack.celery("call", "reviewchain.structure_task", f'--args=["{review_id}"]')

    (line,) = until(lambda: stack.log_lines("step_skipped", review_id))
    assert (line["level"], line["step"], line["status"]) == ("warning", "structure", "completed")
    assert "reviewchain.replay_task" in line["reason"]


@pytest.mark.parametrize("step", ["structure", "report", "fallback", "persist"])
def test_a_late_message_of_our_own_is_no_warning(stack, review_id, step):
    stack.wait(stack.client.submit(example_request(review_id)))
    control = stack.client.control

    control.enqueue(control.job(review_id).model_copy(update={"step": step}))

    (line,) = until(lambda: stack.log_lines("step_skipped", review_id), PATIENCE)
    assert (line["level"], line["step"]) == ("info", step)
