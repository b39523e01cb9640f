"""Gives each sentence of the evidence its number, in the order in which the prompt shows them."""

import re
from collections.abc import Iterator

from reviewchain.review.evidence.splitting import units_of
from reviewchain.schemas.evidence import Evidence, Extract, NumberedSentence, kind_of_block
from reviewchain.schemas.source import Origin, SourceKind
from reviewchain.text.excerpts import as_printed

DETAILS = "The application's details"
POSITIONS = "The group's positions"

_PARAGRAPH_NUMBER = re.compile(r"\d{1,3}[.)] ")


def number_sentences(evidence: Evidence) -> list[NumberedSentence]:
    details = {name.replace("_", " ").capitalize(): each for name, each in vars(evidence.application).items()}
    text = "; ".join(f"{name}: {' '.join(value.split())}" for name, value in details.items() if value)
    sentences = [NumberedSentence(0, Origin(kind="details", text=text, document=DETAILS))]
    for kind, block, extract in _blocks(evidence):
        for unit in units_of(extract.text):
            origin = Origin(
                kind=kind,
                text=_plain(extract.text[unit.start : unit.end]),
                document=extract.document,
                source_file=extract.source_file,
                pages=extract.pages,
                source_sha256=extract.source_sha256,
                read_by="ocr" if extract.recognised else None,
                heading="\n".join(map(_plain, filter(None, (extract.section, *unit.headings)))) or None,
                table_header=unit.table_header and _plain(unit.table_header),
            )
            sentences.append(NumberedSentence(len(sentences), origin, block, unit.start, unit.end))
    return sentences


def _blocks(evidence: Evidence) -> Iterator[tuple[SourceKind, int, Extract]]:
    """Each document's passages stand together, and the application's before the policies'."""
    documents: dict[object, list[int]] = {}
    for index, extract in sorted(enumerate(evidence.extracts), key=lambda each: each[1].is_policy):
        documents.setdefault((extract.is_policy, extract.document, extract.document_id), []).append(index)
    for index in (index for indexes in documents.values() for index in indexes):
        extract = evidence.extracts[index]
        yield "policy" if extract.is_policy else "application", index, extract
    for index, block in enumerate(evidence.context):
        yield kind_of_block(block), index, Extract(block.text, is_policy=False, document=block.title)
    if evidence.positions:
        yield "positions", 0, Extract(evidence.positions, is_policy=False, document=POSITIONS)


def _plain(text: str) -> str:
    """On one line and without markup. Its number stays, since a review may cite it as "Condition 39"."""
    numbered = _PARAGRAPH_NUMBER.match(text)
    return (numbered[0] if numbered else "") + as_printed(text)
