"""Whether policy or guidance that is cited by name alone was supplied, or is named in the evidence."""

import re
from collections.abc import Iterator

from reviewchain.review.checks.citations.supplied import NOT_FOUND, Supplied
from reviewchain.review.checks.names import Name, is_policy_name, names_in
from reviewchain.review.checks.texts import is_label
from reviewchain.review.checks.titles import difference, key_of
from reviewchain.schemas.finding import Claim
from reviewchain.text.sentences import sentence_around

# In running text, any other Plan or Strategy is likelier one that the review asks for.
_PLAN_OR_STRATEGY = re.compile(r"\b(?:Plan|Strategy)\b")
_ADOPTED = re.compile(
    r"(?:Local|London|Neighbourhood|Development|Transport|Connectivity|Infrastructure|Walking|Cycling) Plan"
    r"|(?:Core|Transport|Investment|Travel|Cycling|Walking) Strategy"
)
_ASKED_FOR = re.compile(r"\b(?:[Aa]n?|[Nn]o) (?:[a-z-]+ ){0,2}\Z")
_SAID_TO_BE_MISSING = re.compile(
    r"(?:\b(?:not|no|neither)|n['’]t)\b.{0,60}\b(?:supplied|among|extracts?|reviewed|available|seen|read)\b"
    r"|\bunreadable\b|\bextracts\b.{0,20} (?:do not (?:include|contain)|omit)",
    re.IGNORECASE,
)
_GENERAL_WORDS = {"plan", "guide", "code", "strategy", "manual", "design"}


def check_name(where: str, text: str, name: Name, supplied: Supplied) -> Iterator[Claim]:
    """Nothing for a name that is not of policy or guidance."""
    if not is_policy_name(name.text) or name.text == "Framework" or key_of(name.text).words <= _GENERAL_WORDS:
        return
    is_asked_for = _PLAN_OR_STRATEGY.search(name.text) and not _ADOPTED.search(name.text)
    if not is_label(where) and (is_asked_for or _ASKED_FOR.search(text, max(0, name.start - 60), name.start)):
        return
    if supplied.owners(name.text) or _is_mentioned(name.text, supplied):
        yield Claim("citation", where, name.text, start=name.start, basis="found")
    elif is_label(where) or not _SAID_TO_BE_MISSING.search(name.text.join(sentence_around(text, *name[:2]))):
        doubt = f"{name.text} was {NOT_FOUND}, and none names it."
        yield Claim("citation", where, name.text, doubt=doubt, start=name.start)


def _is_mentioned(name: str, supplied: Supplied) -> bool:
    first, *rest = name.split()
    # In "the ILP Guide", the initials say which.
    is_by_initials = first.isupper() and len(first) > 2 and key_of(" ".join(rest)).words <= _GENERAL_WORDS
    words = [first] if is_by_initials else [first, *rest]
    if supplied.has(re.compile(r"\s+".join(map(re.escape, words)) + r"\b", re.IGNORECASE)):
        return True
    # "The Local Plan" in an extract does not show that the Harbury Local Plan was supplied.
    key = key_of(name)
    return any(
        difference(key, theirs) is not None and all(word in text.words for word in key.words - theirs.words)
        for text in supplied.texts
        for theirs in (key_of(each.text) for each in names_in(text.extract.text))
    )
