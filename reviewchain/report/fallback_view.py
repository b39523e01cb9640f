"""A fallback report's text, with the sender's blocks and the open findings set into its sections."""

import re
from collections.abc import Sequence
from typing import Any

from reviewchain.report.printables import Check, Prose
from reviewchain.schemas.review import Review

_BEFORE_HEADING = re.compile(r"\n+(?=#{2,3} )")
_DETAILED = re.compile(r"#+ [\d. *]*Detailed Assessment", re.I)
_AFTER_DETAILED = re.compile(r"#+ [\d. *]*(?:Policy Compliance Matrix|Recommendations|Suggested)", re.I)


def body_values(review: Review, body: str, shown: str, checks: Sequence[Check]) -> dict[str, Any]:
    """`body` is the model's cleaned text, and `shown` the sender's blocks, both as markdown."""
    sections: list[tuple[str, list[Check]]] = [(text, []) for text in _BEFORE_HEADING.split(body)]
    for check in checks:
        # Whole words only, so that a doubt about "37" is not set under "137".
        words = re.compile(rf"(?<!\w){re.escape(review.findings[check.number - 1].text)}(?!\w)")
        next((its for text, its in sections if words.search(text)), sections[-1][1]).append(check)
    if shown:
        _insert_shown(sections, shown)
    return {
        "body": Prose("\n\n".join(text for text, _ in sections)),
        "body_parts": _joined_up_to_checks(sections),
        "body_has_facts": bool(re.search(r"^#+ [\d. *]*Application Summary", body, re.I | re.M)),
    }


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


def _joined_up_to_checks(sections: list[tuple[str, list[Check]]]) -> list[tuple[Prose, list[Check]]]:
    parts, texts = [], []
    for number, (text, checks) in enumerate(sections, 1):
        texts.append(text)
        if checks or number == len(sections):
            parts.append((Prose("\n\n".join(texts)), checks))
            texts = []
    return parts
