"""Model-written drafts and verdicts, built from their parts."""

import json

from tests.paths import ROOT

EXAMPLE = ROOT / "examples" / "verdict"

CACHE = "Should the cache be kept in Redis or on disk (given the 2 GB limit)?"
RETRY = "How many retries should a failed upload get before we alert the operator?"
LOGS = "Do we need to redact `user_email` from the audit logs?"
QUESTIONS = [CACHE, RETRY, LOGS]


def boxes(ticked):
    choices = {
        "APPROVED": "Ready for implementation",
        "REVISE": "Fix Tier 1/2 first",
        "DISCUSS": "Needs a decision",
    }
    return "\n".join(
        f"[{'x' if word in ticked else ' '}] **{word}** - {told}" for word, told in choices.items()
    )


def draft(questions=QUESTIONS, heading="### Open Questions"):
    body = questions if isinstance(questions, str) else "\n".join(f"- [ ] {text}" for text in questions)
    return f"""# 12 - Feature: Uploads

## 1. Context & Goal
* **Status:** Draft

{heading}
*Questions that need clarification before or during implementation. Remove when resolved.*

{body}

## 2. Proposed Changes

### 2.1 Files Changed

| File | Change |
|---|---|
| a.py | - [ ] Add? |

### 2.2 Error Handling

```python
# 3. Requirements
```

---

## 3. Requirements
1. Uploads resume.

## 10. Definition of Done
- [ ] Tests pass

---

## Appendix: Review Log

**Final Status:** PENDING
"""


def verdict(
    answers="No open questions found in Section 1.", suggestions="No suggestions.", ticked="APPROVED"
):
    return f"""# LLD Review: 12 - Feature: Uploads

## Pre-Flight Gate
PASSED

## Open Questions Resolved
{answers}

## Requirement Coverage Analysis (MANDATORY)
**Verdict:** PASS

## Tier 1: BLOCKING Issues
No blocking issues found. LLD is approved for implementation.

### Cost
- [ ] No issues found.

## Tier 2: HIGH PRIORITY Issues
### Suggestions
- **Paths:** Check the paths in Section 2.1.

## Tier 3: SUGGESTIONS
{suggestions}

## Questions for Orchestrator
1. Is the budget agreed? **RESOLVED:** Yes.

## Verdict
{boxes(ticked)}
"""


def json_verdict(*suggestions, **fields):
    usual = {"verdict": "APPROVED", "summary": "Sound.", "blocking_issues": [], "suggestions": suggestions}
    return json.dumps(usual | fields, indent=2)


def resolved(question, answer="Yes."):
    return f"- [x] ~~{question}~~ **RESOLVED: {answer}**"


def resolutions(result):
    return {item.question: item.resolution for item in result.resolved}
