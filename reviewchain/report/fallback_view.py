"""A fallback report's text, with the sender's blocks and the open findings set into its sections."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from reviewchain.report import notices
from reviewchain.report.view import BlockView, Check, FallbackView, Prose, View
from reviewchain.schemas.review import ReviewResult
from reviewchain.text.markdown.escaping import escape
from reviewchain.text.markdown.prose import ProseCleaner

_BEFORE_HEADING = re.compile(r"\n+(?=#{2,3} )")
_DETAILED = re.compile(r"#+ [\d. *]*Detailed Assessment", re.I)
_AFTER_DETAILED = re.compile(r"#+ [\d. *]*(?:Policy Compliance Matrix|Recommendations|Suggested)", re.I)


def fallback_view(result: ReviewResult, shared: View) -> FallbackView:
    review = result.review
    body = ProseCleaner(review.linked_urls, keep_headings=True).clean(review.fallback_text or "")
    pieces: list[tuple[str, list[Check]]] = [(text, []) for text in _BEFORE_HEADING.split(body)]
    for check in shared.findings:
        # Whole words only, so that a doubt about "37" is not set under "137".
        words = re.compile(rf"(?<!\w){re.escape(review.findings[check.number - 1].text)}(?!\w)")
        next((its for text, its in pieces if words.search(text)), pieces[-1][1]).append(check)
    if shared.shown_context:
        _insert_shown(pieces, under_headings(shared.shown_context))
    return FallbackView(
        **vars(replace(shared, notices=(*notices.of_review(result), *notices.of_corrections(review, body)))),
        body=Prose("\n\n".join(text for text, _ in pieces)),
        body_parts=tuple(_joined_up_to_checks(pieces)),
        body_has_facts=bool(re.search(r"^#+ [\d. *]*Application Summary", body, re.I | re.M)),
    )


def under_headings(blocks: Iterable[BlockView]) -> str:
    return "\n\n".join(f"### {escape(block.title)}\n\n{block.prose.markdown}" for block in blocks)


def _insert_shown(sections: list[tuple[str, list[Check]]], shown: str) -> None:
    """At the end of Detailed Assessment, which is added if the model left it out."""
    texts = [text for text, _ in sections]
    start = next((index for index, text in enumerate(texts) if _DETAILED.match(text)), None)
    # A deeper heading, such as an aspect's own "### Recommendations", does not end the section.
    deeper = "###" if any(text.startswith("## ") for text in texts[start:]) else "####"
    ends = (
        index
        for index in range(start or 0, len(texts))
        if _AFTER_DETAILED.match(texts[index]) and not texts[index].startswith(deeper)
    )
    heading = "## Detailed Assessment\n\n" if start is None else ""
    sections.insert(next(ends, len(texts)), (heading + shown, []))


def _joined_up_to_checks(pieces: list[tuple[str, list[Check]]]) -> Iterator[tuple[Prose, tuple[Check, ...]]]:
    texts = []
    for number, (text, checks) in enumerate(pieces, 1):
        texts.append(text)
        if checks or number == len(pieces):
            yield Prose("\n\n".join(texts)), tuple(checks)
            texts = []
