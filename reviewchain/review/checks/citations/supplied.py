"""Look a cited number up in the extracts of the document that is named."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from reviewchain.review.checks.citations.comparing import (
    are_alike,
    is_peer,
    is_same,
    names_a_rival,
    size_of,
)
from reviewchain.review.checks.citations.holdings import Held, Holdings
from reviewchain.review.checks.citations.locators import Locator
from reviewchain.review.checks.names import is_policy_name
from reviewchain.review.checks.texts import other_texts, quotable, source_at
from reviewchain.review.checks.titles import (
    closest,
    is_national,
    key_of,
    says_what_it_is,
)
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import SourceSentence

NOT_FOUND = "not found in the supplied extracts"

_CODE = re.compile(r"policy ([a-z]{1,4}) ?\d|\n(?:[a-z ]{0,40} )??([a-z]{1,4})\d{1,3}(?:[:\n]| [–-] )")
# A heading alone says little, so the source runs on into the sentence after it.
_INTO_THE_TEXT = 50
# The most matches of one number that are read in one extract, which keeps the time linear
_MOST_MENTIONS = 20


@dataclass(frozen=True)
class Outcome:
    source: SourceSentence | None = None
    doubt: str | None = None


class Supplied:
    """All that one review's evidence holds. Each extract is read once, and only if it is needed."""

    def __init__(self, evidence: Evidence) -> None:
        extracts = sorted(quotable(evidence), key=lambda extract: not extract.is_policy)
        self.texts = [Holdings(extract) for extract in (*extracts, *other_texts(evidence))]
        self._titles = {extract.document for extract in extracts if extract.document}
        self._policy_titles = {each.document for each in extracts if each.is_policy and each.document}
        self._outcomes: dict[tuple[Locator, str | None, bool], Outcome] = {}
        self._passages: dict[re.Pattern[str], SourceSentence | None] = {}
        self._owners: dict[str, set[str]] = {}

    def look_up(self, cited: Locator, name: str | None, *, as_recited: bool = False) -> Outcome:
        """`as_recited`: the review says that the applicant cites it, so the applicant's text will do."""
        question = (cited, name if name and key_of(name).words else None, as_recited)
        if question not in self._outcomes:
            self._outcomes[question] = self._look_up(*question)
        return self._outcomes[question]

    def mentions(self, word: str) -> bool:
        return any(word.lower() in text.words for text in self.texts)

    def passage_with(self, wanted: re.Pattern[str]) -> SourceSentence | None:
        if wanted not in self._passages:
            found = ((text.extract, wanted.search(text.extract.text)) for text in self.texts)
            self._passages[wanted] = next((source_at(each, *at.span()) for each, at in found if at), None)
        return self._passages[wanted]

    @cached_property
    def code_families(self) -> set[str]:
        """The letters of the supplied policies' codes: "TR" where there is a Policy TR4."""
        policy = "\n".join(text.words for text in self.texts if text.extract.is_policy)
        return {"SPD", "SPG", *((cited or heading).upper() for cited, heading in _CODE.findall(policy))}

    def owners(self, name: str) -> set[str]:
        """The titles of the supplied documents that this name means."""
        if name not in self._owners:
            policies = closest(name, self._policy_titles) if is_policy_name(name) else set()
            self._owners[name] = policies or closest(name, self._titles) or self._named_in_full(name)
        return self._owners[name]

    def _named_in_full(self, name: str) -> set[str]:
        """A file's name may leave out the place, which the document's own text then gives."""
        words = key_of(name).words
        return {
            title
            for text in self.texts
            if (title := text.extract.document) in self._titles
            and title
            and len(shared := words & key_of(title).words) > 1
            and all(word in text.words for word in words - shared)
        }

    def _look_up(self, cited: Locator, name: str | None, as_recited: bool) -> Outcome:
        missing = set(cited.limbs)
        found = None
        matches = (
            each for each in self._matches(cited) if not name or self._belongs(*each, name, as_recited)
        )
        for text, held in self._with_continuations(matches):
            places = {path: text.limb_at(held, path) for path in missing}
            missing = {path for path, place in places.items() if place is None}
            start = next((place for place in places.values() if place is not None), held.start)
            if not found or len(missing) < len(places):
                reach = (
                    1 if places or text.extract.text[held.end : held.end + 2].islower() else _INTO_THE_TEXT
                )
                end = min(len(text.extract.text), max(start, held.end) + reach)
                found = source_at(text.extract, start, end)
            if not missing:
                return Outcome(found)
        if found:
            limb = "".join(f"({step})" for step in min(missing))
            return Outcome(found, f"Limb {limb} was {NOT_FOUND} of {cited}.")
        if cited.letters and "." in cited.number:  # "TR4.1" may be paragraph 1 of TR4.
            number, *steps = cited.number.split(".")
            limbs = tuple((*steps, *path) for path in cited.limbs or [()])
            return self._look_up(replace(cited, number=number, limbs=limbs), name, as_recited)
        return self._nearest(cited, name)

    def _with_continuations(
        self, matches: Iterator[tuple[Holdings, Held]]
    ) -> Iterator[tuple[Holdings, Held]]:
        """A policy that ends its extract at limb (b) goes on in one that starts at (c), with no heading."""
        for text, held in matches:
            yield text, held
            if limb := text.next_limb(held):
                siblings = (each for each in self.texts if each.extract.document == text.extract.document)
                yield from ((each, Held(held.locator)) for each in siblings if each.starts_at(limb))

    def _matches(self, cited: Locator) -> Iterator[tuple[Holdings, Held]]:
        """Labels first: they are short, and mark the policy itself rather than a mention of it."""
        # A quick test, so that most extracts are never read
        likely = self.texts
        for clue in (*cited.number.split(".")[: 1 if cited.letters else 2], cited.letters.lower()):
            likely = [text for text in likely if clue in text.words]
        labelled = (text for text in likely if text.extract.is_policy)
        yield from ((text, held) for text in labelled for held in text.labelled if is_same(cited, held, text))
        to_read = set(likely)
        for text in self.texts:
            is_policy = text.extract.is_policy
            if text in to_read or (is_policy and re.search(r"paragraphs \d", text.words)):
                held = text.written if is_policy else [*text.labelled, *text.written]
                same = [each for each in held if is_same(cited, each, text)][:_MOST_MENTIONS]
                yield from ((text, each) for each in sorted(same, key=lambda each: not text.begins_at(each)))

    def _belongs(self, text: Holdings, held: Held, name: str, as_recited: bool) -> bool:
        """Whether the number that this extract holds is one of the named document's."""
        extract, owners = text.extract, self.owners(name)
        title = extract.document or ""
        is_recital = not extract.is_policy and title not in owners and is_policy_name(name)
        if is_recital and not self._recital_will_do(held.locator, name, as_recited):
            return False
        if held.name and key_of(held.name).words and not are_alike(held.name, title):
            return are_alike(held.name, name) and not names_a_rival(text, name)
        if title in owners:
            return True
        if extract.is_policy:
            is_unnamed = not title or not (owners or says_what_it_is(title))
            return is_unnamed and not names_a_rival(text, name)
        if not is_policy_name(name):
            return not owners and not says_what_it_is(title)
        # An application has its own paragraph 4.3.2 and Table 5.2, which are not those of LTN 1/20.
        may_be_its_own = held.locator.kind != "policy" and (
            held.locator.kind != "paragraph" or "." in held.locator.number
        )
        is_named = any(are_alike(each.text, name) for each in text.names)
        return held.is_cited and not names_a_rival(text, name) and (is_named or not may_be_its_own)

    def _recital_will_do(self, locator: Locator, name: str, as_recited: bool) -> bool:
        """An applicant's account of a policy is not the policy, and may be of an older edition."""
        words = key_of(name).words
        if not is_national(name) and not all(map(self.mentions, words & set(name.lower().split()))):
            return False
        # If Policy T4 was supplied as one plan's, it does not bear out Policy T4 of another plan.
        is_supplied = locator.letters and any(text.extract.is_policy for text, _ in self._matches(locator))
        return as_recited or not (is_supplied or self.owners(name) & self._policy_titles)

    def _nearest(self, cited: Locator, name: str | None) -> Outcome:
        doubt = f"{cited} was {NOT_FOUND}" + (f" of {name}" if name else "")
        for text, held in self._matches(cited):
            owner = (text.extract.is_policy and held.name) or text.extract.document or "another document"
            return Outcome(
                source_at(text.extract, held.start, held.end), f"{doubt}; that number stands in {owner}."
            )
        owners = self.owners(name) if name else set()
        peers = {
            held.locator
            for text in self.texts
            if (text.extract.document in owners if name else text.extract.is_policy)
            for held in (*text.labelled, *text.written)
            if is_peer(cited, held.locator)
        }
        if not peers:
            return Outcome(doubt=f"{doubt}.")
        nearest = min(peers, key=lambda peer: (abs(size_of(peer) - size_of(cited)), peer.number))
        return Outcome(doubt=f"{doubt}; the nearest there is {nearest.letters}{nearest.number}.")
