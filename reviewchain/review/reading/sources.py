"""From the ids in a reply to `review.sources`, and back again for the report call."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from reviewchain.review.placing import place_sources, sources_in
from reviewchain.review.reading.clauses import CitedText
from reviewchain.review.where import Where
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.ids import picture_id, sentence_id, without_forged_ids
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Origin
from reviewchain.schemas.warning import JobWarning

SOURCES_MISSING = JobWarning(
    code="sources_missing",
    message="The model did not name its sources, so each figure was looked for in all the evidence.",
)
_UNKNOWN = Origin(kind="unknown", text="")


def origins_by_id(review: Review, evidence: Evidence) -> dict[str, Origin]:
    """All that a reply may name. A further kind of source is added here, or to the numbered sentences."""
    workings = {
        each.id: Origin(
            kind="working", text=" = ".join(filter(None, (each.sum, each.figure))), working=each.id
        )
        for each in review.workings
        if each.id
    }
    pictures = {
        picture_id(number): Origin(
            kind="picture",
            text=each.title,
            document=each.title,
            source_file=each.source_file,
            pages=str(each.page) if each.page else None,
            source_sha256=each.source_sha256,
            picture=number,
        )
        for number, each in evidence.pictures.items()
    }
    return {sentence_id(each.number): each.origin for each in evidence.sentences} | pictures | workings


def with_sources(review: Review, texts: Mapping[str, CitedText], evidence: Evidence) -> Review:
    """A copy that also has the sources of these texts, each of which is now stored, cleaned, at its path."""
    origins = origins_by_id(review, evidence)

    def named(ids: list[str]) -> list[Origin]:
        known = [origins[each] for each in ids if each in origins]
        return known + [_UNKNOWN] * (len(known) < len(ids))

    clauses = [
        (where, start, end, named(ids))
        for where, text in texts.items()
        for start, end, ids in text.clauses_in(Where.parse(where).get(review) or "")
    ]
    return review.model_copy(update={"sources": [*review.sources, *sources_in(review, clauses)]})


def dump_with_ids(review: Review, evidence: Evidence) -> dict[str, Any]:
    """The review as plain data, with each clause followed by the ids that its sources have in `evidence`."""
    ids = {_identity(origin): name for name, origin in reversed(origins_by_id(review, evidence).items())}
    marks: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for placed in place_sources(review):
        if name := ids.get(_identity(placed.source)):
            marks[placed.where][placed.end].append(name)

    def marked(value: Any, where: str) -> Any:
        if isinstance(value, dict):
            return {key: marked(each, f"{where}.{key}") for key, each in value.items()}
        if isinstance(value, list):
            return [marked(each, f"{where}.{index}") for index, each in enumerate(value)]
        if isinstance(value, str):
            value = without_forged_ids(value)
            for end, names in sorted(marks[where].items(), reverse=True):
                value = f"{value[:end]} [{', '.join(names)}]{value[end:]}"
        return value

    data = review.model_dump(exclude={"sources", "findings"}, exclude_none=True)
    return {field: marked(value, field) for field, value in data.items()}


def _identity(origin: Origin) -> tuple[object, ...]:
    place = origin.document, origin.source_file, origin.pages, origin.heading
    return origin.working, origin.picture, origin.text, *place
