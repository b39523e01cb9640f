"""What a review is likely to cost, and the most that it can."""

import json
from dataclasses import dataclass

from reviewchain.prompts.review import fallback_prompt, structure_prompt
from reviewchain.schemas.errors import ErrorCode
from reviewchain.schemas.evidence import Evidence
from reviewchain.tasks.review import RETRIES
from reviewchain.text.tokens import estimate_tokens
from reviewchain.worker.claude.prices import price_usd, unpriced_models
from reviewchain.worker.engine.limits import PAID_BLIP_CALLS
from reviewchain.worker.jobs.review.job import REVIEW
from reviewchain.worker.settings import Settings

# About the length of the examples' replies
_ASSESSMENT_TOKENS = 4_000
_TOKENS_A_WORD = 2.5
_ASPECTS = 5


@dataclass(frozen=True)
class Estimate:
    # Of the two calls of a review that goes well
    input_tokens: int
    # None if a model's price is not known
    likely_cost_usd: float | None
    greatest_cost_usd: float | None


def estimate(evidence: Evidence, settings: Settings) -> Estimate:
    """The report's prompt needs an assessment, so the fallback's, less its pictures, stands in for it."""
    first = structure_prompt(evidence)
    pictures = first.picture_tokens
    structure = estimate_tokens(*first.texts, json.dumps(evidence.contract.model_json_schema())) + pictures
    prose = estimate_tokens(*fallback_prompt(evidence).texts) + _ASSESSMENT_TOKENS
    if unpriced_models(settings):
        return Estimate(structure + prose, None, None)

    def cost(model: str, input_tokens: int, output_tokens: int) -> float:
        return price_usd(settings, model, input_tokens, output_tokens) or 0

    report_model = settings.report_model or settings.model
    most_output = REVIEW.token_budget(settings)
    thinking = most_output - settings.output_budget
    likely = [
        cost(settings.model, structure, _ASSESSMENT_TOKENS + thinking // 2),
        cost(report_model, prose, round(_ASPECTS * settings.prose_words * _TOKENS_A_WORD)),
    ]

    # A throttled call is free. One that breaks off is paid for, and a correction sends the reply back too.
    tries = 1 + RETRIES[ErrorCode.TIMEOUT] + RETRIES[ErrorCode.API_UNAVAILABLE] + settings.max_corrections
    tries += PAID_BLIP_CALLS if settings.hold_minutes else 0
    second_models = {report_model, settings.fallback_model or settings.model}
    greatest = [
        tries * cost(settings.model, structure + _ASSESSMENT_TOKENS, 0),
        tries * max(cost(model, prose + pictures, 0) for model in second_models),
        max(cost(model, 0, most_output) for model in {settings.model, *second_models}),
    ]
    return Estimate(structure + prose, round(sum(likely), 4), round(sum(greatest), 4))
