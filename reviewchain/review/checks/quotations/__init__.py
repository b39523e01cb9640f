"""Whether quoted words stand in the sentence that their clause names, or else in the evidence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.names import closest, is_policy_name, names_in, says_what_it_is, telling_words
from reviewchain.review.checks.quotations.lookup import Place, places_of
from reviewchain.review.checks.quotations.reading import (
    is_own_wording,
    policy_credited,
    quotations_in,
    speakers_of,
)
from reviewchain.review.checks.texts import Texts, all_evidence, doubted_beside, sentence_of, with_headings
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.finding import Claim, SourceSentence
from reviewchain.schemas.review import Review
from reviewchain.schemas.source import Source
from reviewchain.text.excerpts import NEGATION
from reviewchain.text.quotes import QuoteFinder

_DENIES = re.compile(
    rf"(?i){NEGATION.pattern}|\b(?:lacks?|absen\w+|den(?:y|ies)|rules? out|fails?|than|under|over)\b"
)
_PARAGRAPH_NUMBER = re.compile(r"\A\d+[.)][\d.]* (?=[A-Z][a-z ])")

Finders = list[tuple[Extract, QuoteFinder]]


def check_quotations(review: Review, texts: Texts, evidence: Evidence) -> Iterator[Claim]:
    finders = [(extract, QuoteFinder(extract.text)) for extract in all_evidence(evidence)]
    titles = {each.document or "" for each in evidence.extracts} | {each.title for each in evidence.documents}
    for where, text in texts.stored.items():
        for start, words, before, after in quotations_in(text):
            claim = Claim("quotation", where, words, start=start)
            named = [each for each in texts.named(where, start, claim.end) if each.kind != "working"]
            claim = _in_running_text(claim, named, before, after, finders, titles - {""})
            if not (claim.doubt and is_own_wording(where, words, before, after)):
                yield claim
    # An aspect's quotes were taken from the evidence when the reply was read, but may have been edited since.
    origins = (each.origin for each in reversed(evidence.sentences))
    whole = {(_PARAGRAPH_NUMBER.sub("", each.text, 1), each.document): each for each in origins}
    for index, aspect in enumerate(review.aspects or []):
        for number, quote in enumerate(aspect.quotes):
            claim = Claim("quotation", f"aspects.{index}.quotes.{number}.text", quote.text)
            if origin := whole.get((quote.text, quote.document)):
                yield replace(claim, basis="named", source=sentence_of(origin))
                continue
            own = list(places_of(quote.text, [it for it in finders if it[0].document == quote.document]))
            places = own or list(places_of(quote.text, finders))
            cuts = {each: each.cut_off() or each.left_out(quote.text) for each in own}
            yield _judged(claim, places, cuts, quote.document or "the document given")


def _in_running_text(
    claim: Claim, named: list[Source], before: str, after: str, finders: Finders, titles: set[str]
) -> Claim:
    sentences = [Extract(with_headings(each), each.kind == "policy", each.document) for each in named]
    places = list(places_of(claim.text, [(each, QuoteFinder(each.text)) for each in sentences]))
    holders = [named[sentences.index(each.extract)] for each in places]
    if not places:
        # A quotation may run on from the named sentence into the next.
        places = list(places_of(claim.text, finders))
        holders = [each for each in named if any(each.text.rstrip(".") in at.sentence for at in places)]
    if named and not holders:
        return doubted_beside(claim, "The quotation is not in", named[0])
    speakers = speakers_of(before, after, titles)
    own = [at for at in places if not speakers or any(_is_of(at.extract, name, titles) for name in speakers)]
    if not named and (code := policy_credited(before)):
        own, speakers = [at for at in own if _may_be_of_policy(at.extract, code)], [f"Policy {code}"]
    cuts = {each: "" if _DENIES.search(before + after) else each.cut_off() for each in own}
    claim = _judged(claim, places, cuts, speakers[0] if speakers else "")
    return replace(claim, basis="named", source=sentence_of(holders[0])) if holders and claim.basis else claim


def _may_be_of_policy(extract: Extract, code: str) -> bool:
    is_of_no_other = extract.is_policy and not re.search(r"Policy|\A[A-Z]{1,4}\d", extract.section or "")
    return is_of_no_other or code in f"{extract.section}{extract.text}".replace(" ", "")


def _is_of(extract: Extract, name: str, titles: set[str]) -> bool:
    """False only where the extract is plainly of another document than the named one."""
    title, owners = extract.document or "", closest(name, titles)
    if title in owners or not telling_words(name):
        return True
    if is_policy_name(name) and closest(name, [each.text for each in names_in(extract.text)]):
        return True  # The applicant quotes that policy.
    if not title:
        return is_policy_name(name) or not extract.is_policy
    # A document often calls itself by a longer name than its file has.
    return not owners and (not says_what_it_is(title) or len(telling_words(name) & telling_words(title)) > 1)


def _judged(claim: Claim, places: list[Place], cuts: dict[Place, str], credited: str) -> Claim:
    """`cuts` has the places in the credited document, each with the word that the quotation drops there."""
    if not places:
        return replace(claim, doubt="These words were not found in the evidence.")
    place = min(cuts, key=cuts.__getitem__, default=places[0])
    extract, doubt = place.extract, None
    if not cuts:
        holder = ", ".join(filter(None, (extract.document, extract.section))) or "an extract with no name"
        doubt = f"These words were looked for in {credited}, but stand only in {holder}."
    elif cuts[place]:
        doubt = f'The source has "{cuts[place]}" with these words, which the quotation leaves out.'
    source = SourceSentence(place.sentence, extract.document, extract.pages, extract.source_file)
    return replace(claim, doubt=doubt, basis=None if doubt else "found", source=source)
