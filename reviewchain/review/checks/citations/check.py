"""A cited number must stand in the source that its clause names, or else in the document that is cited."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from reviewchain.review.checks.citations.authorities import check_references
from reviewchain.review.checks.citations.editions import Editions
from reviewchain.review.checks.citations.guidance import check_name
from reviewchain.review.checks.citations.reading import Citation, citations_in, is_recital
from reviewchain.review.checks.citations.supplied import Supplied
from reviewchain.review.checks.names import Name, names_in
from reviewchain.review.checks.texts import Texts, is_label, quoted, sentence_of
from reviewchain.review.checks.titles import key_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around

# Codes that no one takes for a policy's: roads, pollutants, "Zone E4", "Class C3"
_OTHER_CODE = re.compile(r"[ABM]\d+|PM(?:2|10)|[CNS]O2")
_NAMES_ANOTHER_THING = re.compile(
    r"\b(?:zone|class|block|plot|tree|route|site|unit|phase|arm|option)e?s? \Z", re.I
)
_SAID_NOT_SUPPLIED = re.compile(
    r"\)?,? (?:which |itself )?(?:was|were|is|are) not (?:supplied|(?:among|in) the (?:\w+ )?extracts)"
)
# A fallback report's list of conditions may not have been read.
_USUAL_CONDITIONS = 9


@dataclass(frozen=True)
class _Field:
    where: str
    text: str
    names: list[Name]
    citations: list[Citation]


def check_citations(review: Review, texts: Texts, evidence: Evidence, on: date) -> Iterator[Claim]:
    refs = {
        f"aspects.{index}.policy_refs.{number}": ref
        for index, aspect in enumerate(review.aspects or [])
        for number, ref in enumerate(aspect.policy_refs)
    }
    values = texts.stored | refs
    fields = []
    for where, text in values.items():
        names = names_in(text)
        fields.append(_Field(where, text, names, citations_in(text, is_label=is_label(where), names=names)))
    conditions = review.suggested_conditions
    for claim in _cited(
        fields, texts, Supplied(evidence), _USUAL_CONDITIONS if conditions is None else len(conditions)
    ):
        # Of `policy_refs`, the report prints only those that are doubted.
        if claim.doubt or claim.where not in refs:
            # A field such as `policy_source` is one citation, even if it reads "T1 and T2".
            yield replace(claim, text=values[claim.where], start=0) if is_label(claim.where) else claim
    yield from _unknown_sources(texts)
    if replaced := next(_replaced_policy(fields, texts, Editions(evidence, on)), None):
        yield replaced


def _cited(fields: list[_Field], texts: Texts, supplied: Supplied, own_conditions: int) -> Iterator[Claim]:
    # An extract with no title matches by number alone, and then has the name that the review gave it.
    borne_out = set()
    for field in fields:
        for citation in field.citations:
            if claim := _numbered(field, citation, texts, supplied):
                yield claim
                if citation.name and not claim.doubt:
                    borne_out.add(key_of(citation.name).words)
        yield from check_references(field.where, texts, field.text, supplied, own_conditions)
    for field in fields:
        numbered = {citation.name for citation in field.citations}
        for name in field.names:
            if name.text not in numbered and key_of(name.text).words not in borne_out:
                yield from check_name(field.where, field.text, name, supplied)


def _numbered(field: _Field, citation: Citation, texts: Texts, supplied: Supplied) -> Claim | None:
    """None if it proves to be no citation."""
    claim = Claim("citation", field.where, field.text[citation.start : citation.end], start=citation.start)
    name = citation.name
    if citation.name_is_guessed and all(map(supplied.mentions, key_of(name or "").words)):
        name = None
    if citation.bare and not name and _is_no_policy(field.text, citation, supplied):
        return None
    named = texts.named(field.where, citation.start, citation.end)
    written = [locator for locator in citation.locators if not locator.implied]
    holders = [each for each in named if any(supplied.is_in(each, locator, name) for locator in written)]
    for locator in written:
        # The applicant's account of a policy will do where the review says, or shows, that it is that.
        will_do = bool(holders) or is_recital(" ".join(sentence_around(field.text, claim.start, claim.end)))
        if doubt := supplied.doubt_of(locator, name, recital_will_do=will_do):
            return None if _SAID_NOT_SUPPLIED.match(field.text, claim.end) else replace(claim, doubt=doubt)
    if holders:
        return replace(claim, basis="named", source=sentence_of(holders[0]))
    # "Policy T5 asks for stores [s8]" is wrong if s8 is of Policy T4, though T5 was supplied too.
    neighbours = [
        each for other in field.citations for each in other.locators if _share(field, texts, citation, other)
    ]
    for source in named:
        if other := supplied.other_number(source, written[0], neighbours):
            doubt = f"The source that is named for this stands under {other}: {quoted(source)}."
            return replace(claim, doubt=doubt, source=sentence_of(source))
    return replace(claim, basis="found")


def _share(field: _Field, texts: Texts, one: Citation, other: Citation) -> bool:
    """Whether two citations are in one clause."""
    clauses = texts.placed[field.where]
    return any(
        each.start < min(one.end, other.end) and max(one.start, other.start) < each.end for each in clauses
    )


def _is_no_policy(text: str, citation: Citation, supplied: Supplied) -> bool:
    """For a code with no "Policy" before it, such as "T14" or "A41"."""
    first = citation.locators[0]
    if first.letters not in supplied.code_families:
        return True
    if _NAMES_ANOTHER_THING.search(text, max(0, citation.start - 12), citation.start):
        return True
    is_other_code = _OTHER_CODE.fullmatch(f"{first.letters}{first.number.partition('.')[0]}")
    return bool(is_other_code and supplied.doubt_of(replace(first, limbs=()), None))


def _unknown_sources(texts: Texts) -> Iterator[Claim]:
    doubt = "The source that was named for these words does not exist."
    for where in texts.stored:
        for source, _, start, _ in texts.placed[where]:
            if source.kind == "unknown":
                yield Claim(
                    "citation", where, source.statement, doubt=doubt, start=start, code="unknown_source"
                )


def _replaced_policy(fields: list[_Field], texts: Texts, editions: Editions) -> Iterator[Claim]:
    for field in fields:
        for name in field.names:
            citations = [each for each in field.citations if each.name == name.text]
            named = texts.named(field.where, name.start, name.end)
            if doubt := editions.doubt_of_name(field.text, name, citations, named):
                yield Claim(
                    "citation", field.where, name.text, doubt=doubt, start=name.start, code="replaced_policy"
                )
    for where in texts.stored:
        for source, _, start, _ in texts.placed[where]:
            if doubt := editions.doubt_of_source(source, texts.stored[where], start):
                yield Claim(
                    "citation", where, source.statement, doubt=doubt, start=start, code="replaced_policy"
                )
