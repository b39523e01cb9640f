"""The texts that a review may draw on, and the sentence of one that a claim rests on."""

from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.finding import Source
from reviewchain.text.passages import passage_at


def quotable(evidence: Evidence) -> list[Extract]:
    """The extracts and the context blocks, the application's own words first."""
    extracts = sorted(evidence.extracts, key=lambda extract: extract.is_policy)
    return extracts + [Extract(block.text, False, document=block.title) for block in evidence.context]


def other_texts(evidence: Evidence) -> list[Extract]:
    """What the model was shown beside those."""
    texts = {
        "The application's details": "\n\n".join(filter(None, vars(evidence.application).values())),
        "The list of documents": "\n\n".join(document.title for document in evidence.documents),
        "The group's positions": evidence.positions,
    }
    return [Extract(text, False, document=title) for title, text in texts.items() if text]


def source_at(extract: Extract, start: int, end: int) -> Source:
    return Source(lambda: passage_at(extract.text, start, end).text, extract.document, extract.pages)
