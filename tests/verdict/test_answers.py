import pytest

from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import (
    CACHE,
    LOGS,
    QUESTIONS,
    RETRY,
    draft,
    json_verdict,
    resolutions,
    resolved,
    verdict,
)

ANSWER = "Three. Then alert."


@pytest.mark.parametrize(
    "form",
    [
        "- [x] ~~{q}~~ **RESOLVED: Three. Then alert.**",
        "- [x] ~~{q}~~ **RESOLVED: Three.** Then alert.",
        "- [x] ~~{q}~~ **RESOLVED:** Three. Then alert.",
        "- [x] ~~{q}~~ **RESOLVED**: Three. Then alert.",
        "- [x] ~~{q}~~ **RESOLVED** - Three. Then alert.",
        "- [x] ~~{q}~~ **RESOLVED.** Three. Then alert.",
        "- [x] ~~{q}~~ __RESOLVED: Three.__ Then alert.",
        "- [x] ~~{q}~~ (Section 1) **RESOLVED (in draft):** Three. Then alert.",
        "- [x] ~~{q}~~ → Three. Then alert.",
        "*   [x] ~~{q}~~ Resolved: Three. Then alert.",
        "* **~~{q}~~** *Resolved:* Three. Then alert.",
        "- [X] {q} **RESOLVED: Three.\n  Then alert.**",
        "- [ ] {q} RESOLVED: Three. Then alert.",
        "- [x] ~~{q}~~\n  **RESOLVED:** Three.\n  Then alert.",
        "- [x] ~~{q}~~\n**RESOLVED:** Three. Then alert.",
        "- [x] ~~{q}~~\n\n**RESOLVED:** Three. Then alert.",
        "- [x] ~~{q}~~\n    - **RESOLVED:** Three. Then alert.",
        "- [x] ~~{q}~~\n    * **RESOLVED: Three.** Then alert.",
        "- [x] ~~{q}~~\n  > **Answer:** Three. Then alert.",
        "- [x] ~~{q}~~ **RESOLVED:**\n  Three. Then alert.",
        "[x] ~~{q}~~ **RESOLVED: Three. Then alert.**",
        "1. **{q}**\n   Resolution: Three. Then alert.",
        "1. {q}\n   - **Resolution:** Three. Then alert.",
        "1. **Question:** {q}\n\n   **Resolution:** Three. Then alert.",
        '1. "{q}" — Resolution: Three. Then alert.',
        "- **Q:** {q}\n- **A:** Three. Then alert.",
        "**Q2: {q}**\nThree. Then alert.",
        "**{q}**\n\nThree. Then alert.",
        "- {q} Three. Then alert.",
        "### Q2: {q}\n\n**Resolution:** Three. Then alert.",
        "### {q}\nThree. Then alert.",
        "### Open Question 2\nThree. Then alert.",
        "| # | Question | Resolution |\n|---|---|---|\n| 1 | {q} | Three. Then alert. |",
        "- **From Section 1**\n  - [x] ~~{q}~~ **RESOLVED: Three. Then alert.**",
        "One was left:\n- [x] ~~{q}~~ **RESOLVED: Three. Then alert.**\n\nThe rest can wait.",
        "- [x] ~~Q2: {q}~~ **RESOLVED: Three. Then alert.**",
        "- Q2: Three. Then alert.",
        "- **Open Question 2 (retries):** Three. Then alert.",
        "2. Resolution: Three. Then alert.",
        "2. **Upload retries?**\n   * **Resolution:** Three. Then alert.",
        "- [x] ~~How many retries should a failed upload get~~, at most? **RESOLVED:** Three. Then alert.",
        "2. **Upload retries:** Three. Then alert.",
    ],
)
def test_markdown_forms(form):
    result = merge_verdict(draft(), verdict(form.format(q=RETRY)))
    assert resolutions(result) == {RETRY: ANSWER}
    assert f"\n- [x] ~~{RETRY}~~ **RESOLVED:** {ANSWER}\n" in result.draft
    assert (result.still_open, result.suggestions) == ([CACHE, LOGS], [])


@pytest.mark.parametrize(
    "lead",
    [
        "Open Question 2 (upload retries) RESOLVED:",
        "Open Question 2 (see `retry()`) RESOLVED:",
        "Open Question #2 RESOLVED (retries):",
        "Open Question 2 - Retry count RESOLVED:",
        "Open Question 2 (Section 1) resolved —",
        "Open Question 2 on retries:",
        "Open Question 2:",
        "Open Question 2 Resolution:",
        "**Open Question 2 RESOLVED:**",
        "RESOLVED Q2:",
        "RESOLVED Open Question 2 (retries):",
        "RESOLVED (Q2):",
        "RESOLVED: Open Question 2 -",
        "RESOLVED: Q2 (retries):",
        "[RESOLVED] OQ-2:",
        "Q2 RESOLVED:",
        "Section 1 Open Question - Upload retries: RESOLVED.",
        "Open Question 2 of 3 RESOLVED:",
        "Resolve Open Question 2:",
        "[Open Question 2]",
        "OPEN QUESTION RESOLUTION 2:",
        "OPEN_QUESTION_2 RESOLVED:",
        "Resolution for Open Question 2:",
        "Answer to the second open question:",
        "Regarding Open Question 2,",
        "Section 1 Open Question 2 RESOLVED:",
        "Section 1, Q2:",
        "Section 1: Open Question 2 RESOLVED:",
        "Section 1 Open Question (upload retries) RESOLVED:",
        f"Open Question RESOLVED: '{RETRY}' ->",
        f"Open Question '{RETRY}' RESOLVED:",
        f"Open Question: {RETRY} RESOLVED:",
        f"Open Question 2: {RETRY} Answer:",
        f"Open Questions Resolved: {RETRY}",
        "Open Question RESOLVED: Retries for a failed upload? ->",
        f"RESOLVED: {RETRY}",
        f"[x] ~~{RETRY}~~ **RESOLVED:**",
        f"- [x] ~~{RETRY}~~ **RESOLVED:**",
        f"Open Question Resolved: [x] ~~{RETRY}~~ **RESOLVED:**",
    ],
)
def test_json_leads(lead):
    result = merge_verdict(draft(), json_verdict(f"{lead} {ANSWER}", "Add a flag."))
    assert resolutions(result) == {RETRY: ANSWER}
    assert [suggestion.content for suggestion in result.suggestions] == ["Add a flag."]


@pytest.mark.parametrize(
    "text",
    [
        "Open Questions: remove this section before merging.",
        "Open Question 2 should be reworded: it asks two things.",
        "Open Question 2 remains unresolved: ask the operator.",
        "Resolve the Open Questions: tick their boxes.",
        "Question: why not stream the upload?",
        "Resolve symlinks first: paths may loop.",
        "Resolved paths should be cached.",
        "Resolution: 1080p is enough for the screenshots.",
        "Queue depth: report it as a metric.",
        "Q1 2027 is a better date for the migration.",
        "Section 1: state the objective in one line.",
    ],
)
def test_suggestions_that_look_like_answers(text):
    result = merge_verdict(draft(), json_verdict(text))
    assert ([suggestion.content for suggestion in result.suggestions], result.resolved) == ([text], [])


@pytest.mark.parametrize(
    "entry",
    [
        f"- [ ] {RETRY}",
        f"- [ ] {RETRY} Ask the operator.",
        f"- [x] ~~{RETRY}~~",
        f"- [x] ~~{RETRY}~~ **RESOLVED:**",
        f"- [x] ~~{RETRY}~~ **RESOLVED: TBD**",
        f"- [x] ~~{RETRY}~~ **UNRESOLVED:** ask the operator.",
        f"- {RETRY} **NOT RESOLVED:** ask the operator.",
        f"- {RETRY} **DEFERRED** to the orchestrator.",
        f"- {RETRY} Needs an orchestrator decision.",
        "- Q2: Still open.",
        f"| Question | Status | Resolution |\n|---|---|---|\n| {RETRY} | Open | Ask |",
    ],
)
def test_an_entry_that_answers_nothing_is_reported(entry):
    result = merge_verdict(draft(), verdict(entry))
    assert (result.still_open, len(result.unmatched)) == (QUESTIONS, 1)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("**RESOLVED: Use **three** tries.** Then stop.", "Use **three** tries. Then stop."),
        ("**RESOLVED: Pass `**kwargs` on.** See `a ** b`.", "Pass `**kwargs` on. See `a ** b`."),
        ("**RESOLVED: Match **/*.py only.**", "Match **/*.py only."),
        ("**RESOLVED:** **Three.** Decision: final.", "**Three.** Decision: final."),
        ("**RESOLVED: No.** None are needed.", "No. None are needed."),
        ("**RESOLVED: None.**", "None."),
        ("**RESOLVED: Deferred to version 2.**", "Deferred to version 2."),
        ("**RESOLVED: Unresolved uploads get three.**", "Unresolved uploads get three."),
        ("**RESOLVED:** -1, for no limit; not ~~five~~.", "-1, for no limit; not ~~five~~."),
        ("**RESOLVED:** > 3 is too many.", "> 3 is too many."),
        ("**RESOLVED: Three, never closed", "Three, never closed"),
    ],
)
def test_the_answer_is_kept_whole(written, read):
    assert resolutions(merge_verdict(draft(), verdict(f"- [x] ~~{RETRY}~~ {written}"))) == {RETRY: read}


def test_an_answer_of_several_blocks_stays_inside_its_item():
    entry = f"{resolved(RETRY, 'Three:')}\n  - [ ] is one quick?\n\n  ## Why\n  ```py\n  # x"
    result = merge_verdict(draft(), verdict(entry))
    block = "**RESOLVED:** Three:\n  - \\[ ] is one quick?\n\n  \\## Why\n  ```py\n  # x\n  ```"
    assert f"{block}\n- [ ] {LOGS}" in result.draft
    assert result.still_open == [CACHE, LOGS]


def test_an_answer_may_go_on_in_a_list_or_a_fence_that_is_not_indented():
    entries = f"**{RETRY}**\nResolution: In two ways:\n- quickly\n- slowly\n\n```\nretry(3)\n```"
    answer = resolutions(merge_verdict(draft(), verdict(entries)))[RETRY]
    assert answer.split("\n\n") == ["In two ways:", "- quickly", "- slowly", "```\nretry(3)\n```"]


@pytest.mark.parametrize(
    "question",
    [
        "Should the parser look for `**RESOLVED:**` or `~~`?",
        "Which resolution: 4K or 8K?",
        "Keep it in ~/.cache?",
    ],
)
@pytest.mark.parametrize("form", ["- [x] ~~{}~~ **RESOLVED: Yes.**", "- {} Resolved: Yes."])
def test_a_question_may_hold_the_marks_of_an_answer(question, form):
    assert resolutions(merge_verdict(draft([question]), verdict(form.format(question)))) == {question: "Yes."}


@pytest.mark.parametrize(
    "none",
    ["No open questions found in Section 1.", "- None.", "- [x] ~~None~~ **RESOLVED: N/A**", "*(None)*", ""],
)
def test_an_empty_answer_list_adds_only_the_log(none):
    text = verdict(none)
    result = merge_verdict(draft(), text)
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in text.splitlines())
    assert result.draft == f"{draft()}\n**Merged verdict (APPROVED):**\n\n{quoted}"
    assert (result.resolved, result.unmatched, result.still_open) == ([], [], QUESTIONS)


@pytest.mark.parametrize(
    "packed",
    [
        "Open Questions RESOLVED: (1) Redis. (2) Three. (3) Yes.",
        "Open Question 1 RESOLVED: Redis. Open Question 2 RESOLVED: Three. Q3: Yes.",
        "Open Questions Resolved: Q1: Redis. Q2: Three. Q3: Yes.",
    ],
)
def test_answers_packed_with_their_numbers_are_parted(packed):
    result = merge_verdict(draft(), json_verdict(packed))
    assert resolutions(result) == {CACHE: "Redis.", RETRY: "Three.", LOGS: "Yes."}


@pytest.mark.parametrize(
    "packed",
    [
        "Open Questions RESOLVED: keep the cache in Redis, not on disk; three tries; and yes.",
        "Open Questions 1 and 2 RESOLVED: Redis, and three.",
        f"Open Questions RESOLVED: {CACHE} Redis. {RETRY} Three.",
        f"RESOLVED: {CACHE} Redis. {RETRY} Three.",
    ],
)
def test_other_packed_answers_are_reported(packed):
    result = merge_verdict(draft(), json_verdict(packed))
    assert (result.resolved, result.suggestions, result.unmatched) == ([], [], [packed])


def test_a_comment_on_a_question_that_the_reviewer_leaves_open_is_no_answer():
    text = f"Verdict: APPROVED\n\n## Open Questions\n- {RETRY} This matters.\n- {LOGS} **RESOLVED:** Yes."
    assert resolutions(merge_verdict(draft(), text)) == {LOGS: "Yes."}


def test_a_later_label_does_not_cut_an_answer_short():
    result = merge_verdict(draft(), json_verdict("Open Question 2: Three. Recommendation: log each."))
    assert resolutions(result) == {RETRY: "Three. Recommendation: log each."}


def test_answers_in_prose_are_reported_while_questions_are_open():
    prose = "The open questions are settled. Redis wins."
    for text in (json_verdict(summary=f"Sound. {prose}"), verdict(prose)):
        result = merge_verdict(draft(), text)
        assert (result.unmatched, [w.code for w in result.warnings]) == ([prose], ["answers_in_prose"])
        assert merge_verdict(draft("None."), text).unmatched == []


@pytest.mark.parametrize(
    "text",
    [
        json_verdict(
            open_questions=[{"question": RETRY, "answer": "Yes."}, {"text": LOGS, "resolved": False}]
        ),
        json_verdict(openQuestionsResolved=[f"{RETRY} RESOLVED: Yes."]),
        json_verdict(answers={RETRY: "Yes."}),
        f"Verdict: APPROVED\n\n{resolved(RETRY)}",
        f"Verdict: APPROVED\n\n**Open Questions Resolved:**\n{resolved(RETRY)}\n**Suggestions:**\n- A flag.",
        verdict(suggestions="- Open Question 2 RESOLVED: Yes.\n- Open Question 1: think again."),
    ],
)
def test_answers_in_other_places(text):
    assert resolutions(merge_verdict(draft(), text)) == {RETRY: "Yes."}


@pytest.mark.parametrize("answer", ["`[]`", "`*`", "`PENDING`. It changes on pick-up."])
def test_a_value_in_code_is_an_answer(answer):
    assert resolutions(merge_verdict(draft(), verdict(resolved(CACHE, answer)))) == {CACHE: answer}


@pytest.mark.parametrize(
    "lead",
    [
        "Open Question {} Recommendation:",
        "Suggested resolution for Open Question {}:",
        "Open Question {} can be resolved as:",
        "Tier 3: Open Question {} RESOLVED:",
        "{}. Open Question RESOLVED:",
        "Section 1 (Open Questions): RESOLVED -",
    ],
)
def test_leads_with_other_words_around_them(lead):
    answers = ["Redis.", "Three.", "Yes."]
    entries = [f"{lead.format(number)} {answer}" for number, answer in enumerate(answers, 1)]
    result = merge_verdict(draft(), json_verdict(*entries))
    assert (resolutions(result), result.suggestions) == (dict(zip(QUESTIONS, answers, strict=True)), [])


@pytest.mark.parametrize(
    "summary",
    [
        "Sound. The open questions are resolved: (1) Keep 30 days. (2) Email only.",
        "Both open questions have been answered as follows: 1. Keep 30 days. 2. Email only.",
        "Sound. Open Question 1 is resolved: Keep 30 days. Open Question 2 is resolved: Email only.",
    ],
)
def test_numbered_answers_in_a_summary(summary):
    for text in (json_verdict(summary=summary), f"Verdict: APPROVED\n\n## Summary\n{summary}"):
        result = merge_verdict(draft(["How long?", "Which channel?"]), text)
        assert resolutions(result) == {"How long?": "Keep 30 days.", "Which channel?": "Email only."}
        assert (result.unmatched, result.warnings) == ([], [])


@pytest.mark.parametrize(
    "summary",
    [
        "The open questions are not resolved: (1) needs data. (2) needs a decision.",
        "None of the open questions are resolved: (1) the cache; (2) the retries.",
        "Open Question 1 is resolved. Good work.",
    ],
)
def test_a_summary_that_answers_nothing(summary):
    assert merge_verdict(draft(), json_verdict(summary=summary)).resolved == []


@pytest.mark.parametrize("lead", ["Regarding Open Question 2,", "For open question 2,", "**Re Q2:**"])
def test_a_remark_on_a_question_answers_it_unless_something_else_does(lead):
    remark = f"{lead} make it three."
    alone = merge_verdict(draft(), verdict(resolved(CACHE), f"- {remark}"))
    assert (resolutions(alone), alone.suggestions) == ({CACHE: "Yes.", RETRY: "make it three."}, [])
    beside = merge_verdict(draft(), verdict("- Q2: Five.", f"- {remark}"))
    assert (resolutions(beside), beside.unmatched) == ({RETRY: "Five."}, [])
    assert [each.content for each in beside.suggestions] == [remark]


@pytest.mark.parametrize(
    "answer", ["30 days.", "the default is fine.", "for a week.", "two tries. Then stop."]
)
def test_the_first_words_of_an_answer_are_not_taken_for_its_lead(answer):
    text = verdict(suggestions=f"- Regarding Open Question 2, {answer}")
    assert resolutions(merge_verdict(draft(), text)) == {RETRY: answer}
