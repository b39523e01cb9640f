"""The numbers that one text holds: in its label, at the head of its paragraphs, and in its citations."""

import re
from dataclasses import dataclass
from functools import cached_property

from reviewchain.review.checks.citations.locators import ANY_LABEL, Locator
from reviewchain.review.checks.citations.reading import citations_in
from reviewchain.review.checks.names import starts_sentence
from reviewchain.schemas.evidence import Extract

# "4.7 The", "115. Plans" and "T 4: Access". A whole number needs its full stop, as a page's number has none.
_HEADING = re.compile(
    r"(?<![^\s*_])(?P<dotted>\d{1,2}(?:\.\d{1,3}){1,3})\.?\**\s+(?=[A-Z][A-Za-z ]|[(“\"])"
    r"|(?=[\dA-Z])(?:(?<![^\n])|(?<=[.:;#*|] )|(?<=\n )|(?<=\*\*))"
    r"(?:(?P<whole>\d{1,3})[.)]\**\s*(?=[A-Z(“\"])|(?P<letters>[A-Z]{1,4}) (?P<code>\d{1,3})(?=:| [–-] ))"
)
_FIRST_NUMBER = re.compile(r"(\d{1,3}) (?=[A-Z][a-z]+ [a-z])")
_RUNS_ON = re.compile(rf"\b(?i:{ANY_LABEL}|no|pp?|page|version|of|to|and|is|by)\.? \Z")
_NUMBER_IN_A_TITLE = re.compile(r"(?i:policy|chapter|para|section|table).?\w*\d")
# What follows a policy's number where the policy begins, and is not merely mentioned
_TITLE_FOLLOWS = re.compile(r"\**(?: ?[:–—-]|\.? *[\r\n]|\.? [A-Z])")
_NUMBERED_LIMB = re.compile(r"(?<![^\s(])\d\d?[.)]\s+(?=[A-Z])")


@dataclass(frozen=True)
class Held:
    locator: Locator
    # Its span in the text, which is empty if it comes from the label
    start: int = 0
    end: int = 0
    # The document that the text names for it
    name: str | None = None
    # Written with a word such as "paragraph", or a code: it is no mere number of a list.
    is_cited: bool = True


class Holdings:
    def __init__(self, extract: Extract) -> None:
        self.extract = extract
        self.words = f"{extract.document or ''}\n{extract.section or ''}\n{extract.text}".lower()

    def may_hold(self, cited: Locator) -> bool:
        """A quick test, so that most extracts are never read."""
        clues = (*cited.number.split(".")[: 1 if cited.letters else 2], cited.letters.lower())
        return all(clue in self.words for clue in clues) or "paragraphs " in self.words

    def holding(self, cited: Locator) -> list[Held]:
        return [each for each in self.numbers if self._is_same(cited, each)] if self.may_hold(cited) else []

    @cached_property
    def numbers(self) -> list[Held]:
        text, title = self.extract.text, self.extract.document or ""
        labels = citations_in(self.extract.section or "", is_label=True)
        if self.extract.is_policy and _NUMBER_IN_A_TITLE.search(title):
            labels += citations_in(title.replace("-", " "))
        cited = [(each, 0, 0) for each in labels] + [
            (each, each.start, each.end) for each in citations_in(text)
        ]
        held = [
            Held(locator, start, end, None if each.name_is_guessed else each.name)
            for each, start, end in cited
            for locator in each.locators
        ]
        for found in _HEADING.finditer(text):
            if found["letters"]:
                held.append(Held(Locator(found["code"], "policy", found["letters"]), *found.span()))
            elif not _RUNS_ON.search(text, max(0, found.start() - 12), found.start()):
                held.append(Held(Locator(found["dotted"] or found["whole"]), *found.span(), is_cited=False))
        if (first := _FIRST_NUMBER.match(text)) and not self.extract.pages:
            held.append(Held(Locator(first[1]), *first.span(), is_cited=False))
        return sorted(held, key=lambda each: each.start)

    def begins_at(self, held: Held) -> bool:
        """Whether the policy or paragraph itself begins there, and is not merely mentioned."""
        has_title = not held.is_cited or _TITLE_FOLLOWS.match(self.extract.text, held.end)
        return not held.end or (bool(has_title) and starts_sentence(self.extract.text, held.start))

    def text_under(self, held: Held, next_page: str) -> str:
        """Up to where the next policy or paragraph begins, which may be on the next page."""
        text, ours = self.extract.text, held.locator
        if not self.begins_at(held):
            return text[held.start :].partition(". ")[0]
        for other in self.numbers:
            if other.start > held.end and _is_next(other.locator, ours) and self.begins_at(other):
                return text[held.end : other.start]
        return f"{text[held.end :]}\n{next_page}"

    def _is_same(self, cited: Locator, held: Held) -> bool:
        seen = held.locator
        is_whole = "." not in cited.number
        # "11.2.3" shows that 11.2 was supplied, and "11.2" that chapter 11 was; but not paragraph 11.
        has_parts = not is_whole or cited.kind == "section" or bool(cited.letters)
        is_part = has_parts and seen.number.startswith(f"{cited.number}.")
        if cited.letters != seen.letters or not (is_part or seen.number == cited.number):
            return False
        # Table C3 is not the use class C3, nor Policy C3.
        if cited.letters and held.end and cited.kind in ("table", "figure"):
            return cited.kind == seen.kind
        if cited.letters or cited.kind in (seen.kind, None) or (seen.kind is None and held.is_cited):
            return True
        if is_whole and not is_part:
            # A line "3." in an application is an item of its own list, and no paragraph of policy.
            return seen.kind is None and cited.kind in ("paragraph", "section") and self.extract.is_policy
        # Paragraph 11.2 is often called section 11.2, but neither is Table 11.2.
        return not {cited.kind, seen.kind} & {"table", "figure", "appendix"}


def has_limb(text: str, path: tuple[str, ...]) -> bool:
    """Whether a limb such as ("1", "c") stands in the text under a policy: "1. … c. …" or "(1)(c)"."""
    for depth, limb in enumerate(path):
        marker = re.search(rf"(?<![^\s(*]){limb}(?:\)|\.\**\s)", text, re.IGNORECASE)
        # An extract may start inside paragraph 1, without its number.
        if not marker and not (limb.isdigit() and depth < len(path) - 1):
            return False
        text = text[marker.end() :] if marker else text
        if limb.isdigit():
            text = _NUMBERED_LIMB.split(text, maxsplit=1)[0]
    return True


def _is_next(theirs: Locator, ours: Locator) -> bool:
    if ours.kind == "policy":
        return theirs.kind == "policy" and (theirs.letters, theirs.number) != (ours.letters, ours.number)
    their_parts, our_parts = ([int(part or 0) for part in each.number.split(".")] for each in (theirs, ours))
    return len(their_parts) == len(our_parts) and their_parts > our_parts
