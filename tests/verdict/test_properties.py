import re

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewchain.schemas.errors import InputError
from reviewchain.verdict import merge_verdict
from tests.verdict.pairs import CACHE, LOGS, QUESTIONS, RETRY, draft, json_verdict, resolved, verdict

AWKWARD = [
    "",
    " ",
    "```",
    "~~~",
    "<!--",
    "-->",
    "<pre>",
    "---",
    "===",
    "> a",
    "\t- b",
    "| a |",
    "|---|",
    "\x0c",
]
DRAFT_LINES = [
    *AWKWARD,
    *("# Title", "## Open Questions", "### Open Questions", "## 2. Plan", "## Review Log", "- [ ] Ship"),
    *(f"- [ ] {CACHE}", f"1. {RETRY}", f"  * [ ] {LOGS}", f"~~- [ ] {LOGS}~~", "## Reviewer Suggestions"),
]
noise = st.text(max_size=12)
passages = st.lists(
    st.sampled_from([*AWKWARD, "See Section 2.", "- [ ] Why?", "## 2. Plan"]) | noise, max_size=4
).map("\n".join)


@st.composite
def drafts(draw):
    lines = draw(st.lists(st.sampled_from(DRAFT_LINES) | noise, max_size=20))
    lines[draw(st.integers(0, 3)) : 0] = ["## Open Questions", f"- [ ] {CACHE}"]
    lines[:0] = draw(st.sampled_from([[], [], [], ["```markdown", "# Title"]]))
    text = "".join(line + draw(st.sampled_from(["\n", "\n", "\r\n", "\r"])) for line in lines)
    return draw(st.sampled_from(["", "\ufeff"])) + text + draw(st.sampled_from(["", "End"]))


@st.composite
def approvals(draw):
    answers = [
        f"{resolved(q)} {draw(passages)}" for q in draw(st.lists(st.sampled_from(QUESTIONS), unique=True))
    ]
    suggestions = draw(st.lists(passages, max_size=3))
    if draw(st.booleans()):
        return json_verdict(*answers, *suggestions)
    return "\n".join(
        ["Verdict: APPROVED", "## Answers", *answers, "## Tier 3", *(f"- {s}" for s in suggestions)]
    )


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


@settings(max_examples=200)
@given(drafts(), approvals())
def test_no_line_is_lost(text, approval):
    result = merge_verdict(text, approval)
    asked = " ".join(item.question for item in result.resolved)
    merged = iter(lines_of(result.draft))
    for line in lines_of(text):
        words = re.sub(r"^\s*(?:[-*] |1\. )?(?:\[ \] )?", "", line).strip()
        may_change = (words and words in asked) or line[-1] not in "\r\n"
        assert any(after == line or (may_change and words in after) for after in merged), line


@settings(max_examples=200)
@given(drafts(), approvals())
def test_a_second_merge_changes_nothing(text, approval):
    first = merge_verdict(text, approval)
    second = merge_verdict(first.draft, approval)
    assert first.draft != text
    assert (second.draft, second.still_open) == (first.draft, first.still_open)


@settings(max_examples=200)
@given(approvals())
def test_the_reviewer_s_text_neither_adds_nor_hides_a_question(approval):
    result = merge_verdict(draft(), approval)
    assert sorted(result.still_open + [item.question for item in result.resolved]) == sorted(QUESTIONS)


@given(st.permutations(QUESTIONS), st.lists(st.integers(2, 12), min_size=3, max_size=3))
def test_a_shortened_question_never_gets_another_s_answer(order, lengths):
    entries = (
        resolved(" ".join(q.split()[:n]) + "...", f"No. {QUESTIONS.index(q)}")
        for q, n in zip(order, lengths, strict=True)
    )
    result = merge_verdict(draft(), verdict("\n".join(entries)))
    assert all(item.resolution == f"No. {QUESTIONS.index(item.question)}" for item in result.resolved)
    assert len(result.resolved) + len(result.unmatched) == 3


@given(
    st.data(), st.sampled_from([verdict(resolved(CACHE), ticked="REVISE"), json_verdict(verdict="BLOCKED")])
)
def test_a_damaged_refusal_is_never_an_approval(data, refusal):
    lines = refusal.splitlines()
    kept = data.draw(st.lists(st.booleans(), min_size=len(lines), max_size=len(lines)))
    try:
        merged = merge_verdict(
            draft(), "\n".join(line for line, keep in zip(lines, kept, strict=True) if keep)
        ).draft
    except InputError:
        return
    assert merged == draft()
