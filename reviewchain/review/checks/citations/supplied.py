"""Look a cited number up in a named sentence, or in the extracts of the document that is cited."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from reviewchain.review.checks.citations.reading import LABEL, Number, citations_in
from reviewchain.review.checks.names import are_alike, closest, is_policy_name, says_what_it_is, telling_words
from reviewchain.review.checks.texts import all_evidence
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.source import Source

NOT_FOUND = "not found in the supplied extracts"

# The number that opens a paragraph, a list's item or a condition: "4.7 The", "115. Plans", "39 Prior"
_OPENING = re.compile(
    r"(?<![^\s*_|(])(?P<dotted>\d\d?(?:\.\d{1,3}){1,3})\.?\**\s+(?=[A-Z][A-Za-z ]|[(“\"]|\Z)"
    r"|(?:^|(?<=[.:;#*|] )|(?<=\*\*)) *(?P<whole>\d{1,3})(?P<stop>[.)])?"
    r"(?:[\s*|]+|(?<=[.)]))(?=[A-Z(“\"]|\Z)",
    re.MULTILINE,
)
_RUNS_ON = re.compile(rf"\b(?:{LABEL}|no|pp?|[Pp]age|version|of|to|and|is|by)\.? \Z")
_A_CONDITION = re.compile(r"Prior\b|Before\b|No\b|Within\b|(?:[^.]|\.\d){0,300}?\b(?:shall|must|hereby)\b")
_TITLE_FOLLOWS = re.compile(r"\**(?: ?[:–—-]|\.? *[\r\n]|\.? [A-Z])")
_PROSE: tuple[str, ...] = ("paragraph", "section")


class Held(NamedTuple):
    """A number that some evidence has."""

    number: Number
    # What a review may call it: paragraph 11.2 is often section 11.2, and never Table 11.2.
    kinds: tuple[str, ...]
    # Where its text begins, and whether that is the policy or paragraph itself and no mere mention
    end: int
    is_head: bool
    # The document that the evidence names for it
    name: str | None = None

    def bears_out(self, cited: Number) -> bool:
        # "11.2.3" shows that 11.2 was supplied, and "11.2" that chapter 11 was; but not paragraph 11.
        has_parts = "." in cited.digits or cited.kind == "section" or cited.letters
        ours = self.number.digits
        is_same = ours == cited.digits or bool(has_parts and ours.startswith(f"{cited.digits}."))
        is_of_its_sort = not cited.kind or not self.number.kind or cited.kind in self.kinds
        return is_same and is_of_its_sort and cited.letters == self.number.letters


class Supplied:
    """All that one review's evidence holds. A text is read once, and only if it is needed."""

    def __init__(self, evidence: Evidence) -> None:
        self.extracts = sorted(all_evidence(evidence), key=lambda extract: not extract.is_policy)
        self._policies = {each.document for each in self.extracts if each.is_policy and each.document}
        self._titles = {each.document for each in self.extracts if each.document}
        self._held = cache(_held_in)
        # A review cites the same few policies many times over.
        self.doubt_of, self.owners = cache(self._doubt_of), cache(self._owners)

    def in_sentence(self, source: Source) -> list[Held]:
        heading, is_policy = source.heading or "", source.kind == "policy"
        # Apart, as many sentences share one heading.
        above = Extract(f"{heading}\n", is_policy, section=heading.partition("\n")[0])
        itself = Extract(f"{source.table_header or ''}\n{source.text}", is_policy)
        return self._held(above, True) + self._held(itself, True)

    def _owners(self, name: str) -> set[str]:
        """The titles of the supplied documents that this name means."""
        return closest(name, self._policies if is_policy_name(name) else ()) or closest(name, self._titles)

    def has(self, pattern: str, *, in_policy: bool = False) -> bool:
        extracts = (each for each in self.extracts if each.is_policy or not in_policy)
        return any(re.search(pattern, f"{each.section or ''}\n{each.text}") for each in extracts)

    def belongs(self, held: Held, holder: Extract | Source, name: str | None, recital_will_do: bool) -> bool:
        """Whether a number that some evidence holds is one of the document with this name."""
        if not name or not telling_words(name):
            return True
        title, owners = holder.document or "", self.owners(name)
        is_policy = holder.is_policy if isinstance(holder, Extract) else holder.kind == "policy"
        # A file's name may not say whose it is, while the heading over the sentence does.
        heading = holder.heading if is_policy and isinstance(holder, Source) else None
        if heading and telling_words(name) <= telling_words(heading):
            return True
        is_recited = not is_policy and title not in owners and is_policy_name(name)
        # An applicant's account of a policy stands in for it only where the policy was not supplied.
        if is_recited and not recital_will_do and owners & self._policies:
            return False
        if held.name and telling_words(held.name) and not are_alike(held.name, title):
            return are_alike(held.name, name)
        if is_recited:
            # An application has its own paragraph 4.3.2 and Table 5.2, which are not those of LTN 1/20.
            is_national = held.number.kind == "paragraph" and held.number.digits.isdigit()
            return is_national or (held.number.kind == "policy" and self._knows_the_place(name))
        if owners or not title:
            return title in owners or not title
        # A file's name may leave out the place, and "chapter-7.pdf" may be part of any document.
        is_like = len(telling_words(name) & telling_words(title)) > 1
        return not says_what_it_is(title) or (is_like and self._knows_the_place(name))

    def _knows_the_place(self, name: str) -> bool:
        written = telling_words(name) & set(name.lower().split()) - {"plan", "guide", "nppf"}
        return all(self.has(f"(?i){word}") for word in written)

    def _doubt_of(self, cited: Number, name: str | None, recital_will_do: bool) -> str | None:
        missing, holder, is_found = set(cited.limbs), None, False
        for index, held in self._holding(cited):
            holder = holder or self.extracts[index].document
            if self.belongs(held, self.extracts[index], name, recital_will_do):
                given = {limbs[:depth] for limbs in held.number.limbs for depth in range(len(limbs) + 1)}
                missing = {path for path in missing - given if not _has_limb(self._under(index, held), path)}
                if not missing:
                    return None
                is_found = True
        if is_found:
            return f"Limb {''.join(f'({step})' for step in min(missing))} was {NOT_FOUND} of {cited}."
        if cited.letters and "." in cited.digits:  # "TR4.1" may be paragraph 1 of TR4.
            digits, *steps = cited.digits.split(".")
            limbs = tuple((*steps, *path) for path in cited.limbs or [()])
            return self._doubt_of(cited._replace(digits=digits, limbs=limbs), name, recital_will_do)
        doubt = f"{cited} was {NOT_FOUND}" + (f" of {name}" if name else "")
        return f"{doubt}; that number stands in {holder}." if holder else f"{doubt}."

    def _holding(self, cited: Number) -> Iterator[tuple[int, Held]]:
        for index, extract in enumerate(self.extracts):
            if cited.digits.partition(".")[0] in f"{extract.document}{extract.section}{extract.text}":
                yield from ((index, held) for held in self._held(extract, False) if held.bears_out(cited))

    def _under(self, index: int, held: Held) -> str:
        """Its text, up to where the next of its sort begins, which may be on the next page."""
        extract, ours = self.extracts[index], held.number
        if not held.is_head:
            return extract.text[held.end :].partition(". ")[0]
        for other in self._held(extract, False):
            is_later = other.end > held.end and other.is_head and other.number[1:3] != ours[1:3]
            if is_later and other.kinds == held.kinds and len(other.number.digits) >= len(ours.digits):
                return extract.text[held.end : other.end]
        following = (each for each in self.extracts[index + 1 : index + 2] if not each.section)
        return "\n".join([extract.text[held.end :], *(each.text for each in following)])


def _held_in(extract: Extract, is_named: bool) -> list[Held]:
    text = extract.text
    title = (extract.document or "").replace("-", " ") if extract.is_policy else ""
    labels = [*citations_in(extract.section or "", is_label=True), *citations_in(title)]
    held = []
    for citation in (*labels, *citations_in(text)):
        end = 0 if citation in labels else citation.end
        opens_a_line = text[: citation.start].rstrip(" *#")[-1:] in ".\n"
        is_head = not end or (opens_a_line and bool(_TITLE_FOLLOWS.match(text, end)))
        for number in citation.numbers:
            kinds = _PROSE if number.kind in _PROSE and "." in number.digits else (number.kind,)
            held.append(Held(number, kinds, end, is_head, citation.name))
    for found in _OPENING.finditer(text):
        # A line "3." in an application is an item of its own list, and a "3" alone is a page's number.
        is_paragraph = found["dotted"] or is_named or (extract.is_policy and found["stop"])
        is_condition = found["whole"] and not extract.is_policy and _A_CONDITION.match(text, found.end())
        kinds = _PROSE * bool(is_paragraph) + ("condition",) * bool(is_condition or is_named)
        if kinds and not _RUNS_ON.search(text, max(0, found.start() - 12), found.start()):
            number = Number("condition" if is_condition else "item", "", found["dotted"] or found["whole"])
            held.append(Held(number, kinds, found.end(), is_head=True))
    return sorted(held, key=lambda each: each.end)


def _has_limb(text: str, path: tuple[str, ...]) -> bool:
    """Whether a limb such as ("1", "c") stands in the text under a policy: "1. … c. …" or "(1)(c)"."""
    for depth, limb in enumerate(path):
        marker = re.search(rf"(?<![^\s(*]){limb}(?:\)|\.\**\s)", text, re.IGNORECASE)
        # An extract may start inside paragraph 1, without its number.
        if not marker and not (limb.isdigit() and depth < len(path) - 1):
            return False
        text = text[marker.end() :] if marker else text
        if limb.isdigit():
            text = re.split(r"(?<![^\s(])\d\d?[.)]\s+(?=[A-Z])", text, maxsplit=1)[0]
    return True
