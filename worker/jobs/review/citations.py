"""Check that the numbers in a policy citation appear in the supplied extracts."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from reviewchain.schemas.evidence import Evidence
from reviewchain.worker.jobs.review.locators import Locator, names_in, read_locators

_ILLUSTRATIONS = {"table", "figure"}
_RANGE = re.compile(r"[0-9] ?(?:to|[‐‑–—-]) ?[A-Z]*[0-9]")


class CitationChecker:
    """Checks any number of citations against one review's evidence."""

    def __init__(self, evidence: Evidence) -> None:
        policy = [extract for extract in evidence.extracts if extract.is_policy]
        other = [extract for extract in evidence.extracts if not extract.is_policy]
        labels = (label for extract in policy for label in (extract.section, extract.document) if label)
        self._policy_labels = list(dict.fromkeys(labels))
        self._policy_texts = [extract.text for extract in policy]
        # Each with its document's title
        self._other_texts = [
            *((text, each.document or "") for each in other for text in (each.section, each.text) if text),
            *((block.text, block.title or "") for block in evidence.context),
        ]
        self._locators_in = cache(lambda text: list(read_locators(text)))

    def is_supported(self, citation: str) -> bool:
        """False if any paragraph, table or policy number in it is in no extract. True if it has none."""
        checkable = filter(_is_checkable, read_locators(citation))
        return all(self._is_supplied(cited, citation) for cited in checkable)

    def _is_supplied(self, cited: Locator, citation: str) -> bool:
        return any(
            _is_same(cited, seen, in_policy)
            for text, in_policy in self._candidates(cited, citation)
            for seen in self._locators_in(text)
            if seen.number.startswith(cited.number)
        )

    def _candidates(self, cited: Locator, citation: str) -> Iterator[tuple[str, bool]]:
        """The texts that could hold the number, likeliest first: reading every text is slow."""
        yield from ((label, True) for label in self._policy_labels)
        first, *rest = cited.number.split(".")
        # Starting with a literal lets the search skip ahead; the digit before is checked after it.
        start = rf"{cited.letters}\W?{first}" if cited.glued else rf"{first}(?<!\d{first})"
        written = re.compile(r"\W".join([start, *rest]) + r"(?!\d)")
        yield from ((text, True) for text in self._policy_texts if written.search(text))
        # An application has its own paragraph 4.3.2 and Table 5.2, which are not those of LTN 1/20.
        may_be_its_own = bool(rest) or cited.kind in (*_ILLUSTRATIONS, "section")
        names = names_in(citation) if may_be_its_own else []
        for text, title in self._other_texts:
            if written.search(text) and (not names or any(name in text or name in title for name in names)):
                yield text, False
        yield from ((text, True) for text in self._texts_with_ranges)

    @cached_property
    def _texts_with_ranges(self) -> list[str]:
        return [text for text in self._policy_texts if _RANGE.search(text)]


def _is_checkable(locator: Locator) -> bool:
    """Not a page, the middle of a range, or part of a name such as "Manual for Streets 2"."""
    if locator.implied or locator.kind == "page":
        return False
    if locator.kind or locator.glued or "." in locator.number:
        return True
    return bool(locator.letters) and not locator.precedes_label


def _is_same(cited: Locator, seen: Locator, in_policy: bool) -> bool:
    is_whole = "." not in cited.number
    # "11.2.3" shows that 11.2 was supplied, and "11.2" that chapter 11 was; but not paragraph 11.
    has_parts = not is_whole or cited.kind == "section"
    is_part = has_parts and seen.number.startswith(f"{cited.number}.")
    if seen.kind == "page" or not (is_part or seen.number == cited.number):
        return False
    if cited.letters and cited.letters == seen.letters:
        return True
    if seen.glued or cited.glued or (cited.letters and cited.kind):
        return False
    if is_part and is_whole:
        return in_policy
    if cited.kind and seen.kind:
        return _kinds_agree(cited, seen)
    if not is_whole or seen.kind:
        return True
    # A bare whole number is everywhere in an application, and names no table.
    return in_policy and cited.kind not in _ILLUSTRATIONS and not seen.precedes_word


def _kinds_agree(cited: Locator, seen: Locator) -> bool:
    """Paragraph 11.2 is often called section 11.2, but Policy 7 is not paragraph 7."""
    kinds = {cited.kind, seen.kind}
    return len(kinds) == 1 or not (kinds & _ILLUSTRATIONS or ("policy" in kinds and "." not in cited.number))
