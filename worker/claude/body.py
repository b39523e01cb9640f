"""The body of a Messages request."""

from functools import cache
from typing import Any

import anthropic
from pydantic import BaseModel

from reviewchain.prompts.contract import with_schema
from reviewchain.prompts.prompt import Prompt
from reviewchain.worker.claude.models import thinking_and_effort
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
    thinking, effort = thinking_and_effort(settings, model, thinks=thinks)
    if effort:
        output_config["effort"] = effort

    evidence: dict[str, Any] = {"type": "text", "text": prompt.evidence}
    if shares_evidence and _cache_survives(settings):
        evidence["cache_control"] = {"type": "ephemeral"}
    body = {
        "model": model,
        "max_tokens": max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": [evidence, {"type": "text", "text": prompt.task}]}],
    }
    optional = {"thinking": thinking, "output_config": output_config}
    return body | {name: value for name, value in optional.items() if value}


def _cache_survives(settings: Settings) -> bool:
    """Another schema, model, thinking or effort voids the prompt cache, and a mark then only costs more."""
    return (
        settings.structure_mode == "prompt"
        and settings.report_model in (None, settings.model)
        and (settings.thinking, settings.effort) == ("off", None)
    )


@cache
def wire_schema(contract: type[BaseModel]) -> dict[str, Any]:
    """The contract's JSON Schema within the API's limits. Callers must not change it."""
    schema = anthropic.transform_schema(contract)
    for model in (schema, *schema.get("$defs", {}).values()):
        if "properties" not in model:
            continue
        # The API puts optional properties last and allows only 24; requiring all keeps our field order.
        model["required"] = list(model["properties"])
        for part in (model, *model["properties"].values()):
            # Pydantic's titles only repeat the names, and are paid for as input.
            part.pop("title", None)
    return schema
