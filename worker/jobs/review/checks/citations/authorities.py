"""What a review may cite besides numbers: guidance by name, a case, an appeal, an earlier condition."""

import re
from collections.abc import Iterator

from reviewchain.schemas.finding import Claim, Source
from reviewchain.worker.jobs.review.checks.citations.supplied import NOT_FOUND, Supplied
from reviewchain.worker.jobs.review.checks.names import Name, is_policy_name
from reviewchain.worker.jobs.review.checks.sources import source_at
from reviewchain.worker.jobs.review.checks.texts import sentence_around
from reviewchain.worker.jobs.review.checks.titles import difference, key_of

# In running text, any other Plan or Strategy is likelier one that the review asks for.
_PLAN_OR_STRATEGY = re.compile(r"\b(?:Plan|Strategy)\b")
_ADOPTED = re.compile(
    r"(?:Local|London|Neighbourhood|Development|Transport|Connectivity|Infrastructure|Walking|Cycling) Plan"
    r"|(?:Core|Transport|Investment|Travel|Cycling|Walking) Strategy"
)
_ASKED_FOR = re.compile(r"\b(?:[Aa]n?|[Nn]o) (?:[a-z-]+ ){0,2}\Z")
_SAID_TO_BE_MISSING = re.compile(
    r"\b(?:not|n['’]t|no|neither)\b.{0,60}\b(?:supplied|among|extracts?|reviewed|available to|seen)\b"
    r"|\bno extracts?\b",
    re.I,
)
_PARTY = (
    r"(?:\(?[A-Z][\w.&'’-]*\)?)(?: (?:(?:of|for|and|&|on the application of) )?\(?[A-Z][\w&'’-]*\)?){0,7}"
)
_REPORTED = r"\\?\[(?:19|20)\d\d\\?\] (?:\d )?[A-Z]{2,5}(?: [A-Z][a-z]+)? \d+(?: \([A-Z][a-z]+\))?"
_CASE = rf"(?P<key>{_PARTY} v\.? [A-Z]\w*)(?: (?:(?:of|for|and) )?[A-Z]\w*){{0,9}}(?:\*? {_REPORTED})?"
_APPLICATION = r"(?:[A-Z]{1,3}/)?\d{2,4}/\d{4,5}/[A-Z]+|\d{5,6}/[A-Z]{2,4}/\d\d"
_CONDITION = r"\b[Cc]onditions? (?:[Nn]o\.? ?)?(?P<key>\d{1,2})\b(?![.,]\d| ?(?:m|%|mph|years?|months?)\b)"
# What each is, a clue that spares most texts the search, and its form. The evidence must hold the `key`.
_REFERENCES = [
    (what, clue, re.compile(rf"(?:In |See )?(?P<whole>{form})"))
    for what, clue, form in (
        ("court case", " v ", _CASE),
        ("court case", " v. ", _CASE),
        ("court case", "]", rf"(?P<key>{_REPORTED})"),
        ("appeal", "APP/", r"APP/(?:\w+/){1,4}(?P<key>\d{5,})"),
        ("appeal", "ppeal", r"\b[Aa]ppeal\b[^.\d]{0,30}(?P<key>\d{7})\b"),
        ("application", "/", rf"(?<![\w/])(?P<key>{_APPLICATION})\b"),
        ("condition", "ondition", _CONDITION),
    )
]
_RULED = r"[^.\n]{0,60}?\b(?:held|found|ruled|dismissed|concluded|refused|upheld|confirmed)"
_RULING = re.compile(
    rf"(?:(?P<appeal>(?:Planning )?Inspector(?:ate|s)?\b{_RULED}|appeal decisions?"
    r"|appeals?\b[^.\n]{0,60}?\b(?:was|were|been) (?:dismissed|allowed)"
    r"|(?<!be )(?:dismissed|allowed) (?:at|on) appeal)"
    rf"|(?:High Court|Court of Appeal|Supreme Court|courts)\b{_RULED}|[Cc]ase law)\b"
)
_EARLIER = re.compile(
    r"outline|earlier|previous|original|existing|extant|already|attached to"
    r"|of (?:the )?(?:planning )?(?:permission|consent)|\d/\d"
)
_OUR_OWN = re.compile(r"(?:suggested|recommended|proposed|our) \Z", re.IGNORECASE)


def check_name(where: str, text: str, name: Name, supplied: Supplied, *, is_label: bool) -> Claim | None:
    """A claim for a name of policy or guidance that is cited with no number. None for any other name."""
    key = key_of(name.text)
    is_general = name.text == "Framework" or key.words <= {
        "plan",
        "guide",
        "code",
        "strategy",
        "manual",
        "design",
    }
    if not is_policy_name(name.text) or is_general:
        return None
    before, after = sentence_around(text, name.start, name.end)
    is_asked_for = _PLAN_OR_STRATEGY.search(name.text) and not _ADOPTED.search(name.text)
    if not is_label and (is_asked_for or _ASKED_FOR.search(before)):
        return None
    if source := _mention(name.text, supplied):
        return Claim("citation", where, name.text, source)
    if not is_label and _SAID_TO_BE_MISSING.search(f"{before}{name.text}{after}"):
        return None
    return Claim(
        "citation", where, name.text, doubt=f"{name.text} was {NOT_FOUND}, and none of them names it."
    )


def _mention(name: str, supplied: Supplied) -> Source | None:
    key, owners = key_of(name), supplied.owners(name)
    for text in supplied.texts:
        if text.extract.document in owners:
            return source_at(text.extract, 0, 1)
    phrase = name.lower()
    for text in supplied.texts:
        if (start := text.extract.text.lower().find(phrase)) >= 0:
            return source_at(text.extract, start, start + len(phrase))
    for text in supplied.texts:
        # "The Local Plan" in an extract does not show that the Harbury Local Plan was supplied.
        full = [each for each in text.names if len(key_of(each.text).words) >= min(len(key.words), 2)]
        for each in full:
            if difference(key, key_of(each.text)) is not None:
                return source_at(text.extract, each.start, each.end)
    return None


def check_references(where: str, text: str, supplied: Supplied, own_conditions: int) -> Iterator[Claim]:
    """`own_conditions` is how many the review suggests: "condition 2" may well be one of those."""
    seen: list[tuple[int, int]] = []
    for what, clue, pattern in _REFERENCES:
        for found in pattern.finditer(text) if clue in text else ():
            start, end = found.span("whole")
            if any(first <= start < last for first, last in seen):
                continue
            before, after = sentence_around(text, start, end)
            if what == "condition":
                is_ours = int(found["key"]) <= own_conditions and not _EARLIER.search(before + after)
                if is_ours or _OUR_OWN.search(before) or not (before.strip("*#- ") or after[:1] not in ":*"):
                    continue
            elif what == "court case" and not (
                found[0].endswith(")") or found[0][-1].isdigit() or _is_a_case(found[0], before + after)
            ):
                continue
            seen.append((start - len(before), end + len(after)) if what == "appeal" else (start, end))
            source = _holding(supplied, _wanted(what, found["key"]))
            doubt = None if source else f"This {what} was {NOT_FOUND}."
            yield Claim("citation", where, found["whole"], source, doubt)
    yield from _check_rulings(where, text, supplied, seen)


def _is_a_case(parties: str, sentence: str) -> bool:
    """Unlike "Option A v Option B"."""
    litigants = r"\b(?:R|Ltd|Limited|plc|Council|[DBC]C|MBC|LBC|Secretary|SS[A-Z]+)\b"
    return bool(
        re.search(litigants, parties) or re.search(r"\b(?:held|[Cc]ourt|case|judgment|ruled)\b", sentence)
    )


def _wanted(what: str, key: str) -> re.Pattern[str]:
    if what == "condition":
        return re.compile(
            rf"conditions?\s+(?:nos?\.?\s*)?(?:\d+(?:\s*\([^()]*\))?(?:,\s*|,?\s+(?:and|&)\s+))*{key}\b", re.I
        )
    words = re.findall(r"\w+", key)
    if "v" in words:
        words = words[words.index("v") - 1 :]
    return re.compile(r"\W{1,4}".join(words) + r"(?!\d)", re.IGNORECASE)


def _check_rulings(where: str, text: str, supplied: Supplied, seen: list[tuple[int, int]]) -> Iterator[Claim]:
    """A decision that is cited with no reference passes if the evidence speaks of any."""
    if not any(clue in text for clue in ("nspector", "ppeal", "ourt", "ase law")):
        return
    for found in _RULING.finditer(text):
        before, after = sentence_around(text, *found.span())
        start, end = found.start() - len(before), found.end() + len(after)
        if not any(first < end and start < last for first, last in seen):
            seen.append((start, end))
            what, words = (
                ("appeal", r"\bappeals?\b(?! to)|inspector")
                if found["appeal"]
                else ("court case", r"(?:high|supreme) court|court of|courts|case law|EW[HC]")
            )
            source = _holding(supplied, re.compile(words, re.IGNORECASE))
            yield Claim(
                "citation",
                where,
                found[0],
                source,
                None if source else f"Such a{'n' * (what == 'appeal')} {what} was {NOT_FOUND}.",
            )


def _holding(supplied: Supplied, wanted: re.Pattern[str]) -> Source | None:
    for text in supplied.texts:
        if found := wanted.search(text.extract.text):
            return source_at(text.extract, *found.span())
    return None
