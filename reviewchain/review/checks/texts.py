"""The texts that the checks read: a review's own, and those of the evidence that it may draw on."""

from collections.abc import Iterator

from reviewchain.review.reading.fallback_report import Part, parse_report
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.finding import SourceSentence
from reviewchain.schemas.review import Review
from reviewchain.text.excerpts import excerpt_at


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


def quotable(evidence: Evidence) -> list[Extract]:
    """The extracts and the context blocks, the application's own words first."""
    extracts = sorted(evidence.extracts, key=lambda extract: extract.is_policy)
    return extracts + [Extract(block.text, False, document=block.title) for block in evidence.context]


def other_texts(evidence: Evidence) -> list[Extract]:
    """What the model was shown beside those."""
    texts = {
        "The application's details": "\n\n".join(filter(None, vars(evidence.application).values())),
        "The list of documents": "\n\n".join(document.title for document in evidence.documents),
        "The group's positions": evidence.positions,
    }
    return [Extract(text, False, document=title) for title, text in texts.items() if text]


def source_at(extract: Extract, start: int, end: int) -> SourceSentence:
    return SourceSentence(excerpt_at(extract.text, start, end).text, extract.document, extract.pages)
