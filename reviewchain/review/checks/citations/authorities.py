"""Whether a court case, an appeal, an earlier application or one of its conditions was supplied."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.citations.supplied import NOT_FOUND, Supplied
from reviewchain.review.checks.texts import Texts, quoted, sentence_of, with_headings
from reviewchain.schemas.finding import Claim
from reviewchain.schemas.source import Source
from reviewchain.text.sentences import sentence_around

_PARTY = (
    r"(?:\(?[A-Z][\w.&'’-]*\)?)(?: (?:(?:of|for|and|&|on the application of) )?\(?[A-Z][\w&'’-]*\)?){0,7}"
)
_REPORTED = r"\\?\[(?:19|20)\d\d\\?\] (?:\d )?[A-Z]{2,5}(?: [A-Z][a-z]+)? \d+(?: \([A-Z][a-z]+\))?"
_CASE = rf"(?P<key>{_PARTY} v\.? [A-Z]\w*)(?: (?:(?:of|for|and) )?[A-Z]\w*){{0,9}}(?:\*? {_REPORTED})?"
_APPLICATION = r"(?:[A-Z]{1,3}/)?\d{2,4}/\d{4,5}/[A-Z]+|\d{5,6}/[A-Z]{2,4}/\d\d"
_CONDITION = r"\b[Cc]onditions? (?:[Nn]o\.? ?)?(?P<key>\d{1,2})\b(?![.,]\d| ?(?:m|%|mph|years?|months?)\b)"
# Each kind of reference has a name, a quick test, and a pattern whose `key` the evidence must hold.
_REFERENCES = [
    (what, clue, re.compile(rf"(?:In |See )?(?P<whole>{form})"))
    for what, clue, form in (
        ("court case", " v ", _CASE),
        ("court case", " v. ", _CASE),
        ("court case", "]", rf"(?P<key>{_REPORTED})"),
        ("appeal", "APP/", r"APP/(?:\w+/){1,4}(?P<key>\d{5,})"),
        ("appeal", "ppeal", r"\b[Aa]ppeal\b[^\d\n]{0,30}(?P<key>\d{7})\b"),
        ("application", "/", rf"(?<![\w/])(?P<key>{_APPLICATION})\b"),
        ("condition", "ondition", _CONDITION),
    )
]
_RULED = r"[^.\n]{0,60}?\b(?:held|found|ruled|dismissed|concluded|refused|upheld|confirmed)"
_RULING = re.compile(
    rf"(?:(?P<appeal>(?:Planning )?[Ii]nspector(?:ate|s)?\b{_RULED}|appeal decisions?"
    r"|appeals?\b[^.\n]{0,60}?\b(?:was|were|been) (?:dismissed|allowed)"
    r"|(?<!be )(?:dismissed|allowed) (?:at|on) appeal)"
    rf"|(?:High Court|Court of Appeal|Supreme Court|courts)\b{_RULED}|[Cc]ase law)\b"
)
_EARLIER = re.compile(
    r"outline|earlier|previous|original|existing|extant|already|attached to"
    r"|of (?:the )?(?:planning )?(?:permission|consent)|\d/\d"
)
_OUR_OWN = re.compile(r"(?:suggested|recommended|proposed|our) \Z", re.IGNORECASE)
_LITIGANT = re.compile(r"\b(?:R|Ltd|Limited|plc|Council|[DBC]C|MBC|LBC|Secretary|SS[A-Z]+)\b|\d\\?\]")
_OF_A_COURT = re.compile(r"\b(?:held|[Cc]ourt|case|judgment|ruled)\b")
_ANY_APPEAL = re.compile(r"\binspector|\bappeal (?:decision|ref)|\b(?:at|on) appeal|APP/", re.IGNORECASE)
_ANY_CASE = re.compile(r"(?:High|Supreme) Court|Court of Appeal|[Cc]ase law|\bEW[HC]")
_EARLIER_IN_A_LIST = r"(?:\d+(?:\s*\([^()]*\))?(?:,\s*|,?\s+(?:and|&)\s+)){0,20}"
# What stands before and after the number of a list's item, a heading or a table's row
_OPENS, _THEN = r"(?:^[ #*|(]*|(?<=[.;] ))", r"[.):]?[\s*|]+(?=[A-Z])"
_AS_A_CONDITION = r"(?=Prior\b|Before\b|No\b|Within\b|(?:[^.]|\.\d){0,300}?\b(?:shall|must|hereby)\b)"
_ANY_CONDITION = re.compile(
    rf"{_OPENS}(?:Condition )?(?P<number>\d\d?){_THEN}{_AS_A_CONDITION}", re.MULTILINE
)


def check_references(
    where: str, texts: Texts, text: str, supplied: Supplied, own_conditions: int
) -> Iterator[Claim]:
    """`own_conditions` is how many the review suggests: "condition 2" may well be one of those."""
    seen: list[tuple[int, int]] = []
    for what, clue, pattern in _REFERENCES:
        for found in pattern.finditer(text) if clue in text else ():
            start, end = found.span("whole")
            before, after = sentence_around(text, start, end)
            claim, named = (
                Claim("citation", where, found["whole"], start=start),
                texts.named(where, start, end),
            )
            if what == "condition":
                if _names_a_condition(named) or not _is_our_condition(
                    int(found["key"]), before, after, own_conditions
                ):
                    yield _condition(claim, found["key"], named, supplied, before + after)
                continue
            # A court case, unlike "Option A v Option B"
            is_no_case = what == "court case" and not (
                _LITIGANT.search(found[0]) or _OF_A_COURT.search(before + after)
            )
            if not is_no_case and not any(first <= start < last for first, last in seen):
                seen.append((start, end))
                yield _looked_up(claim, what, _wanted(found["key"]), named, supplied)
    # A decision that is cited with no reference passes if the evidence speaks of any.
    has_clue = any(clue in text for clue in ("nspector", "ppeal", "ourt", "ase law"))
    for found in _RULING.finditer(text) if has_clue else ():
        before, after = sentence_around(text, *found.span())
        start, end = found.start() - len(before), found.end() + len(after)
        if not any(first < end and start < last for first, last in seen):
            seen.append((start, end))
            what, wanted = ("appeal", _ANY_APPEAL) if found["appeal"] else ("court case", _ANY_CASE)
            claim = Claim("citation", where, found[0], start=found.start())
            yield _looked_up(claim, what, wanted, texts.named(where, *found.span()), supplied)


def _looked_up(
    claim: Claim, what: str, wanted: re.Pattern[str], named: list[Source], supplied: Supplied
) -> Claim:
    for source in named:
        if wanted.search(with_headings(source)):
            return replace(claim, basis="named", source=sentence_of(source))
    if supplied.has(wanted):
        return replace(claim, basis="found")
    return replace(claim, doubt=f"This {what} was {NOT_FOUND}.")


def _condition(claim: Claim, number: str, named: list[Source], supplied: Supplied, sentence: str) -> Claim:
    """A decision notice numbers its conditions and no more: "39 Prior to occupation, …"."""
    cited = rf"(?i:conditions?\s+(?:nos?\.?\s*)?{_EARLIER_IN_A_LIST}){number}\b"
    wanted = re.compile(rf"{cited}|{_OPENS}{number}{_THEN}", re.MULTILINE)
    if any(wanted.search(with_headings(source)) for source in named):
        return _looked_up(claim, "condition", wanted, named, supplied)
    for source in named:
        other = _ANY_CONDITION.search(with_headings(source))
        if other and not re.search(rf"\b{other['number']}\b", sentence):
            doubt = f"The source that is named for this is condition {other['number']}: {quoted(source)}."
            return replace(claim, doubt=doubt, source=sentence_of(source))
    # Any list has an item of that number, so with no source named it must read like a condition.
    wanted = re.compile(rf"{cited}|{_OPENS}{number}{_THEN}{_AS_A_CONDITION}", re.MULTILINE)
    return _looked_up(claim, "condition", wanted, [], supplied)


def _names_a_condition(named: list[Source]) -> bool:
    return any(_ANY_CONDITION.search(with_headings(source)) for source in named)


def _is_our_condition(number: int, before: str, after: str, own_conditions: int) -> bool:
    is_a_heading = not before.strip("*#- ") and after[:1] in ":*"
    is_in_our_list = number <= own_conditions and not _EARLIER.search(before + after)
    return is_a_heading or is_in_our_list or bool(_OUR_OWN.search(before))


def _wanted(key: str) -> re.Pattern[str]:
    words = re.findall(r"\w+", key)
    # Parties' names are often shortened, so only the words beside the "v" must be there.
    words = words[words.index("v") - 1 :] if "v" in words else words
    return re.compile(r"\W{1,4}".join(words) + r"(?!\d)", re.IGNORECASE)
