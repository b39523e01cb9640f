"""The review, as the engine runs it."""

from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar

from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.review import fallback_prompt, report_prompt, structure_prompt
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ErrorCode, ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.job import Step
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import Generation, Mode, ResultMetadata, Review, ReviewResult
from reviewchain.schemas.usage import STAND_IN_MODEL
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.engine.job_logic import CallSpec, JobLogic, Reply
from reviewchain.worker.engine.limits import Allowance
from reviewchain.worker.replies import check_stop_reason, read_reply, without_thinking
from reviewchain.worker.report import Renderer, add_prose, read_fallback, read_sections
from reviewchain.worker.review.evidence import prepare_evidence
from reviewchain.worker.review.grounding import ground

Drafted = tuple[Review, list[JobWarning]]

_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


@cache
def renderer(template_dir: Path | None, title: str) -> Renderer:
    return Renderer(template_dir, title)


class ReviewJob(JobLogic):
    calls: ClassVar = {
        "structure": CallSpec(
            Allowance(6_000, min_tokens=4_000, leaves_tokens=6_000, time_share=0.5), Assessment
        ),
        "report": CallSpec(Allowance(12_000)),
        "fallback": CallSpec(Allowance(12_000)),
    }

    def needs_call(self, step: Step) -> bool:
        # With a structure, its notes serve as prose. And a fallback could never replace a result with one.
        if step == "fallback" and ("structure" in self.replies or "structure" in self.job.accepted):
            return False
        return super().needs_call(step)

    def prompt(self, step: Step) -> Prompt:
        if step == "report":
            return report_prompt(self._evidence, *self._structure)
        return structure_prompt(self._evidence) if step == "structure" else fallback_prompt(self._evidence)

    def check(self, step: Step, reply: Reply) -> None:
        if step == "structure":
            read_reply(reply.text, Assessment, reply.stop_reason)
        elif step == "fallback":
            self._read_fallback(reply)
        elif not any(aspect.detail for aspect in self._add_prose(reply)[0].aspects or []):
            code = ErrorCode.CUT_OFF if reply.stop_reason in _CUT_OFF else ErrorCode.INVALID_REPLY
            raise ReplyError(code, "The reply has no whole section of prose that agrees with the ratings")

    def result(self, seconds: float) -> tuple[ReviewResult, Mode]:
        mode, (review, warnings), used = self._draft()
        models = [self.replies[step].model for step in used]
        review.model = STAND_IN_MODEL if STAND_IN_MODEL in models else models[0]
        ours = ResultMetadata(
            model=review.model,
            processing_time_seconds=round(seconds),
            documents_analysed=len(self._evidence.documents),
            evidence_chunks_used=len(self._evidence.extracts),
            generation=Generation(
                mode=mode, warnings=[*self.failure_warnings(), *self._evidence.warnings, *warnings]
            ),
        )
        result = ReviewResult(
            review_id=self.job.id,
            application_ref=self._request.application.reference,
            application=self._request.application,
            review=review,
            metadata=ResultMetadata.model_validate(self._request.metadata | dict(ours)),
        )
        templates = renderer(self.settings.template_dir, self.settings.title)
        result.review.full_markdown = templates.render(result, "markdown")
        return result, mode

    def _draft(self) -> tuple[Mode, Drafted, list[Step]]:
        if "structure" not in self.replies:
            return "fallback_markdown", self._read_fallback(self.replies["fallback"]), ["fallback"]
        if "report" in self.replies:
            return "two_phase", self._add_prose(self.replies["report"]), ["structure", "report"]
        return "structure_only", self._add_prose(None), ["structure"]

    def _add_prose(self, reply: Reply | None) -> Drafted:
        sections = {}
        if reply:
            cut_off = reply.stop_reason in _CUT_OFF
            if not cut_off:
                check_stop_reason(reply.stop_reason)
            sections = read_sections(reply.text, cut_off=cut_off)
        structured, warnings = self._structure
        review, prose_warnings = add_prose(structured, sections, self._urls)
        return review, [*warnings, *prose_warnings]

    def _read_fallback(self, reply: Reply) -> Drafted:
        check_stop_reason(reply.stop_reason)
        return read_fallback(without_thinking(reply.text), self._request.application, self._urls)

    @cached_property
    def _structure(self) -> Drafted:
        reply = self.replies["structure"]
        reading = read_reply(reply.text, Assessment, reply.stop_reason)
        review, warnings = ground(reading.value, self._evidence)
        return review, [*reading.warnings, *warnings]

    @cached_property
    def _request(self) -> ReviewRequest:
        return ReviewRequest.model_validate_json(self.request_json)

    @cached_property
    def _evidence(self) -> Evidence:
        return prepare_evidence(self._request, self.settings.input_budget)

    @property
    def _urls(self) -> list[str]:
        return [document.url for document in self._evidence.documents if document.url]
