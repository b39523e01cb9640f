"""What a model or a pipeline puts around a document."""

import pytest

from reviewchain.schemas.errors import InputError
from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, LOGS, RETRY, draft, json_verdict, resolutions, resolved, verdict

HEADER = "# Governance Verdict: APPROVED\n\n"
MARKDOWN = verdict(resolved(CACHE, "Redis."), "- Add a flag.")
JSON = json_verdict("RESOLVED Q1: Redis.", "Add a flag.")
WRAPPERS = [
    "Here it is:\n\n```markdown\n{}```\n",
    "Here it is:\n\n```markdown\n{}```\n\nLet me know what you think.\n",
    "````md\n{}````\n\n---\n\n## Review Log\n\nNothing yet.\n",
    "```markdown\n<!-- From the template -->\n{}```\n",
    "```markdown\n{}",
]


def assert_merged(result):
    assert resolutions(result) == {CACHE: "Redis."}
    assert [suggestion.content for suggestion in result.suggestions] == ["Add a flag."]
    assert result.still_open == [RETRY, LOGS]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapped_draft_is_merged_and_keeps_its_wrapper(wrapper):
    text = wrapper.format(draft())
    result = merge_verdict(text, MARKDOWN)
    assert_merged(result)
    assert set(text.splitlines()) - set(result.draft.splitlines()) == {f"- [ ] {CACHE}"}
    assert result.draft.count("```") == text.count("```")
    assert merge_verdict(result.draft, MARKDOWN).draft == result.draft


@pytest.mark.parametrize(
    "text",
    [
        *(wrapper.format(MARKDOWN) for wrapper in WRAPPERS),
        f"{HEADER}```markdown\n{MARKDOWN}```\n",
        HEADER + MARKDOWN.replace("Feature: Uploads", "Parse Tier 1 items"),
        HEADER + MARKDOWN.replace("Feature: Uploads", "Parse Tier 3 items"),
        MARKDOWN.replace("LLD Review: 12 - Feature: Uploads", "Review: Tier 3 merge"),
        verdict(f"Paste this:\n\n```markdown\n{resolved(CACHE, 'Redis.')}\n```", "- Add a flag."),
        f"The design looks good.\n\n{JSON}",
        f"{JSON}\n\nLet me know what you think.",
        HEADER + JSON,
    ],
)
def test_a_wrapped_verdict_is_read(text):
    assert_merged(merge_verdict(draft(), text))


@pytest.mark.parametrize(
    "text",
    [
        "Answer like this:\n\n```markdown\n# Verdict: APPROVED\n```\n\nI will look tomorrow.",
        f"```markdown\n{MARKDOWN}```\n\nFinal verdict: REJECTED",
        f"{JSON}\n\nOn reflection, I do not approve.",
        f"Mine:\n{JSON}\n{json_verdict(verdict='BLOCKED')}",
        f"Mine:\n{JSON[:-20]}",
    ],
)
def test_an_approval_that_is_shown_taken_back_or_cut_off_is_unreadable(text):
    with pytest.raises(InputError, match="draft is unchanged"):
        merge_verdict(draft(), text)


def test_a_header_never_turns_a_json_refusal_into_an_approval():
    assert merge_verdict(draft(), HEADER + json_verdict(verdict="BLOCKED")).status == "REJECTED"


def test_json_in_a_suggestion_is_not_the_verdict():
    result = merge_verdict(draft(), f'{HEADER}## Tier 3\n- Return:\n\n```\n{{"status": "ok"}}\n```')
    assert [s.content for s in result.suggestions] == ['Return:\n\n```\n{"status": "ok"}\n```']
