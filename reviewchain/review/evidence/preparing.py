"""From a request to what the model is shown: each text once, tied to its document, within the budget."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from reviewchain.review.evidence import coverage
from reviewchain.review.evidence.documents import DocumentsByFile, documents_of, relevance_rank
from reviewchain.review.evidence.numbering import number_sentences
from reviewchain.review.evidence.own_texts import own_blocks
from reviewchain.review.evidence.splitting import tokens_with_ids
from reviewchain.review.evidence.trimming import Count, Piece, share_evenly
from reviewchain.schemas.errors import ErrorCode, InputError
from reviewchain.schemas.evidence import EVIDENCE_TRIMMED, Evidence, EvidenceSent, Extract
from reviewchain.schemas.request import ContextBlock, Document, EvidenceChunk, ReviewRequest
from reviewchain.schemas.request_values import file_name
from reviewchain.schemas.warning import PICTURES_NOT_SEEN, JobWarning
from reviewchain.text.tokens import estimate_tokens, shorten

DOCUMENTS_UNLISTED = "documents_unlisted"

# Tokens of the prompt's own marks: around the whole, around an extract or block, and on a line.
_FRAME_MARKUP = 182
_BLOCK_MARKUP = 28
_LINE_MARKUP = 5
# Shares of the budget: for documents with no extract; and, when room is short, for the pictures,
# for the context blocks, and for the application's details, the focus areas and the positions.
_DOCUMENT_SHARE = 0.1
_PICTURE_SHARE = 1 / 3
_CONTEXT_SHARE = 0.2
_HEADING_SHARE = 0.2
_DEFAULT_BUDGET_OF_0_2 = 150_000

# As `EvidenceSent.cuts`
Cuts = Mapping[str, int]


@dataclass(frozen=True)
class _Sourced:
    extract: Extract
    document: Document | None
    # Tells apart documents that share a title.
    origin: tuple[bool, int | str | None]
    # Of the first chunk that has its text, such as `evidence.7`
    path: str = ""


def prepare_evidence(request: ReviewRequest, token_budget: int, count: Count = tokens_with_ids) -> Evidence:
    """`token_budget` covers the evidence, not the instructions. Some application evidence is always kept."""
    documents = documents_of(request)
    files = DocumentsByFile(documents)
    whole = sourced = _distinct_extracts(request.evidence, files)
    heading, context = request, _context(request, {})
    needed, whole_budget = _tokens(heading, sourced, context, count), token_budget
    cuts, for_pictures = _fit_pictures(
        request, max(int(token_budget * _PICTURE_SHARE), token_budget - needed)
    )
    token_budget -= for_pictures
    warnings = []
    if cuts:
        titles = [each.title for n, each in enumerate(request.pictures) if f"pictures.{n}" in cuts]
        warnings.append(coverage.unseen_pictures_warning(titles, len(request.pictures), whole_budget))

    if needed > token_budget:
        texts = _texts(heading, sourced, context)
        cuts |= _fit_heading(request, int(token_budget * _HEADING_SHARE), count)
        heading = _heading(request, cuts)
        room = token_budget - _tokens(heading, [], [], count)
        cuts |= _fit_context(
            request, max(int(room * _CONTEXT_SHARE), room - _extract_tokens(sourced, count)), count
        )
        context = _context(request, cuts)
        cuts |= _fit_extracts(sourced, token_budget - _tokens(heading, [], context, count), count)
        sourced = _extracts(whole, cuts)
        dropped = _dropped(request, files, sourced, context)
        warnings.append(
            coverage.trimmed_warning(texts, _texts(heading, sourced, context), dropped, whole_budget)
        )
        needed = _tokens(heading, sourced, context, count)

    room = token_budget - needed
    if unlisted := _fit_documents(documents, sourced, min(room, int(token_budget * _DOCUMENT_SHARE))):
        message = (
            f"The model was given the titles of {len(documents) - len(unlisted):,} of {len(documents):,} "
            "documents: those with extracts, and the most relevant others."
        )
        warnings.append(JobWarning(code=DOCUMENTS_UNLISTED, message=message))
    return _evidence(request, documents, whole, cuts | unlisted, warnings)


def without_pictures(request: ReviewRequest, evidence: Evidence) -> Evidence:
    """For a model that cannot see. The text, and so every id, stays as it was."""
    cuts = evidence.sent.cuts | {f"pictures.{n}": 0 for n in range(len(request.pictures))}
    return replace(
        evidence,
        pictures={},
        unseen_pictures=request.pictures,
        sent=evidence.sent.model_copy(update={"cuts": cuts}),
        warnings=[each for each in evidence.warnings if each.code != PICTURES_NOT_SEEN],
    )


def evidence_as_sent(
    request: ReviewRequest, sent: EvidenceSent | None, warnings: Sequence[JobWarning]
) -> Evidence:
    """What a review's model was given, whatever the budget is now. The other arguments are the review's own.

    Raises `InputError` if the request no longer gives that evidence.
    """
    documents = documents_of(request)
    sourced = _distinct_extracts(request.evidence, DocumentsByFile(documents))
    of_cuts = [each for each in warnings if each.code in (EVIDENCE_TRIMMED, DOCUMENTS_UNLISTED)]
    if sent:
        evidence = _evidence(request, documents, sourced, sent.cuts, of_cuts)
        if evidence.sent == sent:
            return evidence
    # Release 0.2 kept no record, but warned of any cut. Where it made one, its trimming is done again,
    # counting no ids, as it sent none.
    elif not of_cuts:
        return _evidence(request, documents, sourced, {}, [])
    elif not (trimmed := [each for each in of_cuts if each.code == EVIDENCE_TRIMMED]):
        needed = _tokens(request, sourced, _context(request, {}), estimate_tokens)
        return prepare_evidence(request, max(needed, _DEFAULT_BUDGET_OF_0_2), estimate_tokens)
    elif budget := coverage.budget_stated(trimmed[0]):
        return prepare_evidence(request, budget, estimate_tokens)
    raise InputError(
        ErrorCode.ID_CONFLICT, "Its request no longer holds the evidence that the model was sent."
    )


def _evidence(
    request: ReviewRequest,
    documents: list[Document],
    whole: list[_Sourced],
    cuts: Cuts,
    warnings: list[JobWarning],
) -> Evidence:
    heading, sourced, context = _heading(request, cuts), _extracts(whole, cuts), _context(request, cuts)
    extracts = [each.extract for each in sourced]
    origins = {each.origin for each in sourced if each.extract.document and not each.extract.is_policy}
    digest = hashlib.sha256(json.dumps(_texts(heading, sourced, context)).encode()).hexdigest()
    evidence = Evidence(
        application=heading.application,
        extracts=extracts,
        documents=documents,
        listed_documents=[each for n, each in enumerate(documents) if f"documents.{n}" not in cuts],
        context=context,
        focus_areas=heading.focus_areas,
        warnings=[*warnings, *coverage.unnamed_policy_warnings(extracts)],
        positions=heading.positions,
        earlier=request.earlier,
        documents_analysed=coverage.documents_analysed(request.metadata, len(origins)),
        sent=EvidenceSent(cuts=dict(cuts), digest=digest),
        pictures={n + 1: each for n, each in enumerate(request.pictures) if f"pictures.{n}" not in cuts},
        unseen_pictures=[each for n, each in enumerate(request.pictures) if f"pictures.{n}" in cuts],
    )
    return replace(evidence, sentences=number_sentences(evidence))


def _heading(request: ReviewRequest, cuts: Cuts) -> ReviewRequest:
    kept = {path: text[: cuts.get(path)] or None for path, text in _heading_texts(request).items()}
    details = {
        name: kept.get(f"application.{name}", text) for name, text in vars(request.application).items()
    }
    focus_areas = [text for path, text in kept.items() if text and path.startswith("focus_areas.")]
    application = request.application.model_copy(update=details)
    return request.model_copy(
        update={"application": application, "focus_areas": focus_areas, "positions": kept.get("positions")}
    )


def _heading_texts(request: ReviewRequest) -> dict[str, str]:
    texts = {f"application.{name}": text for name, text in vars(request.application).items()}
    texts |= {f"focus_areas.{n}": text for n, text in enumerate(request.focus_areas)}
    texts |= {"application.reference": None, "positions": request.positions}
    return {path: text for path, text in texts.items() if text}


def _context(request: ReviewRequest, cuts: Cuts) -> list[ContextBlock]:
    return [
        block.model_copy(
            update={"text": text, "title": block.title and block.title[: cuts.get(f"{path}.title")]}
        )
        for path, block in _distinct_blocks(request).items()
        if (text := block.text[: cuts.get(path)])
    ]


def _distinct_blocks(request: ReviewRequest) -> dict[str, ContextBlock]:
    first: dict[tuple[str | None, str], int] = {}
    return {
        f"context.{first.setdefault((block.title, block.text), n)}": block
        for n, block in enumerate(request.context)
    } | own_blocks(request)


def _extracts(whole: list[_Sourced], cuts: Cuts) -> list[_Sourced]:
    return [
        replace(each, extract=replace(each.extract, text=text)) if each.path in cuts else each
        for each in whole
        if (text := each.extract.text[: cuts.get(each.path)])
    ]


def _distinct_extracts(chunks: list[EvidenceChunk], files: DocumentsByFile) -> list[_Sourced]:
    """One for each text: its best-described copy, under the first query that found it."""
    copies: dict[str, list[EvidenceChunk]] = defaultdict(list)
    paths: dict[str, str] = {}
    for number, chunk in enumerate(chunks):
        copies[chunk.text].append(chunk)
        paths.setdefault(chunk.text, f"evidence.{number}")
    return [
        _sourced(max(same, key=_description) if len(same) > 1 else same[0], same[0].query, files, paths[text])
        for text, same in copies.items()
    ]


def _description(chunk: EvidenceChunk) -> tuple[bool, int]:
    # An application's copy comes first: it may be the only application evidence there is.
    labels = chunk.metadata.model_dump(exclude={"read_by", "source_sha256"})
    return chunk.source != "policy", sum(map(bool, labels.values()))


def _sourced(chunk: EvidenceChunk, query: str | None, files: DocumentsByFile, place: str = "") -> _Sourced:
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
    return _Sourced(extract, document, (is_policy, origin), place)


def _tokens(
    request: ReviewRequest, sourced: list[_Sourced], context: list[ContextBlock], count: Count
) -> int:
    """Of the request, only its heading counts: the application's details, focus areas and positions."""
    heading = estimate_tokens(*vars(request.application).values(), *request.focus_areas, request.positions)
    heading += count(request.positions) - estimate_tokens(request.positions) if request.positions else 0
    heading += _LINE_MARKUP * len(request.focus_areas) + _BLOCK_MARKUP * bool(request.positions)
    blocks = sum(_BLOCK_MARKUP + estimate_tokens(each.title) + count(each.text) for each in context)
    return _FRAME_MARKUP + heading + blocks + _extract_tokens(sourced, count)


def _extract_tokens(sourced: list[_Sourced], count: Count) -> int:
    return sum(_overhead(each) + count(each.extract.text) for each in sourced)


def _overhead(sourced: _Sourced) -> int:
    """Every extract pays for its document's line in the list, so whichever are kept, their lines fit."""
    extract = sourced.extract
    labels = estimate_tokens(extract.document, extract.document_id, extract.pages, extract.section)
    return _BLOCK_MARKUP + labels + (_line_tokens(sourced.document) if sourced.document else 0)


def _line_tokens(document: Document) -> int:
    return _LINE_MARKUP + estimate_tokens(
        f"{document.title}{document.document_type or ''}{document.document_id or ''}"
    )


def _fit_pictures(request: ReviewRequest, room: int) -> tuple[dict[str, int], int]:
    """The cuts, and the tokens of the pictures that are kept. Earlier ones come first."""
    cuts, used = {}, 0
    for number, picture in enumerate(request.pictures):
        tokens = picture.size.tokens + _BLOCK_MARKUP + estimate_tokens(picture.title, picture.source_file)
        if used + tokens <= room:
            used += tokens
        else:
            cuts[f"pictures.{number}"] = 0
    return cuts, used


def _fit_heading(request: ReviewRequest, room: int, count: Count) -> dict[str, int]:
    texts = _heading_texts(request).items()
    return share_evenly([[Piece(path, text, _LINE_MARKUP, count)] for path, text in texts], room)


def _fit_context(request: ReviewRequest, room: int, count: Count) -> dict[str, int]:
    blocks = _distinct_blocks(request).items()
    groups = [
        [Piece(path, each.text, _BLOCK_MARKUP + estimate_tokens(_label(each)), count)]
        for path, each in blocks
    ]
    titles = {f"{path}.title": len(_label(each) or "") for path, each in blocks if _label(each) != each.title}
    return share_evenly(groups, room) | titles


def _fit_extracts(sourced: list[_Sourced], room: int, count: Count) -> dict[str, int]:
    application: dict[str | None, list[Piece]] = defaultdict(list)
    policy: dict[str | None, list[Piece]] = defaultdict(list)
    for each in sourced:
        queries = policy if each.extract.is_policy else application
        queries[each.extract.query].append(Piece(each.path, each.extract.text, _overhead(each), count))
    # Taking turns, with the application first, neither side is lost when not every query has room.
    groups = [group for pair in zip_longest(application.values(), policy.values()) for group in pair if group]
    return share_evenly(groups, room)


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
    blocks = {_label(block) or "" for block in _distinct_blocks(request).values()} - {
        block.title for block in context
    }
    return list(filter(None, [*documents.values(), *sorted(blocks)]))


def _label(block: ContextBlock) -> str | None:
    return block.title and shorten(block.title, coverage.LONGEST_LABEL)


def _fit_documents(documents: list[Document], sourced: list[_Sourced], room: int) -> dict[str, int]:
    """Leaves out of the list those that have no extract, are least relevant, and do not fit in `room`."""
    with_extracts = {id(each.document) for each in sourced}
    others = [(n, each) for n, each in enumerate(documents) if id(each) not in with_extracts]
    if sum(_line_tokens(each) for _, each in others) <= room:
        return {}
    unlisted = []
    for number, document in sorted(others, key=lambda other: relevance_rank(other[1])):
        if (tokens := _line_tokens(document)) <= room:
            room -= tokens
        else:
            unlisted.append(number)
    return {f"documents.{number}": 0 for number in sorted(unlisted)}
