"""Replies that have no single meaning, and what the correction prompt is told."""

import json

import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ReplyError
from reviewchain.worker.replies import check_stop_reason, read_reply, without_thinking
from reviewchain.worker.replies.reader import MAX_REPLY_LENGTH
from reviewchain.worker.replies.refusals import MAX_PROBLEM_LENGTH, MAX_PROBLEMS
from reviewchain.worker.replies.syntax import MAX_ITEMS
from tests.replies.samples import ANALYSIS, CLEAN, ITEM, ONE_LINE, cases, changed, refused, swap

DATA = json.loads(CLEAN)
DRAFT = swap('"amber"', '"red"')
RATING = '"overall_rating": "amber",'
ELISIONS = [
    "...",
    "…",
    '"..."',
    '"... 3 more"',
    '"(remaining recommendations omitted)"',
    '"[other items]"',
    '"etc."',
    '"<recommendation>"',
    '"[Recommendation 2]"',
    '"string"',
    "<more>",
]
ELIDING_COMMENTS = [
    "// ...",
    "// 4 more",
    "/* rest omitted */",
    "# and so on",
    "// other recommendations are similar",
    "// additional rows would be needed",
    "// top three only",
    '// "Light the path.",',
    "<!-- same as before -->",
]

# The start of a problem that must be reported -> replies
REFUSED = {
    "reply: has no JSON object": [
        "",
        "I cannot review this.",
        "null",
        f"<think>{CLEAN}</think>",
        f"◁think▷{CLEAN}◁/think▷",
        f"[THINK]{CLEAN}[/THINK]",
        f"{CLEAN}\n</think>\nIt is amber.",
    ],
    "reply: a thinking block never closes": [
        f"<think>{CLEAN}",
        f"Well. <think>{CLEAN}",
        f"{CLEAN}<think>But",
    ],
    "reply: has no object with the keys": ['{"error": "no evidence"}', f'{{"example": {CLEAN}}}', "[]"],
    "reply: is the schema itself": [json.dumps(Assessment.model_json_schema())],
    "reply: holds several JSON objects that disagree": [
        f"{DRAFT}\nFor example:\n{CLEAN}",
        f"[{CLEAN}, {DRAFT}]",
        f'{{"review": {CLEAN}, "review": {DRAFT}}}',
        f'{{"overall_rating": "red", "review": {CLEAN}}}',
        f'{{"overall_rating": "red"}}\n{CLEAN}',
        f'{CLEAN}\nOr rather {{"overall_rating": "red"}}',
        f'{CLEAN}\n{{"overall_rating": "red", "aspects": [...]}}',
        f'{CLEAN}\nChange {{"name": "Junctions", "rating": "red"}}',
        f'{CLEAN}\nChange {{"name": "Junctions", "rating": "red", "why": "speed"}}',
        f'{CLEAN}\n{{"summary": "It can be mended."}}',
        f"{swap('recommendations', 'advice', DRAFT)}\n{CLEAN}",
        f"{CLEAN}\n{swap(ITEM, 'Another.')}",
    ],
    "reply: text after the JSON": [
        f"{CLEAN}\nCorrection: it is red.",
        f"{CLEAN}\nWait, the junction is worse than that.",
        f"{CLEAN}\n(Other conditions left out for brevity.)",
        f"```json\n{CLEAN}\n```\nBetter:\n```json\n",
    ],
    "reply: has keys outside": [f'{CLEAN},\n"summary": "Amber."}}', f'"overall_rating": "red",\n{CLEAN}'],
    "reply: the JSON goes on": [f'{CLEAN}, "more', f"{CLEAN},", f'{CLEAN} of it."}}'],
    "reply: the JSON is unfinished": [
        f"[{CLEAN}",
        f'{{"review": {CLEAN}',
        f"{CLEAN}\n{{",
        f'{CLEAN}\n{{"over',
    ],
    "reply: content is left out": [
        f"[{CLEAN}, ...]",
        swap(RATING, f"{RATING} ...,"),
        swap(RATING, f'{RATING} "...": "...",'),
        swap(RATING, f"{RATING} // remaining fields as above"),
        swap(RATING, f"{RATING} // or red"),
    ],
    "overall_rating: is given more than once": [
        swap(RATING, f'{RATING} "overall_rating": "red",'),
        swap(RATING, f'{RATING} "overallRating": "red",'),
    ],
    "overall_rating: Input should be 'red', 'amber' or 'green', not": [
        changed(overall_rating=rating)
        for rating in (
            None,
            "",
            "red|amber|green",
            "amber-red",
            "amber?",
            "not red",
            "yellow",
            "amber (or red)",
        )
    ],
    "policy_compliance[0].compliant: ": [
        swap("true", verdict)
        for verdict in (
            "null",
            '"partial"',
            '"N/A"',
            '"yes/no"',
            '"yes, mostly"',
            "1",
            "0.0",
            '"on"',
            "boolean",
        )
    ],
    "aspects: must hold each of the five aspects once": [
        changed(aspects=DATA["aspects"][:4]),
        changed(aspects=[*DATA["aspects"], DATA["aspects"][0]]),
    ],
    "aspects[0].name: ": [
        swap("Cycle Parking", "Parking and Routes"),
        changed(aspects={"Junctions": DATA["aspects"][0]}),
    ],
    "aspects[2].analysis: ": [
        swap(f'"{ANALYSIS}"', text)
        for text in ('" "', "null", "4", '"..."', '"<string>"', '"{{analysis}}"', '"[Insert notes]"', "NaN")
    ]
    + [
        swap(
            ANALYSIS,
            Assessment.model_json_schema()["$defs"]["AssessedAspect"]["properties"]["analysis"][
                "description"
            ],
        )
    ],
    "recommendations[1]: content is left out": [swap(f'"{ITEM}"', elision) for elision in ELISIONS],
    "recommendations[2]: content is left out": [swap(f'"{ITEM}",', comment) for comment in ELIDING_COMMENTS],
    "recommendations[0]: ": [
        changed(recommendations=[None]),
        changed(recommendations=[""]),
        changed(recommendations=[{"action": "Build."}]),
        changed(recommendations='["Build a tr'),
        swap('"@"', "[ /* see the report */ ]", changed(recommendations="@")),
    ],
    "recommendations: ": [
        changed(recommendations=None),
        changed(recommendations={}),
        changed(recommendations="1. Build. 2. Open."),
        changed(recommendations='["Build.", "Open."'),
        changed(recommendations='["Build."], "Open."]'),
        swap("recommendations", "advice"),
    ],
    "policy_compliance[1].ntoes: is not a key": [swap('"notes": "Paint', '"ntoes": "Paint')],
    "more_recommendations: is not a key": [changed(more_recommendations=["Light the path."])],
    "revised_overall_rating: is not a key": [changed(revised_overall_rating="red")],
    "score: is not a finite number": [
        swap(RATING, f'{RATING} "score": {n},') for n in ("NaN", "1e999", "9" * 400)
    ],
    "reply: has more than": [changed(extra=[1] * MAX_ITEMS)],
    "reply: is longer than": [CLEAN + " " * MAX_REPLY_LENGTH],
    "reply: is nested more than": [swap(RATING, f'{RATING} "x": {"[" * 70}{"]" * 70},')],
    "reply: holds too many": ['{"a": 1} ' * 101 + CLEAN, f"[{', '.join([ONE_LINE] * 101)}]"],
}


@pytest.mark.parametrize(("start", "reply"), cases(REFUSED))
def test_it_is_refused_with_the_place_and_the_fault(start, reply):
    problems = refused(reply)
    assert any(line.startswith(start) for line in problems), problems


def test_a_whole_answer_does_not_excuse_a_cut_off_one():
    for length in range(1, len(DRAFT), 7):
        refused(f"{CLEAN}\nBetter:\n{DRAFT[:length]}")
        refused(f"```json\n{DRAFT[: length + 30][:-1]}\n```\nAgain:\n```json\n{CLEAN}\n```")


def test_problems_are_few_short_and_quote_little():
    secret = "The applicant's confidential words go on and on " * 50
    problems = refused(changed(overall_rating=secret, aspects=[{"name": secret, secret: "..."}] * 15))
    assert len(problems) == MAX_PROBLEMS
    assert all(len(line) <= MAX_PROBLEM_LENGTH and secret[:40] not in line for line in problems)


@pytest.mark.parametrize(
    ("stop_reason", "code"),
    [
        ("max_tokens", "cut_off"),
        ("model_context_window_exceeded", "cut_off"),
        (None, "cut_off"),
        ("refusal", "refused"),
        ("schema_enforcement_failed", "invalid_reply"),
        ("stop_sequence", "invalid_reply"),
    ],
)
def test_even_a_whole_reply_needs_the_turn_to_have_ended(stop_reason, code):
    for check in (check_stop_reason, lambda reason: read_reply(CLEAN, Assessment, reason)):
        with pytest.raises(ReplyError) as caught:
            check(stop_reason)
        assert caught.value.code == code


@pytest.mark.parametrize(
    ("reply", "prose"),
    [
        ("<think>a</think>\n<Thinking>b</Thinking>\n\n# Review", "# Review"),
        ("A draft.\n</think>\n\n# Review", "# Review"),
        ("<think>only</think>", ""),
        ("<|channel>thought\nHm.<channel|># Review", "# Review"),
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes", "Yes"),
        ("<|begin_of_thought|>Hm.<|end_of_thought|>\n<|begin_of_solution|># Review", "# Review"),
        ("  # Review of <think> and </think> tags", "  # Review of <think> and </think> tags"),
        ("The tag </think> is text here.", "The tag </think> is text here."),
    ],
)
def test_prose_loses_only_its_leading_thinking(reply, prose):
    assert without_thinking(reply) == prose


@pytest.mark.parametrize("reply", ["<think>a</think><thinking># Review</think>", "<|channel>thought\n# Hm"])
def test_prose_whose_thinking_never_closes_is_refused(reply):
    with pytest.raises(ReplyError, match="never closes"):
        without_thinking(reply)
