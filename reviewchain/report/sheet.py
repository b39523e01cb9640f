"""check.html: each of a review's claims beside its source, for a person to go through before sending."""

import re
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewchain.report.view import StructuredView, View
from reviewchain.report.viewing import source_of
from reviewchain.review.checks import claims_of
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND
from reviewchain.review.checks.texts import texts_of
from reviewchain.review.where import Where
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.markdown.converting import to_html
from reviewchain.text.markdown.escaping import showable
from reviewchain.text.sentences import sentence_around

_TEMPLATES = Environment(
    loader=PackageLoader("reviewchain.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_HEADINGS = {"figure": "Figures", "quotation": "Quotations", "citation": "Citations"}
# Characters of the review that are shown on each side of a claim, at most
_CONTEXT = 110


@dataclass(frozen=True)
class _Row:
    claim: Claim
    place: str
    before: str
    after: str
    # A finding's place in `review.findings`, from 1
    number: int | None = None


def check_sheet(result: ReviewResult, view: View, evidence: Evidence | None) -> str:
    """Without `evidence`, it holds the stored findings and no sources, and says so."""
    review, texts = result.review, texts_of(result.review)
    claims = list(dict.fromkeys(claims_of(review, evidence))) if evidence else []
    doubted = {each.key[:3]: each for each in claims if each.doubt}

    def row(claim: Claim, number: int | None = None) -> _Row:
        around = _around(claim.text, texts.get(claim.where, ""))
        return _Row(claim, Where.parse(claim.where).label(review), *around, number)

    doubts: list[_Row] = []
    accepted: list[_Row] = []
    for number, finding in enumerate(review.findings, 1):
        found = doubted.pop(finding.key[:3], None)
        source = found.source if found else None
        claim = Claim(finding.kind, finding.where, finding.text, source, finding.message)
        (accepted if finding.accepted else doubts).append(row(claim, number))
    # A review that was stored without checks has doubts that are not among its findings.
    doubts += map(row, doubted.values())

    # The report shows an aspect's notes only in place of its prose, and then with a notice.
    unprinted = tuple(
        f"aspects.{index}.{field}"
        for index, aspect in enumerate(view.aspects if isinstance(view, StructuredView) else ())
        for field in (["policy_refs"] if aspect.notice else ["policy_refs", "analysis"])
    )
    upheld = [each for each in claims if not each.doubt and not each.where.startswith(unprinted)]
    page = _TEMPLATES.get_template("check.html.j2").render(
        view=view,
        as_html=to_html,
        source_of=source_of,
        doubts=doubts,
        accepted=accepted,
        groups={
            name: [row(each) for each in upheld if each.kind == kind] for kind, name in _HEADINGS.items()
        },
        evidence=evidence,
        unread=_without_extracts(evidence) if evidence else [],
        warnings=other_warnings(result.metadata.generation.warnings),
    )
    return showable(page) + "\n"


def other_warnings(warnings: list[JobWarning]) -> list[JobWarning]:
    """Leaves out citation warnings: each repeats a finding, which a person may since have settled."""
    return [warning for warning in warnings if warning.code != CITATION_NOT_FOUND]


def _without_extracts(evidence: Evidence) -> list[str]:
    read = {extract.document for extract in evidence.extracts}
    return [each.title for each in evidence.documents if each.title and each.title not in read]


def _around(words: str, text: str) -> tuple[str, str]:
    """The rest of the sentence that holds `words`, without bold type."""
    found = re.search(rf"(?<!\w)(?<!\d[.,]){re.escape(words)}(?!\w|[.,]\d)", text)
    if not found:
        return "", ""
    before, after = (part.replace("**", "") for part in sentence_around(text, *found.span()))
    before = before.lstrip().removeprefix("- ")
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + " …"
    return before, after
