"""The body of a Messages request."""

from functools import cache
from typing import Any

import anthropic
from pydantic import BaseModel

from reviewchain.prompts.contract import with_schema
from reviewchain.prompts.prompt import Image, Part, Prompt
from reviewchain.worker.models import EFFORTS_THAT_THINK, THINKING_OFF, always_thinks, plain_name
from reviewchain.worker.settings import Settings


def request_body(
    settings: Settings,
    prompt: Prompt,
    *,
    model: str,
    max_tokens: int,
    contract: type[BaseModel] | None = None,
    thinks: bool = False,
    shares_evidence: bool = False,
) -> dict[str, Any]:
    """One user turn.

    `thinks` marks the call that makes the judgement, to which the thinking and effort settings apply.
    `shares_evidence` says that the job sends this evidence more than once.
    """
    output_config: dict[str, Any] = {}
    if contract and settings.structure_mode == "native":
        output_config["format"] = {"type": "json_schema", "schema": wire_schema(contract)}
    elif contract:
        prompt = with_schema(prompt, wire_schema(contract))
    thinking, effort = _thinking_and_effort(settings, model, thinks=thinks)
    if effort:
        output_config["effort"] = effort

    caches = shares_evidence and _cache_survives(settings)
    body = {
        "model": model,
        "max_tokens": max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": [_block(part, caches=caches) for part in prompt.parts]}],
    }
    optional = {"thinking": thinking, "output_config": output_config}
    return body | {name: value for name, value in optional.items() if value}


def _block(part: Part, *, caches: bool) -> dict[str, Any]:
    if isinstance(part, Image):
        return {
            "type": "image",
            "source": {"type": "base64", "media_type": part.media_type, "data": part.data},
        }
    mark = {"cache_control": {"type": "ephemeral"}} if caches and part.ends_shared else {}
    return {"type": "text", "text": part.text, **mark}


def _thinking_and_effort(
    settings: Settings, model: str, *, thinks: bool
) -> tuple[dict[str, Any] | None, str | None]:
    """Thinking counts against `max_tokens`, so it is kept as low as the model allows unless asked for."""
    if thinks and settings.thinking == "adaptive":
        return {"type": "adaptive"}, settings.effort or "high"
    effort = settings.effort if thinks else None
    if always_thinks(model):
        return None, effort or "low"
    if (off := THINKING_OFF.get(plain_name(model))) and effort not in EFFORTS_THAT_THINK:
        return {"type": off}, effort
    return None, effort


def _cache_survives(settings: Settings) -> bool:
    """Another schema, model, thinking or effort voids the prompt cache, and writing to it costs extra."""
    return (
        settings.structure_mode == "prompt"
        and settings.report_model in (None, settings.model)
        and (settings.thinking, settings.effort) == ("off", None)
    )


@cache
def wire_schema(contract: type[BaseModel]) -> dict[str, Any]:
    """The contract's JSON Schema within the API's limits. Callers must not change it."""
    schema = contract.model_json_schema()
    _tidy(schema)
    return anthropic.transform_schema(schema)


def _tidy(part: dict[str, Any]) -> None:
    # The SDK would copy these into descriptions, as in `{default: None}`, which invites that very answer.
    for keyword in ("title", "default", "minLength"):
        part.pop(keyword, None)
    if {"minimum", "maximum"} <= part.keys():
        bounds = f"From {part.pop('minimum')} to {part.pop('maximum')}."
        part["description"] = f"{part.get('description', '')} {bounds}".lstrip()
    if "properties" in part:
        # The API puts optional properties last and allows only 24; requiring all keeps our field order.
        part["required"] = list(part["properties"])
    named = (*part.get("$defs", {}).values(), *part.get("properties", {}).values())
    for inner in filter(None, (*named, *part.get("anyOf", ()), part.get("items"))):
        _tidy(inner)
