"""The review request, in the shapes that an orchestrator holds."""

from typing import Any

from pydantic import BaseModel


class Application(BaseModel):
    reference: str
    address: str | None = None
    proposal: str | None = None
    applicant: str | None = None
    status: str | None = None
    date_validated: str | None = None
    consultation_end: str | None = None


class ChunkMetadata(BaseModel):
    source_file: str | None = None
    page_numbers: str | None = None
    source: str | None = None
    source_title: str | None = None
    section_ref: str | None = None


class EvidenceChunk(BaseModel):
    source: str = "application"
    text: str
    query: str | None = None
    metadata: ChunkMetadata = ChunkMetadata()


class Document(BaseModel):
    title: str
    document_id: str | None = None
    document_type: str | None = None
    url: str | None = None
    file_path: str | None = None


class ContextBlock(BaseModel):
    title: str | None = None
    text: str


class ReviewRequest(BaseModel):
    review_id: str | None = None
    application: Application
    evidence: list[EvidenceChunk]
    documents: list[Document] = []
    context: list[ContextBlock] = []
    focus_areas: list[str] = []
    metadata: dict[str, Any] = {}
    finalize: bool = True
