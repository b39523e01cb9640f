"""check.html: each of a review's claims beside its source, for a person to go through before sending."""

import re
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim, Source
from reviewchain.schemas.review import Review, ReviewResult
from reviewchain.sending.places import place_of
from reviewchain.worker.jobs.review.checks import claims_of
from reviewchain.worker.jobs.review.checks.texts import texts_of
from reviewchain.worker.jobs.review.report.converting import to_html
from reviewchain.worker.jobs.review.report.escaping import showable

_TEMPLATES = Environment(
    loader=PackageLoader("reviewchain.sending"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_HEADINGS = {"figure": "Figures", "quotation": "Quotations", "citation": "Citations"}
# Characters of the review that are shown on each side of a claim, at most
_CONTEXT = 110
_BREAK = re.compile(r"(?<=[.!?;])\s+(?=[A-Z“\"*])|\n")


@dataclass(frozen=True)
class _Row:
    claim: Claim
    place: str
    before: str
    after: str
    # A finding's place in `review.findings`, from 1
    number: int | None = None


def check_sheet(result: ReviewResult, view: dict[str, Any], evidence: Evidence | None) -> str:
    """Without `evidence`, it holds the stored findings and no sources, and says so."""
    review, texts = result.review, texts_of(result.review)
    claims = list(dict.fromkeys(claims_of(review, evidence))) if evidence else []
    doubted = {(each.kind, each.where, each.text): each for each in claims if each.doubt}

    def row(claim: Claim, number: int | None = None) -> _Row:
        around = _around(claim.text, texts.get(claim.where, ""))
        return _Row(claim, place_of(review, claim.where), *around, number)

    doubts: list[_Row] = []
    accepted: list[_Row] = []
    for number, finding in enumerate(review.findings, 1):
        found = doubted.pop(finding.key, None)
        source = found.source if found else None
        claim = Claim(finding.kind, finding.where, finding.text, source, finding.message)
        (accepted if finding.accepted else doubts).append(row(claim, number))
    # A review that was stored before it could be checked has doubts that are not among its findings.
    doubts += map(row, doubted.values())

    in_order = {where: position for position, where in enumerate(texts)}
    upheld = sorted((each for each in claims if not each.doubt), key=lambda each: in_order.get(each.where, 0))
    upheld += _quotes(review)
    page = _TEMPLATES.get_template("check.html.j2").render(
        view=view,
        as_html=to_html,
        doubts=doubts,
        accepted=accepted,
        groups={
            name: [row(each) for each in upheld if each.kind == kind] for kind, name in _HEADINGS.items()
        },
        evidence=evidence,
        unread=_without_extracts(evidence) if evidence else [],
        warnings=result.metadata.generation.warnings,
    )
    return showable(page) + "\n"


def _quotes(review: Review) -> list[Claim]:
    """An aspect's own quotes were copied from the evidence, so each is its own source."""
    return [
        Claim("quotation", f"aspects.{index}.quotes", each.text, Source(each.text, each.document, each.pages))
        for index, aspect in enumerate(review.aspects or [])
        for each in aspect.quotes
    ]


def _without_extracts(evidence: Evidence) -> list[str]:
    read = {extract.document for extract in evidence.extracts}
    return [
        document.title for document in evidence.documents if document.title and document.title not in read
    ]


def _around(words: str, text: str) -> tuple[str, str]:
    """The rest of the sentence that holds `words`, without bold type."""
    found = re.search(rf"(?<!\w)(?<!\d[.,]){re.escape(words)}(?!\w|[.,]\d)", text)
    if not found:
        return "", ""
    # The words themselves help to show where the sentence begins and ends.
    starts = [
        each.end() for each in _BREAK.finditer(text, 0, found.start() + 1) if each.end() <= found.start()
    ]
    end = _BREAK.search(text, found.end())
    before = text[max(starts, default=0) : found.start()].replace("**", "")
    after = text[found.end() : end.start() if end else None].replace("**", "")
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + " …"
    return before, after
