"""Whether each policy, paragraph, table, limb and authority that a review cites was supplied."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.worker.jobs.review.checks.citations.authorities import check_references
from reviewchain.worker.jobs.review.checks.citations.guidance import check_name
from reviewchain.worker.jobs.review.checks.citations.reading import Citation, citations_in
from reviewchain.worker.jobs.review.checks.citations.supplied import Outcome, Supplied
from reviewchain.worker.jobs.review.checks.names import Name, names_in
from reviewchain.worker.jobs.review.checks.texts import is_label, sentence_around, texts_of
from reviewchain.worker.jobs.review.checks.titles import key_of

_RECITES = re.compile(
    r"\b(?:applicant|Statement|Assessment)\b.*\b"
    r"(?:cit|quot|rel[iy]|refer|recit|invok|list|mention|sets? out|point)"
    r"|\b(?:cited|quoted|recited|relied on|referred to|set out) (?:\w+ )?(?:by|in) the\b|\bapplicant['’]s\b"
)
# Codes that no one takes for a policy's: roads, pollutants, "Zone E4", "Class C3"
_OTHER_CODE = re.compile(r"[ABM]\d+|PM(?:2|10)|[CNS]O2")
_NAMES_ANOTHER_THING = re.compile(
    r"\b(?:zone|class|block|plot|tree|route|site|unit|phase|arm|option)e?s? \Z", re.I
)
# A fallback report's list of conditions may not have been read.
_USUAL_CONDITIONS = 9


def check_citations(review: Review, evidence: Evidence) -> Iterator[Claim]:
    supplied = Supplied(evidence)
    texts = texts_of(review)
    for index, aspect in enumerate(review.aspects or []):
        texts |= {f"aspects.{index}.policy_refs.{n}": ref for n, ref in enumerate(aspect.policy_refs)}
    # The value of a label is one citation, whatever its parts.
    labels = set(filter(is_label, texts))
    conditions = (
        _USUAL_CONDITIONS if review.suggested_conditions is None else len(review.suggested_conditions)
    )
    for claim in _claims(texts, labels, supplied, conditions):
        yield replace(claim, text=texts[claim.where]) if claim.where in labels else claim


def _claims(texts: dict[str, str], labels: set[str], supplied: Supplied, conditions: int) -> Iterator[Claim]:
    unnumbered: dict[tuple[str, str], Name] = {}
    # An extract with no name matches by number alone. The name given for it then holds everywhere.
    borne_out = set()
    for where, text in texts.items():
        names, citations = _read(text, where in labels)
        for citation in citations:
            if outcome := _outcome(text, citation, supplied):
                yield Claim(
                    "citation", where, text[citation.start : citation.end], outcome.source, outcome.doubt
                )
                if citation.name and not outcome.doubt:
                    borne_out.add(key_of(citation.name).words)
        cited = {citation.name for citation in citations}
        unnumbered |= {(where, name.text): name for name in reversed(names) if name.text not in cited}
        yield from check_references(where, text, supplied, conditions)
    for (where, _), name in unnumbered.items():
        if key_of(name.text).words not in borne_out:
            yield from check_name(where, texts[where], name, supplied, is_label=where in labels)


@lru_cache(maxsize=256)
def _read(text: str, as_label: bool) -> tuple[list[Name], list[Citation]]:
    """Cached, as labels repeat, and the structure's texts are checked both before and after the prose."""
    names = names_in(text)
    return names, citations_in(text, is_label=as_label, names=names)


def _outcome(text: str, citation: Citation, supplied: Supplied) -> Outcome | None:
    """Of its first number that is doubted, else of its first. None if it proves to be no citation."""
    first, name = citation.locators[0], citation.name
    if citation.name_is_guessed and all(map(supplied.mentions, key_of(name or "").words)):
        name = None
    before, after = sentence_around(text, citation.start, citation.end)
    as_recited = bool(name and _RECITES.search(before + after))
    written = (locator for locator in citation.locators if not locator.implied)
    if citation.bare and not name:
        code = f"{first.letters}{first.number.partition('.')[0]}"
        if first.letters not in supplied.code_families or _NAMES_ANOTHER_THING.search(before):
            return None
        if _OTHER_CODE.fullmatch(code) and supplied.look_up(replace(first, limbs=()), None).doubt:
            return None
    outcomes = [supplied.look_up(locator, name, as_recited=as_recited) for locator in written]
    return next((outcome for outcome in outcomes if outcome.doubt), outcomes[0])
