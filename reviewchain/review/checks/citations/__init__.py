"""A cited number must stand in the source that its clause names, or else in the document that is cited."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from reviewchain.review.checks.citations.authorities import check_guidance, check_references
from reviewchain.review.checks.citations.editions import Read, check_edition
from reviewchain.review.checks.citations.reading import Citation, citations_in, is_recital
from reviewchain.review.checks.citations.supplied import Supplied
from reviewchain.review.checks.names import names_in, telling_words
from reviewchain.review.checks.texts import Texts, doubted_beside, is_label, sentence_of
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around

# Codes that no one takes for a policy's: roads, pollutants, "Zone E4", "Class C3"
_OTHER_CODE = re.compile(r"[ABM]\d|PM(?:2|10)|[CNS]O2")
_OF_ANOTHER_THING = re.compile(r"(?i)\b(?:zone|class|use|block|plot|tree|route|site|unit|bus|option)e?s? \Z")
_SAID_NOT_SUPPLIED = re.compile(
    r"\)?,? (?:which |itself )?(?:was|were|is|are) not (?:supplied|(?:among|in) the (?:\w+ )?extracts)"
)
_OUR_CONDITION = re.compile(r"(?i)(?:suggested|recommended|proposed|our) \Z")
_EARLIER = re.compile(r"outline|earlier|previous|original|existing|extant|already|permission|consent|\d/\d")


def check_citations(review: Review, texts: Texts, evidence: Evidence, on: date) -> Iterator[Claim]:
    refs = {
        f"aspects.{index}.policy_refs.{number}": ref
        for index, aspect in enumerate(review.aspects or [])
        for number, ref in enumerate(aspect.policy_refs)
    }
    read: Read = {}
    for where, text in (texts.stored | refs).items():
        names = names_in(text)
        read[where] = text, names, citations_in(text, is_label=is_label(where), names=names)
    for claim in _cited(read, texts, Supplied(evidence), review.suggested_conditions):
        # Of `policy_refs`, the report prints only those that are doubted.
        if claim.doubt or claim.where not in refs:
            # A field such as `policy_source` is one citation, even if it reads "T1 and T2".
            yield replace(claim, text=read[claim.where][0], start=0) if is_label(claim.where) else claim
    doubt = "The source that was named for these words does not exist."
    for source, where, start, _ in texts.printed_sources():
        if source.kind == "unknown":
            yield Claim("citation", where, source.statement, doubt=doubt, start=start, code="unknown_source")
    if replaced := check_edition(read, texts, evidence, on):
        yield replaced


def _cited(read: Read, texts: Texts, supplied: Supplied, conditions: list[str] | None) -> Iterator[Claim]:
    # An extract with no title matches by number alone, and then has the name that the review gave it.
    borne_out = set()
    for where, (text, _, citations) in read.items():
        for citation in citations:
            claim = _numbered(where, text, citation, citations, texts, supplied)
            if claim.source or not _is_no_citation(text, citation, claim, supplied, conditions):
                yield claim
                borne_out |= {telling_words(citation.name)} if citation.name and not claim.doubt else set()
        yield from check_references(where, text, texts, supplied)
    for where, (text, names, citations) in read.items():
        for name in (each for each in names if all(each.text != it.name for it in citations)):
            if telling_words(name.text) not in borne_out:
                yield from check_guidance(where, text, name, supplied)


def _numbered(
    where: str, text: str, citation: Citation, in_its_text: list[Citation], texts: Texts, supplied: Supplied
) -> Claim:
    start, end, numbers, name, _ = citation
    claim = Claim("citation", where, text[start:end], start=start)
    held = [(it, source) for source in texts.named(where, start, end) for it in supplied.in_sentence(source)]
    holders = {
        number: source
        for each, source in reversed(held)
        for number in numbers
        if each.bears_out(number) and supplied.belongs(each, source, name, recital_will_do=True)
    }
    # A limb is looked for in the whole policy, since one sentence is seldom all of it.
    for number in (each for each in numbers if each.limbs or each not in holders):
        will_do = bool(holders) or is_recital(" ".join(sentence_around(text, start, end)))
        if doubt := supplied.doubt_of(number, name, will_do):
            return replace(claim, doubt=doubt)
    if holders:
        return replace(claim, basis="named", source=sentence_of(next(iter(holders.values()))))
    # "Policy T5 asks for stores [s8]" is wrong if s8 is of Policy T4, though T5 was supplied too.
    for each, source in held:
        is_of_its_sort = each.is_head and each.number[:2] == numbers[0][:2] and each.number.kind != "section"
        if is_of_its_sort and (source.kind == "policy" or each.number.kind == "condition"):
            beside = (other for other in in_its_text if source in texts.named(where, other.start, other.end))
            if not any(each.bears_out(number) for other in beside for number in other.numbers):
                return doubted_beside(claim, f"{each.number}, not {numbers[0]}, heads", source)
    return replace(claim, basis="found")


def _is_no_citation(text: str, it: Citation, claim: Claim, supplied: Supplied, own: list[str] | None) -> bool:
    """Such as "the A41", one of the review's own conditions, or a policy that it says was not supplied."""
    first, (before, after) = it.numbers[0], sentence_around(text, it.start, it.end)
    if it.is_bare and not it.name:
        is_other_code = _OF_ANOTHER_THING.search(before) or (claim.doubt and _OTHER_CODE.match(claim.text))
        heading = rf"(?m)Policy {first.letters} ?\d|^{first.letters}\d+(?::|$| [–-] )"
        if is_other_code or not supplied.has(heading, in_policy=True):
            return True
    if first.kind == "condition":
        # A fallback report's list of conditions may not have been read.
        is_listed = first.digits in map(str, range(1, 10 if own is None else len(own) + 1))
        is_heading = not before.strip("*#- ") and after[:1] in ":*"
        if is_heading or _OUR_CONDITION.search(before) or (is_listed and not _EARLIER.search(before + after)):
            return True
    return bool(claim.doubt and _SAID_NOT_SUPPLIED.match(after))
