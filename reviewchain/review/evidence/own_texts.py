"""The group's own texts, as blocks of the evidence: its notes, and in a second round its last review."""

from collections.abc import Iterator

from reviewchain.schemas.earlier import EarlierReview
from reviewchain.schemas.evidence import OwnBlock
from reviewchain.schemas.request import ContextBlock, ReviewRequest


def own_blocks(request: ReviewRequest) -> dict[str, ContextBlock]:
    """By their paths in the request."""
    blocks = {"notes": OwnBlock(kind="notes", title="The group's notes", text=request.notes or "")}
    if earlier := request.earlier:
        notes, review = earlier.notes_beside(request.notes), earlier.review
        requests = [f"{n}. {_line(text)}" for n, text in enumerate(review.recommendations, 1)]
        blocks |= {
            "earlier.notes": OwnBlock(kind="notes", title="The group's earlier notes", text=notes),
            "earlier.review": OwnBlock(
                kind="earlier", title="The group's earlier review", text="\n\n".join(_parts(review))
            ),
            # Apart from the rest, so that a short budget cuts the prose and not these.
            "earlier.review.recommendations": OwnBlock(
                kind="earlier", title="The group's earlier requests", text="\n".join(requests)
            ),
        }
    changes = "\n".join(f"- {_line(each)}" for each in earlier.changes()) if earlier else ""
    whole = {**blocks, "earlier": ContextBlock(title="Documents since the earlier review", text=changes)}
    return {path: block for path, block in whole.items() if block.text}


def _parts(review: EarlierReview) -> Iterator[str]:
    """The most needed first, since a cut takes the end."""
    if review.overall_rating:
        yield f"Overall rating: {review.overall_rating}."
    yield from filter(None, [review.summary])
    yield from _list("Ratings", [f"{each.name}: {each.rating}. {each.key_issue}" for each in review.aspects])
    yield from _list("Conditions", review.suggested_conditions)
    rows = []
    for row in review.policy_compliance:
        outcome = row.outcome or ("met" if row.compliant else "not_met")
        rows.append(f"{row.requirement} ({row.policy_source}): {outcome}. {row.notes or ''}")
    yield from _list("Policy matrix", rows)
    for aspect in review.aspects:
        if prose := aspect.detail or aspect.analysis:
            yield f"## {aspect.name}\n\n{prose}"
    yield from filter(None, [review.fallback_text])
    before = [
        f"{each.request_text} ({each.outcome}) {each.notes}" for each in review.follow_up if each.outcome
    ]
    yield from _list("What had become of the round before it", before)


def _list(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        yield "\n".join([f"## {heading}\n", *(f"- {_line(item)}" for item in items)])


def _line(text: str) -> str:
    return " ".join(text.split())
