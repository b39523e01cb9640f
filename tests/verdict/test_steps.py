import json
import subprocess
import sys

import pytest

import reviewchain
from tests.verdict.pairs import CACHE, LOGS, RETRY, draft, json_verdict, resolved, verdict

TEXT = verdict(f"{resolved(CACHE, 'Redis.')}\n- Q2: Three.", "- **Requirements:** add a limit.")


def test_a_verdict_s_parts_are_read_as_attributes_or_keys():
    parsed = reviewchain.parse_verdict(TEXT)
    assert (parsed.status, parsed["raw_text"]) == ("APPROVED", TEXT)
    assert [(each.question, each.number, each["resolution"]) for each in parsed.resolutions] == [
        (CACHE, None, "Redis."),
        ("", 2, "Three."),
    ]
    assert [(each.content, each.tier) for each in parsed.suggestions] == [
        ("**Requirements:** add a limit.", 3)
    ]
    assert reviewchain.extract_resolutions(TEXT) == parsed.resolutions
    assert reviewchain.extract_suggestions(TEXT) == parsed.suggestions


@pytest.mark.parametrize(
    "text",
    [
        "## Tier 1: BLOCKING\n### Cost\n- One\n- No issues found.\n## Tier 2\n- Two\n## Tier 3\n- Three",
        json.dumps({"blocking_issues": ["One"], "suggestions": [{"tier": 2, "text": "Two"}, "Three"]}),
    ],
)
def test_each_tier_is_extracted_with_no_need_of_a_status(text):
    tiers = [[each.content for each in reviewchain.extract_suggestions(text, tier=n)] for n in (1, 2, 3)]
    assert tiers == [["One"], ["Two"], ["Three"]]
    with pytest.raises(reviewchain.InputError, match="status cannot be told"):
        reviewchain.parse_verdict(text)


def test_each_step_makes_only_its_own_change():
    answered = reviewchain.update_draft_with_resolutions(
        draft([LOGS]), [{"question": LOGS, "resolution": "No."}]
    )
    assert answered == draft(f"- [x] ~~{LOGS}~~ **RESOLVED:** No.")
    items = [{"content": "Add a limit.", "section": "Requirements"}, {"content": "Blocking", "tier": 1}]
    suggested = reviewchain.incorporate_suggestions(draft(), items)
    assert suggested == draft().replace("resume.\n", "resume.\n\n> **Reviewer suggestion:** Add a limit.\n")
    assert reviewchain.incorporate_suggestions(suggested, items) == suggested
    assert "## Reviewer Suggestions\n\n- A flag.\n" in reviewchain.incorporate_suggestions(
        draft(), ["A flag."]
    )


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        verdict(resolved(CACHE), ticked="REVISE"),
        verdict(resolved(RETRY), "- Regarding Open Question 2, log each try."),
        json_verdict("Open Question RESOLVED: Redis.", "Open Question RESOLVED: Three."),
        json_verdict("Open Questions RESOLVED: keep the cache in Redis, not on disk; three tries."),
    ],
)
def test_finalizing_is_the_merge_whatever_form_the_verdict_has(text):
    before, parsed = draft([CACHE, RETRY]), reviewchain.parse_verdict(text)
    for form in (text, parsed, json.loads(parsed.model_dump_json())):
        assert (
            reviewchain.finalize_draft_after_approval(before, form)
            == reviewchain.merge_verdict(before, text).draft
        )


def test_a_caller_s_change_to_a_parsed_verdict_is_merged():
    parsed = reviewchain.parse_verdict(TEXT)
    parsed.resolutions[0].resolution = "On disk."
    assert f"~~{CACHE}~~ **RESOLVED:** On disk.\n" in reviewchain.finalize_draft_after_approval(
        draft(), parsed
    )


def test_a_bad_part_is_named():
    with pytest.raises(reviewchain.InputError, match=r"resolutions\.0\.resolution"):
        reviewchain.update_draft_with_resolutions(draft(), [{"question": CACHE}])


def test_the_steps_are_loaded_on_first_use_and_without_celery():
    code = (
        "import sys, reviewchain; assert 'pydantic' not in sys.modules;"
        "reviewchain.parse_verdict; assert 'celery' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
