"""The structure call's reply."""

from typing import Literal, get_args

from pydantic import BaseModel

Rating = Literal["red", "amber", "green"]
AspectName = Literal["Cycle Parking", "Cycle Routes", "Junctions", "Permeability", "Policy Compliance"]
DocumentCategory = Literal["Transport & Access", "Design & Layout", "Application Core"]

ASPECT_NAMES: tuple[AspectName, ...] = get_args(AspectName)
DOCUMENT_CATEGORIES: tuple[DocumentCategory, ...] = get_args(DocumentCategory)

# Each list item ends with a short required field: on newer models an array can stop after one item
# that ends in long text. It also puts every verdict after its reasons.


class AssessedAspect(BaseModel):
    name: AspectName
    analysis: str
    quotes: list[str] = []
    policy_refs: list[str] = []
    key_issue: str
    rating: Rating


class AssessedRequirement(BaseModel):
    requirement: str
    policy_source: str
    notes: str | None = None
    compliant: bool


class CitedDocument(BaseModel):
    title: str
    document_id: str | None = None
    url: str | None = None
    summary: str
    category: DocumentCategory


class Assessment(BaseModel):
    aspects: list[AssessedAspect]
    policy_compliance: list[AssessedRequirement]
    overall_rating: Rating
    summary: str | None = None
    recommendations: list[str]
    suggested_conditions: list[str]
    key_documents: list[CitedDocument]
