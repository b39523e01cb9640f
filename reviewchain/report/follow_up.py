"""The section "Since our last response": what became of each of the earlier requests."""

import re
from collections.abc import Sequence

from reviewchain.report.notices import WORDING
from reviewchain.report.references import References
from reviewchain.report.view import BlockView, FollowUpView, Prose
from reviewchain.schemas.review import Review
from reviewchain.text.markdown.escaping import escape, one_line

TITLE: str = WORDING["follow_up"]["title"]
_OUTCOMES: dict[str, str] = WORDING["follow_up"]["outcomes"]
# The heading as a user's template may have it, in markdown, text or HTML
_DETAILS = re.compile(
    r"^[#\d. ]*Detailed Assessment[ #:]*$(?:\n[-=]+$)?|<h\d[^<>]*>[\d.\s]*Detailed Assessment\s*</h\d>",
    re.MULTILINE | re.IGNORECASE,
)


def follow_up_views(review: Review, references: References) -> tuple[FollowUpView, ...]:
    views = []
    for index, each in enumerate(review.follow_up):
        where, request = f"follow_up.{index}.notes", one_line(each.request_text)
        label = _OUTCOMES[each.outcome or "not_assessed"]
        referenced = one_line(references.within(where, each.notes, is_markdown=False).text)
        markdown = (
            f"**Request {each.request}: {label}.** We asked: “{escape(request)}”\n\n{escape(referenced)}"
        )
        prose = Prose(markdown.strip())
        views.append(
            FollowUpView(each.request, request, each.outcome, label, one_line(each.notes), prose, where)
        )
    return tuple(views)


def as_block(follow_up: Sequence[FollowUpView]) -> BlockView:
    return BlockView(TITLE, Prose("\n\n".join(each.prose.markdown for each in follow_up)))


def tally(follow_up: Sequence[FollowUpView]) -> str:
    """Such as "Since our last response, request 1 is met; requests 2 and 3 are not met."."""
    parts = []
    for label in _OUTCOMES.values():
        if numbers := [str(each.number) for each in follow_up if each.outcome_label == label]:
            *most, last = numbers
            subject = f"requests {', '.join(most)} and {last} are" if most else f"request {last} is"
            parts.append(f"{subject} {label.lower()}")
    return f"{TITLE}, {'; '.join(parts)}." if parts else ""


def has_details_heading(report: str) -> bool:
    return bool(_DETAILS.search(report))


def opening_details(report: str, section: str) -> str:
    """A rendered report, with `section` straight after the heading Detailed Assessment."""
    *_, heading = _DETAILS.finditer(report)  # A list of contents may have it too.
    return f"{report[: heading.end()]}\n\n{section.strip()}\n\n{report[heading.end() :].lstrip()}"
