"""Every text of a review that a reader sees, with its dotted path."""

from collections.abc import Iterator

from reviewchain.review.reading.fallback_report import Part, parse_report
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around as sentence_around


def parts_of(review: Review) -> list[Part]:
    """The texts as fields, each with its subject. A fallback report is cut into the same fields."""
    return parse_report(review.fallback_text).parts if review.fallback_text else list(_fields(review))


def stored_at(review: Review, path: str) -> str:
    """Where the part with this path is stored, which is what a finding names."""
    return "fallback_text" if review.fallback_text else path


def texts_of(review: Review) -> dict[str, str]:
    """The stored texts by path, such as `aspects.2.detail`, in the report's order."""
    if review.fallback_text:
        return {"fallback_text": review.fallback_text}
    return {part.path: part.text for part in _fields(review)}


def _fields(review: Review) -> Iterator[Part]:
    fields = [("summary", review.summary, "")]
    for index, document in enumerate(review.key_documents or []):
        fields.append((f"key_documents.{index}.summary", document.summary, document.title))
    for index, aspect in enumerate(review.aspects or []):
        for name in ("key_issue", "analysis", "detail"):
            fields.append((f"aspects.{index}.{name}", getattr(aspect, name), aspect.name))
    for index, row in enumerate(review.policy_compliance or []):
        for name, subject in (("requirement", ""), ("policy_source", ""), ("notes", row.requirement)):
            fields.append((f"policy_compliance.{index}.{name}", getattr(row, name), subject))
    for name in ("recommendations", "suggested_conditions"):
        fields += [(f"{name}.{index}", text, "") for index, text in enumerate(getattr(review, name) or [])]
    return (Part(path, text, subject) for path, text, subject in fields if text and text.strip())


def is_label(where: str) -> bool:
    """Whether the value at this path is a citation and nothing else."""
    return where.endswith("policy_source") or ".policy_refs." in where
