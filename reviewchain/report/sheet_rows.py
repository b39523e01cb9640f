"""The check sheet's rows: words of the review, each beside what it is said to rest on."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from reviewchain.report.view import StructuredView, View
from reviewchain.report.viewing import label_of, source_of
from reviewchain.review.placing import place_sources
from reviewchain.review.where import Where
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source
from reviewchain.text.sentences import find_whole, sentence_around

_HEADINGS = {"figure": "Figures", "quotation": "Quotations", "citation": "Citations"}
_OWN_SUM = "The review's own figure"
# The fields that hold statements, in the report's order
_ORDER = (
    "key_documents",
    "summary",
    "follow_up",
    "aspects",
    "policy_compliance",
    "recommendations",
    "suggested_conditions",
)
# Characters of the review that are shown on each side of the words, at most
_CONTEXT = 110


@dataclass(frozen=True)
class ShownSource:
    label: str
    text: str
    under: tuple[str, ...] = ()  # Its headings and its table's header
    picture: int | None = None  # As in `review.sources`


@dataclass(frozen=True)
class Row:
    place: str
    before: str
    words: str
    after: str
    sources: tuple[ShownSource, ...] = ()
    kind: str = ""
    doubt: str | None = None
    number: int | None = None  # A finding's place in `review.findings`, from 1


class Rows:
    """`claims` are all that the checks looked at. There are none if the evidence is not to hand."""

    def __init__(self, review: Review, view: View, claims: Sequence[Claim]) -> None:
        self._review, self._claims = review, claims
        # The report prints one of an aspect's prose and its notes, and never its list of policies.
        self._unprinted = tuple(
            path
            for index, aspect in enumerate(view.aspects if isinstance(view, StructuredView) else ())
            for field in ("policy_refs", "detail", "analysis")
            if (path := f"aspects.{index}.{field}") != aspect.where
        )
        # The sources that each statement names, by its field and its span there
        self._named: dict[str, dict[tuple[int, int], list[Source]]] = defaultdict(lambda: defaultdict(list))
        for each in place_sources(review):
            if each.source.kind != "unknown":
                self._named[each.where][each.start, each.end].append(each.source)

    def doubts(self, *, accepted: bool) -> list[Row]:
        doubted = {each.key: each for each in self._claims if each.doubt}
        rows = []
        for number, finding in enumerate(self._review.findings, 1):
            claims = [doubted.pop(key) for key in list(doubted) if _is_about(finding, key)]
            if finding.accepted == accepted:
                row = self._row(finding.where, finding.text, finding.start)
                sources = row.sources or next(map(_sources_of, claims), ())
                rows.append(
                    replace(row, sources=sources, kind=finding.kind, doubt=finding.message, number=number)
                )
        # A review that was stored without checks has doubts that are not among its findings.
        return rows if accepted else rows + [self._claim_row(claim) for claim in doubted.values()]

    def upheld(self) -> dict[str, list[Row]]:
        """By heading: each statement that names a source, then the checked words that are in no such one."""
        fields = sorted(filter(self._is_printed, self._named), key=_position)
        statements = [
            self._row(where, sources[0].statement, start)
            for where in fields
            for (start, _), sources in sorted(self._named[where].items(), key=lambda item: item[0])
        ]
        others = [
            each
            for each in self._claims
            if not each.doubt and self._is_printed(each.where)
            if each.basis == "found" or not self._sources_at(each.where, each.start, each.end)
        ]
        return {"Statements": statements} | {
            heading: [self._claim_row(each) for each in others if each.kind == kind]
            for kind, heading in _HEADINGS.items()
        }

    def _is_printed(self, where: str) -> bool:
        return not where.startswith(("workings", *self._unprinted))

    def _claim_row(self, claim: Claim) -> Row:
        row = self._row(claim.where, claim.text, claim.start)
        sources = (claim.doubt and row.sources) or _sources_of(claim)
        return replace(row, sources=sources, kind=claim.kind, doubt=claim.doubt)

    def _row(self, where: str, words: str, start: int | None) -> Row:
        text = (place := Where.parse(where)).text_in(self._review)
        if start is None or not text.startswith(words, start):
            found = find_whole(re.escape(words), text)
            before, after, sources = *(_around(text, *found.span()) if found else ("", "")), []
        else:
            before, after = _around(text, start, start + len(words))
            sources = self._sources_at(where, start, start + len(words))
        shown = tuple(dict.fromkeys(map(self._shown, [*sources, *self._pictures_in_sums(sources)])))
        return Row(place.label(self._review), before, words.replace("**", ""), after, shown)

    def _sources_at(self, where: str, start: int, end: int) -> list[Source]:
        spans = self._named.get(where, {})
        return [each for (a, b), sources in spans.items() if a < end and start < b for each in sources]

    def _pictures_in_sums(self, sources: list[Source]) -> list[Source]:
        named = {each.working for each in sources if each.working}
        sums = [f"workings.{n}.sum" for n, each in enumerate(self._review.workings) if each.id in named]
        return [each for each in self._review.sources if each.picture and each.where in sums]

    def _shown(self, source: Source) -> ShownSource:
        if source.kind == "working":
            own = next((each for each in self._review.workings if each.id == source.working), None)
            return ShownSource(_OWN_SUM, own.in_words if own else source.text)
        label = label_of(source)
        if source.read_by:
            label += " (recognised text)"
        under = [*(source.heading or "").splitlines(), source.table_header]
        return ShownSource(label, source.text, tuple(filter(None, under)), source.picture)


def _is_about(finding: Finding, key: tuple[object, ...]) -> bool:
    """A finding that was stored with no span stands for each repeat of its words."""
    return key == finding.key or (finding.start is None and key[:3] == finding.key[:3])


def _sources_of(claim: Claim) -> tuple[ShownSource, ...]:
    if claim.working:
        return (ShownSource(_OWN_SUM, claim.working),)
    if source := claim.source:
        return (ShownSource(source_of(source.document, source.pages), source.sentence),)
    return ()


def _position(path: str) -> tuple[int, int, bool]:
    where = Where.parse(path)
    section = _ORDER.index(where.field) if where.field in _ORDER else len(_ORDER)
    return section, where.index or 0, where.is_prose


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence that holds `text[start:end]`, without bold type."""
    before, after = (part.replace("**", "") for part in sentence_around(text, start, end))
    before = before.lstrip().removeprefix("- ")
    if len(before) > _CONTEXT:
        before = "… " + before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0] + " …"
    return before, after
