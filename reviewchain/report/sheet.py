"""check.html: each of a review's claims beside its source, for a person to go through before sending."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from reviewchain.report.sheet_rows import Rows
from reviewchain.report.view import View
from reviewchain.review.checks import claims_of
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND
from reviewchain.schemas.account import Account
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.review import ReviewResult
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.markdown.converting import to_html
from reviewchain.text.markdown.escaping import showable

_TEMPLATES = Environment(
    loader=PackageLoader("reviewchain.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def check_sheet(
    result: ReviewResult, view: View, evidence: Evidence | None, account: Account | None = None
) -> str:
    """Without `evidence`, it holds only the stored findings and sources, and says so."""
    claims = claims_of(result.review, evidence, result.metadata.generation.completed_at) if evidence else []
    rows = Rows(result.review, view, claims)
    page = _TEMPLATES.get_template("check.html.j2").render(
        view=view,
        as_html=to_html,
        doubts=rows.doubts(accepted=False),
        accepted=rows.doubts(accepted=True),
        groups=rows.upheld(),
        evidence=evidence,
        account=account,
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
