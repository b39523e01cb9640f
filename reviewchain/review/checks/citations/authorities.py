"""Whether guidance, a court case, an appeal or another application is named in the evidence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reviewchain.review.checks.citations.supplied import NOT_FOUND, Supplied
from reviewchain.review.checks.names import Name, are_alike, is_policy_name, names_in, telling_words
from reviewchain.review.checks.texts import Texts, is_label, sentence_of, with_headings
from reviewchain.schemas.finding import Claim
from reviewchain.text.sentences import sentence_around

_PARTY = r"\(?[A-Z][\w.&'’-]*\)?(?: (?:(?:of|for|and|&) )?\(?[A-Z][\w&'’-]*\)?){0,7}"
_REPORTED = r"\\?\[(?:19|20)\d\d\\?\] (?:\d )?[A-Z]{2,5}(?: [A-Z][a-z]+)? \d+(?: \([A-Z][a-z]+\))?"
_CASE = rf"(?!In |See )\b(?P<key>{_PARTY} v\.? [A-Z]\w*)(?: (?:of |for )?[A-Z]\w*){{0,9}}(?:\*? {_REPORTED})?"
_RULED = r"\b[^.\n]{0,60}?\b(?:held|found|ruled|dismissed|concluded|refused|upheld|confirmed)"
# What is cited, words without which it cannot be, and its form. The evidence must hold its `key`.
_REFERENCES = [
    ("court case", " v", _CASE),
    ("court case", "]", rf"(?P<key>{_REPORTED})"),
    ("appeal", "APP/", r"APP/(?:\w+/){1,4}(?P<key>\d{5,})"),
    ("appeal", "ppeal", r"\b[Aa]ppeal\b[^\d\n]{0,30}(?P<key>\d{7})\b"),
    ("application", "/", r"(?<![\w/])(?P<key>(?:[A-Z]+/)?\d{2,4}/\d{4,5}/[A-Z]+|\d{5,6}/[A-Z]+/\d\d)\b"),
    ("appeal", "nspector", rf"(?:Planning )?[Ii]nspector(?:ate|s)?{_RULED}"),
    ("appeal", "ppeal", r"appeal decisions?|(?<!be )(?:dismissed|allowed) (?:at|on) appeal"),
    ("court case", "ourt", rf"(?:High Court|Court of Appeal|Supreme Court|courts){_RULED}"),
    ("court case", "ase law", "[Cc]ase law"),
]
# A decision that is cited with no reference passes if the evidence speaks of any.
_ANY = {
    "appeal": r"(?i)\binspector|\bappeal (?:decision|ref)|\b(?:at|on) appeal|APP/",
    "court case": r"(?:High|Supreme) Court|Court of Appeal|[Cc]ase law|\bEW[HC]",
}
# "Option A v Option B" has none of these.
_OF_A_COURT = re.compile(
    r"\b(?:R|Ltd|Limited|Council|[DBC]C|Secretary|SS[A-Z]+|held|[Cc]ourt|case|ruled)\b|]"
)
# In running text, any other Plan or Strategy is likelier one that the review asks for.
_ADOPTED = re.compile(
    r"(?:Local|London|Neighbourhood|Development|Transport|Connectivity|Infrastructure|Walking|Cycling) Plan"
    r"|(?:Core|Transport|Investment|Travel|Cycling|Walking) Strategy|\A(?!.*\b(?:Plan|Strategy)\b)"
)
_ASKED_FOR = re.compile(r"\b(?:[Aa]n?|[Nn]o) (?:[a-z-]+ ){0,2}\Z")
_SAID_TO_BE_MISSING = re.compile(
    r"(?i)(?:\b(?:not|no|neither)|n['’]t)\b.{0,60}\b(?:supplied|among|extracts?|reviewed|available|seen|read)\b"
    r"|\bunreadable\b|\bextracts\b.{0,20} (?:do not (?:include|contain)|omit)"
)
_GENERAL_WORDS = {"plan", "guide", "code", "strategy", "manual", "design"}


def check_references(where: str, text: str, texts: Texts, supplied: Supplied) -> Iterator[Claim]:
    seen: list[tuple[int, int]] = []
    for what, clue, form in _REFERENCES:
        for found in re.finditer(form, text) if clue in text else ():
            (start, end), key = found.span(), found.groupdict().get("key")
            before, after = sentence_around(text, start, end)
            first, last = (start, end) if key else (start - len(before), end + len(after))
            is_no_case = what == "court case" and key and not _OF_A_COURT.search(before + found[0] + after)
            if is_no_case or any(low < last and first < high for low, high in seen):
                continue
            seen.append((first, last))
            claim, named = Claim("citation", where, found[0], start=start), texts.named(where, start, end)
            wanted = _wanted(key) if key else _ANY[what]
            holders = [each for each in named if re.search(wanted, with_headings(each))]
            if holders:
                yield replace(claim, basis="named", source=sentence_of(holders[0]))
            elif supplied.has(wanted):
                yield replace(claim, basis="found")
            else:
                yield replace(claim, doubt=f"This {what} was {NOT_FOUND}.")


def _wanted(key: str) -> str:
    words = re.findall(r"\w+", key)
    # Parties' names are often shortened, so only the words beside the "v" must be there.
    return r"(?i)" + r"\W{1,4}".join(words[words.index("v") - 1 :] if "v" in words else words) + r"(?!\d)"


def check_guidance(where: str, text: str, name: Name, supplied: Supplied) -> Iterator[Claim]:
    """For a name that is cited with no number. Nothing, if it is not that of a policy or of guidance."""
    is_general = name.text == "Framework" or telling_words(name.text) <= _GENERAL_WORDS
    is_asked_for = not _ADOPTED.search(name.text) or _ASKED_FOR.search(text[: name.start][-60:])
    if is_general or not is_policy_name(name.text) or (is_asked_for and not is_label(where)):
        return
    claim = Claim("citation", where, name.text, start=name.start)
    if supplied.owners(name.text) or supplied.has(_wanted(name.text)) or _is_named_otherwise(name, supplied):
        yield replace(claim, basis="found")
    elif is_label(where) or not _SAID_TO_BE_MISSING.search(name.text.join(sentence_around(text, *name[:2]))):
        yield replace(claim, doubt=f"{name.text} was {NOT_FOUND}, and none names it.")


def _is_named_otherwise(name: Name, supplied: Supplied) -> bool:
    """ "The Local Plan" in an extract shows the Harbury Local Plan only if the extract has "Harbury" too."""
    return any(
        all(word in extract.text.lower() for word in telling_words(name.text) - telling_words(theirs.text))
        for extract in supplied.extracts
        for theirs in names_in(extract.text)
        if are_alike(name.text, theirs.text)
    )
