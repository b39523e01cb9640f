"""Whether each policy, paragraph, table, limb and authority that a review cites was supplied."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.citations.authorities import check_references
from reviewchain.review.checks.citations.guidance import check_name
from reviewchain.review.checks.citations.reading import Citation, citations_in
from reviewchain.review.checks.citations.supplied import Outcome, Supplied
from reviewchain.review.checks.names import Name, names_in
from reviewchain.review.checks.texts import is_label, texts_of
from reviewchain.review.checks.titles import key_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around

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


class CitationCheck:
    """Keeps what it has looked up, as labels repeat, and so do the texts of a review's drafts."""

    def __init__(self, evidence: Evidence) -> None:
        self._supplied = Supplied(evidence)
        self._read: dict[tuple[str, bool], tuple[list[Name], dict[Citation, Outcome | None]]] = {}

    def claims(self, review: Review) -> Iterator[Claim]:
        texts = texts_of(review)
        for index, aspect in enumerate(review.aspects or []):
            texts |= {f"aspects.{index}.policy_refs.{n}": ref for n, ref in enumerate(aspect.policy_refs)}
        conditions = (
            _USUAL_CONDITIONS if review.suggested_conditions is None else len(review.suggested_conditions)
        )
        for claim in self._claims(texts, conditions):
            # A field such as `policy_source` is one citation, even if it reads "T1 and T2".
            yield replace(claim, text=texts[claim.where]) if is_label(claim.where) else claim

    def _claims(self, texts: dict[str, str], conditions: int) -> Iterator[Claim]:
        unnumbered: dict[tuple[str, str], Name] = {}
        # An unnamed extract matches by number alone, and then keeps the name that the review gave it.
        borne_out = set()
        for where, text in texts.items():
            names, outcomes = self._look_up(text, is_label(where))
            for citation, outcome in outcomes.items():
                if outcome:
                    words = text[citation.start : citation.end]
                    yield Claim("citation", where, words, outcome.source, outcome.doubt)
                    if citation.name and not outcome.doubt:
                        borne_out.add(key_of(citation.name).words)
            cited = {citation.name for citation in outcomes}
            unnumbered |= {(where, name.text): name for name in reversed(names) if name.text not in cited}
            yield from check_references(where, text, self._supplied, conditions)
        for (where, _), name in unnumbered.items():
            if key_of(name.text).words not in borne_out:
                yield from check_name(where, texts[where], name, self._supplied, is_label=is_label(where))

    def _look_up(self, text: str, as_label: bool) -> tuple[list[Name], dict[Citation, Outcome | None]]:
        if (text, as_label) not in self._read:
            names = names_in(text)
            citations = citations_in(text, is_label=as_label, names=names)
            self._read[text, as_label] = (
                names,
                {each: _outcome(text, each, self._supplied) for each in citations},
            )
        return self._read[text, as_label]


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
