"""From a request and its replies to a review: each step's prompt, the reading of its reply, the result."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.review import fallback_prompt, report_prompt, structure_prompt
from reviewchain.review.checking import check_again, checking, renew_citation_marks
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND
from reviewchain.review.checks.earlier_findings import accept_again
from reviewchain.review.reading.fallback import read_fallback
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import add_prose, add_shown_context, read_sections
from reviewchain.review.reading.sources import dump_with_ids
from reviewchain.schemas.assessment import AspectName
from reviewchain.schemas.draft import Draft
from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import Generation, Mode, ResultMetadata, Review, ReviewResult
from reviewchain.schemas.source import Source
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.replies import OUT_OF_ROOM, check_stop_reason, read_reply


class Drafter:
    """Serves one review. Each `read_` method raises `ReplyError` for a bad reply."""

    def __init__(self, request: ReviewRequest, evidence: Evidence) -> None:
        self.request = request
        self.evidence = evidence
        self._urls = [document.url for document in evidence.documents if document.url]

    def structure_prompt(self) -> Prompt:
        return structure_prompt(self.evidence)

    def read_structure(self, text: str, stop_reason: str | None) -> Draft:
        reading = read_reply(text, self.evidence.contract, stop_reason)
        review, warnings = ground(reading.value, self.evidence)
        return self._first_draft(review, [*reading.warnings, *warnings])

    def report_prompt(self, structure: Draft, prose_words: int) -> Prompt:
        return report_prompt(self.evidence, dump_with_ids(structure.review, self.evidence), prose_words)

    def read_report(self, structure: Draft, text: str, stop_reason: str | None) -> Draft:
        """Its draft has the sources of the prose alone. `best` adds the structure's, which are saved once."""
        cut_off = stop_reason in OUT_OF_ROOM
        if not cut_off:
            check_stop_reason(stop_reason)
        draft = self._with_prose(_with_sources(structure, []), read_sections(text, cut_off=cut_off))
        if not any(aspect.detail for aspect in draft.review.aspects or []):
            code = ErrorCode.CUT_OFF if cut_off else ErrorCode.INVALID_REPLY
            raise ReplyError(code, "The reply has no whole section of prose that agrees with the ratings")
        return draft

    def fallback_prompt(self, prose_words: int) -> Prompt:
        return fallback_prompt(self.evidence, prose_words)

    def read_fallback(self, text: str, stop_reason: str | None) -> Draft:
        check_stop_reason(stop_reason)
        return self._first_draft(*read_fallback(text, self.request.application, self._urls, self.evidence))

    def result(
        self,
        drafts: Mapping[str, Draft],
        *,
        review_id: str,
        request_hash: str | None,
        model: str,
        warnings: Sequence[JobWarning],
        seconds: float,
        completed_at: datetime,
        on_check_fault: Callable[[Exception], object] = lambda _: None,
    ) -> ReviewResult:
        """From the best of the drafts, which are by step. It lacks only `full_markdown` and the usage."""
        mode, draft = self.best(drafts)
        draft.review.model = model
        add_shown_context(draft.review, self.request.context, self._urls)
        # A draft that an earlier release saved has citation warnings of its own, by other rules.
        warnings = [*warnings, *(each for each in draft.warnings if each.code != CITATION_NOT_FOUND)]
        ours = ResultMetadata(
            model=model,
            processing_time_seconds=round(seconds),
            documents_analysed=draft.documents_analysed,
            evidence_chunks_used=draft.evidence_chunks_used,
            generation=Generation(
                mode=mode,
                warnings=warnings,
                completed_at=completed_at,
                request_hash=request_hash,
                evidence_sent=self.evidence.sent,
            ),
        )
        result = ReviewResult(
            review_id=review_id,
            application_ref=self.request.application.reference,
            application=self.request.application,
            review=draft.review,
            metadata=ResultMetadata.model_validate(self.request.metadata | dict(ours)),
        )
        with checking(result, on_check_fault):
            check_again(result, self.evidence)
            if self.request.earlier:
                accept_again(result.review, self.request.earlier.review)
                renew_citation_marks(result)
        return result

    def best(self, drafts: Mapping[str, Draft]) -> tuple[Mode, Draft]:
        if "report" in drafts:
            sources = [*drafts["structure"].review.sources, *drafts["report"].review.sources]
            return "two_phase", _with_sources(drafts["report"], sources)
        if "structure" in drafts:
            return "structure_only", self._with_prose(drafts["structure"], {})
        return "fallback_markdown", drafts["fallback"]

    def _first_draft(self, review: Review, warnings: list[JobWarning]) -> Draft:
        return Draft(
            review=review,
            warnings=[*self.evidence.warnings, *warnings],
            documents_analysed=self.evidence.documents_analysed,
            evidence_chunks_used=len(self.evidence.extracts),
            evidence_sent=self.evidence.sent,
        )

    def _with_prose(self, structure: Draft, sections: dict[AspectName, str]) -> Draft:
        review, warnings = add_prose(structure.review, sections, self._urls, self.evidence)
        warnings = list(dict.fromkeys([*structure.warnings, *warnings]))
        return structure.model_copy(update={"review": review, "warnings": warnings})


def _with_sources(draft: Draft, sources: list[Source]) -> Draft:
    return draft.model_copy(update={"review": draft.review.model_copy(update={"sources": sources})})
