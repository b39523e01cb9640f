"""The fields and the warning by which a host learns of a citation that was not found."""

import re

from reviewchain.review.checks.citations.reading import citations_in
from reviewchain.review.checks.citations.supplied import NOT_FOUND
from reviewchain.review.checks.texts import is_label
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import Review
from reviewchain.schemas.warning import JobWarning

CITATION_NOT_FOUND = "citation_not_found"

_PARAGRAPH_OR_TABLE = re.compile(r"\b(?:para(?:graph)?s?\.?|tables?) (?:\d{3}|\d+[.-]\d).*", re.IGNORECASE)


def mark_citations(review: Review) -> list[JobWarning]:
    """Set `citation_not_found` and `citations_not_found` from the review's open findings."""
    doubted = [it for it in review.findings if it.kind == "citation" and not (it.accepted or it.code)]
    places = {finding.where for finding in doubted}
    for index, row in enumerate(review.policy_compliance or []):
        row.citation_not_found = f"policy_compliance.{index}.policy_source" in places
    for index, aspect in enumerate(review.aspects or []):
        path = f"aspects.{index}."
        refs = (ref for at, ref in enumerate(aspect.policy_refs) if f"{path}policy_refs.{at}" in places)
        aspect.citations_not_found = list(dict.fromkeys(refs))
        for finding in doubted:
            is_shown = finding.where == path + ("detail" if aspect.detail else "analysis")
            if is_shown and not _numbers(finding.text) <= _numbers(*aspect.citations_not_found):
                aspect.citations_not_found.append(_as_listed(finding))
    texts = dict.fromkeys(map(_as_listed, doubted))
    return [JobWarning(code=CITATION_NOT_FOUND, message=f'"{text}" was {NOT_FOUND}.') for text in texts]


def _as_listed(finding: Finding) -> str:
    """From running text, a paragraph or a table is listed by its label and number, as hosts expect."""
    numbered = None if is_label(finding.where) else _PARAGRAPH_OR_TABLE.search(finding.text)
    return numbered[0] if numbered else finding.text


def _numbers(*texts: str) -> set[str]:
    """So that "paragraph 999" in the prose is not listed again after "NPPF para 999"."""
    numbers = set()
    for text in texts:
        cited = [number for each in citations_in(text, is_label=True) for number in each.numbers]
        numbers |= {f"{number.letters}{number.digits}" for number in cited} or {text}
    return numbers
