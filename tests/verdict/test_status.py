import pytest

from reviewchain.schemas.errors import InputError
from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, QUESTIONS, boxes, draft, json_verdict, resolved, verdict

APPROVALS = [
    verdict(),
    verdict().replace("[x] **APPROVED**", "- [X] APPROVED").replace("[ ] **", "- [ ] **"),
    verdict().replace("[x] **APPROVED** - Ready", "**[x] APPROVED** - Pending nothing, ready"),
    verdict().replace("[x] **APPROVED** - Ready", "[x] **APPROVED** with suggestions - Ready"),
    verdict().replace("**Verdict:** PASS", "**Verdict:** BLOCK (until T3 is counted)"),
    verdict().replace("## Verdict\n", "**Verdict:**\n"),
    verdict().replace("## Verdict\n", ""),
    verdict().replace("12 - Feature: Uploads", "Block previous test coverage; Verdict: BLOCK parsing"),
    f"```markdown\n{verdict()}```\n",
    f"```markdown\n## Review\nFine.\n\n## Verdict\n{boxes('APPROVED')}\n```\n",
    "# Governance Verdict: APPROVED\n\nThe earlier verdict: BLOCK no longer holds.\n\nBlock sizes are fine.",
    "Verdict: APPROVED\n\nRationale: All blocking issues are fixed.",
    "Verdict: APPROVED - only minor suggestions remain",
    "\ufeff**Verdict:** ✅ Approved with suggestions\r\n",
    "**VERDICT: APPROVED**",
    "# Governance Verdict: APPROVED\n\n## Feedback\nGood.",
    "## Verdict\nAPPROVED\nFeedback: none.",
    "# Review: FAIL-fast mode\nVerdict: APPROVED",
    "APPROVED\n\nGood work.",
    "# LLD Review: APPROVED",
    "# Review: Block storage\n\n**Status:** Approved",
    "## 7. Final Verdict\n\n**APPROVED** — ready to build.",
    "# Verdict\n## APPROVED",
    "## Verdict\n☑ APPROVED ☐ REVISE",
    "## Verdict\n✅ **APPROVED**\n⬜ **REVISE**",
    f"## Verdict\n```\n{boxes('APPROVED')}\n```",
    "| Field | Value |\n|---|---|\n| Verdict | APPROVED |",
    "## Previous Review\nVerdict: REJECTED\n\n## Verdict\nApproved.",
    "Previous verdict: BLOCK\nVerdict: APPROVED",
    "## Tier 2\nNone.\n\n**Final Verdict:** APPROVED",
    "## Tier 1\nNone.\n\n## Tier 2\nNone.\n\nVerdict: APPROVED",
    "## Tier 3: Suggestions\n- Add a flag.\nVerdict: APPROVED",
    json_verdict(),
    json_verdict(verdict="approved", summary="Was BLOCKED; now fine."),
    f"Here is my review:\n\n```json\n{json_verdict()}\n```",
    f"{json_verdict()}\n\n",
]
REJECTIONS = [
    "# Governance Verdict: BLOCK\n\nIt cannot be APPROVED yet.\n\n## Coverage\n**Verdict:** PASS",
    "## Pre-Flight Gate: FAILED\n\n**Verdict: REJECTED - Pre-Flight Gate failure**",
    "Verdict: NOT APPROVED",
    "**Verdict:** ❌ BLOCKED",
    "## Verdict\n[ ] **APPROVED**\n[x] **REJECTED**",
    "Verdict: BLOCK\n\n```\nVerdict: APPROVED\n```\n\n> Verdict: APPROVED\n\n<!-- Verdict: APPROVED -->",
    "Verdict: BLOCK\n\n## Checks\n- [x] Approved by legal",
    "Verdict: BLOCK\n\nSecurity verdict: APPROVED",
    'Verdict: BLOCK\n\n```json\n{"verdict": "APPROVED"}\n```',
    json_verdict(verdict="BLOCKED", summary="Verdict: APPROVED is out of reach."),
]
FEEDBACK = [
    verdict(resolved(CACHE), "- Add a flag.", ticked="REVISE"),
    verdict(ticked="DISCUSS"),
    verdict(ticked="REVISE").replace("**Verdict:** PASS", "**Verdict:** APPROVED"),
    verdict(ticked="REVISE").replace("**Verdict:** PASS", "**Verdict:** BLOCK"),
    f"# Governance Verdict: BLOCK\n\n{verdict(ticked='REVISE')}",
    "Verdict: [ ] APPROVED [x] REVISE",
    "Verdict: APPROVED if the tests are added",
    "Verdict: APPROVED - subject to a security review",
    "Verdict: Conditionally approved",
    "## Verdict\nChanges requested.",
    json_verdict("RESOLVED Q1: Redis.", verdict="REVISE"),
    json_verdict(verdict="APPROVED_WITH_CHANGES"),
]
UNREADABLE = [
    "",
    "The design looks fine, and could be approved.",
    "Approved designs need tests, and this has none.",
    "**Verdict:** PASS",
    verdict(ticked=""),
    verdict(ticked="APPROVED REVISE"),
    verdict().partition("## Verdict\n")[0],
    f"# Governance Verdict: BLOCK\n\n{verdict()}",
    f"# Governance Verdict: APPROVED\n\n{verdict(ticked='REVISE')}",
    f"# Governance Verdict: APPROVED\n\n{verdict(ticked='')}",
    "## Coverage\nVerdict: APPROVED",
    "Verdict: APPROVED / REVISE",
    "Verdict: ~~APPROVED~~",
    "Verdict: APPROVED?",
    "## Verdict\n❌ APPROVED",
    "## Verdict\nApproved: no",
    draft().replace("PENDING", "APPROVED").replace("Draft", "Approved"),
    json_verdict()[:-10],
    json_verdict(verdict=None),
    json_verdict(status="BLOCKED"),
    '{"verdict": "BLOCKED", "verdict": "APPROVED"}',
    '{"summary": "APPROVED"}',
    '{"a":' * 5000,
]


@pytest.mark.parametrize("text", APPROVALS)
def test_approvals(text):
    assert merge_verdict(draft(), text).status == "APPROVED"


@pytest.mark.parametrize(
    ("text", "status"),
    [(text, "REJECTED") for text in REJECTIONS] + [(text, "FEEDBACK") for text in FEEDBACK],
)
def test_a_refusal_leaves_the_draft_as_it_is(text, status):
    result = merge_verdict(draft(), text)
    assert (result.status, result.draft, result.still_open) == (status, draft(), QUESTIONS)
    assert result.resolved == result.suggestions == []


@pytest.mark.parametrize("text", UNREADABLE, ids=lambda text: text[:40])
def test_a_status_that_cannot_be_told_is_an_error(text):
    with pytest.raises(InputError, match="the draft is unchanged") as refused:
        merge_verdict(draft(), text)
    assert refused.value.code == "unreadable_verdict"


@pytest.mark.parametrize(
    "pair", [("я" * 1_100_000, verdict()), (draft(), "x" * 2_200_000)], ids=["draft", "verdict"]
)
def test_past_two_megabytes_is_refused(pair):
    with pytest.raises(InputError) as refused:
        merge_verdict(*pair)
    assert refused.value.code == "request_too_large"


def test_what_is_not_text_is_refused():
    with pytest.raises(InputError, match="The draft must be text"):
        merge_verdict(None, "APPROVED")


def test_an_approval_with_blocking_issues_is_flagged():
    result = merge_verdict(draft(), json_verdict(blocking_issues=[{"issue": "No tests"}]))
    assert ([warning.code for warning in result.warnings], result.suggestions) == (["blocking_issues"], [])


PLACES = ["Verdict: {}", "# Verdict: {}", "## Verdict\n{}", json_verdict(verdict="@").replace("@", "{}")]


def status_in(place, words):
    try:
        return merge_verdict(draft(), place.replace("{}", words)).status
    except InputError:
        return None


@pytest.mark.parametrize("place", [*PLACES, "## Verdict\n[x] {}", "# Tool Verdict: APPROVED\n\nVerdict: {}"])
def test_an_approval_that_is_taken_back_is_none(place):
    endings = [
        *(" cannot be given yet.", " is refused", " would be premature", " requires complete tests"),
        *(" - not yet", ": withheld", " (withdrawn)", ", but it cannot be given", ". This is refused."),
    ]
    assert [end for end in endings if status_in(place, f"**APPROVED**{end}") == "APPROVED"] == []


@pytest.mark.parametrize("place", PLACES)
def test_only_a_plain_reason_may_follow_an_approval(place):
    reasons = [
        *(".", " ✅", " (2027-01-04)", " for implementation", " as written", " with minor comments"),
        *(" without changes", " with no conditions", " - no blocking issues remain", ", ready to build"),
        *(" because the design is sound", " — all Tier 1 issues are fixed", ". The cache is on disk."),
        *(" (non-blocking suggestions below)", "_WITH_SUGGESTIONS", " by the board", " - no changes needed"),
    ]
    others = [
        *(" - out of the question", " for implementation once the tests pass", " in error", " to be decided"),
        *(" - far from ready", " - good, but the tests must come first", " as soon as it is fixed"),
        *(" (in your dreams)", ". Do not merge it.", " - ready when the limit is set", " by no means"),
        *(". Sorry, I meant REVISE.", " as a status is refused", " for implementation is a long way off"),
    ]
    assert [end for end in reasons + others if status_in(place, f"APPROVED{end}") == "APPROVED"] == reasons


def test_a_refusal_that_runs_on_in_the_next_line():
    assert status_in("Verdict: {}", "APPROVED\ncannot be given yet.") == "FEEDBACK"
