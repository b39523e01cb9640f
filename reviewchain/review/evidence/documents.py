"""The request is the authority on documents: which one a chunk or a reply means, and which matter most."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from reviewchain.schemas.assessment import CitedDocument
from reviewchain.schemas.ids import without_forged_ids
from reviewchain.schemas.request import Document, ReviewRequest
from reviewchain.schemas.request_values import file_name
from reviewchain.schemas.review import KeyDocument
from reviewchain.schemas.warning import JobWarning

DOCUMENT_NOT_FOUND = "document_not_found"
DOCUMENT_AMBIGUOUS = "document_ambiguous"

# Most relevant first. On a large application, nearly all the rest are neighbours' comments.
_SUBJECTS = (
    re.compile(r"transport|travel|cycl|highway|access|parking|junction|traffic|road|movement|active"),
    re.compile(r"layout|master ?plan|site plan|design|planning statement|parameter|application form|officer"),
    re.compile(r"plan|drawing|statement|assessment|report|decision|condition"),
)
_CORRESPONDENCE = re.compile(r"comment|objection|representation|neighbour|letter of support")
# The prompt rewrites these marks in titles, and models straighten or curl them.
_TITLE_MARKS = str.maketrans('"“”‘’‹›–—', "'''''<>--")


def documents_of(request: ReviewRequest) -> list[Document]:
    """The request's documents; where it lists none, one for each file that its chunks came from."""
    if request.documents:
        return request.documents
    files = (chunk.metadata.source_file for chunk in request.evidence if chunk.source != "policy")
    return [Document(title=file_name(path) or path, file_path=path) for path in dict.fromkeys(files) if path]


class DocumentsByFile:
    """Ties a chunk's `source_file` to a document."""

    def __init__(self, documents: Sequence[Document]) -> None:
        by_key: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            name = document.file_name
            for key in {document.file_path or name, name, _loosely(name)}:
                by_key[key].append(document)
        self._by_key = by_key

    def find(self, source_file: str) -> Document | None:
        """None when no document has that file, or several different ones have."""
        name = file_name(source_file)
        for key in (source_file, name, _loosely(name)):
            if key and (matches := self._by_key.get(key)):
                return matches[0] if _are_one(matches) else None
        return None


def relevance_rank(document: Document) -> int:
    """Lower for a document that is more likely to bear on cycling, going by its title and type."""
    name = f"{document.title} {document.document_type or ''}".lower()
    rank = next((rank for rank, subject in enumerate(_SUBJECTS) if subject.search(name)), len(_SUBJECTS))
    return rank + len(_SUBJECTS) if _CORRESPONDENCE.search(name) else rank


def resolve_key_documents(
    cited: Sequence[CitedDocument], documents: Sequence[Document]
) -> tuple[list[KeyDocument], list[JobWarning]]:
    """Give each cited document the request's own title, URL and id, once each."""
    resolved: dict[tuple[str, str | None, str | None], KeyDocument] = {}
    warnings = []
    for citation in cited:
        matches = _matches(citation, documents)
        if matches and _are_one(matches):
            title, url, document_id = _identity(matches[0])
        elif len({_loosely(match.title) for match in matches}) == 1:
            title, url, document_id = matches[0].title, None, None
            message = f'Key document "{title}" has no link: {len(matches)} documents share that title.'
            warnings.append(JobWarning(code=DOCUMENT_AMBIGUOUS, message=message))
        else:
            message = (
                f'Key document "{citation.title}" was dropped: it matches no one document of the request.'
            )
            warnings.append(JobWarning(code=DOCUMENT_NOT_FOUND, message=message))
            continue
        key_document = KeyDocument(
            title=title,
            url=url,
            document_id=document_id,
            category=citation.category,
            summary=citation.summary,
        )
        resolved.setdefault((title, url, None if url else document_id), key_document)
    return list(resolved.values()), warnings


def _matches(citation: CitedDocument, documents: Sequence[Document]) -> Sequence[Document]:
    """By id, else URL, else title. Where one of these fits several documents, the next chooses among them."""
    clues: tuple[tuple[str | None, Callable[[Document], str | None], Callable[[str], str]], ...] = (
        (citation.document_id, lambda document: document.document_id, str.strip),
        (citation.url, lambda document: document.url, lambda url: unquote(url).strip()),
        (citation.title, lambda document: document.title, _loosely),
        (citation.title, lambda document: document.file_name, _loosely),
    )
    matches: Sequence[Document] = []
    for clue, field_of, key in clues:
        if clue and (wanted := key(clue)):
            candidates = matches or documents
            matches = [each for each in candidates if key(field_of(each) or "") == wanted] or matches
        if len(matches) == 1:
            break
    return matches


def _loosely(name: str) -> str:
    # macOS decomposes the accents in file names.
    return " ".join(
        unicodedata.normalize("NFC", without_forged_ids(name)).translate(_TITLE_MARKS).casefold().split()
    )


def _identity(document: Document) -> tuple[str, str | None, str | None]:
    return document.title, document.url, document.document_id


def _are_one(documents: Sequence[Document]) -> bool:
    """Portals list some documents twice; the same title at the same address is one document."""
    first = documents[0]
    return all(
        _identity(each) == _identity(first)
        or (first.url and (each.title, each.url) == (first.title, first.url))
        for each in documents
    )
