"""What any job adds to a prompt to get a reply that meets its JSON contract."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reviewchain.prompts.filling import fill
from reviewchain.prompts.prompt import Prompt


def with_schema(prompt: Prompt, schema: dict[str, Any]) -> Prompt:
    """Ask for JSON in words, for an endpoint that does not enforce a schema."""
    return replace(prompt, task=fill("contract/schema.jinja", task=prompt.task, schema=schema))


def correction(prompt: Prompt, reply: str, problems: Sequence[str]) -> Prompt:
    """Ask again, naming what was wrong. Still one user turn, and the cached parts do not change."""
    task = fill("contract/correction.jinja", task=prompt.task, reply=reply, problems=problems)
    return replace(prompt, task=task)
