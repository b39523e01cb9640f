import pytest

from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, draft, resolved, verdict

PENDING = "**Final Status:** PENDING"


@pytest.mark.parametrize(
    ("line", "after"),
    [
        (PENDING, "**Final Status:** APPROVED"),
        ("- **Final status**: `Pending`.", "- **Final status**: `APPROVED`."),
        ("**Final Status: PENDING REVIEW** <!-- a note -->", "**Final Status: APPROVED** <!-- a note -->"),
        (f"{PENDING} - Awaiting re-review of the fixes", "**Final Status:** APPROVED"),
        (f"{PENDING} legal approval", None),
        (f"```\n{PENDING}\n```", None),
        (f"> {PENDING}", None),
        pytest.param(f"{PENDING} - awaiting {'review ' * 20_000}`x", None, id="too long for a remark"),
    ],
)
def test_an_approval_with_no_question_open_sets_the_final_status(line, after):
    merged = merge_verdict(draft([CACHE]).replace(PENDING, line), verdict(resolved(CACHE))).draft
    assert f"Review Log\n\n{after or line}\n\n**Merged verdict" in merged


@pytest.mark.parametrize("text", [verdict(), verdict(resolved(CACHE), ticked="REVISE")])
def test_it_stays_pending_otherwise(text):
    assert PENDING in merge_verdict(draft([CACHE]), text).draft
