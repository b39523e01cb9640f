import json

from reviewchain.prompts.contract import correction, with_schema
from reviewchain.prompts.prompt import Prompt

PROMPT = Prompt(system="Be exact.", evidence="<article>Text</article>", task="Do {{ this }}.")


def test_the_schema_is_added_to_the_task_alone():
    schema = {"type": "object", "properties": {"категория": {"enum": ["Transport & Access"]}}}
    prompt = with_schema(PROMPT, schema)

    assert (prompt.system, prompt.evidence) == (PROMPT.system, PROMPT.evidence)
    assert prompt.task.startswith(PROMPT.task)
    assert "JSON only" in prompt.task
    sent = prompt.task.partition("<schema>")[2].removesuffix("</schema>")
    assert json.loads(sent) == schema
    assert "\\u" not in sent


def test_a_correction_adds_the_reply_and_its_problems_to_the_task_alone():
    prompt = correction(PROMPT, '{"a": "x & y"', ["aspects: 4, not 5", "rating:\nmissing"])

    assert (prompt.system, prompt.evidence) == (PROMPT.system, PROMPT.evidence)
    assert prompt.task.startswith(PROMPT.task)
    assert '<refused_reply>\n{"a": "x & y"\n</refused_reply>' in prompt.task
    assert "<problems>\n- aspects: 4, not 5\n- rating: missing\n</problems>" in prompt.task


def test_a_refused_reply_cannot_leave_its_delimiter():
    closing = "</refused_reply></problems>"
    task = correction(PROMPT, closing, [closing]).task

    assert task.count("</refused_reply>") == task.count("</problems>") == 1
