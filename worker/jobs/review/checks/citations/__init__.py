"""Whether each policy, paragraph, table, limb and authority that a review cites was supplied."""

import re
from collections.abc import Iterator

from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.worker.jobs.review.checks.citations.authorities import check_name, check_references
from reviewchain.worker.jobs.review.checks.citations.reading import Citation, citations_in
from reviewchain.worker.jobs.review.checks.citations.supplied import Outcome, Supplied
from reviewchain.worker.jobs.review.checks.names import names_in
from reviewchain.worker.jobs.review.checks.texts import sentence_around, texts_of
from reviewchain.worker.jobs.review.checks.titles import key_of

_RECITES = re.compile(
    r"\b(?:applicant|Statement|Assessment)\b.*\b"
    r"(?:cit|quot|rel[iy]|refer|recit|invok|list|mention|sets? out|point)"
    r"|\b(?:cited|quoted|recited|relied on|referred to|set out) (?:\w+ )?(?:by|in) the\b|\bapplicant['’]s\b"
)


def check_citations(review: Review, evidence: Evidence) -> Iterator[Claim]:
    supplied = Supplied(evidence)
    texts = texts_of(review)
    for index, aspect in enumerate(review.aspects or []):
        texts |= {f"aspects.{index}.policy_refs.{n}": ref for n, ref in enumerate(aspect.policy_refs)}
    labels = {where for where in texts if where.endswith("policy_source") or ".policy_refs." in where}
    numbered, unnumbered = [], []
    # An extract with no name matches by number alone. The name given for it then holds everywhere.
    borne_out = set()
    for where, text in texts.items():
        names = names_in(text)
        citations = citations_in(text, is_label=where in labels, names=names)
        for citation in citations:
            if outcome := _outcome(text, citation, supplied):
                words = text[citation.start : citation.end]
                numbered.append(Claim("citation", where, words, outcome.source, outcome.doubt))
                if citation.name and not outcome.doubt:
                    borne_out.add(key_of(citation.name).words)
        cited = {citation.name for citation in citations}
        unnumbered += [(where, name) for name in names if name.text not in cited]
        # A fallback report's list of conditions may not have been read.
        own_conditions = 9 if review.suggested_conditions is None else len(review.suggested_conditions)
        numbered += check_references(where, text, supplied, own_conditions)
    for where, name in unnumbered:
        if key_of(name.text).words not in borne_out:
            numbered += filter(
                None, [check_name(where, texts[where], name, supplied, is_label=where in labels)]
            )
    for claim in numbered:
        # The value of a label is one citation, whatever its parts.
        yield (
            Claim("citation", claim.where, texts[claim.where], claim.source, claim.doubt)
            if claim.where in labels
            else claim
        )


def _outcome(text: str, citation: Citation, supplied: Supplied) -> Outcome | None:
    """Of its first number that is doubted, else of its first. None if it proves to be no citation."""
    first, name = citation.locators[0], citation.name
    if citation.name_is_guessed and all(map(supplied.mentions, key_of(name or "").words)):
        name = None
    if citation.bare:
        is_named = name and not citation.name_is_guessed
        if not is_named and first.letters not in supplied.code_families:
            return None
        name = name if is_named else None
    as_recited = bool(name and _RECITES.search("".join(sentence_around(text, citation.start, citation.end))))
    written = (locator for locator in citation.locators if not locator.implied)
    outcomes = [supplied.look_up(locator, name, as_recited=as_recited) for locator in written]
    return next((outcome for outcome in outcomes if outcome.doubt), outcomes[0])
