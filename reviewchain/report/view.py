"""What every format is made from: a review, with each decision about its content already made.

A template gets a view's fields as its values, so docs/templates.md promises their names.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from reviewchain.schemas.assessment import FollowUpOutcome, Outcome, Rating
from reviewchain.schemas.finding import FindingKind
from reviewchain.schemas.request import Application


@dataclass(frozen=True)
class Prose:
    markdown: str


@dataclass(frozen=True)
class Link:
    label: str
    address: str | None


@dataclass(frozen=True)
class Check:
    """An open finding, as the report shows it."""

    number: int  # What `reviewchain accept` takes: its position in `review.findings`, from 1
    kind: FindingKind
    where: str
    text: str  # The doubted words as a reader sees them: on one line, and without markup
    message: str
    section: str  # What prints it: "summary", a list such as "recommendations", or an aspect's name
    place: str  # Within that section, such as "recommendation 2"; empty for prose
    # What is printed before the words in their field, as markdown if that is prose. None if it is not known.
    before: str | None = None

    @property
    def remark(self) -> str:
        words = self.text if not self.text or self.text[0] in '"“' else f"“{self.text}”"
        subject = " in ".join(filter(None, [words, self.place]))
        return f"{subject} — {self.message} (Finding {self.number})".removeprefix(" — ")

    def __str__(self) -> str:
        return f"Check: {self.remark}"


@dataclass(frozen=True)
class BlockView:
    title: str
    prose: Prose


@dataclass(frozen=True)
class FollowUpView:
    number: int  # In the earlier review
    request: str
    outcome: FollowUpOutcome | None
    outcome_label: str  # Such as "Partly met" or "Not assessed"
    notes: str
    prose: Prose  # All of the above, with page references
    where: str


@dataclass(frozen=True)
class QuoteView:
    text: str
    document: str | None
    pages: str | None
    source: str  # Such as "Transport Assessment, page 21"


@dataclass(frozen=True)
class AspectView:
    name: str
    rating: Rating
    key_issue: str
    prose: Prose
    where: str  # The field that `prose` is made from, such as "aspects.2.detail"
    notice: str  # Empty unless the notes or the key issue stand in for the prose
    quotes: tuple[QuoteView, ...]
    policy_refs: tuple[str, ...]
    citations_not_found: tuple[str, ...]
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class RowView:
    requirement: str
    policy_source: str
    compliant: bool
    verdict: str  # YES or NO, as `compliant` is
    outcome: Outcome | None
    outcome_label: str  # What the built-in formats print: the verdict, or NOT SHOWN or JUSTIFIED
    notes: str
    citation_not_found: bool


@dataclass(frozen=True)
class DocumentView:
    where: str
    title: str
    category: str
    summary: str
    document_id: str | None
    url: str | None
    link: Link


@dataclass(frozen=True)
class View:
    """What a structured review and a fallback report both show."""

    title: str
    reference: str
    review_id: str
    group: str
    date: str
    ai_line: str
    application: Application
    facts: tuple[tuple[str, str], ...]
    notices: tuple[str, ...]
    findings: tuple[Check, ...]
    shown_context: tuple[BlockView, ...]
    follow_up: tuple[FollowUpView, ...]


@dataclass(frozen=True)
class StructuredView(View):
    overall_rating: str
    overall_meaning: str
    summary: str
    aspects: tuple[AspectView, ...]
    policy_compliance: tuple[RowView, ...]
    recommendations: tuple[str, ...]
    suggested_conditions: tuple[str, ...]
    key_documents: tuple[DocumentView, ...]
    document_groups: tuple[tuple[str, tuple[DocumentView, ...]], ...]
    checks: Mapping[str, tuple[Check, ...]]  # By `Check.section`


@dataclass(frozen=True)
class FallbackView(View):
    body: Prose
    body_parts: tuple[tuple[Prose, tuple[Check, ...]], ...]
    body_has_facts: bool


@dataclass(frozen=True)
class Reason:
    label: str  # Such as "Cycle routes"
    text: str  # The key issue
    explanation: str  # The opening of the aspect's prose; empty if there is no room for it


@dataclass(frozen=True)
class Numbered:
    number: int  # As in the full review
    text: str


@dataclass(frozen=True)
class ResponseView(View):
    """The short response, in the order in which it is printed. What there is no room for is empty."""

    overall_rating: str  # Empty if a fallback report does not give one
    address: str
    proposal: str
    position: str
    since: str  # In a second round, the outcomes of the earlier requests in one sentence
    answers: tuple[Reason, ...]  # What became of each
    summary: str
    reasons_heading: str
    reasons: tuple[Reason, ...]
    requests: tuple[Numbered, ...]
    conditions_heading: str
    conditions: tuple[Numbered, ...]
    left_out: str
