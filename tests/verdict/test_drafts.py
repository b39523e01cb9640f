import pytest

from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, LOGS, QUESTIONS, RETRY, draft, json_verdict, resolved, verdict

APPROVAL = "Verdict: APPROVED"
LOGGED = "**Merged verdict (APPROVED):**\n\n> Verdict: APPROVED\n"


@pytest.mark.parametrize(
    "heading",
    [
        "## Open Questions",
        "### 1.3 Open questions:",
        "## ❓ **Open Questions** (for the reviewer)",
        "## Risks and Open Questions",
        "Open Questions\n--------------",
        "### Open Questions\n#### Storage",
    ],
)
def test_the_section_s_heading(heading):
    assert merge_verdict(draft(heading=heading), APPROVAL).still_open == QUESTIONS


@pytest.mark.parametrize(
    ("text", "still_open"),
    [
        (draft(heading="### 2.5 Open Questions Loop"), []),
        ("# Fix: Open Questions are lost\n\n- [ ] Why?\n\n## Tasks\n- [ ] Test it", []),
        ("# Open Questions in drafts\n\n- [ ] Why?\n\n### Open Questions\n- [ ] When?", ["When?"]),
        ("# Open Questions\n- [ ] Why?\n## Tasks\n- [ ] Test it", ["Why?"]),
        ("# A\n**Open Questions:**\n- [ ] Why?\n\n**Tasks:**\n- [ ] Test it", ["Why?"]),
        ("# A\n## Review Log\n### Open Questions\n- [ ] Why?", []),
        ("# A\n```\n## Open Questions\n- [ ] Why?\n```\n<!--\n## Open Questions\n- [ ] Why?\n-->", []),
        (f"```markdown\n{draft()}```\n", QUESTIONS),
        ("```markdown\n# A\n## Open Questions\n- [ ] Why?\n```\n# Real\n```\ncode\n```", []),
        ("", []),
    ],
)
def test_only_the_open_questions_section_has_questions(text, still_open):
    assert merge_verdict(text, APPROVAL).still_open == still_open


@pytest.mark.parametrize(
    ("body", "still_open"),
    [
        ("None.", []),
        ("- [ ] None — the scope is clear.", []),
        ("- [ ] *None at this time*\n- N/A\n- [ ] No open questions remain.\n- [ ]\n-", []),
        (
            "- [ ] None of the hosts has IPv6; does it matter?",
            ["None of the hosts has IPv6; does it matter?"],
        ),
        ("None. These were decided:\n- Redis holds the cache", []),
        ("**Resolved:**\n- Redis or disk? Redis.\n\n**Remaining:**\n- When?", ["When?"]),
        ("~~- [ ] Why?~~\n- [ ] When?\n~~- [ ] How?~~ Somehow.", ["When?"]),
        ("- [ ] ~~Why?~~ Because.\n- ~~How?~~\n- [X] When?", []),
        ("- [ ] ~~Redis~~ Valkey or files?", ["~~Redis~~ Valkey or files?"]),
        ("- Why? **RESOLVED:** Because.\n- How?\n  - Answer: so.\n- Whether to cache", ["Whether to cache"]),
        (
            "- [ ] Which store?\n  - [ ] Redis\n  - Disk?\n  - [ ] And who pays?",
            ["Which store?", "And who pays?"],
        ),
        ("- **Storage**\n  - [ ] Which store?", ["Which store?"]),
        ("[ ] Why?\n[x] How?", ["Why?"]),
        ("```\n- [ ] Why?\n```\n\n> - [ ] How?\n\n| a |\n|---|\n| - [ ] When? |", []),
    ],
)
def test_what_counts_as_an_open_question(body, still_open):
    assert merge_verdict(draft(body), APPROVAL).still_open == still_open


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("* [ ] Which store?", "* [x] ~~Which store?~~ **RESOLVED:** Redis."),
        ("- Which store?", "- [x] ~~Which store?~~ **RESOLVED:** Redis."),
        ("1.  Which store?  ", "1.  [x] ~~Which store?~~ **RESOLVED:** Redis.  "),
        ("- [ ] Which\n  store?\n  - Disk", "- [x] ~~Which\n  store?~~ **RESOLVED:** Redis.\n  - Disk"),
        (
            "- [ ] Which store?\n  It is urgent.",
            "- [x] ~~Which store?~~ **RESOLVED:** Redis.\n  It is urgent.",
        ),
        ("- [ ] Which store?\n~~- [ ] Why?~~", "- [x] ~~Which store?~~ **RESOLVED:** Redis.\n~~- [ ] Why?~~"),
    ],
)
def test_only_the_question_s_own_lines_change(before, after):
    result = merge_verdict(draft(before), verdict(resolved("Which store?", "Redis.")))
    assert result.draft.startswith(draft(after).replace("PENDING", "APPROVED"))
    assert result.valid


def test_the_same_words_outside_the_section_are_left():
    text = draft().replace("- [ ] Tests pass", f"- [ ] {LOGS}")
    merged = merge_verdict(text, verdict(resolved(LOGS))).draft
    assert f"Done\n- [ ] {LOGS}\n" in merged
    assert f"{RETRY}\n- [x] ~~{LOGS}~~" in merged


@pytest.mark.parametrize(
    ("text", "merged"),
    [
        ("# A\n", f"# A\n\n## Review Log\n\n{LOGGED}"),
        ("# A", f"# A\n\n## Review Log\n\n{LOGGED}".rstrip()),
        ("## 9. Review log\nOld\n\n---\n## B\n", f"## 9. Review log\nOld\n\n{LOGGED}\n---\n## B\n"),
        ("## Review Log\n### One\n## B\n", f"## Review Log\n### One\n\n{LOGGED}\n## B\n"),
        ("# Fix the Review Log\n", f"# Fix the Review Log\n\n## Review Log\n\n{LOGGED}"),
        ("# A\n````py\n```\n", f"# A\n````py\n```\n````\n\n## Review Log\n\n{LOGGED}"),
        ("## Review Log\n<!-- cut\n\n", f"## Review Log\n<!-- cut\n\n-->\n\n{LOGGED}"),
        ("```md\n# A\n```\n", f"```md\n# A\n\n## Review Log\n\n{LOGGED}\n```\n"),
    ],
)
def test_where_the_verdict_is_logged(text, merged):
    assert merge_verdict(text, APPROVAL).draft == merged


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_survive(newline):
    text = verdict(resolved(CACHE), "- Add a flag.")
    expected = merge_verdict(draft(), text).draft
    result = merge_verdict("\ufeff" + draft().replace("\n", newline), text)
    assert result.draft == "\ufeff" + expected.replace("\n", newline)
    assert merge_verdict(draft(), "\ufeff" + text.replace("\n", newline)).draft == expected


def test_a_later_verdict_builds_on_an_earlier_one():
    first = merge_verdict(draft(), verdict(resolved(CACHE), "- Add a flag.\n- Shorten Section 3."))
    later = json_verdict(
        "RESOLVED Q2: Three.", "RESOLVED Q3: Yes.", "Add a flag.", "Add a test.", "Shorten Section 3."
    )
    second = merge_verdict(first.draft, later)
    assert (first.valid, second.valid) == (False, True)
    assert "\n## Reviewer Suggestions\n\n- Add a flag.\n\n- Add a test.\n\n## Appendix" in second.draft
    assert second.draft.count("**Reviewer suggestion:**") == 1
    assert second.draft.count("**Merged verdict") == 2
    again = merge_verdict(second.draft, later)
    assert (again.draft, [warning.code for warning in again.warnings]) == (second.draft, ["already_merged"])
