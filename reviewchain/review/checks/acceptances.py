"""Which of a review's findings are the same ones as before it was edited, and so keep their acceptance."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from reviewchain.review.where import Where
from reviewchain.schemas.finding import Claim, Finding
from reviewchain.schemas.review import Review
from reviewchain.text.sentences import sentence_around

# A sentence that keeps less than this share of its words is another sentence, and is looked at afresh.
_STILL_THE_SENTENCE = 0.75
_MARK = "‸"
_NAME_OF_AN_ITEM = {"policy_compliance": "requirement", "key_documents": "title", "follow_up": "request_text"}


def context_of(claim: Claim, review: Review) -> str:
    """The claim's sentence, with a caret where its words begin. In a row or a document, after its name."""
    where = Where.parse(claim.where)
    before, after = sentence_around(where.get(review), claim.start, claim.end, whole_row=True)
    # Two rows may have the same note, and a person may accept it in only one.
    name = _NAME_OF_AN_ITEM.get(where.field)
    item = f"{Where((*where.steps[:2], name)).get(review)}\n" if name and where.part != name else ""
    return f"{item}{before}{_MARK}{claim.text}{after}"


def with_acceptances(found: list[Finding], stored: Sequence[Finding]) -> list[Finding]:
    accepted = {new for old, new in same_findings(stored, found).items() if stored[old].accepted}
    # Release 0.2 had one finding for all the repeats of some words in a field.
    unplaced = [each for each in stored if each.context is None]
    for index, finding in enumerate(found):
        covering = (each for each in unplaced if _covers(each, finding))
        own = min(covering, key=lambda each: each.text != finding.text, default=None)
        finding.accepted = own.accepted if own else index in accepted
    return found


def same_findings(old: Sequence[Finding], new: Sequence[Finding]) -> dict[int, int]:
    """For each old finding that is still there, by its index, the index of the new one."""
    alike: dict[object, list[int]] = defaultdict(list)
    for index, finding in enumerate(new):
        alike[_subject(finding)].append(index)
    # The surest pairs go first, so that no repeat of some words takes the place of another.
    ranked = sorted(
        (rank, index, other)
        for index, finding in enumerate(old)
        for other in (range(len(new)) if finding.context is None else alike[_subject(finding)])
        if (rank := _distance(finding, new[other])) is not None
    )
    pairs: dict[int, int] = {}
    for _, index, other in ranked:
        if index not in pairs and other not in pairs.values():
            pairs[index] = other
    return dict(sorted(pairs.items()))


def _subject(finding: Finding) -> object:
    """The kind, the words and the field, in whichever item of its list. An aspect never moves."""
    if finding.code == "replaced_policy":
        return finding.message
    if finding.kind == "picture":
        return finding.text.lower(), finding.message
    is_in_aspect = finding.where.startswith("aspects.")
    field = re.sub(r"(?<!aspects)\.\d+" if is_in_aspect else r"\.\d+", "", finding.where)
    return finding.kind, finding.text, field


def _distance(old: Finding, new: Finding) -> int | None:
    """From 0 for a finding that has not moved. None for another finding."""
    if old.context is None:
        return 4 + (old.text != new.text) if _covers(old, new) else None
    if (old.where, old.context) == (new.where, new.context):
        return int(old.start != new.start)
    # A finding about replaced policy, or about what a picture shows, holds wherever it is marked.
    if old.context == new.context or old.code == "replaced_policy" or old.kind == "picture":
        return 2
    return 3 if is_same_sentence(old.context, new.context) else None


def is_same_sentence(old: str | None, new: str | None) -> bool:
    ours, theirs = (re.findall(rf"\w+|{_MARK}", each or "") for each in (old, new))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= _STILL_THE_SENTENCE * min(len(ours), len(theirs))


def _covers(old: Finding, new: Finding) -> bool:
    """For a finding with no span. Its release may have taken in a word more or less: "3 m" for "3 m wide"."""
    shorter, longer = sorted((old.text, new.text), key=len)
    is_within = re.search(rf"(?<![\w.,]){re.escape(shorter)}(?!\w|[.,]\d)", longer)
    is_same_place = (old.kind, old.where) == (new.kind, new.where)
    return is_same_place and not new.code and (shorter == longer or bool(is_within))
