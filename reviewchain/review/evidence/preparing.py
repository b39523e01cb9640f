"""From a request to what the model is shown: each text once, tied to its document, within the budget."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import zip_longest

from reviewchain.review.evidence import coverage
from reviewchain.review.evidence.documents import DocumentsByFile, documents_of, relevance_rank
from reviewchain.review.evidence.trimming import Piece, share_evenly
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.request import ContextBlock, Document, EvidenceChunk, ReviewRequest
from reviewchain.schemas.request_values import file_name
from reviewchain.schemas.warning import JobWarning
from reviewchain.text.tokens import estimate_tokens, shorten

DOCUMENTS_UNLISTED = "documents_unlisted"

# Tokens of the prompt's own marks: around the whole, around an extract or block, and on a line.
_FRAME_MARKUP = 182
_BLOCK_MARKUP = 28
_LINE_MARKUP = 5
# Shares of the budget: for documents with no extract; and, when room is short, for the context
# blocks, and for the application's details, the focus areas and the positions.
_DOCUMENT_SHARE = 0.1
_CONTEXT_SHARE = 0.2
_HEADING_SHARE = 0.2


@dataclass(frozen=True)
class _Sourced:
    extract: Extract
    document: Document | None
    # Tells apart documents that share a title.
    origin: tuple[bool, int | str | None]


def prepare_evidence(request: ReviewRequest, token_budget: int) -> Evidence:
    """Deterministic, so every step of a review sees the same evidence without storing it.

    `token_budget` covers the evidence, not the instructions. Some application evidence is always kept.
    """
    documents = documents_of(request)
    files = DocumentsByFile(documents)
    sourced = _distinct_extracts(request.evidence, files)
    context = list({(block.title, block.text): block for block in request.context}.values())
    heading, warnings = request, []

    if _tokens(heading, sourced, context) > token_budget:
        texts = _texts(heading, sourced, context)
        heading = _fit_heading(request, int(token_budget * _HEADING_SHARE))
        room = token_budget - _tokens(heading, [], [])
        context = _fit_context(context, max(int(room * _CONTEXT_SHARE), room - _extract_tokens(sourced)))
        sourced = _fit_extracts(sourced, token_budget - _tokens(heading, [], context))
        dropped = _dropped(request, files, sourced, context)
        warnings.append(
            coverage.trimmed_warning(texts, _texts(heading, sourced, context), dropped, token_budget)
        )

    room = token_budget - _tokens(heading, sourced, context)
    listed = _listed(documents, sourced, min(room, int(token_budget * _DOCUMENT_SHARE)))
    if len(listed) < len(documents):
        message = (
            f"The model was given the titles of {len(listed):,} of {len(documents):,} documents: "
            "those with extracts, and the most relevant others."
        )
        warnings.append(JobWarning(code=DOCUMENTS_UNLISTED, message=message))
    extracts = [each.extract for each in sourced]
    sent = {each.origin for each in sourced if each.extract.document and not each.extract.is_policy}
    return Evidence(
        application=heading.application,
        extracts=extracts,
        documents=documents,
        listed_documents=listed,
        context=context,
        focus_areas=heading.focus_areas,
        warnings=[*warnings, *coverage.unnamed_policy_warnings(extracts)],
        positions=heading.positions,
        documents_analysed=coverage.documents_analysed(request.metadata, len(sent)),
    )


def _distinct_extracts(chunks: list[EvidenceChunk], files: DocumentsByFile) -> list[_Sourced]:
    """One for each text: its best-described copy, under the first query that found it."""
    copies: dict[str, list[EvidenceChunk]] = defaultdict(list)
    for chunk in chunks:
        copies[chunk.text].append(chunk)
    return [
        _sourced(max(same, key=_description) if len(same) > 1 else same[0], same[0].query, files)
        for same in copies.values()
    ]


def _description(chunk: EvidenceChunk) -> tuple[bool, int]:
    # An application's copy comes first: it may be the only application evidence there is.
    labels = chunk.metadata.model_dump(exclude={"read_by", "source_sha256"})
    return chunk.source != "policy", sum(map(bool, labels.values()))


def _sourced(chunk: EvidenceChunk, query: str | None, files: DocumentsByFile) -> _Sourced:
    metadata = chunk.metadata
    is_policy = chunk.source == "policy"
    path = metadata.source_file or ""
    document = None if is_policy else files.find(path)
    if is_policy:
        name = metadata.source_title or metadata.source or file_name(path)
    else:
        name = document.title if document else file_name(path) or metadata.source_title or ""
    extract = Extract(
        text=chunk.text,
        is_policy=is_policy,
        document=name or None,
        document_id=document.document_id if document else None,
        pages=metadata.page_numbers,
        section=metadata.section_ref,
        query=query,
        source_file=metadata.source_file,
        source_sha256=metadata.source_sha256,
        recognised=metadata.read_by == "ocr",
    )
    origin = name if is_policy else id(document) if document else path or name
    return _Sourced(extract, document, (is_policy, origin))


def _tokens(request: ReviewRequest, sourced: list[_Sourced], context: list[ContextBlock]) -> int:
    """Of the request, only its heading counts: the application's details, focus areas and positions."""
    heading = estimate_tokens(*vars(request.application).values(), *request.focus_areas, request.positions)
    heading += _LINE_MARKUP * len(request.focus_areas) + _BLOCK_MARKUP * bool(request.positions)
    blocks = sum(_BLOCK_MARKUP + estimate_tokens(each.title) + estimate_tokens(each.text) for each in context)
    return _FRAME_MARKUP + heading + blocks + _extract_tokens(sourced)


def _extract_tokens(sourced: list[_Sourced]) -> int:
    return sum(_overhead(each) + estimate_tokens(each.extract.text) for each in sourced)


def _overhead(sourced: _Sourced) -> int:
    """Every extract pays for its document's line in the list, so whichever are kept, their lines fit."""
    extract = sourced.extract
    labels = estimate_tokens(extract.document, extract.document_id, extract.pages, extract.section)
    return _BLOCK_MARKUP + labels + (_line_tokens(sourced.document) if sourced.document else 0)


def _line_tokens(document: Document) -> int:
    return _LINE_MARKUP + estimate_tokens(
        f"{document.title}{document.document_type or ''}{document.document_id or ''}"
    )


def _fit_heading(request: ReviewRequest, room: int) -> ReviewRequest:
    details = {name: text for name, text in vars(request.application).items() if text and name != "reference"}
    texts = [*details.values(), *request.focus_areas, request.positions]
    kept = share_evenly([[Piece(key, text, _LINE_MARKUP)] for key, text in enumerate(texts) if text], room)
    *fitted, positions = [kept[key].text if key in kept else None for key in range(len(texts))]
    application = request.application.model_copy(update=dict(zip(details, fitted, strict=False)))
    focus_areas = list(filter(None, fitted[len(details) :]))
    return request.model_copy(
        update={"application": application, "focus_areas": focus_areas, "positions": positions}
    )


def _fit_context(context: list[ContextBlock], room: int) -> list[ContextBlock]:
    titles = [_label(block) for block in context]
    groups = [
        [Piece(key, block.text, _BLOCK_MARKUP + estimate_tokens(titles[key]))]
        for key, block in enumerate(context)
    ]
    kept = share_evenly(groups, room)
    return [
        ContextBlock(title=titles[key], text=kept[key].text, show=context[key].show) for key in sorted(kept)
    ]


def _fit_extracts(sourced: list[_Sourced], room: int) -> list[_Sourced]:
    application: dict[str | None, list[Piece]] = defaultdict(list)
    policy: dict[str | None, list[Piece]] = defaultdict(list)
    for key, each in enumerate(sourced):
        queries = policy if each.extract.is_policy else application
        queries[each.extract.query].append(Piece(key, each.extract.text, _overhead(each)))
    # Taking turns, with the application first, neither side is lost when not every query has room.
    groups = [group for pair in zip_longest(application.values(), policy.values()) for group in pair if group]
    kept = share_evenly(groups, room)
    return [
        replace(sourced[key], extract=replace(sourced[key].extract, text=kept[key].text))
        for key in sorted(kept)
    ]


def _texts(request: ReviewRequest, sourced: list[_Sourced], context: list[ContextBlock]) -> list[str]:
    texts = [each.extract.text for each in sourced] + [block.text for block in context]
    return [*texts, request.positions] if request.positions else texts


def _dropped(
    request: ReviewRequest, files: DocumentsByFile, kept: list[_Sourced], context: list[ContextBlock]
) -> list[str]:
    """The titles of the documents, policies and context blocks of which no text is sent."""
    given = [_sourced(chunk, None, files) for chunk in request.evidence]
    # A text that several documents share is sent once, for all of them.
    texts, origins = {each.extract.text for each in kept}, {each.origin for each in kept}
    origins |= {each.origin for each in given if each.extract.text in texts}
    documents = {each.origin: each.extract.document for each in given if each.origin not in origins}
    blocks = {_label(block) or "" for block in request.context} - {block.title for block in context}
    return list(filter(None, [*documents.values(), *sorted(blocks)]))


def _label(block: ContextBlock) -> str | None:
    return block.title and shorten(block.title, coverage.LONGEST_LABEL)


def _listed(documents: list[Document], sourced: list[_Sourced], room: int) -> list[Document]:
    """Documents with extracts, and the most relevant others that fit in `room`, in the request's order."""
    chosen = {id(each.document) for each in sourced}
    others = [(each, _line_tokens(each)) for each in documents if id(each) not in chosen]
    if sum(tokens for _, tokens in others) <= room:
        return documents
    for document, tokens in sorted(others, key=lambda other: relevance_rank(other[0])):
        if tokens <= room:
            room -= tokens
            chosen.add(id(document))
    return [each for each in documents if id(each) in chosen]
