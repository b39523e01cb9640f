"""Look a cited number up in a named sentence, or in the extracts of the document that is cited."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from reviewchain.review.checks.citations.holdings import Held, Holdings, has_limb
from reviewchain.review.checks.citations.locators import Locator
from reviewchain.review.checks.names import is_policy_name
from reviewchain.review.checks.texts import all_evidence, with_headings
from reviewchain.review.checks.titles import are_alike, closest, is_national, key_of, says_what_it_is
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.source import Source

NOT_FOUND = "not found in the supplied extracts"

_CODE = re.compile(r"policy ([a-z]{1,4}) ?\d|\n(?:[a-z ]{0,40} )??([a-z]{1,4})\d{1,3}(?:[:\n]| [–-] )")


class Supplied:
    """All that one review's evidence holds. An extract is read once, and only if it is needed."""

    def __init__(self, evidence: Evidence) -> None:
        extracts = sorted(all_evidence(evidence), key=lambda extract: not extract.is_policy)
        self._holdings = cache(Holdings)
        self.texts = [self._holdings(extract) for extract in extracts]
        self._titles = {extract.document for extract in extracts if extract.document}
        self._policy_titles = {each.document for each in extracts if each.is_policy and each.document}
        # A review cites the same few policies many times over.
        self.doubt_of = cache(self._doubt_of)
        self.owners = cache(self._owners)

    def is_in(self, source: Source, cited: Locator, name: str | None) -> bool:
        """Whether the sentence or its headings have this number, as one of the document with that name."""
        text = self._sentence(source)
        return any(self._belongs(text, held, name, True) for held in text.holding(cited))

    def other_number(self, source: Source, cited: Locator, also_cited: Sequence[Locator]) -> Locator | None:
        """The policy or table that the sentence stands under, if the clause cites another in its place."""
        text = self._sentence(source)
        if cited.kind not in ("policy", "paragraph", "table") or any(map(text.holding, also_cited)):
            return None
        heads = (held.locator for held in text.numbers if text.begins_at(held))
        is_of_its_sort = (each for each in heads if (each.kind, each.letters) == (cited.kind, cited.letters))
        return next(is_of_its_sort, None) if source.kind == "policy" else None

    def mentions(self, word: str) -> bool:
        return any(word.lower() in text.words for text in self.texts)

    def has(self, wanted: re.Pattern[str]) -> bool:
        return any(wanted.search(text.extract.text) for text in self.texts)

    @cached_property
    def code_families(self) -> set[str]:
        """The letters of the supplied policies' codes: "TR" where there is a Policy TR4."""
        policy = "\n".join(text.words for text in self.texts if text.extract.is_policy)
        return {"SPD", "SPG", *((cited or heading).upper() for cited, heading in _CODE.findall(policy))}

    def _sentence(self, source: Source) -> Holdings:
        label = (source.heading or "").partition("\n")[0]
        return self._holdings(
            Extract(with_headings(source), source.kind == "policy", source.document, section=label)
        )

    def _owners(self, name: str) -> set[str]:
        """The titles of the supplied documents that this name means."""
        policies = closest(name, self._policy_titles) if is_policy_name(name) else set()
        # A file's name may leave out the place, which the document's own text then gives.
        words = key_of(name).words
        return (policies or closest(name, self._titles)) or {
            title
            for text in self.texts
            if (title := text.extract.document)
            and len(shared := words & key_of(title).words) > 1
            and all(word in text.words for word in words - shared)
        }

    def _doubt_of(self, cited: Locator, name: str | None, recital_will_do: bool = False) -> str | None:
        missing, is_found = set(cited.limbs), False
        for text, held, next_page in self._matches(cited):
            if self._belongs(text, held, name, recital_will_do):
                under = text.text_under(held, next_page) if missing else ""
                given = {limbs[:depth] for limbs in held.locator.limbs for depth in range(len(limbs) + 1)}
                missing, is_found = {path for path in missing - given if not has_limb(under, path)}, True
                if not missing:
                    return None
        if is_found:
            return f"Limb {''.join(f'({step})' for step in min(missing))} was {NOT_FOUND} of {cited}."
        if cited.letters and "." in cited.number:  # "TR4.1" may be paragraph 1 of TR4.
            number, *steps = cited.number.split(".")
            limbs = tuple((*steps, *path) for path in cited.limbs or [()])
            return self._doubt_of(replace(cited, number=number, limbs=limbs), name, recital_will_do)
        doubt = f"{cited} was {NOT_FOUND}" + (f" of {name}" if name else "")
        holder = next((text.extract.document for text, _, _ in self._matches(cited)), None)
        return f"{doubt}; that number stands in {holder}." if holder else f"{doubt}."

    def _matches(self, cited: Locator) -> Iterator[tuple[Holdings, Held, str]]:
        """With the text of the document's next extract, if that has no label of its own."""
        for text, following in zip(self.texts, [*self.texts[1:], None], strict=True):
            for held in text.holding(cited):
                after = following.extract if following else None
                goes_on = after and not after.section and after.document == text.extract.document
                yield text, held, after.text if after and goes_on else ""

    def _belongs(self, text: Holdings, held: Held, name: str | None, recital_will_do: bool) -> bool:
        """Whether the number that this text holds is one of the named document's."""
        if not name or not key_of(name).words:
            return True
        title, owners = text.extract.document or "", self.owners(name)
        is_recited = not text.extract.is_policy and title not in owners and is_policy_name(name)
        if is_recited and not self._may_be_recited(held.locator, name, recital_will_do):
            return False
        if held.name and key_of(held.name).words and not are_alike(held.name, title):
            return are_alike(held.name, name)
        if title in owners:
            return True
        if is_recited:
            # An application has its own paragraph 4.3.2 and Table 5.2, which are not those of LTN 1/20.
            kind, is_whole = held.locator.kind, "." not in held.locator.number
            return held.is_cited and (kind == "policy" or (kind == "paragraph" and is_whole))
        # "chapter-7.pdf" may be part of any document.
        return (text.extract.is_policy and not title) or not (owners or says_what_it_is(title))

    def _may_be_recited(self, cited: Locator, name: str, recital_will_do: bool) -> bool:
        """An applicant's account of a policy stands in for it only where the policy was not supplied."""
        if not is_national(name) and not all(
            map(self.mentions, key_of(name).words & set(name.lower().split()))
        ):
            return False
        is_supplied = cited.letters and any(text.extract.is_policy for text, _, _ in self._matches(cited))
        return recital_will_do or not (is_supplied or self.owners(name) & self._policy_titles)
