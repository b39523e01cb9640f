"""The numbers that one extract holds: in its label, at the head of its paragraphs, and in its citations."""

import re
from dataclasses import dataclass
from functools import cached_property

from reviewchain.review.checks.citations.locators import ANY_LABEL, Locator
from reviewchain.review.checks.citations.reading import citations_in
from reviewchain.review.checks.names import Name, is_policy_name, names_in, starts_sentence
from reviewchain.schemas.evidence import Extract

# A whole number needs its full stop: pages and footnotes are numbered too, and have none.
_HEADING = re.compile(
    r"(?<![^\s*_])(?P<dotted>\d{1,2}(?:\.\d{1,3}){1,3})\.?\**\s+(?=[A-Z][A-Za-z ]|[(“\"])"
    r"|(?=[\dA-Z])(?:(?<![^\n])|(?<=[.:;#*|] )|(?<=\n )|(?<=\*\*))"
    r"(?:(?P<whole>\d{1,3})[.)]\**\s*(?=[A-Z(“\"])|(?P<letters>[A-Z]{1,4}) (?P<code>\d{1,3})(?=:| [–-] ))"
)
_FIRST_NUMBER = re.compile(r"(\d{1,3}) (?=[A-Z][a-z]+ [a-z])")
_RUNS_ON = re.compile(rf"\b(?i:{ANY_LABEL}|no|pp?|page|version|of|to|and|is|by)\.? \Z")
# What follows a policy's number where the policy begins, and is not merely mentioned
_TITLE_FOLLOWS = re.compile(r"\**(?: ?[:–—-]|\.? *[\r\n]|\.? [A-Z])")
_LABEL_FOLLOWS = re.compile(rf":|[, ]+(?:(?i:{ANY_LABEL}) ?)?[A-Z]*\d")
_NUMBERED_LIMB = re.compile(r"(?<![^\s(])(\d\d?)[.)]\s+(?=[A-Z])")
_MARKER = re.compile(r"(?<![^\s(])([a-h]|\d)[.)]\s")


@dataclass(frozen=True)
class Held:
    locator: Locator
    # The offset in the extract's text, or 0 if it comes from the extract's label
    start: int = 0
    end: int = 0
    # The document that the text names for it
    name: str | None = None
    # Written with a word such as "paragraph", or a code: it is no mere number of a list.
    is_cited: bool = True


class Holdings:
    def __init__(self, extract: Extract) -> None:
        self.extract = extract

    @cached_property
    def words(self) -> str:
        return f"{self.extract.document or ''}\n{self.extract.section or ''}\n{self.extract.text}".lower()

    @cached_property
    def names(self) -> list[Name]:
        return names_in(self.extract.text)

    @cached_property
    def opening_name(self) -> str | None:
        """The name that a policy extract gives itself: "Wexlow Plan T2: ..." or "LTN 1/20: ..."."""
        if self.extract.is_policy and self.names and (first := self.names[0]).start == 0:
            is_a_label = _LABEL_FOLLOWS.match(self.extract.text, first.end)
            return first.text if is_a_label and is_policy_name(first.text) else None
        return None

    @cached_property
    def labelled(self) -> list[Held]:
        """What its `section_ref` says, and a title such as "Policy T4.pdf"."""
        cited = citations_in(self.extract.section or "", is_label=True)
        if self.extract.is_policy and re.search(
            r"(?i:policy|chapter|para|section|table).?\w*\d", self.extract.document or ""
        ):
            cited += citations_in((self.extract.document or "").replace("-", " "))
        return [
            Held(locator, name=None if each.name_is_guessed else each.name)
            for each in cited
            for locator in each.locators
        ]

    @cached_property
    def written(self) -> list[Held]:
        text = self.extract.text
        held = [
            Held(locator, each.start, each.end, None if each.name_is_guessed else each.name)
            for each in citations_in(text, names=self.names)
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
        """Whether the policy or paragraph itself begins there."""
        text = self.extract.text
        has_title = not held.is_cited or _TITLE_FOLLOWS.match(text, held.end)
        return bool(has_title) and starts_sentence(text, held.start)

    def limb_at(self, held: Held, path: tuple[str, ...]) -> int | None:
        """Where a limb such as ("1", "c") stands in the text under `held`."""
        if any(limbs[: len(path)] == path for limbs in held.locator.limbs):
            return held.start
        # An extract labelled "TR4(1)" starts inside limb 1, so that limb need not be in its text.
        given = next((len(limbs) for limbs in held.locator.limbs if path[: len(limbs)] == limbs), 0)
        text, start, end = self.extract.text, held.end, self._end_of(held)
        for depth, limb in enumerate(path[given:], given):
            marker = re.compile(rf"(?<![^\s(*]){limb}(?:\)|\.\**\s)", re.IGNORECASE).search(text, start, end)
            if not marker and not (held.end == 0 and limb.isdigit() and depth < len(path) - 1):
                return None
            start = marker.end() if marker else start
            if limb.isdigit() and (following := _NUMBERED_LIMB.search(text, start, end)):
                # An extract that starts inside paragraph 1 does not repeat its number, but may go on to 2.
                if not marker and int(following[1]) != int(limb) + 1:
                    return None
                end = following.start()
        return start

    def next_limb(self, held: Held) -> str | None:
        """The limb that would come next, if the text under `held` runs to the end of the extract."""
        text = self.extract.text
        markers = _MARKER.findall(text, held.end) if self._end_of(held) == len(text) else []
        if not markers:
            return None
        return str(int(markers[-1]) + 1) if markers[-1].isdigit() else chr(ord(markers[-1]) + 1)

    def starts_at(self, limb: str) -> bool:
        first = _MARKER.search(self.extract.text)
        return not self.extract.section and first is not None and first[1] == limb

    def _end_of(self, held: Held) -> int:
        """Where the next policy or paragraph begins."""
        ours = held.locator
        if (
            held.end
            and self.extract.text[held.end : held.end + 2] in (". ", "; ", ");", ").")
            and not self.begins_at(held)
        ):
            return held.end  # A mention in passing has no text under it.
        for other in self.written:
            theirs = other.locator
            if other.start < held.end or (theirs.letters, theirs.number) == (ours.letters, ours.number):
                continue
            is_peer = theirs.kind == "policy" if ours.kind == "policy" else _is_later(theirs, ours)
            if is_peer and self.begins_at(other):
                return other.start
        return len(self.extract.text)


def _is_later(theirs: Locator, ours: Locator) -> bool:
    their_parts, our_parts = ([int(part or 0) for part in each.number.split(".")] for each in (theirs, ours))
    return len(their_parts) == len(our_parts) and their_parts > our_parts
