"""Every text of a review that a reader sees, with its dotted path."""

import re
from collections.abc import Iterator

from reviewchain.schemas.review import Review

# Enough for the plain prose of a review, and far cheaper than splitting every text into sentences
_SENTENCE_BREAK = re.compile(r"""[.!?]["”’)*]*\s+(?=[A-Z"“*]|\Z)(?<!para\. )|[\n|]""")
_REACH = 300


def texts_of(review: Review) -> dict[str, str]:
    """By path, such as `aspects.2.detail`, in the report's order."""
    return {where: text for where, text in _texts(review) if text and text.strip()}


def _texts(review: Review) -> Iterator[tuple[str, str | None]]:
    if review.fallback_text:
        # The other fields of such a review were read out of this text.
        yield "fallback_text", review.fallback_text
        return
    yield "summary", review.summary
    for index, document in enumerate(review.key_documents or []):
        yield f"key_documents.{index}.summary", document.summary
    for index, aspect in enumerate(review.aspects or []):
        for name in ("key_issue", "analysis", "detail"):
            yield f"aspects.{index}.{name}", getattr(aspect, name)
    for index, row in enumerate(review.policy_compliance or []):
        for name in ("requirement", "policy_source", "notes"):
            yield f"policy_compliance.{index}.{name}", getattr(row, name)
    for name in ("recommendations", "suggested_conditions"):
        for index, text in enumerate(getattr(review, name) or []):
            yield f"{name}.{index}", text


def is_label(where: str) -> bool:
    """Whether the value at this path is a citation and nothing else."""
    return where.endswith("policy_source") or ".policy_refs." in where


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """What stands before and after `text[start:end]` in its sentence or table cell."""
    before = _SENTENCE_BREAK.split(text[max(0, start - _REACH) : start])[-1]
    return before, _SENTENCE_BREAK.split(text[end : end + _REACH], maxsplit=1)[0]
