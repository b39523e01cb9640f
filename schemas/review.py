"""A review's stored result: `review_result:{id}` in Redis, and `review.json` on disk."""

import operator
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from reviewchain.schemas.assessment import (
    AspectName,
    DocumentCategory,
    FollowUpOutcome,
    Outcome,
    Rating,
    Working,
    as_corrected,
)
from reviewchain.schemas.evidence import EvidenceSent
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.request import Application
from reviewchain.schemas.source import Source
from reviewchain.schemas.usage import Call, Usage
from reviewchain.schemas.warning import JobWarning

Mode = Literal["two_phase", "structure_only", "fallback_markdown"]
DEFAULT_TITLE = "Cycle Advocacy Review"
DEFAULT_PROSE_WORDS = 200
DEFAULT_RESPONSE_CHARACTERS = 5_000
STRUCTURED_FIELDS = (
    "overall_rating",
    "aspects",
    "policy_compliance",
    "recommendations",
    "suggested_conditions",
    "key_documents",
)


class Quote(BaseModel):
    text: str
    document: str | None = None
    pages: str | None = None


class Aspect(BaseModel):
    name: AspectName
    rating: Rating
    key_issue: str
    analysis: str | None = None
    detail: str | None = None
    quotes: list[Quote] = []
    policy_refs: list[str] = []
    # Citations, in `policy_refs` or the prose, that have an open finding
    citations_not_found: list[str] = []


class Requirement(BaseModel):
    requirement: str
    policy_source: str
    compliant: bool
    outcome: Outcome | None = None
    notes: str | None = None
    citation_not_found: bool = False
    # A copy of `outcome`, by which to tell whether a person has since corrected that or `compliant`
    outcome_as_saved: Outcome | None = None

    @model_validator(mode="after")
    def _follow_the_correction(self) -> Self:
        self.compliant, self.outcome = as_corrected(self.compliant, self.outcome, self.outcome_as_saved)
        self.outcome_as_saved = self.outcome
        return self


class KeyDocument(BaseModel):
    title: str
    category: DocumentCategory
    summary: str
    url: str | None = None
    document_id: str | None = None


class FollowUp(BaseModel):
    """What became of one of the earlier review's recommendations."""

    # Its number there, from 1, and its words
    request: int
    request_text: str
    notes: str = ""
    # None if it was not assessed
    outcome: FollowUpOutcome | None = None


class ShownBlock(BaseModel):
    """A `context` block with `show`: the sender's own text, printed and not checked."""

    title: str | None = None
    text: str


class PersonsCheck(BaseModel):
    """A person's word that they have checked the review. It counts only while the text has this digest."""

    name: str
    digest: str


class Review(BaseModel):
    """The six structured fields are null only in `fallback_markdown` mode."""

    overall_rating: Rating | None
    aspects: list[Aspect] | None
    policy_compliance: list[Requirement] | None
    recommendations: list[str] | None
    suggested_conditions: list[str] | None
    key_documents: list[KeyDocument] | None
    summary: str | None = None
    # In a second round, in every mode: one for each earlier recommendation
    follow_up: list[FollowUp] = Field(default=[], exclude_if=operator.not_)
    # In `fallback_markdown` mode, the model's report without its title: what is rendered
    fallback_text: str | None = None
    # The request's document URLs that prose links to. Rendering allows these and the key documents' alone.
    linked_urls: list[str] = []
    shown_context: list[ShownBlock] = []
    # The model's own sums and asks. They are not printed, and are kept so that the text can be checked again.
    workings: list[Working] = []
    # What each clause rests on, as the model or a person named it
    sources: list[Source] = []
    findings: list[Finding] = []
    checked_by: PersonsCheck | None = Field(default=None, exclude_if=operator.not_)
    full_markdown: str = ""
    model: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def open_count(self) -> int:
        """How many of its findings no one has accepted."""
        return sum(not finding.accepted for finding in self.findings)


class Generation(BaseModel):
    mode: Mode
    warnings: list[JobWarning] = []
    completed_at: datetime | None = None
    cost_usd: float | None = None
    calls: list[Call] = []
    # Models that wrote part of it, beside `review.model`
    other_models: list[str] = Field(default=[], exclude_if=operator.not_)
    # A review that release 0.2 stored has neither.
    request_hash: str | None = Field(default=None, exclude_if=operator.not_)
    evidence_sent: EvidenceSent | None = Field(default=None, exclude_if=operator.not_)


class ResultMetadata(BaseModel):
    """Our own keys, beside those of the request's `metadata`."""

    model_config = ConfigDict(extra="allow")

    model: str
    total_tokens_used: int = 0
    processing_time_seconds: int = 0
    documents_analysed: int = 0
    evidence_chunks_used: int = 0
    generation: Generation


class ReviewResult(BaseModel):
    schema_version: Literal[1] = 1
    review_id: str
    application_ref: str
    status: Literal["completed"] = "completed"
    application: Application
    review: Review
    metadata: ResultMetadata

    def with_usage(self, usage: Usage) -> Self:
        """A copy that accounts for these calls. The report shows no usage, so it stays valid."""
        tokens = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
        generation = self.metadata.generation.model_copy(
            update={"calls": usage.calls, "cost_usd": usage.cost_usd}
        )
        metadata = self.metadata.model_copy(
            update={"total_tokens_used": sum(tokens.values()), "generation": generation}
        )
        return self.model_copy(update={"review": self.review.model_copy(update=tokens), "metadata": metadata})
