"""The figures that a review states, and which of them are its own to choose."""

import re

from reviewchain.review.checks.figures.describing import mentions_in
from reviewchain.review.checks.figures.mentions import Mention, ScannedText
from reviewchain.review.checks.figures.quantities import COUNT
from reviewchain.review.checks.figures.words import REQUIRED, topic_of
from reviewchain.review.checks.texts import parts_of
from reviewchain.review.reading.fallback_report import Part
from reviewchain.schemas.review import Review

_IN_THE_TOPIC = 0.2
_REQUESTS = ("recommendations.", "suggested_conditions.")
# "Equality Act 2010", "Building for Life 12" and "[2014] EWCA Civ 137", but not "In 2019" or "June 2022"
_NAME_BEFORE = re.compile(
    r"(?:[\w,] |\()(?!Jan|Feb|March|April|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[A-Z][\w&]*,? [(\[]?\Z"
    r"|[A-Z]{2} \(?\Z|\[\Z"
)
_ASKING = re.compile(
    r"\b(?:shall|should|must|ought|recommend|ask|request|seek|sought|suggest|condition|secur|need|could"
    r"|would (?:be|resolve|allow|give|meet))"
)
_DEADLINE = re.compile(r"\b(?:within|for|every|after|least|than|of|first|to|at|and) (?:an? |the )?\Z")
_ALWAYS = re.compile(r"24 hours (?:a|per|each) day|(?:7|seven) days (?:a|per) week|365 days (?:a|per) year")
_TRIGGER = re.compile(
    r"[\w -]{0,30}? (?:(?:shall|may|are|is|have|has) (?:be |been )?(?:first )?occupied|occupation)"
)
_OWN_SUBJECTS = re.compile(
    r"\b(?:reason|point|issue|matter|concern|respect|way|fault|change|amendment|aspect|polic(?:y|ie)|condition"
    r"|recommendation|document|drawing|plan|problem|shortfall|objection|ground|thing|question|requirement|test"
    r"|conflict|finding|failing|defect|weaknesse|omission|remedie|option|step|figure|statement|part|time)s\b"
)
# "Two-bedroom" names a kind of home, but "90-bed" is the size of a care home.
_MOST_BEDROOMS = 6
_BEDROOMS = re.compile(r"-bed(?:room)?\b")
_POINTING_BACK = re.compile(r"\b(?:the|these|those|all|other|first|last) \Z")


def passages_of(review: Review) -> dict[str, ScannedText]:
    """By their paths. A matrix row's source is a citation, and states no figure."""
    return {
        part.path: ScannedText(part.text, _topic(part))
        for part in parts_of(review)
        if not part.path.endswith("policy_source")
    }


def stated_in(passage: ScannedText) -> list[Mention]:
    return [mention for mention in mentions_in(passage) if not _is_in_a_name(mention)]


def _topic(part: Part) -> dict[str, float]:
    if part.path.startswith(_REQUESTS) or part.path.endswith("requirement"):
        return {REQUIRED: 1}
    topic = topic_of(part.subject.replace("Policy Compliance", ""), _IN_THE_TOPIC)
    return {term: weight for term, weight in topic.items() if term != REQUIRED}


def _is_in_a_name(mention: Mention) -> bool:
    quantity, text = mention.quantity, mention.passage.text
    if quantity.kind == COUNT:
        if not text[quantity.start].isdigit() or (not quantity.is_bare and mention.words.endswith("s")):
            return False
    elif quantity.kind != "year":
        return False
    return bool(_NAME_BEFORE.search(text[max(mention.sentence[0], quantity.start - 30) : quantity.start]))


def is_asked(where: str, claim: Mention) -> bool:
    """Whether the figure stands in a request, where the review may name a number of its own."""
    return where.startswith(_REQUESTS) or bool(_ASKING.search(claim.excerpt().lower()))


def is_deadline(where: str, claim: Mention) -> bool:
    """ "Within three months" and "before 50 homes are occupied" say when, and state no fact."""
    quantity = claim.quantity
    if not (where.startswith(_REQUESTS) or " shall " in claim.excerpt()):
        return False
    if quantity.kind == "time":
        if _ALWAYS.match(claim.passage.text, quantity.start):
            return True
        is_calendar = quantity.amount >= 24 * 3600
        return is_calendar and bool(_DEADLINE.search(claim.before(20)))
    is_occupied = _TRIGGER.match(claim.passage.text, quantity.end) or "occupation of" in claim.before(30)
    return quantity.kind in (COUNT, "ordinal", "percent") and bool(is_occupied)


def is_own_count(claim: Mention) -> bool:
    """ "Three concerns" and "the two crossings" count what the review itself has listed."""
    quantity = claim.quantity
    if quantity.kind != COUNT or quantity.amount > 10 or not claim.passage.text[quantity.start].isalpha():
        return False
    following = claim.passage.text[quantity.end : quantity.end + 30].lower()
    next_words = " ".join(following.split()[:2])
    is_of_the_review = _OWN_SUBJECTS.search(
        claim.words if claim.thing else f"{claim.words} {next_words}"
    ) or (following.startswith(" of ") and _OWN_SUBJECTS.search(following))
    return bool(is_of_the_review or _POINTING_BACK.search(claim.before(8)))


def is_loose(claim: Mention) -> bool:
    """ "One link" is mostly no more than "a link", and "half" is as often "the eastern half"."""
    if claim.quantity.amount <= _MOST_BEDROOMS and _BEDROOMS.match(claim.passage.text, claim.quantity.end):
        return True
    first_word = claim.words.lower().partition(" ")[0]
    return first_word in ("half", "biennial", "biennially") or (
        first_word == "one"
        and claim.quantity.kind == COUNT
        and claim.quantity.amount == 1
        and not claim.is_rate
    )
