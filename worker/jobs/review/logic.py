"""Gives the library's `Drafter` a job's request, its saved drafts and the worker's settings."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache

from reviewchain.prompts.filling import compile_templates
from reviewchain.report.renderer import Renderer
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import evidence_as_sent, prepare_evidence, without_pictures
from reviewchain.schemas.draft import Draft
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.request import ReviewRequest
from reviewchain.schemas.review import Mode, ReviewResult
from reviewchain.text.sentences import split_sentences
from reviewchain.worker.engine.job_logic import JobLogic
from reviewchain.worker.engine.journal import log_crash
from reviewchain.worker.settings import Settings

_renderer = cache(Renderer)


@lru_cache(maxsize=4)
def _drafter(_job_id: str, request_json: bytes, input_budget: int) -> Drafter:
    """A review's steps share one, and no two reviews do. Few are kept, to bound a busy worker's memory."""
    request = ReviewRequest.model_validate_json(request_json)
    return Drafter(request, prepare_evidence(request, input_budget))


class ReviewLogic(JobLogic):
    @classmethod
    def prepare(cls, settings: Settings) -> None:
        _renderer(settings.template_dir, settings.title, settings.group).check_templates()
        # These are otherwise built at first use. Built now, they are shared by prefork children.
        compile_templates("review")
        split_sentences("One sentence. Another.", "en")

    @cached_property
    def drafts(self) -> dict[str, Draft]:
        return {step: Draft.model_validate_json(saved) for step, saved in self.saved.items()}

    @cached_property
    def drafter(self) -> Drafter:
        """Once a reply is saved, later steps keep to the evidence that it was given, whatever the budget."""
        # Pictures are too large to stay in memory between uses. The stored JSON is compact.
        make = _drafter.__wrapped__ if b'"pictures":[{' in self.request_json else _drafter
        drafter = make(self.job.id, self.request_json, self.settings.input_budget)
        if not self.sends_pictures:
            drafter = Drafter(drafter.request, without_pictures(drafter.request, drafter.evidence))
        first = self.drafts.get("structure") or self.drafts.get("fallback")
        if first and first.evidence_sent != drafter.evidence.sent:
            # Should a later release read the request otherwise, today's evidence is better than no review.
            with suppress(InputError):
                request = drafter.request
                return Drafter(request, evidence_as_sent(request, first.evidence_sent, first.warnings))
        return drafter

    def result(self, seconds: float) -> tuple[ReviewResult, Mode]:
        result = self.drafter.result(
            self.drafts,
            review_id=self.job.id,
            request_hash=self.job.content_hash,
            model=self.model(),
            warnings=self.run_warnings(),
            seconds=seconds,
            completed_at=datetime.fromtimestamp(self.job.queued_at, UTC),
            on_check_fault=log_crash,
        )
        result.metadata.generation.other_models = self.other_models()
        renderer = _renderer(self.settings.template_dir, self.settings.title, self.settings.group)
        result.review.full_markdown = renderer.render(result, "markdown")
        return result, result.metadata.generation.mode
