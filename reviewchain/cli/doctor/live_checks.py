"""`reviewchain doctor --live`: a tiny call to each model in use, and one with a picture."""

import re
from collections.abc import Iterator

from reviewchain.cli.doctor import Check
from reviewchain.prompts.prompt import Prompt
from reviewchain.prompts.sight_test import has_seen, sight_prompt
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import ErrorCode, ReplyError, SetupError
from reviewchain.worker.claude.body import request_body
from reviewchain.worker.claude.caller import Caller
from reviewchain.worker.claude.exchange import Exchange
from reviewchain.worker.claude.faults import USE_PROMPT_MODE, Fault
from reviewchain.worker.replies import without_thinking
from reviewchain.worker.settings import Settings, variable_name
from reviewchain.worker.store.connection import address

# It says nothing of JSON, so in native mode only an enforced schema makes the reply begin as ours does.
_PROMPT = Prompt("This is a test of the connection.", "There is no evidence.", "Reply briefly.")
_FEW_TOKENS = 16
_TOKENS_TO_THINK = 2_000
_REMEDIES = {
    ErrorCode.AUTHENTICATION_FAILED: "Check ANTHROPIC_API_KEY.",
    ErrorCode.API_REJECTED: "Check {model}, ANTHROPIC_BASE_URL and REVIEWCHAIN_STRUCTURE_MODE.",
    ErrorCode.SPEND_LIMIT: "Raise the account's spend limit, or add credit.",
    ErrorCode.RATE_LIMITED: "Try again when the provider is less busy.",
    ErrorCode.TIMEOUT: "Check ANTHROPIC_BASE_URL, or raise REVIEWCHAIN_STRUCTURE_TIMEOUT.",
}


def live_checks(settings: Settings) -> Iterator[Check]:
    try:
        caller = Caller(settings)
    except SetupError as error:
        yield Check("live_call", "failed", str(error))
        return

    def call(
        model: str, max_tokens: int = _FEW_TOKENS, *, structure: bool = False, prompt: Prompt = _PROMPT
    ) -> Exchange:
        contract = Assessment if structure else None
        body = request_body(
            settings, prompt, model=model, max_tokens=max_tokens, contract=contract, thinks=structure
        )
        exchange = Exchange(body, job_id="doctor", step="doctor", timeout=settings.structure_timeout)
        caller.start(exchange).result()
        return exchange

    exchange = call(settings.model, structure=True)
    if exchange.stop_reason == "max_tokens" and not _answer(exchange):
        exchange = call(settings.model, _TOKENS_TO_THINK, structure=True)
    yield _structure_check(exchange, settings)

    for name, model in (("report_model", settings.report_model), ("fallback_model", settings.fallback_model)):
        if model and model != settings.model:
            fault = call(model).fault
            yield _failed(name, fault, name) if fault else Check(name, "ok", f"{model} answered.")

    if not exchange.fault:
        room = _TOKENS_TO_THINK if exchange.max_tokens > _FEW_TOKENS else 4 * _FEW_TOKENS
        yield _sight_check(call(settings.model, room, prompt=sight_prompt()), settings.model)


def _structure_check(exchange: Exchange, settings: Settings) -> Check:
    if exchange.fault:
        return _failed("live_call", exchange.fault, "model")
    used, answer = exchange.progress(), _answer(exchange)
    who = f"{used.model or settings.model} at {address(settings.base_url)} accepted the key"
    tokens_in = used.input_tokens + used.cache_read_tokens + used.cache_write_tokens
    about = "About " if exchange.estimated else ""
    counts = f"{about}{tokens_in:,} tokens in, {used.output_tokens:,} out."
    if not answer or exchange.stop_reason == "refusal":
        detail = f"{who}, but gave no answer ({exchange.stop_reason}), so the schema is untried. {counts}"
        return Check("live_call", "warning", detail)
    if settings.structure_mode == "prompt":
        if "{" in answer:
            return Check("live_call", "ok", f"{who}, and began JSON when asked in words. {counts}")
        detail = f"{who}, but did not begin with JSON when asked. It may be too small for reviews. {counts}"
        return Check("live_call", "warning", detail)
    if _begins_an_assessment(answer):
        return Check("live_call", "ok", f"{who} and followed the schema. {counts}")
    return Check("live_call", "failed", f"{who}, but ignored the schema. Set {USE_PROMPT_MODE}. {counts}")


def _sight_check(exchange: Exchange, model: str) -> Check:
    """Never a failure, since a model that cannot see still gives a review."""
    fault = exchange.fault
    if has_seen(_answer(exchange)):
        return Check("pictures", "ok", f"{model} can see pictures.")
    if fault and fault.may_refuse_pictures:
        detail = f"{model} cannot see pictures, so reviews are made without them. {fault.describe('')}"
    elif fault or not _answer(exchange):
        cause = fault.describe("") if fault else f"It gave no answer ({exchange.stop_reason})."
        detail = f"Whether {model} can see pictures is not known. {cause}"
    else:
        detail = (
            f"{model} cannot see pictures: the server took one, but the answer about it was wrong. "
            "Send none (--max-pictures 0), or choose another model."
        )
    return Check("pictures", "warning", detail)


def _answer(exchange: Exchange) -> str:
    """Empty if the model was still thinking, in a block of its own or between tags."""
    try:
        return without_thinking(exchange.text).strip()
    except ReplyError:
        return ""


def _begins_an_assessment(text: str) -> bool:
    """The reply is so short that it may end inside the first key."""
    opening = re.match(r'\{\s*(?:"([^"]*)|$)', text)
    return opening is not None and any(name.startswith(opening[1] or "") for name in Assessment.model_fields)


def _failed(name: str, fault: Fault, model_setting: str) -> Check:
    remedy = _REMEDIES.get(fault.code, "Check the network and ANTHROPIC_BASE_URL.")
    advice = "" if fault.schema_too_complex else remedy.format(model=variable_name(model_setting))
    return Check(name, "failed", f"{fault.describe('').rstrip('.')} ({fault.code}). {advice}".rstrip())
