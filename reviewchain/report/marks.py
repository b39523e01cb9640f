"""A review's open findings, each given to the section of the report that prints it."""

from collections.abc import Iterable

from reviewchain.report.printables import Check
from reviewchain.schemas.review import Review
from reviewchain.text.markdown.converting import without_markup
from reviewchain.text.markdown.escaping import one_line
from reviewchain.text.markdown.prose import ProseCleaner

_LISTS = {
    "key_documents": "",
    "policy_compliance": "row",
    "recommendations": "recommendation",
    "suggested_conditions": "condition",
}
_PROSE_FIELDS = ("detail", "analysis", "fallback_text")


def open_checks(review: Review) -> list[Check]:
    checks = []
    for number, finding in enumerate(review.findings, 1):
        if not finding.accepted:
            text = finding.text
            if finding.where.endswith(_PROSE_FIELDS):
                # The words may hold only one end of a bold phrase.
                text = without_markup(ProseCleaner(review.linked_urls).clean(text.replace("**", "")))
            _, place = _location(review, finding.where)
            message = one_line(finding.message)
            checks.append(Check(number, finding.kind, finding.where, one_line(text), message, place))
    return checks


def by_section(review: Review, checks: Iterable[Check]) -> dict[str, list[Check]]:
    """Under `summary`, the name of a list such as `recommendations`, or the name of an aspect."""
    names = ["summary", *_LISTS, *(aspect.name for aspect in review.aspects or [])]
    sections: dict[str, list[Check]] = {name: [] for name in names}
    for check in checks:
        sections[_location(review, check.where)[0]].append(check)
    return sections


def _location(review: Review, where: str) -> tuple[str, str]:
    """The section that shows the value at a dotted path, and its place there.

    A path that leads nowhere, as after an edit by hand, goes to the summary: no finding is left unprinted.
    """
    field, index, part, *_ = [*where.split("."), "", ""]
    if field in _LISTS:
        return field, f"{_LISTS[field]} {int(index) + 1}" if _LISTS[field] and index.isdecimal() else ""
    aspects = {str(number): aspect for number, aspect in enumerate(review.aspects or [])}
    if field != "aspects" or index not in aspects:
        return "summary", ""
    name = aspects[index].name
    if part in ("rating", "key_issue"):
        return "summary", f"the row for {name}"
    return name, "the analysis notes" if part == "analysis" else ""
