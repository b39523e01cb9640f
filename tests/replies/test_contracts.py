"""The reader follows any contract's annotations, and leaves room for its validators."""

import json
import subprocess
import sys
from datetime import date
from enum import Enum
from typing import Annotated, Any, Literal

import anthropic
import pytest
from pydantic import BaseModel, BeforeValidator, Field, RootModel, field_validator

from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.warning import JobWarning
from reviewchain.worker.replies import read_reply
from tests.replies.samples import codes, refused


class Surface(Enum):
    SMOOTH = "smooth tarmac"
    LOOSE = "gravel"


def percentage(value):
    return float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else value


class Route(BaseModel):
    name: str = Field(alias="routeName")
    surface: Surface | None = None
    grade: Literal["A", "A+", "B"] = "B"
    share: Annotated[float, BeforeValidator(percentage)] = 0
    widths: tuple[int, ...] = ()
    lit: dict[str, bool] = {}
    opened: date | None = None
    tags: list[str] = []
    branches: list["Route"] = []
    extra: Any = None

    @field_validator("tags", mode="before")
    @classmethod
    def one_tag(cls, value, info):
        if isinstance(value, str):
            info.context["warnings"].append(JobWarning(code="one_tag", message="A lone tag was listed."))
            return [value]
        return [tag.lower() for tag in value]


def route(**fields):
    return json.dumps({"routeName": "Spine"} | fields)


@pytest.mark.parametrize(
    ("field", "written", "read", "warnings"),
    [
        ("surface", "Smooth-Tarmac", Surface.SMOOTH, ["enum_spelling"]),
        ("grade", "a+", "A+", ["enum_spelling"]),
        ("share", "0.5", 0.5, ["number_string"]),
        ("share", "12%", 0.12, []),
        ("widths", "[2, 3]", (2, 3), ["encoded_json"]),
        ("lit", {"North End": "yes"}, {"North End": True}, ["boolean_word"]),
        ("opened", "2024-05-01", date(2024, 5, 1), []),
        ("tags", "[1] quiet", ["[1] quiet"], ["one_tag"]),
        ("branches", {"name": "Spur"}, [Route(routeName="Spur")], ["list_form"]),
        ("extra", {"a": ["Yes", "[1]"]}, {"a": ["Yes", "[1]"]}, []),
    ],
)
def test_a_field_is_read_by_its_annotation_or_its_validator(field, written, read, warnings):
    reading = read_reply(route(**{field: written}), Route)
    assert (getattr(reading.value, field), codes(reading)) == (read, warnings)


@pytest.mark.parametrize(
    ("field", "written"),
    [
        ("grade", "A-"),
        ("share", True),
        ("share", "nan"),
        ("share", "1_0"),
        ("share", "1e999"),
        ("widths", [2.5]),
        ("opened", 86400),
        ("tags", '["quiet", "fl'),
        ("tags", "[quiet, fl"),
        ("extra", [float("inf")]),
        ("extra", {"\ud800": 1}),
    ],
    ids=ascii,
)
def test_a_guess_is_refused(field, written):
    assert refused(route(**{field: written}), Route)[0].startswith(field)


def test_a_validator_that_breaks_refuses_the_reply():
    assert refused(route(tags=[1]), Route) == [
        "reply: does not have the shape of the schema (AttributeError)"
    ]


def test_a_contract_of_defaults_does_not_accept_junk():
    class Notes(BaseModel):
        notes: list[str] = []

    refused('{"junk": 1}', Notes)
    assert read_reply('{"data": {"Notes": ["a"]}}', Notes).value.notes == ["a"]
    assert read_reply("{}", Notes).value.notes == []


def test_a_contract_may_be_a_list():
    assert read_reply(f"Here: [{route()},]", RootModel[list[Route]]).value.root == [Route(routeName="Spine")]


def test_the_assessment_schema_reaches_the_api_whole():
    assert anthropic.transform_schema(Assessment)["properties"].keys() == Assessment.model_fields.keys()
    assert not any(bound in json.dumps(Assessment.model_json_schema()) for bound in ("Items", "Length"))


def test_the_reader_loads_no_client_library():
    script = (
        "import sys, reviewchain.worker.replies; print({'anthropic', 'celery', 'redis'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
