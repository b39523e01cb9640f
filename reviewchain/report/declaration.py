"""The declaration of AI use that the Planning Inspectorate asks for, from what the record says happened."""

import hashlib
import json
from typing import Any

from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.text.markdown.escaping import one_line

TOOL = "run by reviewchain"
# These can change, as when a finding is accepted, while the text stays the same.
_NOT_TEXT: dict[str, Any] = {
    **dict.fromkeys(
        ("checked_by", "findings", "full_markdown", "workings", "sources", "input_tokens", "output_tokens"),
        True,
    ),
    "aspects": {"__all__": {"citations_not_found"}},
    "policy_compliance": {"__all__": {"citation_not_found", "outcome_as_saved"}},
}


def text_digest(result: ReviewResult) -> str:
    """Defaults are left out, so that a new optional field withdraws nobody's check."""
    text = [
        result.application.model_dump(mode="json", exclude_defaults=True),
        result.review.model_dump(mode="json", exclude=_NOT_TEXT, exclude_defaults=True),
        [(each.statement, each.document, each.pages) for each in result.review.sources],
    ]
    return hashlib.sha256(json.dumps(text, sort_keys=True).encode()).hexdigest()


def checker_of(result: ReviewResult) -> str | None:
    """The person who has checked the text as it now stands."""
    check = result.review.checked_by
    return one_line(check.name) if check and check.digest == text_digest(result) else None


def declaration(result: ReviewResult, group: str, subject: str = "review") -> str:
    """Two sentences: the tool and what it did; then what was checked, and who is responsible."""
    review, generation = result.review, result.metadata.generation
    model = one_line(" and ".join([review.model or result.metadata.model, *generation.other_models]))
    tool = ", ".join(filter(None, ["a stand-in for one" if review.model == STAND_IN_MODEL else model, TOOL]))
    done = []
    # A record with no date of completion is from a version that checked less.
    if generation.completed_at and all(each.code != "not_checked" for each in generation.warnings):
        done.append("software checked the draft's figures, quotations and citations against those extracts")
        if count := review.open_count:
            done[0] += f" ({'1 doubt is' if count == 1 else f'{count} doubts are'} still open)"
    if name := checker_of(result):
        done.append(f"{name} has checked the text")
    last = f"{f'{group} takes' if group else 'we take'} responsibility for this {subject}"
    second = ", ".join([*done, f"and {last}"]) if done else last
    if second.startswith(("software ", "we ")):
        second = second[0].upper() + second[1:]
    return (
        f"This {subject} was drafted with an AI model ({tool}), which read extracts of the documents and "
        f"wrote the assessment. {second}."
    )
