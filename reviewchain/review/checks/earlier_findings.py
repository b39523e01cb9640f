"""What a second round takes from the findings of the first."""

from reviewchain.review.checks.acceptances import is_same_sentence
from reviewchain.schemas.earlier import EarlierFinding, EarlierReview
from reviewchain.schemas.review import Review


def accept_again(review: Review, earlier: EarlierReview) -> None:
    """Accepts each finding that a person accepted before, with the same words and sources."""
    accepted = [each for each in earlier.findings if each.accepted]
    comparable = EarlierReview.model_validate(review).findings if accepted else []
    for finding, now in zip(review.findings, comparable, strict=False):
        finding.accepted |= any(_is_same(each, now) for each in accepted)


def _is_same(old: EarlierFinding, new: EarlierFinding) -> bool:
    if old.code == new.code == "replaced_policy":
        return old.message == new.message
    if (old.kind, old.code, old.text, old.sources) != (new.kind, new.code, new.text, new.sources):
        return False
    # "amber" is doubted for many reasons, and the message says which.
    if old.kind == "consistency" and old.message != new.message:
        return False
    if old.sources:
        return True
    # With no source to go by, "3 m" is the same claim only in the same sentence. Release 0.2 kept none.
    return is_same_sentence(old.context, new.context) if old.context else old.where == new.where
