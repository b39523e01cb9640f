import pytest

from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import QUESTIONS, boxes, draft, json_verdict, verdict


def contents(text):
    return [suggestion.content for suggestion in merge_verdict(draft(), text).suggestions]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- **Logs:** Trim.\n* **Docs**: Add.\n- Bare.", ["**Logs:** Trim.", "**Docs**: Add.", "Bare."]),
        (
            "Some ideas:\n1. [ ] One\n   wrapped.\n2. Two\n   - nested\n\nThat is all.",
            ["One\nwrapped.", "Two\n- nested"],
        ),
        ("### Test coverage\n- One\n### Blocking calls\n- Two\n### Notes\n- Three", ["One", "Two", "Three"]),
        ("**Logs:** Trim.\n**Docs:** Add.", ["**Logs:** Trim.", "**Docs:** Add."]),
        ("Consider a flag.", ["Consider a flag."]),
        ("- Try:\n\n```\nx = 1\n```", ["Try:\n\n```\nx = 1\n```"]),
        ("| # | Area | Idea |\n|---|---|---|\n| 1 | Logs | Trim. |", ["Logs: Trim."]),
        ("- Same.\n- Same.", ["Same."]),
        ("- No suggestions.\n- None\n- **Security:** N/A\n- *No further suggestions at this time.*", []),
        (
            "- No timeout is set.\n- None of the tests run offline.",
            ["No timeout is set.", "None of the tests run offline."],
        ),
        ("- No comments explain the retry loop.", ["No comments explain the retry loop."]),
        ("- **Default:** `None` is safer.", ["**Default:** `None` is safer."]),
        ("- `None`: treat it as missing.", ["`None`: treat it as missing."]),
        ("- **Nothing to commit:** exit 0.", ["**Nothing to commit:** exit 0."]),
        ("- None, but consider a flag.", ["None, but consider a flag."]),
    ],
)
def test_tier_3_forms(body, expected):
    assert contents(verdict(suggestions=body)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Verdict: APPROVED\n\n## Blocking Issues\n- No.\n\n## Suggestions\n- One",
        "Verdict: APPROVED\nSuggestions:\n- One\nQuestions for Orchestrator:\n- Two",
        "Verdict: APPROVED\n\n**Suggestions:** One",
        "Verdict: APPROVED\n\n## Tier 2\n- Two\n\n**Tier 3 (optional)**\n- One",
        "Verdict: APPROVED\n\n## Issues\n### Tier 2\n- Two\n### Suggestions\n- One",
        f"### Suggestions (Tier 3)\n- One\n{boxes('APPROVED')}",
        "## Tier 3\n- One\n\n**Verdict:** APPROVED\n\n- Two",
        json_verdict({"tier": 3, "text": "One"}, {"tier": 2, "text": "Two"}, None, "", "[Tier 2] Three"),
        json_verdict(suggestions="One"),
        json_verdict(feedback_items=["One", {"severity": "BLOCKING", "text": "Two"}]),
        json_verdict(feedbackItems=[{"description": "One"}]),
        "# Verdict: APPROVED\n\n## Feedback Items\n- One",
        "Verdict: APPROVED\n\n**Feedback items:**\n1. One",
    ],
)
def test_where_suggestions_are_found(text):
    assert contents(text) == ["One"]


def test_json_suggestions_keep_their_section_and_can_be_saved():
    text = json_verdict({"section": "2.1", "suggestion": "Sort it \ud83d"})
    result = merge_verdict(draft(), text)
    assert [(s.content, s.section) for s in result.suggestions] == [
        ("**Section 2.1:** Sort it ?", "2.1 Files Changed")
    ]


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("**Files:** Sort the table in Section 2.1.", "2.1 Files Changed"),
        ("**Section 2:** Shorten it; section 2 is long.", "2. Proposed Changes"),
        ("Add a box (§10).", "10. Definition of Done"),
        ("Name the codes in the Error Handling section.", "2.2 Error Handling"),
        ('Number the section "Requirements".', "3. Requirements"),
        ("Follow RFC 9110 Section 2 in Section 3 of the LLD.", "3. Requirements"),
        ("Add a row to Section 2.1 in `files` order.", "2.1 Files Changed"),
        ("**Files (Sec 2.1):** Sort them.", "2.1 Files Changed"),
        ("Copy `CONTRIBUTING.md` Section 3.", None),
        ("Align Section 2.1 with Section 3.", None),
        ("Align Sections 2 and 3.", None),
        ("Add a Section 2.9.", None),
        ("See Section 3 of the style guide.", None),
        ("Copy the Requirements section of the README.", None),
        ("Add a Glossary section.", None),
        ("Tidy the Review Log section.", None),
        ("Section 12 is missing.", None),
        ("**Requirements:** add a limit.", "3. Requirements"),
        ("**Error handling**: name the codes.", "2.2 Error Handling"),
        ("**2.1 Files Changed** - sort them.", "2.1 Files Changed"),
        ("Definition of Done: add a box.", "10. Definition of Done"),
        ("**Requirements:** repeat them in Section 10.", "10. Definition of Done"),
        ("**Testing:** add a case.", None),
        ("Requirements should be short: one line each.", None),
    ],
)
def test_the_section_that_a_suggestion_names(text, section):
    (suggestion,) = merge_verdict(draft(), verdict(suggestions=f"- {text}")).suggestions
    assert (suggestion.content, suggestion.section) == (text, section)


def test_each_goes_at_the_end_of_its_section():
    result = merge_verdict(
        draft(), json_verdict("Cut Section 2.", "Fill Section 2.2.", "Why Section 1?", "A flag.")
    )
    label = "> **Reviewer suggestion:**"
    assert f"```\n\n{label} Fill Section 2.2.\n\n{label} Cut Section 2.\n\n---\n\n## 3." in result.draft
    assert f"logs?\n\n{label} Why Section 1?\n\n## 2." in result.draft
    assert "---\n\n## Reviewer Suggestions\n\n- A flag.\n\n## Appendix: Review Log" in result.draft
    assert result.still_open == QUESTIONS


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("# A\n", ["# A", "## Reviewer Suggestions", "## Review Log"]),
        (
            "# A\n## Appendix\n### Review Log\n",
            ["# A", "## Reviewer Suggestions", "## Appendix", "### Review Log"],
        ),
        ("# A\n### Review Log\n", ["# A", "## Reviewer Suggestions", "### Review Log"]),
    ],
)
def test_general_suggestions_come_before_the_log_and_add_no_other_heading(text, headings):
    merged = merge_verdict(text, json_verdict("# One\n## Two\n```\nopen")).draft
    assert [line for line in merged.splitlines() if line.lstrip("- ").startswith("#")] == headings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Add a flag. 2. Trim the logs.", ["Add a flag.", "Trim the logs."]),
        ("(1) Add a flag; (2) trim the logs; and (3) ship", ["Add a flag", "trim the logs", "ship"]),
        ("1) Add a flag\n2) Trim the logs", ["Add a flag", "Trim the logs"]),
        (
            "Minor suggestions: 1. Keep 30. 2. See Section 3. Then go.",
            ["Keep 30.", "See Section 3. Then go."],
        ),
        ("Test both: (1) an empty file, (2) a full one.", ["Test both: (1) an empty file, (2) a full one."]),
    ],
)
def test_numbered_suggestions_in_one_string(text, expected):
    assert contents(json_verdict(text)) == contents(verdict(suggestions=text)) == expected


def test_a_blocking_issue_that_is_only_a_suggestion():
    item = {"section": "3", "issue": "Add a limit, as Section 10 does.", "severity": "SUGGESTION"}
    result = merge_verdict(draft(), json_verdict(blocking_issues=[item]))
    assert ([each.section for each in result.suggestions], result.warnings) == (["3. Requirements"], [])
    both = merge_verdict(draft(), json_verdict(blocking_issues=[item, item | {"severity": "HIGH"}]))
    assert (both.suggestions, both.warnings[0].message[-3:]) == (result.suggestions, " 1.")


def test_a_request_to_close_the_questions_is_only_logged():
    chores = [
        "Tick the open questions before merging.",
        "Mark the Open Questions in Section 1 as resolved.",
        "**Cleanup:** Check off the boxes in the Open Questions section. They are all answered.",
        "The open questions should be marked as resolved.",
        "Open Questions: remove this section before merging.",
        "Update the 'Open Questions' section with these resolutions.",
    ]
    others = [
        "Add an open question about retention.",
        "Close the open question by choosing Redis.",
        "Remove the cache, as the open questions suggest.",
        "Tick the open questions. Also add a limit.",
        "Check that the parser finds open questions in a table.",
        "The open questions mark a gap in the design.",
    ]
    result = merge_verdict(draft(), json_verdict(*chores, *others))
    assert [each.content for each in result.suggestions] == chores + others
    body, _, log = result.draft.partition("## Appendix: Review Log")
    assert [text for text in chores + others if text in body] == others
    assert all(text in log for text in chores)
