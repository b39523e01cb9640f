"""Look a quotation up in the evidence."""

import difflib
import html
import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise

from reviewchain.review.checks.names import is_policy_name, names_in
from reviewchain.review.checks.quotations.reading import policy_credited, speaker_of
from reviewchain.review.checks.texts import other_texts, quotable, source_at
from reviewchain.review.checks.titles import closest, key_of, says_what_it_is
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.finding import SourceSentence
from reviewchain.text.excerpts import NEGATION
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


class Sources:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._not_found = cache(self._nearest)

    @cached_property
    def _finders(self) -> list[tuple[Extract, QuoteFinder]]:
        extracts = [*quotable(self._evidence), *other_texts(self._evidence)]
        return [(extract, QuoteFinder(extract.text)) for extract in extracts]

    @cached_property
    def _titles(self) -> set[str]:
        titles = {extract.document for extract in self._evidence.extracts if extract.document}
        return titles | {document.title for document in self._evidence.documents}

    def look_up_shown(self, text: str, document: str | None) -> tuple[SourceSentence | None, str | None]:
        """For an entry of an aspect's `quotes`, which is its source's own sentence."""
        for extract in self._evidence.extracts:
            if extract.document == document and text in extract.text:
                return SourceSentence(text, document, extract.pages), None
        places = list(self._places(text))
        for extract, start, end in places:
            if extract.document == document:
                return source_at(extract, start, end), None
        return (
            self._elsewhere(places[0], document or "the document given") if places else self._not_found(text)
        )

    def look_up(self, words: str, before: str, after: str) -> tuple[SourceSentence | None, str | None]:
        places = list(self._places(words))
        if not places:
            return self._not_found(words)
        named = [name.text for name in names_in(f"{before} … {after}")]
        speaker = speaker_of(before, after)
        credited = [
            each for each in places if not speaker or any(self._is_in(each[0], name) for name in named)
        ]
        if speaker and not credited:
            return self._elsewhere(places[0], speaker)
        if (code := policy_credited(before)) and not any(_may_be_of(each[0], code) for each in credited):
            return self._elsewhere(places[0], f"Policy {code}")
        cuts = [_cut_off(extract.text, start) for extract, start, _ in credited]
        if not all(cuts) or _DENIES.search(before + after):
            return source_at(*credited[cuts.index(min(cuts))]), None
        return source_at(*credited[0]), f'The source has "{cuts[0]}" just before these words.'

    def _places(self, words: str) -> Iterator[tuple[Extract, int, int]]:
        """Each extract that has the words; across an ellipsis, in order and with no "not" left out."""
        words = _ONE_LETTER.sub(r"\1", html.unescape(words))
        parts = [part for part in _OMISSION.split(words) if any(map(str.isalpha, part))]
        for extract, finder in self._finders if parts else ():
            spans: list[tuple[int, int]] = []
            for part in parts:
                span = finder.find(part, spans[-1][1] if spans else 0)
                omitted = extract.text[spans[-1][1] : span[0]] if spans and span else ""
                if (
                    not span
                    or len(omitted) > _LONGEST_OMISSION
                    or (count_words(omitted) < 6 and NEGATION.search(omitted))
                ):
                    break
                spans.append(span)
            else:
                yield extract, spans[0][0], spans[-1][1]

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

    def _elsewhere(self, place: tuple[Extract, int, int], named: str) -> tuple[SourceSentence, str]:
        holder = ", ".join(filter(None, (place[0].document, place[0].section))) or "an extract with no name"
        return source_at(*place), f"These words were looked for in {named}, but stand only in {holder}."

    def _nearest(self, words: str) -> tuple[SourceSentence | None, str]:
        doubt = "These words were not found in the evidence"
        wanted = re.findall(r"\w+", words.lower())[:60]
        pairs = {" ".join(pair) for pair in pairwise(wanted)}
        extract = max(
            (each for each, _ in self._finders),
            key=lambda each: sum(map(each.text.lower().__contains__, pairs)),
        )
        theirs = list(re.finditer(r"\w+", extract.text))
        matcher = difflib.SequenceMatcher(None, [word[0].lower() for word in theirs], wanted, autojunk=False)
        start, _, size = matcher.find_longest_match()
        if size < 3:
            return None, f"{doubt}."
        source = source_at(extract, theirs[start].start(), theirs[start + size - 1].end())
        place = f", in {source.document}," if source.document else ""
        return source, f'{doubt}; the nearest{place} is "{source.sentence}"'


def _may_be_of(extract: Extract, code: str) -> bool:
    label = (extract.section or "").replace(" ", "")
    is_of_no_other = extract.is_policy and not re.search(r"Policy|\A[A-Z]{1,4}\d", label)
    return is_of_no_other or code in label or code in extract.text.replace(" ", "")


def _cut_off(text: str, start: int) -> str:
    """The "not" or the "<" that stands just before a quotation in its source; else blank."""
    found = _CUT_OFF.search(re.sub(r"\s+", " ", text[max(0, start - 50) : start]))
    return found[0].strip() if found else ""
