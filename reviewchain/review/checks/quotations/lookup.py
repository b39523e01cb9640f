"""Look a quotation up in the evidence."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from reviewchain.review.checks.names import is_policy_name, names_in
from reviewchain.review.checks.quotations.reading import policy_credited, speaker_of
from reviewchain.review.checks.texts import all_evidence, quoted, sentence_at, sentence_of, with_headings
from reviewchain.review.checks.titles import closest, key_of, says_what_it_is
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.source import Source
from reviewchain.text.excerpts import NEGATION, excerpt_at
from reviewchain.text.prose import count_words
from reviewchain.text.quotes import QuoteFinder

_LONGEST_OMISSION = 400
_OMISSION = re.compile(r"\\?\[[^\[\]]{0,40}\\?\]|\.\.\.+|…|\. \. \.")
_ONE_LETTER = re.compile(r"\\?\[([A-Za-z])\\?\](?=[a-z])")
_CUT_OFF = re.compile(
    rf"(?:(?:{NEGATION.pattern})(?: (?!(?:only|and|but|so|as|because|which|that|while"
    rf"|where)\b)[a-z]+){{0,3}} |[<>≤≥] ?)\Z",
    re.IGNORECASE,
)
_DENIES = re.compile(
    rf"{NEGATION.pattern}|\b(?:lacks?|absen\w+|den(?:y|ies)|rules? out|fails?|less than|more than|under"
    rf"|over)\b",
    re.IGNORECASE,
)
# Words that change a number which a quotation begins or ends with: "less than 2 m", "£1.2 million"
_BEFORE_A_NUMBER = re.compile(r"(?:\b(?:(?:less|more|fewer) than|up to|under|over|\d+ (?:in|to|by|x)) )\Z")
_AFTER_A_NUMBER = re.compile(r"%| ?(?:million|billion|thousand|hundred|per ?cent)\b")
_REVERSES = re.compile(rf"{NEGATION.pattern}|\b(?:unless|except|only if)\b", re.IGNORECASE)


class _Place(NamedTuple):
    extract: Extract
    start: int
    end: int


class Quotable:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    @cached_property
    def _finders(self) -> list[tuple[Extract, QuoteFinder]]:
        return [(extract, QuoteFinder(extract.text)) for extract in all_evidence(self._evidence)]

    @cached_property
    def _titles(self) -> set[str]:
        titles = {extract.document for extract in self._evidence.extracts if extract.document}
        return titles | {document.title for document in self._evidence.documents}

    def printed_alone(self, claim: Claim, document: str | None) -> Claim:
        """For an entry of an aspect's `quotes`, which a reader takes for all that its sentence says."""
        for sentence in self._evidence.sentences:
            if (sentence.origin.text, sentence.origin.document) == (claim.text, document):
                return replace(claim, basis="named", source=sentence_of(sentence.origin))
        places = self._places(claim.text)
        credited = [each for each in places if each.extract.document == document]
        if not credited:
            return _not_there(claim, places, document or "the document given")
        return _least_cut(claim, {each: _cut_off(each) or _left_out(each, claim.text) for each in credited})

    def in_running_text(self, claim: Claim, named: list[Source], before: str, after: str) -> Claim:
        sentences = [source for source in named if source.kind != "working"]
        speaker = speaker_of(before, after)
        places = _places_named(claim.text, sentences) or self._places(claim.text)
        # A quotation may run on from the named sentence into the next.
        holders = {each: next((s for s in sentences if _overlaps(each, s)), None) for each in places}
        if sentences:
            if not any(holders.values()):
                doubt = f"These words are not in the source that is named for them: {quoted(sentences[0])}."
                return replace(claim, doubt=doubt, source=sentence_of(sentences[0]))
            places = [each for each in places if holders[each]]
        names = [name.text for name in names_in(f"{before} … {after}")] if speaker else []
        credited = [
            each for each in places if not speaker or any(self._is_in(each[0], name) for name in names)
        ]
        if not credited:
            return _not_there(claim, places, speaker or "")
        code = None if sentences else policy_credited(before)
        if code and not any(_may_be_of(each.extract, code) for each in credited):
            return _not_there(claim, places, f"Policy {code}")
        is_denied = _DENIES.search(before + after)
        claim = _least_cut(claim, {each: "" if is_denied else _cut_off(each) for each in credited})
        if (source := holders[credited[0]]) and not claim.doubt:
            return replace(claim, basis="named", source=sentence_of(source))
        return claim

    def _places(self, words: str) -> list[_Place]:
        return list(_places_in(words, self._finders))

    def _is_in(self, extract: Extract, name: str) -> bool:
        """False only where the extract is plainly of another document than the named one."""
        title = extract.document or ""
        owners = closest(name, self._titles)
        if title in owners or not key_of(name).words:
            return True
        if is_policy_name(name) and closest(name, [each.text for each in names_in(extract.text)]):
            return True  # The applicant quotes that policy.
        if not title:
            return extract.is_policy == is_policy_name(name) or not extract.is_policy
        # A document often calls itself by a longer name than its file has.
        return not owners and (
            not says_what_it_is(title) or len(key_of(name).words & key_of(title).words) > 1
        )


def _may_be_of(extract: Extract, code: str) -> bool:
    label = (extract.section or "").replace(" ", "")
    is_of_no_other = extract.is_policy and not re.search(r"Policy|\A[A-Z]{1,4}\d", label)
    return is_of_no_other or code in label or code in extract.text.replace(" ", "")


def _places_named(words: str, sentences: list[Source]) -> list[_Place]:
    extracts = (
        Extract(with_headings(each), each.kind == "policy", each.document, pages=each.pages)
        for each in sentences
    )
    return list(_places_in(words, [(extract, QuoteFinder(extract.text)) for extract in extracts]))


def _places_in(words: str, finders: list[tuple[Extract, QuoteFinder]]) -> Iterator[_Place]:
    """Each extract that has the words; across an ellipsis, in order and with no "not" left out."""
    words = _ONE_LETTER.sub(r"\1", html.unescape(words))
    parts = [part for part in _OMISSION.split(words) if any(map(str.isalpha, part))]
    for extract, finder in finders if parts else ():
        spans: list[tuple[int, int]] = []
        for part in parts:
            span = finder.find(part, spans[-1][1] if spans else 0)
            omitted = extract.text[spans[-1][1] : span[0]] if spans and span else ""
            hides_a_not = count_words(omitted) < 6 and NEGATION.search(omitted)
            if not span or len(omitted) > _LONGEST_OMISSION or hides_a_not:
                break
            spans.append(span)
        else:
            yield _Place(extract, spans[0][0], spans[-1][1])


def _overlaps(place: _Place, source: Source) -> bool:
    if place.extract.text == with_headings(source):
        return True
    is_its_document = place.extract.document == source.document
    return is_its_document and source.text.rstrip(".") in sentence_at(*place).sentence


def _not_there(claim: Claim, places: list[_Place], credited: str) -> Claim:
    if not places:
        return replace(claim, doubt="These words were not found in the evidence.")
    extract = places[0].extract
    holder = ", ".join(filter(None, (extract.document, extract.section))) or "an extract with no name"
    doubt = f"These words were looked for in {credited}, but stand only in {holder}."
    return replace(claim, doubt=doubt, source=sentence_at(*places[0]))


def _least_cut(claim: Claim, cuts: dict[_Place, str]) -> Claim:
    place = min(cuts, key=cuts.__getitem__)
    if cuts[place]:
        doubt = f'The source has "{cuts[place]}" with these words, which the quotation leaves out.'
        return replace(claim, doubt=doubt, source=sentence_at(*place))
    return replace(claim, basis="found", source=sentence_at(*place))


def _cut_off(place: _Place) -> str:
    """The "not", the "<" or the rest of a number that stands right beside a quotation; else blank."""
    text, start, end = place.extract.text, place.start, place.end
    before = re.sub(r"\s+", " ", text[max(0, start - 50) : start])
    found = (
        _CUT_OFF.search(before)
        or (text[start].isdigit() and _BEFORE_A_NUMBER.search(before))
        or (text[end - 1].isdigit() and _AFTER_A_NUMBER.match(text, end))
    )
    return found[0].strip() if found else ""


def _left_out(place: _Place, words: str) -> str:
    """A "not" or an "unless" that the whole sentence has more often than the quote; else blank."""
    kept = [word.lower() for word in _REVERSES.findall(words)]
    whole = _REVERSES.findall(excerpt_at(place.extract.text, place.start, place.end).text)
    lower_case = [word.lower() for word in whole]
    return next((word for word in whole if lower_case.count(word.lower()) > kept.count(word.lower())), "")
