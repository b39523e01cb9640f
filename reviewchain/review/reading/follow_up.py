"""A second round's follow-up: from a reply's answers, one entry for each of the earlier requests."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from reviewchain.review.reading.clauses import take_ids
from reviewchain.review.reading.sources import with_sources
from reviewchain.schemas.assessment import AssessedFollowUp
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.ids import without_ids
from reviewchain.schemas.review import FollowUp, Review
from reviewchain.schemas.warning import JobWarning

NOT_FOLLOWED_UP = "not_followed_up"

_BLOCK = re.compile(
    r"^(?:[#* ]*Follow.up\W*?\n)? *<follow_up>(.*?)(</follow_up>|(?=^ *<workings>)|\Z)", re.S | re.M | re.I
)
_LINE = re.compile(r"^[ |]*(\d{1,4})\.? *\|(.*)\|([^|\n]*\w[^|\n]*)[ |]*$", re.M)


def with_follow_up(
    review: Review, answers: Sequence[AssessedFollowUp], evidence: Evidence
) -> tuple[Review, list[JobWarning]]:
    """A request with no answer is not assessed, and so is one whose answers give different outcomes."""
    entries, texts = [], {}
    for number, request in enumerate(evidence.earlier_requests, 1):
        entry = FollowUp(request=number, request_text=request)
        own = [each for each in answers if each.request == number]
        if len({each.outcome for each in own}) == 1:
            texts[f"follow_up.{number - 1}.notes"] = cited = take_ids(own[0].notes.strip())
            entry.notes, entry.outcome = cited.text, own[0].outcome
        entries.append(entry)
    left = ", ".join(str(each.request) for each in entries if each.outcome is None)
    message = f"The reply gave no single outcome for these earlier requests, which are not assessed: {left}."
    review = with_sources(review.model_copy(update={"follow_up": entries}), texts, evidence)
    return review, [JobWarning(code=NOT_FOLLOWED_UP, message=message)] if left else []


def take_follow_up(reply: str) -> tuple[str, list[AssessedFollowUp]]:
    """A fallback reply without its lines "1 | notes | met", and the answers in those that can be read."""
    answers = []
    for number, notes, outcome in _LINE.findall("\n".join(block for block, _ in _BLOCK.findall(reply))):
        name = "_".join(re.findall(r"[a-z]+", without_ids(outcome).lower()))
        with suppress(ValidationError):
            answers.append(
                AssessedFollowUp.model_validate({"request": number, "notes": notes, "outcome": name})
            )
    return _BLOCK.sub("", reply), answers
