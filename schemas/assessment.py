"""The structure call's reply."""

import re
from itertools import count
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from reviewchain.schemas.ids import without_ids
from reviewchain.schemas.warning import JobWarning

Rating = Literal["red", "amber", "green"]
AspectName = Literal["Cycle Parking", "Cycle Routes", "Junctions", "Permeability", "Policy Compliance"]
Outcome = Literal["met", "not_met", "not_shown", "justified"]
FollowUpOutcome = Literal["met", "partly_met", "not_met", "not_shown"]
DocumentCategory = Literal["Transport & Access", "Design & Layout", "Application Core"]

ASPECT_NAMES: tuple[AspectName, ...] = get_args(AspectName)
DOCUMENT_CATEGORIES: tuple[DocumentCategory, ...] = get_args(DocumentCategory)

ASPECTS_REORDERED = JobWarning(
    code="reply_aspect_order", message="The aspects were put in their usual order."
)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _more_than_ids(text: str) -> str:
    words = without_ids(text)
    if words != text and not any(map(str.isalnum, words)):
        raise ValueError("must have words, not only the ids of its sources")
    return text


def _label_alone(value: Any) -> Any:
    return without_ids(value) if isinstance(value, str) else value


def _null_as_empty(value: Any) -> Any:
    return [] if value is None else value


def _digits_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _number_as_text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


# Rules are validators, not bounds, because the API refuses bounds in a schema.
_Text = Annotated[str, AfterValidator(_not_blank), AfterValidator(_more_than_ids)]
_LABEL = BeforeValidator(_label_alone)
_OptionalTexts = Annotated[list[str], BeforeValidator(_null_as_empty)]
_Identifier = Annotated[str | None, BeforeValidator(_digits_as_text)]
_Figures = Annotated[str, BeforeValidator(_number_as_text)]

# Descriptions and docstrings below are sent to the model.
# Each list item ends with a short required field: on newer models an array can stop after one item
# that ends in long text. It also puts every verdict after its reasons.


class AssessedAspect(BaseModel):
    name: Annotated[AspectName, _LABEL]
    analysis: _Text = Field(
        description="Concise markdown notes: what the evidence shows, and what it does not."
    )
    quotes: _OptionalTexts = Field(default=[], description='Ids of sentences to print, such as "s12".')
    policy_refs: _OptionalTexts = Field(default=[], description="Policies cited, as the extracts name them.")
    key_issue: _Text = Field(description="The main finding, in one short line.")
    rating: Annotated[Rating, _LABEL]


class AssessedRequirement(BaseModel):
    requirement: _Text = Field(description="What the policy requires.")
    policy_source: Annotated[str, AfterValidator(_not_blank)] = Field(
        description="The policy and its paragraph or table, as the extracts give them."
    )
    notes: str | None = Field(default=None, description="The reason for the verdict, briefly.")
    outcome: Annotated[Outcome | None, _LABEL] = Field(
        default=None, description="not_shown where the evidence is silent."
    )
    compliant: bool = Field(description="True only if the outcome is met.")

    @model_validator(mode="before")
    @classmethod
    def _outcome_decides(cls, row: Any) -> Any:
        if isinstance(row, dict) and row.get("outcome"):
            return row | {"compliant": _label_alone(row["outcome"]) == "met"}
        return row


def as_corrected(
    compliant: bool, outcome: Outcome | None, outcome_as_saved: Outcome | None
) -> tuple[bool, Outcome | None]:
    """A stored row's `compliant` and `outcome`. If a person has changed one, the other follows it."""
    if outcome is None or compliant == (outcome == "met"):
        return compliant, outcome
    if outcome == outcome_as_saved:
        return compliant, "met" if compliant else "not_met"
    return outcome == "met", outcome


class CitedDocument(BaseModel):
    title: _Text = Field(description="The document's title, exactly as listed.")
    document_id: _Identifier = Field(default=None, description="Its id as listed, or null.")
    url: str | None = Field(default=None, description="Always null: links are added later.")
    summary: _Text = Field(description="What it says that matters for cycling, in a sentence or two.")
    category: Annotated[DocumentCategory, _LABEL]


class Working(BaseModel):
    id: _Identifier = Field(default=None, description='"w1", "w2" and so on.')
    about: str = Field(description="What the figure counts or measures, in a few words.")
    sum: _Figures | None = Field(
        default=None,
        description="Arithmetic on figures of the evidence or of earlier workings, each with what it counts "
        'and its id: "40 flats [s4] x 2 spaces [s40]". Null for a figure that you ask for.',
    )
    figure: _Figures = Field(description='The result, with its unit: "86 spaces".')

    @property
    def in_words(self) -> str:
        return f"{self.about}: {' = '.join(filter(None, [self.sum, self.figure]))}"


def with_distinct_ids(workings: list[Working]) -> list[Working]:
    """Each of "W1", "[w1]" and "1" becomes "w1". A working with no id, or another's, gets a new one."""
    numbers = [re.fullmatch(r"\W*w?(\d{1,6})\W*", (each.id or "").lower()) for each in workings]
    ids = [number and f"w{int(number[1])}" for number in numbers]
    free = (name for number in count(1) if (name := f"w{number}") not in ids)
    return [
        each.model_copy(update={"id": name if name and name not in ids[:index] else next(free)})
        for index, (each, name) in enumerate(zip(workings, ids, strict=True))
    ]


class Assessment(BaseModel):
    aspects: list[AssessedAspect] = Field(
        description=f"Exactly five, in this order: {', '.join(ASPECT_NAMES)}."
    )
    policy_compliance: list[AssessedRequirement] = Field(description="One row for each policy requirement.")
    overall_rating: Annotated[Rating, _LABEL] = Field(
        description="red: object; amber: resolvable by conditions; green: acceptable."
    )
    summary: str | None = Field(default=None, description="The overall finding, in 2 to 4 plain sentences.")
    recommendations: list[_Text] = Field(description="Each one specific action.")
    suggested_conditions: list[_Text] = Field(
        description='Each in planning-authority form: trigger, requirement, "Reason:".'
    )
    key_documents: list[CitedDocument] = Field(description="The documents that matter most to this review.")
    workings: Annotated[list[Working], BeforeValidator(_null_as_empty), AfterValidator(with_distinct_ids)] = (
        Field(default=[], description="Each figure of your own, which the evidence does not state.")
    )

    @field_validator("aspects")
    @classmethod
    def _each_aspect_once(cls, aspects: list[AssessedAspect], info: ValidationInfo) -> list[AssessedAspect]:
        names = [aspect.name for aspect in aspects]
        faults = [f"{name} is missing" for name in ASPECT_NAMES if name not in names]
        faults += [f"{name} is repeated" for name in ASPECT_NAMES if names.count(name) > 1]
        if faults:
            raise ValueError(f"must hold each of the five aspects once: {', '.join(faults)}")
        if tuple(names) != ASPECT_NAMES and isinstance(info.context, dict):
            info.context.setdefault("warnings", []).append(ASPECTS_REORDERED)
        return sorted(aspects, key=lambda aspect: ASPECT_NAMES.index(aspect.name))


class AssessedFollowUp(BaseModel):
    request: int = Field(description="The earlier request's number, from 1.")
    notes: _Text = Field(description="What the amended documents show on it, in a sentence or two.")
    outcome: Annotated[FollowUpOutcome, _LABEL] = Field(description="not_shown where the evidence is silent.")


class SecondRoundAssessment(Assessment):
    follow_up: Annotated[list[AssessedFollowUp], BeforeValidator(_null_as_empty)] = Field(
        default=[], description="One for each of the earlier requests, in order."
    )
