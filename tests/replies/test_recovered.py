"""Faults that leave one meaning, and the warning that each earns."""

import json
import re

import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.worker.replies import read_reply
from tests.replies.samples import CLEAN, EXPECTED, ITEM, ONE_LINE, cases, changed, codes, swap

DATA = json.loads(CLEAN)
DRAFT = swap('"amber"', '"red"')
RATING = '"overall_rating": "amber",'
BY_NAME = {aspect["name"]: {k: v for k, v in aspect.items() if k != "name"} for aspect in DATA["aspects"]}

RECOVERED = {
    "surrounding_text": [
        f"\ufeff{CLEAN}",
        f"~~~json\r\n{CLEAN}\r\n~~~",
        f"<answer>{CLEAN}</answer>",
        f"I filled in {{rating}} and {{each: one of them}} [1]:\n{CLEAN}\nSee {{notes}} and [2].",
        f"An open brace {{ and a \"quote, it's here: {CLEAN}",
        f"{CLEAN}}}",
        f"{CLEAN};",
        f'{CLEAN}\nI chose "overall_rating": "amber" since conditions can mend it.',
        f"I wrote no `<think>` block.\n{CLEAN}",
        f"// The review\n{CLEAN}\n// end",
        f"{CLEAN}\n\nActually building the track is the priority, and more could follow...",
    ],
    "thinking": [
        f"<thinking>{DRAFT}</thinking>{CLEAN}",
        f"<THINK>{{ [ \" '</THINK><think></think>{CLEAN}",
        f"Perhaps {DRAFT}, but no.\n</think>\n{CLEAN}",
        f"Perhaps {DRAFT[:300]} no.\n</think>\n{CLEAN}",
        f"<think>Use `a`</think>```json\n{CLEAN}\n```",
        f"{CLEAN}<reflection>{DRAFT}</reflection>",
    ],
    "extra_object": [
        f"{CLEAN}\n{ONE_LINE}",
        f"[{CLEAN}, {ONE_LINE}]",
        f'The shape is {{"overall_rating": "red|amber|green", "aspects": [...]}}:\n{CLEAN}',
        f'The shape is {{"overall_rating": <rating>, ...}}:\n{CLEAN}',
        f'A bad scheme would get {{"overall_rating": "red"}}. This one:\n{CLEAN}',
        f'Rows look like {{"name": "Junctions", "rating": "green"}}.\n{CLEAN}',
        f'{CLEAN}\nIn short: {{"overall_rating": "Amber"}}',
        f'{CLEAN}\nNote {{"name": "Junctions", "rating": "amber"}}.',
        f'{CLEAN}\n{{"tokens": 512}}',
        f'{{"status": "ok"}}\n{CLEAN}',
        f"{json.dumps(Assessment.model_json_schema())}\n{CLEAN}",
    ],
    "wrapper": [
        f'{{"result": {{"data": [{CLEAN}]}}, "ok": true}}',
        f'{{"name": "submit_review", "arguments": {json.dumps(CLEAN)}}}',
        f'{{"title": "Assessment", "type": "object", "properties": {CLEAN}}}',
        f'{{"draft": {DRAFT}, "final": {CLEAN}}}',
        f"{{review: {CLEAN},}}",
    ],
    "encoded_json": [
        json.dumps(f"```json\n{CLEAN}\n```"),
        f"Here:\n```json\n{json.dumps(CLEAN)}\n```",
        changed(recommendations=repr(DATA["recommendations"])),
        changed(aspects=[json.dumps(aspect) for aspect in DATA["aspects"]]),
    ],
    "comment": [
        swap(RATING, f"/* it's {{close}} */ {RATING} # needs more work"),
        swap(RATING, '"overall_rating": "amber" /* not "red" */,'),
        swap(RATING, f'{RATING} // the "middle" one'),
        swap(f'"{ITEM}",', f'"{ITEM}", // cheap to do'),
        swap('"aspects": [', '"aspects": [ // all five'),
        swap("{", "{ // review\n"),
    ],
    "trailing_comma": [re.sub(r'(["\]}l])(\n *[\]}])', r"\1,\2", CLEAN)],
    "missing_comma": [
        CLEAN.replace(",\n", "\n"),
        ONE_LINE.replace("}, {", "}{"),
        ONE_LINE.replace('", "', '" "'),
    ],
    "dialect": [
        re.sub(r'"(\w+)":', r"\1:", CLEAN),
        "const review = " + re.sub(r'"(\w+)":', r"\1:", ONE_LINE).replace('"', "'") + ";",
        swap("null", "undefined"),
        swap("true", "TRUE"),
        swap('"amber"', "amber"),
    ],
    "repeated_key": [
        swap(RATING, RATING * 2),
        swap(RATING, f'{RATING} "Overall Rating": "AMBER",'),
    ],
    "key_spelling": [
        CLEAN.replace("key_issue", "keyIssue").replace("overall_rating", "Overall-Rating"),
        CLEAN.replace('"notes"', '"note"'),
        CLEAN.replace("_", "\\_"),
    ],
    "unknown_key": [
        changed(confidence=0.9, overall_rating_reason="Fixable."),
        changed(meta={"summary": "x"}),
    ],
    "enum_spelling": [
        *(swap("Transport & Access", name) for name in ("Transport and Access", "transport_access")),
        *(swap("Transport & Access", name) for name in ("Transport &amp; Access", "TRANSPORT/ACCESS")),
        *(swap('"Cycle Routes"', f'"{name}"') for name in ("2. Cycle Routes", "cycle_routes", "CycleRoutes")),
        swap('"Junctions"', '"Aspect 3: junction"'),
        swap('"amber"', '"**Amber**"'),
    ],
    "boolean_word": [swap("false", word) for word in ('"false"', '" NO "', "no", '"Non-compliant"')],
    "list_form": [changed(aspects=BY_NAME), changed(aspects={a["name"].lower(): a for a in DATA["aspects"]})],
    "aspect_order": [changed(aspects=DATA["aspects"][::-1])],
}


@pytest.mark.parametrize(("code", "reply"), cases(RECOVERED))
def test_it_reads_as_the_clean_reply_with_one_warning_of_its_kind(code, reply):
    reading = read_reply(reply, Assessment)
    assert reading.value == EXPECTED
    assert codes(reading).count(code) == 1


def test_an_ignored_key_is_named():
    (warning,) = read_reply(swap('"rating": "red"', '"rating": "red", "score": 2'), Assessment).warnings
    assert "aspects[1].score" in warning.message


@pytest.mark.parametrize("empty", ["[]", '"[]"', "[ /* none needed */ ]"])
def test_a_list_may_be_empty(empty):
    reply = swap('"@"', empty, changed(suggested_conditions="@"))
    assert read_reply(reply, Assessment).value.suggested_conditions == []


@pytest.mark.parametrize("absent", [None, []])
def test_a_native_reply_with_every_key_needs_no_repair(absent):
    reply = changed(
        summary=None,
        aspects=[aspect | {"quotes": absent, "policy_refs": absent} for aspect in DATA["aspects"]],
        key_documents=[document | {"document_id": None} for document in DATA["key_documents"]],
    )
    reading = read_reply(reply, Assessment)
    assert (reading.value, reading.warnings) == (EXPECTED, [])
