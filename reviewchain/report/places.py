"""A dotted path in `review`, as a reader of the report would name the place."""

from reviewchain.schemas.review import Review

_ITEMS = {
    "key_documents": "Key document",
    "policy_compliance": "Matrix row",
    "recommendations": "Recommendation",
    "suggested_conditions": "Condition",
}
_PARTS = {
    "analysis": "analysis notes",
    "key_issue": "key issue",
    "quotes": "quote",
    "policy_refs": "policies cited",
}
_NAMES = {"fallback_text": "The report", "policy_compliance": "Matrix"}


def place_of(review: Review, where: str) -> str:
    field, index, part, *_ = [*where.split("."), "", ""]
    aspects = {str(number): aspect for number, aspect in enumerate(review.aspects or [])}
    if field == "aspects" and (aspect := aspects.get(index)):
        return aspect.name if part in ("", "detail") else f"{aspect.name}, {_PARTS.get(part, part)}"
    if field in _ITEMS and index.isdecimal():
        return f"{_ITEMS[field]} {int(index) + 1}"
    return _NAMES.get(field, field.replace("_", " ").capitalize())
