"""The body of a Messages request."""

import re
from functools import cache
from typing import Any

import anthropic
from pydantic import BaseModel

from reviewchain.prompts.contract import with_schema
from reviewchain.prompts.prompt import Prompt
from reviewchain.worker.settings import Settings

# Thinking counts against max_tokens, and each model has its own way to keep it out. Others get nothing.
_THINKING_OFF = {
    "claude-sonnet-5-5": "between_tools",
    "claude-sonnet-5": "disabled",
    "claude-haiku-5-5": "disabled",
}
_ALWAYS_THINKING = {"claude-sonnet-5-6", "claude-opus-5-5"}


def request_body(
    settings: Settings,
    prompt: Prompt,
    *,
    max_tokens: int,
    contract: type[BaseModel] | None = None,
    shares_evidence: bool = False,
) -> dict[str, Any]:
    """One user turn. `shares_evidence` says that the job sends this evidence more than once."""
    native = settings.structure_mode == "native"
    output_config: dict[str, Any] = {}
    if contract and native:
        output_config["format"] = {"type": "json_schema", "schema": wire_schema(contract)}
    elif contract:
        prompt = with_schema(prompt, wire_schema(contract))

    evidence: dict[str, Any] = {"type": "text", "text": prompt.evidence}
    # A change of output format voids the cache, so in native mode a mark would only cost more.
    if shares_evidence and not native:
        evidence["cache_control"] = {"type": "ephemeral"}
    body: dict[str, Any] = {
        "model": settings.model,
        "max_tokens": max_tokens,
        "system": prompt.system,
        "messages": [{"role": "user", "content": [evidence, {"type": "text", "text": prompt.task}]}],
    }

    family = re.sub(r"-(\d{8}|latest)$", "", settings.model)
    if family in _THINKING_OFF:
        body["thinking"] = {"type": _THINKING_OFF[family]}
    if family in _ALWAYS_THINKING:
        output_config["effort"] = "low"
    return body | ({"output_config": output_config} if output_config else {})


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
