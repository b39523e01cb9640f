"""Whether policy or guidance that is cited by name alone was supplied, or is named in the evidence."""

import re
from collections.abc import Iterator

from reviewchain.review.checks.citations.supplied import NOT_FOUND, Supplied
from reviewchain.review.checks.names import Name, is_policy_name
from reviewchain.review.checks.texts import source_at
from reviewchain.review.checks.titles import difference, key_of
from reviewchain.schemas.finding import Claim, SourceSentence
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
    r"|\bunreadable\b",
    re.IGNORECASE,
)
_GENERAL_WORDS = {"plan", "guide", "code", "strategy", "manual", "design"}


def check_name(where: str, text: str, name: Name, supplied: Supplied, *, is_label: bool) -> Iterator[Claim]:
    """Nothing for a name that is not of policy or guidance."""
    is_general = name.text == "Framework" or key_of(name.text).words <= _GENERAL_WORDS
    if not is_policy_name(name.text) or is_general:
        return
    before, after = sentence_around(text, name.start, name.end)
    is_asked_for = _PLAN_OR_STRATEGY.search(name.text) and not _ADOPTED.search(name.text)
    if not is_label and (is_asked_for or _ASKED_FOR.search(before)):
        return
    if source := _mention(name.text, supplied):
        yield Claim("citation", where, name.text, source)
    elif is_label or not _SAID_TO_BE_MISSING.search(f"{before}{name.text}{after}"):
        yield Claim("citation", where, name.text, doubt=f"{name.text} was {NOT_FOUND}, and none names it.")


def _mention(name: str, supplied: Supplied) -> SourceSentence | None:
    key, owners = key_of(name), supplied.owners(name)
    for text in supplied.texts:
        if text.extract.document in owners:
            return source_at(text.extract, 0, 1)
    first, *rest = name.split()
    # In "the ILP Guide", the initials say which.
    is_by_initials = (
        first.isupper() and len(first) > 2 and rest and key_of(" ".join(rest)).words <= _GENERAL_WORDS
    )
    words = [first] if is_by_initials else [first, *rest]
    if source := supplied.passage_with(re.compile(r"\s+".join(map(re.escape, words)) + r"\b", re.IGNORECASE)):
        return source
    for text in supplied.texts:
        for each in text.names:
            # "The Local Plan" in an extract does not show that the Harbury Local Plan was supplied.
            theirs = key_of(each.text)
            if difference(key, theirs) is not None and all(
                word in text.words for word in key.words - theirs.words
            ):
                return source_at(text.extract, each.start, each.end)
    return None
