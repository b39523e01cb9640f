"""From a request and its replies to a review: each step's prompt, the reading of its reply, the result."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path

from reviewchain.prompts.filling import compile_templates
from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.review import fallback_prompt, report_prompt, structure_prompt
from reviewchain.report.renderer import Renderer
from reviewchain.review.checks import Checker, findings_of
from reviewchain.review.checks.citations.marking import CITATION_NOT_FOUND, mark_citations
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.fallback import read_fallback
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import add_prose, add_shown_context, read_sections
from reviewchain.schemas.assessment import AspectName, Assessment
from reviewchain.schemas.draft import Draft
from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import Generation, Mode, ResultMetadata, Review, ReviewResult
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.sentences import split_sentences
from reviewchain.worker.engine.job_logic import JobLogic, ReplyText
from reviewchain.worker.replies import OUT_OF_ROOM, check_stop_reason, read_reply, without_thinking
from reviewchain.worker.settings import Settings


@cache
def renderer(template_dir: Path | None, title: str, group: str | None) -> Renderer:
    return Renderer(template_dir, title, group)


@dataclass
class _Reading:
    request: ReviewRequest
    evidence: Evidence
    # Held while a report call is open. It has read the evidence and the structure, so the prose costs
    # it little; but it takes about 1.5 MB.
    checker: Checker | None = None


@lru_cache(maxsize=6)
def _reading_of(_job_id: str, request_json: bytes, input_budget: int) -> _Reading:
    """A review's steps share one reading. Only a few are kept, to bound a busy worker's memory."""
    request = ReviewRequest.model_validate_json(request_json)
    return _Reading(request, prepare_evidence(request, input_budget))


class Drafting(JobLogic):
    @classmethod
    def prepare(cls, settings: Settings) -> None:
        renderer(settings.template_dir, settings.title, settings.group).check_templates()
        # These are otherwise built at first use. Built now, they are shared by prefork children.
        compile_templates("review")
        split_sentences("One sentence. Another.", "en")

    def structure_prompt(self) -> Prompt:
        return structure_prompt(self._evidence)

    def report_prompt(self) -> Prompt:
        review = self._structure.review
        checker = self._reading.checker = Checker(self._evidence)
        return report_prompt(self._evidence, review, checker.findings(review), self.settings.prose_words)

    def fallback_prompt(self) -> Prompt:
        return fallback_prompt(self._evidence, self.settings.prose_words)

    def result(self, seconds: float) -> tuple[ReviewResult, Mode]:
        mode, draft = self._best_draft()
        draft.review.model = self.model()
        add_shown_context(draft.review, self._request.context, self._urls)
        if not draft.is_checked:
            draft.review.findings = findings_of(draft.review, self._evidence)
        # A draft that an earlier release saved has citation warnings of its own, by other rules.
        warnings = [warning for warning in draft.warnings if warning.code != CITATION_NOT_FOUND]
        warnings += mark_citations(draft.review)
        ours = ResultMetadata(
            model=draft.review.model,
            processing_time_seconds=round(seconds),
            documents_analysed=draft.documents_analysed,
            evidence_chunks_used=draft.evidence_chunks_used,
            generation=Generation(
                mode=mode,
                warnings=[*self.run_warnings(), *warnings],
                completed_at=datetime.fromtimestamp(self.job.queued_at, UTC),
            ),
        )
        result = ReviewResult(
            review_id=self.job.id,
            application_ref=self._request.application.reference,
            application=self._request.application,
            review=draft.review,
            metadata=ResultMetadata.model_validate(self._request.metadata | dict(ours)),
        )
        templates = renderer(self.settings.template_dir, self.settings.title, self.settings.group)
        result.review.full_markdown = templates.render(result, "markdown")
        return result, mode

    def _best_draft(self) -> tuple[Mode, Draft]:
        if "report" in self.saved:
            return "two_phase", Draft.model_validate_json(self.saved["report"])
        if "structure" in self.saved:
            return "structure_only", self._with_prose({})
        return "fallback_markdown", Draft.model_validate_json(self.saved["fallback"])

    def read_structure(self, reply: ReplyText) -> Draft:
        reading = read_reply(reply.text, Assessment, reply.stop_reason)
        review, warnings = ground(reading.value, self._evidence)
        return self._first_draft(review, [*reading.warnings, *warnings])

    def read_report(self, reply: ReplyText) -> Draft:
        checker, self._reading.checker = self._reading.checker, None
        cut_off = reply.stop_reason in OUT_OF_ROOM
        if not cut_off:
            check_stop_reason(reply.stop_reason)
        draft = self._with_prose(read_sections(reply.text, cut_off=cut_off))
        if not any(aspect.detail for aspect in draft.review.aspects or []):
            code = ErrorCode.CUT_OFF if cut_off else ErrorCode.INVALID_REPLY
            raise ReplyError(code, "The reply has no whole section of prose that agrees with the ratings")
        if checker:
            # A fault in a check must not cost a paid reply. `result` will meet it again, and report it.
            with suppress(Exception):
                draft.review.findings, draft.is_checked = checker.findings(draft.review), True
        return draft

    def read_fallback(self, reply: ReplyText) -> Draft:
        check_stop_reason(reply.stop_reason)
        text = without_thinking(reply.text)
        return self._first_draft(*read_fallback(text, self._request.application, self._urls))

    def _first_draft(self, review: Review, warnings: list[JobWarning]) -> Draft:
        return Draft(
            review=review,
            warnings=[*self._evidence.warnings, *warnings],
            documents_analysed=self._evidence.documents_analysed,
            evidence_chunks_used=len(self._evidence.extracts),
        )

    def _with_prose(self, sections: dict[AspectName, str]) -> Draft:
        draft = self._structure
        review, warnings = add_prose(draft.review, sections, self._urls)
        warnings = list(dict.fromkeys([*draft.warnings, *warnings]))
        return draft.model_copy(update={"review": review, "warnings": warnings})

    @cached_property
    def _structure(self) -> Draft:
        return Draft.model_validate_json(self.saved["structure"])

    @cached_property
    def _reading(self) -> _Reading:
        # No two reviews share a checker, even with the same request: it is not thread-safe.
        return _reading_of(self.job.id, self.request_json, self.settings.input_budget)

    @property
    def _request(self) -> ReviewRequest:
        return self._reading.request

    @property
    def _evidence(self) -> Evidence:
        return self._reading.evidence

    @property
    def _urls(self) -> list[str]:
        return [document.url for document in self._evidence.documents if document.url]
