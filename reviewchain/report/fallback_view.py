"""A fallback report's text, with the follow-up, the sender's blocks and the open findings set into it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from reviewchain.report import notices
from reviewchain.report.follow_up import as_block
from reviewchain.report.references import References
from reviewchain.report.view import BlockView, Check, FallbackView, Prose, View
from reviewchain.review.reading.fallback_report import Section, parse_report
from reviewchain.schemas.review import ReviewResult
from reviewchain.text.markdown.escaping import escape
from reviewchain.text.markdown.prose import ProseCleaner

_AFTER_DETAILED = ("matrix", "recommendations", "suggested_conditions")


def fallback_view(result: ReviewResult, shared: View, references: References) -> FallbackView:
    review = result.review
    cleaner = ProseCleaner(review.linked_urls, keep_headings=True)
    written = references.within("fallback_text", review.fallback_text or "")
    body = cleaner.clean(written.text)
    sections = parse_report(body).sections
    starts = _starts(sections)
    pieces: list[tuple[str, list[Check]]] = [
        (body[a:b].rstrip("\n"), []) for a, b in pairwise([*starts, None])
    ]
    stored_starts = _starts(parse_report(written.plain).sections) if shared.findings else []
    of_follow_up = [check for check in shared.findings if check.section == "follow_up" and shared.follow_up]
    for check in (each for each in shared.findings if each not in of_follow_up):
        finding = review.findings[check.number - 1]
        span = finding.span_in(written.plain)
        if span and len(stored_starts) == len(starts):
            pieces[bisect_right(stored_starts, span[0]) - 1][1].append(check)
        else:
            # Whole words only, so that a doubt about "37" is not set under "137".
            words = re.compile(rf"(?<!\w){re.escape(finding.text)}(?!\w)")
            next((its for text, its in pieces if words.search(text)), pieces[-1][1]).append(check)
    headed = [section for section in sections if section.start in starts]
    end, heading = _end_of_details(headed)
    last = len(pieces) if end is None else starts.index(end)

    def insert(index: int, shown: str, checks: list[Check]) -> None:
        pieces[index:] = [(shown, checks), *((text, _after(shown, its)) for text, its in pieces[index:])]

    if shared.shown_context:
        insert(last, ("" if shared.follow_up else heading) + under_headings(shared.shown_context), [])
    if shared.follow_up:
        first = next((starts.index(each.start) + 1 for each in headed if each.kind == "detailed"), last)
        insert(first, heading + under_headings([as_block(shared.follow_up)]), of_follow_up)
    corrections = notices.of_corrections(review, cleaner.clean(written.plain) if written.references else body)
    findings = sorted((check for _, checks in pieces for check in checks), key=lambda check: check.number)
    return FallbackView(
        **vars(replace(shared, notices=(*notices.of_review(result), *corrections), findings=tuple(findings))),
        body=Prose("\n\n".join(text for text, _ in pieces)),
        body_parts=tuple(_joined_up_to_checks(pieces)),
        body_has_facts=any(section.kind == "application" for section in sections),
    )


def under_headings(blocks: Iterable[BlockView]) -> str:
    return "\n\n".join(f"### {escape(block.title)}\n\n{block.prose.markdown}" for block in blocks)


def _starts(sections: list[Section]) -> list[int]:
    """The text is cut before each second- and third-level heading."""
    return sorted({0, *(section.start for section in sections if section.level in (2, 3))})


def _after(shown: str, checks: list[Check]) -> list[Check]:
    """The checks, with an inserted section counted in what is printed before them."""
    return [
        each if each.before is None else replace(each, before=f"{shown}\n\n{each.before}") for each in checks
    ]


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
