"""What the real Messages API refuses, as far as its documentation says."""

import base64
import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from reviewchain.schemas.image_files import MEDIA_TYPES, Size, media_type_of, size_of
from reviewchain.stand_in.reply import Reply
from reviewchain.worker.models import plain_name

MAX_OPTIONAL_PROPERTIES = 24
MAX_UNION_PROPERTIES = 16
MAX_CACHE_MARKS = 4
MAX_REQUEST_BYTES = 32 * 1024**2
MAX_IMAGE_BYTES = 10 * 1024**2
MAX_IMAGE_SIDE = 8_000
# With more images than this, each must be smaller.
MANY_IMAGES, MAX_SIDE_OF_MANY = 20, 2_000

_UNSUPPORTED_KEYWORDS = (
    *("minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("multipleOf", "maxItems", "oneOf"),
)
_OLDER_THINKING = ("adaptive", "disabled", "enabled")
# A pattern of the model's name -> the types of thinking that it takes
_THINKING_TYPES = {
    r"claude-sonnet-5-5": ("adaptive", "between_tools"),
    r"claude-(sonnet-5|opus-5|haiku-5-5)": ("adaptive", "disabled"),
    r"claude-(sonnet-5-6|opus-5-5|opus-5-6|fable.*|mythos.*)": ("adaptive",),
}
_EFFORTS = ("low", "medium", "high", "xhigh", "max")


def rejection(body: dict[str, Any], body_bytes: int = 0) -> Reply | None:
    """The error that the real API would answer, if any."""
    if body_bytes > MAX_REQUEST_BYTES:
        return Reply.http_error(413, message="Request exceeds the maximum allowed number of bytes")
    try:
        problem = next(_body_problems(body), None)
    except (AttributeError, KeyError, TypeError, RecursionError):
        problem = "The body is not a Messages request"
    return Reply.http_error(400, message=problem) if problem else None


def prompt_blocks(body: dict[str, Any]) -> list[dict[str, Any]]:
    """The system text and every turn, as content blocks."""
    blocks: list[dict[str, Any]] = []
    for content in (body.get("system") or [], *(message["content"] for message in body["messages"])):
        blocks += [{"type": "text", "text": content}] if isinstance(content, str) else content
    return blocks


def image_size(block: dict[str, Any]) -> Size | None:
    return size_of(base64.b64decode(block["source"]["data"]))


def _body_problems(body: dict[str, Any]) -> Iterator[str]:
    for name in ("model", "max_tokens", "messages"):
        if not body.get(name):
            yield f"{name}: Field required"
    if not isinstance(body["max_tokens"], int) or body["max_tokens"] < 1:
        yield "max_tokens: Input should be an integer of at least 1"
    for name in ("temperature", "top_p", "top_k"):
        if name in body:
            yield f"{name}: sampling parameters are not supported"
    if (body.get("tool_choice") or {}).get("type") in ("any", "tool"):
        yield "tool_choice: a forced tool choice is not supported"
    yield from _prompt_problems(body)
    output_config = body.get("output_config") or {}
    yield from _thinking_problems(body["model"], body.get("thinking"), output_config.get("effort"))
    if output_format := output_config.get("format"):
        for problem in schema_problems(output_format["schema"]):
            yield f"output_config.format.schema: {problem}"


def _prompt_problems(body: dict[str, Any]) -> Iterator[str]:
    if body["messages"][-1]["role"] != "user":
        yield "messages: prefill is not supported; the conversation must end with a user message"
    blocks = prompt_blocks(body)
    if any(block["type"] == "text" and not block["text"].strip() for block in blocks):
        yield "messages: text content blocks must contain non-whitespace text"
    if sum(bool(block.get("cache_control")) for block in blocks) > MAX_CACHE_MARKS:
        yield f"A maximum of {MAX_CACHE_MARKS} blocks with cache_control may be provided"
    images = [block["source"] for block in blocks if block["type"] == "image"]
    for source in images:
        if problem := _image_problem(
            source, MAX_SIDE_OF_MANY if len(images) > MANY_IMAGES else MAX_IMAGE_SIDE
        ):
            yield f"messages: image.source: {problem}"


def _image_problem(source: dict[str, Any], longest_side: int) -> str | None:
    if source["type"] != "base64":
        return "the stand-in takes only base64"
    if source["media_type"] not in MEDIA_TYPES:
        return f"media_type should be one of {', '.join(MEDIA_TYPES)}"
    if len(source["data"]) > MAX_IMAGE_BYTES:
        return "image exceeds 10 MB maximum"
    try:
        content = base64.b64decode(source["data"], validate=True)
    except ValueError:
        return "invalid base64 data"
    if (size := size_of(content)) is None:
        return "Could not process image"
    if media_type_of(content) != source["media_type"]:
        return f"Image does not match the provided media type {source['media_type']}"
    return f"image dimensions exceed {longest_side} pixels" if max(size) > longest_side else None


def _thinking_problems(model: str, thinking: dict[str, Any] | None, effort: str | None) -> Iterator[str]:
    if effort not in (None, *_EFFORTS):
        yield f"output_config.effort: Input should be one of {', '.join(_EFFORTS)}"
    if not thinking:
        return
    if "budget_tokens" in thinking:
        yield "thinking.budget_tokens: not supported"
    known = (types for pattern, types in _THINKING_TYPES.items() if re.fullmatch(pattern, plain_name(model)))
    if thinking["type"] not in next(known, _OLDER_THINKING):
        yield f"thinking.type: {thinking['type']!r} is not supported for {model}"
    if thinking["type"] != "adaptive" and effort in ("xhigh", "max"):
        yield f"thinking.type: thinking cannot be turned off at effort {effort}"


def schema_problems(schema: dict[str, Any]) -> list[str]:
    """Why the API would refuse this as a native output schema; empty if it would not."""
    problems: list[str] = []
    optional = unions = 0
    for path, node in _subschemas(schema, "#"):
        problems += [f"{path}: {word} is not supported" for word in _UNSUPPORTED_KEYWORDS if word in node]
        if node.get("minItems", 0) > 1:
            problems.append(f"{path}: minItems above 1 is not supported")
        properties = node.get("properties", {})
        if (properties or "object" in _types(node)) and node.get("additionalProperties") is not False:
            problems.append(f"{path}: additionalProperties must be false")
        optional += len(properties.keys() - set(node.get("required", ())))
        unions += sum("anyOf" in part or len(_types(part)) > 1 for _, part in _named(properties))
    if optional > MAX_OPTIONAL_PROPERTIES:
        problems.append(f"{optional} optional properties; at most {MAX_OPTIONAL_PROPERTIES} are supported")
    if unions > MAX_UNION_PROPERTIES:
        problems.append(f"{unions} union properties; at most {MAX_UNION_PROPERTIES} are supported")
    return problems + _reference_problems(schema)


def _types(node: dict[str, Any]) -> list[str]:
    types = node.get("type", [])
    return [types] if isinstance(types, str) else list(types)


def _named(schemas: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(name, part) for name, part in schemas.items() if isinstance(part, dict)]


def _subschemas(node: dict[str, Any], path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    yield path, node
    children = {word: node.get(word) for word in ("items", "additionalProperties")}
    for word in ("properties", "$defs", "definitions"):
        children |= {f"{word}/{name}": part for name, part in node.get(word, {}).items()}
    for word in ("anyOf", "allOf", "oneOf", "prefixItems"):
        children |= {f"{word}/{index}": part for index, part in enumerate(node.get(word, ()))}
    for name, part in _named(children):
        yield from _subschemas(part, f"{path}/{name}")


def _reference_problems(schema: dict[str, Any]) -> list[str]:
    nodes = dict(_subschemas(schema, "#"))
    references = {path: node["$ref"] for path, node in nodes.items() if "$ref" in node}
    # Each target, and the targets of the references within it
    uses = {
        target: {to for path, to in references.items() if f"{path}/".startswith(f"{target}/")}
        for target in references.values()
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as cycle:
        return [f"{cycle.args[1][0]}: recursion is not supported"]
    return [f"{target}: the reference leads nowhere" for target in sorted(uses.keys() - nodes.keys())]
