"""An estimate of a review's tokens and cost, beside two other ways to write it.

Counted on the examples at 2.5 characters a token, as the stand-in counts. The other ways are given our own
prompts and are credited with our own finished report as their reply, so all three deliver the same text.
"""

from collections.abc import Iterator, Sequence

from benchmarks.figure import Figure
from benchmarks.rig import COLOURS, example, running
from reviewchain import ReviewResult
from reviewchain.prompts.review import fallback_prompt
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.job import OK, Attempt
from reviewchain.schemas.request import parse_request
from reviewchain.text.tokens import tokens_in
from reviewchain.worker.claude.prices import cost_usd
from reviewchain.worker.settings import load_settings


def tokens() -> Iterator[Figure]:
    for mode in ("native", "prompt"):
        ours, single, double = [], [], []
        with running() as rig:
            rig.start_worker("threads", 1, REVIEWCHAIN_STRUCTURE_MODE=mode)
            for number, status in enumerate(rig.finish(rig.submit(len(COLOURS)))):
                structure, report = (
                    a.model_copy(update={"model": rig.settings.model}) for a in status.attempts
                )
                result = rig.client.result(status.id)
                assert isinstance(result, ReviewResult)
                whole_report = tokens_in(len(result.review.full_markdown))
                prompt = fallback_prompt(
                    prepare_evidence(parse_request(example(number)), rig.settings.input_budget)
                )
                asked = tokens_in(len(prompt.system + prompt.evidence + prompt.task))
                ours += [structure, report]
                double += [structure, report.model_copy(update={"output_tokens": whole_report})]
                single.append(_one_call(rig.settings.model, asked, whole_report))

        name = f"Estimated tokens and cost, `{mode}` mode"
        ratio = _cost(ours) / _cost(single)
        yield Figure(
            name, _describe(ours), f"one call {_describe(single)}", f"twice (is {ratio:.2f})", ratio <= 2
        )
        yield Figure(
            name, "the same", f"two whole calls {_describe(double)}", "less", _cost(ours) < _cost(double)
        )


def _one_call(model: str, asked: int, written: int) -> Attempt:
    tokens = {"input_tokens": asked, "output_tokens": written, "max_tokens": written}
    return Attempt.model_validate(
        {"step": "", "run": 1, "outcome": OK, "started_at": 0, "model": model} | tokens
    )


def _cost(calls: Sequence[Attempt]) -> float:
    return sum(cost_usd(load_settings(), call, call.model) or 0 for call in calls) / len(COLOURS)


def _describe(calls: Sequence[Attempt]) -> str:
    read = sum(call.all_input_tokens for call in calls) // len(COLOURS)
    written = sum(call.output_tokens for call in calls) // len(COLOURS)
    return f"{read:,} in, {written:,} out, ${_cost(calls):.3f}"
