import anthropic
import httpx2
import pytest

from reviewchain.schemas.assessment import Assessment
from reviewchain.stand_in.rules import schema_problems
from tests.schemas.test_pictures import image, picture
from tests.stand_in.calls import ask

PREFILL = [{"role": "user", "content": "Go"}, {"role": "assistant", "content": "{"}]


def closed(properties, required=True, **more):
    names = list(properties) if required else []
    return {
        "type": "object",
        "properties": properties,
        "required": names,
        "additionalProperties": False,
    } | more


@pytest.mark.parametrize(
    ("overrides", "named"),
    [
        ({"extra_body": {"temperature": 0}}, "temperature"),
        ({"messages": PREFILL}, "prefill"),
        ({"messages": ["Go"]}, "not a Messages request"),
        ({"prompt": " "}, "non-whitespace"),
        ({"max_tokens": -1}, "max_tokens"),
        ({"tool_choice": {"type": "any"}}, "tool_choice"),
        ({"thinking": {"type": "enabled", "budget_tokens": 1024}}, "budget_tokens"),
        ({"thinking": {"type": "disabled"}}, "thinking.type"),
        ({"model": "claude-opus-5-5", "thinking": {"type": "between_tools"}}, "thinking.type"),
        ({"model": "claude-haiku-4-5", "thinking": {"type": "between_tools"}}, "thinking.type"),
        (
            {"output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}}},
            "additionalProp",
        ),
    ],
)
def test_bad_requests_are_refused(client, overrides, named):
    with pytest.raises(anthropic.BadRequestError, match=named):
        ask(client, **overrides)


def test_thinking_can_be_turned_off_in_the_model_s_own_way(client):
    assert (
        ask(client, model="claude-haiku-5-5-20260801", thinking={"type": "disabled"}).stop_reason
        == "end_turn"
    )


@pytest.mark.parametrize(("headers", "status"), [({}, 401), ({"x-api-key": "dummy"}, 400)])
def test_a_missing_key_or_a_body_that_is_not_json(stand_in, headers, status):
    response = httpx2.post(f"{stand_in.url}/v1/messages", content=b"{", headers=headers, trust_env=False)
    assert (response.status_code, response.json()["type"]) == (status, "error")


@pytest.mark.parametrize(
    ("schema", "named"),
    [
        (closed({"a": {"type": "array", "items": {"type": "string", "maxLength": 5}}}), "a/items: maxLength"),
        (closed({"a": {"anyOf": [{"type": "number", "minimum": 0}]}}), "minimum"),
        ({"type": "array", "minItems": 2}, "minItems"),
        ({"oneOf": []}, "oneOf"),
        (closed({"a": {"$ref": "#"}}), "recursion"),
        ({"$defs": {"A": closed({"b": {"$ref": "#/$defs/B"}}), "B": {"$ref": "#/$defs/A"}}}, "recursion"),
        (closed({"a": {"$ref": "#/$defs/Gone"}}), "nowhere"),
        (closed({str(n): {"type": "string"} for n in range(25)}, required=False), "25 optional"),
        (closed({str(n): {"type": ["string", "null"]} for n in range(17)}), "17 union"),
    ],
)
def test_schema_limits(schema, named):
    assert named in schema_problems(schema)[0]


def test_schemas_within_the_limits():
    assert schema_problems(anthropic.transform_schema(Assessment)) == []
    assert schema_problems(closed({"maximum": {"type": "array", "minItems": 1}})) == []


def turn(*images, media_type="image/png"):
    sources = ({"type": "base64", "media_type": media_type, "data": picture(each)["data"]} for each in images)
    blocks = [{"type": "image", "source": source} for source in sources]
    return [{"role": "user", "content": [*blocks, {"type": "text", "text": "Look."}]}]


@pytest.mark.parametrize(
    ("messages", "named"),
    [
        (turn(image(), media_type="image/tiff"), "media_type should be"),
        (turn(image("JPEG")), "does not match"),
        (turn(image()[:-20]), "Could not process"),
        (turn(image(size=(8001, 1))), "8000 pixels"),
        (turn(*[image(size=(2001, 1))] * 21), "2000 pixels"),
    ],
)
def test_bad_images_are_refused(client, messages, named):
    with pytest.raises(anthropic.BadRequestError, match=named):
        ask(client, messages=messages)


def test_an_image_is_counted_by_its_size(client):
    with_one, without = (ask(client, messages=each) for each in (turn(image(size=(281, 140))), turn()))
    assert with_one.usage.input_tokens - without.usage.input_tokens == 11 * 5
