"""The review request, in the shapes that an orchestrator holds.

The models bring every accepted form to one, so equivalent requests have the same `model_dump_json()`.
`parse_request` adds the limits, and errors that people can act on.
"""

import operator
from collections.abc import Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import unquote

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from reviewchain.schemas.earlier import Earlier
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.picture import Picture
from reviewchain.schemas.policy_hit import as_chunk
from reviewchain.schemas.request_limits import MAX_CHUNKS, MAX_PICTURES, check_limits, fields_of
from reviewchain.schemas.request_problems import list_problems
from reviewchain.schemas.request_values import (
    Digest,
    Label,
    Metadata,
    OptionalDate,
    OptionalPath,
    OptionalText,
    Pages,
    ReadBy,
    Reference,
    ReviewId,
    SourceName,
    Text,
    as_mapping,
    clean_reference,
    clean_text,
    file_name,
    is_job_id,
    kind_of,
)


class _Part(BaseModel):
    # A model may have been changed since it was built. An error must not show evidence.
    model_config = ConfigDict(revalidate_instances="always", hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _take_dataclass(cls, value: object) -> object:
        return as_mapping(value)


class Application(_Part):
    """The planning application."""

    reference: Reference = Field(description="The council's reference; trimmed and upper-cased.")
    address: OptionalText = None
    proposal: OptionalText = None
    applicant: OptionalText = None
    status: OptionalText = None
    date_validated: OptionalDate = None
    consultation_end: OptionalDate = None


class ChunkMetadata(_Part):
    """Where a chunk came from: a file and its pages, or a policy and its section."""

    source_file: OptionalPath = None
    page_numbers: Pages = None
    source: OptionalText = None
    source_title: OptionalText = None
    section_ref: Label = None
    read_by: ReadBy = Field(
        default=None, exclude_if=operator.not_, description="`ocr` if text recognition read the passage."
    )
    source_sha256: Digest = Field(
        default=None, exclude_if=operator.not_, description="The digest of the file, in hexadecimal."
    )


class EvidenceChunk(_Part):
    """An extract of an application document or of a policy. Blank ones are left out."""

    source: SourceName = Field(
        default="application",
        description="`policy`, or a policy's name beside `section_ref`, `revision_id` or `page_number`. "
        "All else is application evidence.",
    )
    text: Text
    query: OptionalText = None
    metadata: ChunkMetadata = Field(default_factory=ChunkMetadata)

    @model_validator(mode="before")
    @classmethod
    def _take_policy_hit(cls, value: object) -> object:
        return as_chunk(as_mapping(value))

    @field_validator("metadata", mode="before", json_schema_input_type=ChunkMetadata | None)
    @classmethod
    def _null_is_empty(cls, value: object) -> object:
        # PHP and Lua write an empty object as [].
        return {} if value is None or (isinstance(value, list) and not value) else value


def _describe_either_title(schema: dict[str, Any]) -> None:
    del schema["required"]
    schema["properties"]["description"] = {"type": ["string", "null"], "description": "Preferred to `title`."}


class Document(_Part):
    """A document of the application. With no `description` or `title`, its file name serves."""

    model_config = ConfigDict(json_schema_extra=_describe_either_title)

    title: Text
    document_id: Label = None
    document_type: OptionalText = None
    url: OptionalText = None
    file_path: OptionalPath = None

    @model_validator(mode="before")
    @classmethod
    def _take_description(cls, value: object) -> object:
        value = as_mapping(value)
        if not isinstance(value, Mapping) or ("title" in value and "description" not in value):
            return value
        try:
            return {**value, "title": clean_text(value.get("description")) or value.get("title")}
        except ValueError as error:
            raise ValueError(f"its description {error}") from None

    @property
    def file_name(self) -> str:
        """The last part of its path, else of its URL; blank with neither."""
        if self.file_path:
            return file_name(self.file_path)
        return unquote(file_name((self.url or "").partition("?")[0].partition("#")[0]))


class ContextBlock(_Part):
    """Background from the orchestrator, such as a route assessment."""

    title: OptionalText = None
    text: Text
    # Left out when unset, like any key added to a released request, so that the request's hash stays.
    show: Annotated[
        bool,
        BeforeValidator(lambda flag: False if flag is None else flag, json_schema_input_type=bool | None),
    ] = Field(default=False, exclude_if=operator.not_, description="True: print it in the report.")


def _items(value: object) -> Sequence[object]:
    if value is not None and not isinstance(value, list | tuple):
        raise ValueError(f"is {kind_of(value)}; give a list in square brackets")
    return value or []


def _texts(value: object) -> list[object]:
    # Blanks stay until the list is validated, so that a problem's index is the sender's.
    return [{"text": ""} if item is None or item == {} else item for item in _items(value)]


def _documents(value: object) -> list[object]:
    if not isinstance(value, Mapping):
        return [{} if item is None else item for item in _items(value)]
    return [_filed_under(path, {} if item is None else item) for path, item in value.items()]


def _filed_under(path: object, document: object) -> object:
    fields = fields_of(document)
    return document if fields is None else {**fields, "file_path": fields.get("file_path") or path}


def _titled_in_order(documents: list[Document]) -> list[Document]:
    for document in documents:
        if not document.title:
            names = (document.file_name, document.document_type, document.document_id, document.url)
            document.title = next(filter(None, map(clean_text, names)), "")
    # The order of a mapping's keys does not survive every JSON store, so it must not matter.
    return sorted((each for each in documents if each.title), key=lambda each: each.file_path or "")


class ReviewRequest(_Part):
    """What to review, and the evidence. Unknown keys are ignored, and null means absent."""

    review_id: ReviewId = Field(default=None, description="Generated when absent.")
    application: Application
    evidence: Annotated[
        list[EvidenceChunk],
        BeforeValidator(_texts, json_schema_input_type=list[EvidenceChunk | None]),
        AfterValidator(lambda chunks: [chunk for chunk in chunks if chunk.text]),
    ] = Field(
        description="At least one chunk must be application evidence.",
        json_schema_extra={"minItems": 1, "maxItems": MAX_CHUNKS},
    )
    pictures: Annotated[
        list[Picture], BeforeValidator(_items, json_schema_input_type=list[Picture] | None)
    ] = Field(
        default=[],
        exclude_if=operator.not_,
        description="Plans for the model to look at, the most important first.",
        json_schema_extra={"maxItems": MAX_PICTURES},
    )
    documents: Annotated[
        list[Document],
        BeforeValidator(_documents, json_schema_input_type=list[Document] | dict[str, Document] | None),
        AfterValidator(_titled_in_order),
    ] = Field(default=[], description="A list, or a mapping from file path to document.")
    context: Annotated[
        list[ContextBlock],
        BeforeValidator(_texts, json_schema_input_type=list[ContextBlock] | None),
        AfterValidator(lambda blocks: [block for block in blocks if block.text or block.title]),
    ] = []
    focus_areas: Annotated[
        list[Text],
        BeforeValidator(
            lambda areas: [areas] if isinstance(areas, str) else _items(areas),
            json_schema_input_type=list[str] | str | None,
        ),
        AfterValidator(lambda areas: list(dict.fromkeys(filter(None, areas)))),
    ] = Field(default=[], description="Aspects to treat in most depth.")
    positions: OptionalText = Field(
        default=None, exclude_if=operator.not_, description="The group's standing positions: its own view."
    )
    notes: OptionalText = Field(
        default=None, exclude_if=operator.not_, description="What the group has itself seen or counted."
    )
    earlier: Earlier | None = Field(
        default=None, exclude_if=operator.not_, description="The last round, if these are amended plans."
    )
    metadata: Metadata = Field(default={}, description="Passed through to the result's `metadata`.")
    finalize: Annotated[
        bool, BeforeValidator(lambda flag: True if flag is None else flag, json_schema_input_type=bool | None)
    ] = Field(default=True, description="False: write none of the host's keys and events.")


def parse_request(data: object) -> ReviewRequest:
    """Check and normalise a dict, a dataclass or a `ReviewRequest`, leaving it unchanged.

    Raises `InputError`: `invalid_request`, `request_too_large` or `no_evidence`.
    """
    fields = fields_of(data)
    if fields is None:
        raise _invalid([f'request: is {kind_of(data)}; give one object with "application" and "evidence"'])
    check_limits(fields)
    try:
        request = ReviewRequest.model_validate({"evidence": None, **fields})
    except ValidationError as error:
        raise _invalid(list_problems(error, fields)) from None
    if request.review_id and request.earlier and request.review_id == request.earlier.review_id:
        raise _invalid(["review_id: is the earlier review's; give the second round an id of its own"])
    if all(chunk.source == "policy" for chunk in request.evidence):
        held = "only policy" if request.evidence else "no text"
        raise InputError(
            ErrorCode.NO_EVIDENCE,
            "The request has no application evidence, so there is nothing to rate.",
            [f"evidence: holds {held}; add extracts from the application's own documents"],
        )
    return request


def usable_identity(data: object) -> tuple[str, str] | None:
    """The id and normalised reference of a request, however bad the rest, if both are usable."""
    fields = fields_of(data) or {}
    review_id = fields.get("review_id")
    if not is_job_id(review_id):
        return None
    try:
        return review_id, clean_reference((fields_of(fields.get("application")) or {}).get("reference"))
    except ValueError:
        return None


def wants_finalize(data: object) -> bool:
    """The flag of a request, however bad the rest, read as a valid request's is."""
    try:
        return TypeAdapter(bool).validate_python((fields_of(data) or {}).get("finalize"))
    except ValidationError:
        return True


def _invalid(problems: list[str]) -> InputError:
    return InputError(ErrorCode.INVALID_REQUEST, "The request is not valid.", problems)
