"""Check that the numbers in a policy citation appear in the supplied extracts."""

from functools import cache

from reviewchain.schemas.evidence import Evidence
from reviewchain.worker.review.locators import Locator, read_locators

_ILLUSTRATIONS = {"table", "figure"}


class CitationChecker:
    """Checks any number of citations against one review's evidence."""

    def __init__(self, evidence: Evidence) -> None:
        policy = [extract for extract in evidence.extracts if extract.is_policy]
        other = [extract for extract in evidence.extracts if not extract.is_policy]
        labels = (label for extract in policy for label in (extract.section, extract.document) if label)
        # The likeliest places come first, and a text is read only when the search reaches it.
        self._policy_texts = [*dict.fromkeys(labels), *(extract.text for extract in policy)]
        self._other_texts = [
            *(text for extract in other for text in (extract.section, extract.text) if text),
            *(block.text for block in evidence.context),
        ]
        self._locators_in = cache(lambda text: list(read_locators(text)))

    def is_supported(self, citation: str) -> bool:
        """False if any paragraph, table or policy number in it is in no extract. True if it has none."""
        return all(map(self._is_supplied, _cited(citation)))

    def _is_supplied(self, cited: Locator) -> bool:
        # Any mention holds this, as does any range of up to ten on either side: "114-118" for "116".
        stem = cited.number.partition(".")[0]
        hint = stem if "." in cited.number else stem[:-2]
        likely = [text for text in self._policy_texts if stem in text]
        possible = [text for text in self._policy_texts if stem not in text and hint in text]
        return any(
            _is_same(cited, seen, in_policy)
            for texts, in_policy in (
                (likely + possible, True),
                ((text for text in self._other_texts if stem in text), False),
            )
            for text in texts
            for seen in self._locators_in(text)
            if seen.number.startswith(cited.number)
        )


def _cited(citation: str) -> list[Locator]:
    """The numbers to check: not a page, nor part of a name such as "Manual for Streets 2"."""
    return [
        locator
        for locator in read_locators(citation)
        if not locator.implied
        and locator.kind != "page"
        and (locator.kind or ((locator.letters or "." in locator.number) and not locator.precedes_label))
    ]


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
    # A bare whole number is everywhere in an application, and names no table.
    return not is_whole or bool(seen.kind) or (in_policy and cited.kind not in _ILLUSTRATIONS)


def _kinds_agree(cited: Locator, seen: Locator) -> bool:
    """Paragraph 11.2 is often called section 11.2, but Policy 7 is not paragraph 7."""
    kinds = {cited.kind, seen.kind}
    return len(kinds) == 1 or not (kinds & _ILLUSTRATIONS or ("policy" in kinds and "." not in cited.number))
