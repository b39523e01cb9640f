"""A fallback report's text, with the sender's blocks and the open findings set into its sections."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from reviewchain.report import notices
from reviewchain.report.view import BlockView, Check, FallbackView, Prose, View
from reviewchain.review.reading.fallback_report import Section, parse_report
from reviewchain.schemas.review import ReviewResult
from reviewchain.text.markdown.escaping import escape
from reviewchain.text.markdown.prose import ProseCleaner

_AFTER_DETAILED = ("matrix", "recommendations", "suggested_conditions")


def fallback_view(result: ReviewResult, shared: View) -> FallbackView:
    review = result.review
    body = ProseCleaner(review.linked_urls, keep_headings=True).clean(review.fallback_text or "")
    sections = parse_report(body).sections
    # The text is cut before each second- and third-level heading.
    starts = sorted({0, *(section.start for section in sections if section.level in (2, 3))})
    pieces: list[tuple[str, list[Check]]] = [
        (body[a:b].rstrip("\n"), []) for a, b in pairwise([*starts, None])
    ]
    for check in shared.findings:
        # Whole words only, so that a doubt about "37" is not set under "137".
        words = re.compile(rf"(?<!\w){re.escape(review.findings[check.number - 1].text)}(?!\w)")
        next((its for text, its in pieces if words.search(text)), pieces[-1][1]).append(check)
    if shared.shown_context:
        end, heading = _end_of_details([section for section in sections if section.start in starts])
        shown = heading + under_headings(shared.shown_context)
        pieces.insert(len(pieces) if end is None else starts.index(end), (shown, []))
    return FallbackView(
        **vars(replace(shared, notices=(*notices.of_review(result), *notices.of_corrections(review, body)))),
        body=Prose("\n\n".join(text for text, _ in pieces)),
        body_parts=tuple(_joined_up_to_checks(pieces)),
        body_has_facts=any(section.kind == "application" for section in sections),
    )


def under_headings(blocks: Iterable[BlockView]) -> str:
    return "\n\n".join(f"### {escape(block.title)}\n\n{block.prose.markdown}" for block in blocks)


def _end_of_details(sections: list[Section]) -> tuple[int | None, str]:
    """Where Detailed Assessment ends (None: with the text), and its heading if the model left it out."""
    start = next((index for index, section in enumerate(sections) if section.kind == "detailed"), None)
    # A deeper heading, such as an aspect's own "### Recommendations", does not end the section.
    level = 2 if any(section.level == 2 for section in sections[start:]) else 3
    ends = (each.start for each in sections[start:] if each.kind in _AFTER_DETAILED and each.level <= level)
    return next(ends, None), "## Detailed Assessment\n\n" if start is None else ""


def _joined_up_to_checks(pieces: list[tuple[str, list[Check]]]) -> Iterator[tuple[Prose, tuple[Check, ...]]]:
    texts = []
    for number, (text, checks) in enumerate(pieces, 1):
        texts.append(text)
        if checks or number == len(pieces):
            yield Prose("\n\n".join(texts)), tuple(checks)
            texts = []
